"""Believes a text about its own terms: a filter on the model's edits."""

from collections import Counter
from collections.abc import Sequence

from jiaodui.checkers.lexicon import Lexicon
from jiaodui.checkers.spelling.features import LONGEST_WORD
from jiaodui.text.edit import Edit
from jiaodui.text.script import is_all_han

_USES = 3


def without_own_terms(text: str, edits: Sequence[Edit], lexicon: Lexicon) -> list[Edit]:
    """Drops edits inside an unknown term that the text keeps using, unless they make a dictionary word."""
    if not edits:
        return []
    changed = {edit.original for edit in edits}
    pairs = Counter(a + b for a, b in zip(text, text[1:], strict=False) if a in changed or b in changed)

    def believed(edit: Edit) -> bool:
        around = (text[max(0, edit.start - 1) : edit.end], text[edit.start : edit.end + 1])
        if not any(pairs[pair] >= _USES and is_all_han(pair) and not lexicon.is_usual(pair) for pair in around):
            return False
        before, after = text[max(0, edit.start - LONGEST_WORD) : edit.start], text[edit.end : edit.end + LONGEST_WORD]
        return not lexicon.words_over(before + edit.replacement + after, len(before))

    return [edit for edit in edits if not believed(edit)]
