"""Believes a text about its own terms: a filter on the model's edits."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from jiaodui.lexicon.usage import LONGEST_WORD
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit
from jiaodui.text.script import is_all_han

_USES = 3


def without_own_terms(text: str, edits: Sequence[Edit], lexicon: Lexicon) -> list[Edit]:
    """Drops edits inside an unknown term that the text keeps using, unless they make a dictionary word."""
    if not edits:
        return []
    around = {edit: [a + b for a, b in pairwise(text[max(0, edit.start - 1) : edit.end + 1])] for edit in edits}
    wanted = {pair for pairs in around.values() for pair in pairs}
    uses = Counter(pair for pair in map(str.__add__, text, text[1:]) if pair in wanted)

    def believed(edit: Edit) -> bool:
        unknown = any(uses[pair] >= _USES and is_all_han(pair) and not lexicon.is_usual(pair) for pair in around[edit])
        return unknown and not _words_made(*_sides(text, edit), edit, lexicon)

    return [edit for edit in edits if not believed(edit)]


def _sides(text: str, edit: Edit) -> tuple[str, str]:
    return text[max(0, edit.start - LONGEST_WORD) : edit.start], text[edit.end : edit.end + LONGEST_WORD]


def _words_made(before: str, after: str, edit: Edit, lexicon: Lexicon) -> list[tuple[int, int]]:
    return lexicon.words_over(before + edit.replacement + after, len(before))
