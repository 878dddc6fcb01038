"""The word to protect when a user rejects a finding."""

from jiaodui.checks.registry import is_about_a_word
from jiaodui.lexicon.usage import LONGEST_WORD
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit, is_note
from jiaodui.text.script import is_all_han


def term_around(text: str, edit: Edit, lexicon: Lexicon) -> str:
    """Whole words, and never one character if it has a neighbour: protecting 提 would also hide 问提."""
    if not is_about_a_word(edit.rule):
        return ""
    if edit.kind == "spelling" and len(word := edit.original.join(lexicon.rest_of_word(text, edit))) > 1:
        return word
    if len(edit.original) > 1 and (edit.kind == "glossary" or is_note(edit)):
        return edit.original
    before, after = text[max(0, edit.start - LONGEST_WORD) : edit.start], text[edit.end : edit.end + LONGEST_WORD]
    near = before + edit.original + after
    start, end = len(before), len(near) - len(after)
    if edit.original:
        start = min(start, _word_start(near, start + 1, lexicon))
        end = max(end, _word_end(near, end - 1, lexicon))
    while end - start < 2:
        wider = _word_start(near, start, lexicon), _word_end(near, end, lexicon)
        if wider == (start, end):
            break
        start, end = wider
    return near[start:end]


def _word_start(text: str, offset: int, lexicon: Lexicon) -> int:
    """Of the word that holds the character before `offset`, if that is a Han character."""
    if not offset or not is_all_han(text[offset - 1]):
        return offset
    return next(iter(lexicon.words_over(text, offset - 1)), (offset - 1, offset))[0]


def _word_end(text: str, offset: int, lexicon: Lexicon) -> int:
    """Of the word that holds the character at `offset`, if that is a Han character."""
    if offset == len(text) or not is_all_han(text[offset]):
        return offset
    return next(iter(lexicon.words_over(text, offset)), (offset, offset + 1))[1]
