"""Leaves people's given names alone: a filter on the model's edits."""

from collections.abc import Sequence

from jiaodui.hanzi.particles import PARTICLES
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit
from jiaodui.text.script import is_all_han, to_simplified

# A surname may also stand alone before a real slip (小李因该来), and of those the model is this sure.
_CERTAIN = 0.95
_REACH = 6


def without_names(text: str, edits: Sequence[Edit], lexicon: Lexicon) -> list[Edit]:
    return [edit for edit in edits if edit.confidence >= _CERTAIN or not _in_given_name(text, edit, lexicon)]


def _in_given_name(text: str, edit: Edit, lexicon: Lexicon) -> bool:
    """Whether it is within two characters after a surname that is part of no word, corrected or not."""
    before, after = text[max(0, edit.start - _REACH) : edit.start], text[edit.end : edit.end + _REACH]
    return edit.original not in PARTICLES and any(
        to_simplified(before[surname]) in SURNAMES
        and is_all_han(before[surname:])
        and not any(lexicon.words_over(before + char + after, surname) for char in (edit.original, edit.replacement))
        for surname in range(max(0, len(before) - 2), len(before))
    )
