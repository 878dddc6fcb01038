"""Tells matters of taste from errors."""

import re

from jiaodui.checks.model.candidate import MARKS
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.alignment import Change

# Dictionaries and house styles differ on each of these; `/` stands between the forms.
_DISPUTED = [
    re.compile(f"{before}(?:{forms.replace('/', '|')}){after}")
    for before, forms, after in (
        ("其", "它/他", ""),
        ("(?<![工操合创动协运写著炒])", "做/作", "(?![为用业者品家文])"),
        ("", "妳/你", ""),
        ("", "帐/账", "[号户单本目]"),
        ("[记结转对入]", "帐/账", ""),
        ("", "唯/惟", "[一有独]"),
        ("", "订/定", "[制单金]"),
        ("[制预签]", "订/定", ""),
        ("交", "代/待", ""),
        ("", "记/纪", "录"),
        ("", "联/连", "[结接]"),
        ("", "噪/躁/燥", "动"),
        ("", "哟/呦", ""),
        ("干", "嘛/吗", ""),
    )
]
# Right in Taiwan, and so in much of the training data, but not in simplified text.
_TAIWANESE = re.compile("想像|计画|企画|规画|身分|部份|成份|佔|妳|牠|藉口|凭藉|份量|纪录者|这麽|那麽|甚么")
_TAKES_A_NOUN = re.compile("(?:得到|受到|进行|加以|予以|给予|[做作]出)[^，。；：、地]{1,8}$")
_OPTIONAL = {*"的了着过是就都也还会要在有很个来去上里中和而则所", "一个", "可以", "就是", "的话", "以后"}


def _made(sentence: str, change: Change) -> tuple[str, str]:
    before, after = sentence[max(0, change.start - 1) : change.start], sentence[change.end : change.end + 1]
    return before + sentence[change.start : change.end] + after, before + change.new + after


def is_disputed(sentence: str, change: Change) -> bool:
    # Many writers keep 他 for things too.
    if (sentence[change.start : change.end], change.new) == ("他", "它"):
        return True
    old, new = _made(sentence, change)
    return len(old) == len(new) and any(forms.search(old) and forms.search(new) for forms in _DISPUTED)


def is_only_for_learners(sentence: str, change: Change) -> bool:
    """A native writer's marks and disputed forms are their own choice."""
    marks = all(char in MARKS for char in sentence[change.start : change.end] + change.new)
    return marks or is_disputed(sentence, change)


def is_no_correction(sentence: str, change: Change, lexicon: Lexicon) -> bool:
    """It would double a character, bring in Taiwan's spelling, or put 地 before a verb that serves as a noun."""
    old, new = _made(sentence, change)
    if change.end - change.start == len(change.new) == 1 and change.new * 2 in new:
        return not lexicon.is_word(change.new * 2)
    if (sentence[change.start : change.end], change.new) == ("的", "地"):
        return bool(_TAKES_A_NOUN.search(sentence, 0, change.start))
    return bool(_TAIWANESE.search(new)) and not _TAIWANESE.search(old)


def is_optional(sentence: str, change: Change) -> bool:
    """A little word that is put in or left out, unless it is doubled."""
    start, end, new = change
    old = sentence[start:end]
    doubled = bool(old) and (sentence.endswith(old, 0, start) or sentence.startswith(old, end))
    return not (old and new) and old + new in _OPTIONAL and not doubled


def taste_rule(sentence: str, change: Change) -> str:
    """The rule of a matter of taste; for an error, nothing."""
    if is_disputed(sentence, change):
        return "style.disputed"
    if is_optional(sentence, change):
        return "style.optional"
    return "style.comma" if sentence[change.start : change.end] + change.new == "，" else ""
