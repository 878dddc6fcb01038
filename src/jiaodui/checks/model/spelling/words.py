"""Makes one finding of one misspelt word, and names the word in its reason."""

from collections.abc import Sequence
from dataclasses import replace

from jiaodui.checks.model.spelling.reasons import explain_word
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.lexicon.usage import LONGEST_WORD
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

_COLON = {"en": ": ", "zh": "："}


def joined(sentence: str, edits: Sequence[Edit], lexicon: Lexicon, language: Language) -> list[Edit]:
    """Two corrections side by side that make a word are accepted together, or the text would be left half mended."""
    together: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.kind != "spelling", edit.start)):
        last = together[-1] if together else None
        if (
            last
            and last.kind == edit.kind == "spelling"
            and last.end == edit.start
            and _one_word(sentence, last, edit, lexicon)
        ):
            old, new = last.original + edit.original, last.replacement + edit.replacement
            confidence = min(last.confidence, edit.confidence)
            together[-1] = Edit(
                last.start, edit.end, old, new, "spelling", confidence, (), explain_word(old, new, language)
            )
        else:
            together.append(edit)
    return together


def _one_word(sentence: str, one: Edit, other: Edit, lexicon: Lexicon) -> bool:
    mended = sentence[: one.start] + one.replacement + other.replacement + sentence[other.end :]
    return any(start < other.start < end for start, end in lexicon.words_over(mended, other.start))


def with_word(sentence: str, edit: Edit, lexicon: Lexicon, language: Language) -> Edit:
    """的 in 目的 is no particle, so such an edit gets the rule and the reason of any other character."""
    if edit.kind != "spelling":
        return edit
    before, after = (
        sentence[max(0, edit.start - LONGEST_WORD) : edit.start],
        sentence[edit.end : edit.end + LONGEST_WORD],
    )
    as_typed, as_meant = (before + middle + after for middle in (edit.original, edit.replacement))
    start, end = lexicon.word_at(as_meant, len(before))
    end = max(end, len(before + edit.replacement))
    typed, meant = as_typed[start:end], as_meant[start:end]
    if meant == edit.replacement:
        return edit
    if {edit.original, edit.replacement} <= PARTICLES:
        if not lexicon.is_noun_or_verb(meant):
            return edit
        edit = replace(edit, rule=edit.rule or "spelling.character", message=explain_word(typed, meant, language))
    return replace(edit, message=f"{edit.message}{_COLON[language]}{typed} → {meant}")
