"""Leaves people's given names alone: a filter on the model's edits."""

from collections.abc import Sequence

from jiaodui.hanzi.particles import PARTICLES
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.alignment import Change
from jiaodui.text.edit import Edit
from jiaodui.text.script import is_all_han, to_simplified

# A surname may also stand alone before a real slip (小李因该来), and of those the model is this sure.
_CERTAIN = 0.95
_REACH = 6


def without_names(text: str, edits: Sequence[Edit], lexicon: Lexicon) -> list[Edit]:
    changes = ((edit, Change(edit.start, edit.end, edit.replacement)) for edit in edits)
    return [edit for edit, change in changes if edit.confidence >= _CERTAIN or not in_given_name(text, change, lexicon)]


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
