"""Tells people's given names, which can be any characters."""

from jiaodui.hanzi.particles import PARTICLES
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.alignment import Change
from jiaodui.text.script import is_all_han, to_simplified

_REACH = 6


def in_given_name(text: str, change: Change, lexicon: Lexicon) -> bool:
    """Whether it is within two characters after a surname that is part of no word, corrected or not."""
    start, end, new = change
    before, old, after = text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH]
    return old not in PARTICLES and any(
        to_simplified(before[surname]) in SURNAMES
        and is_all_han(before[surname:])
        and not any(lexicon.words_over(before + middle + after, surname) for middle in (old, new))
        for surname in range(max(0, len(before) - 2), len(before))
    )
