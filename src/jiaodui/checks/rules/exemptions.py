"""Reasons to leave a word as it is: it is quoted, classical, or somebody's name."""

import re

from jiaodui.checks.rules.surroundings import after, before, sentence_after, sentence_before
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.segmentation import words_over
from jiaodui.text.script import han_of, traditional_lead

_REACH = 60
_QUOTES = {"“": "”", "‘": "’", "「": "」", "『": "』", '"': '"'}
_CLASSICAL = re.compile("[曰矣焉哉兮吾汝]|[也乎耳][，。；？！]|(?<![总反加言分])之(?![一间后前中所类上下内外际处])")
_MODERN = re.compile("[的了们这吗呢A-Za-z0-9]")


def enclosure(text: str, start: int, end: int, marks: dict[str, str] = _QUOTES) -> str:
    """All that the nearest quotation marks around the span hold; empty if there are none."""
    left, right = before(text, start, _REACH), after(text, end, _REACH)
    held = [
        left.rpartition(opening)[2] + text[start:end] + right.partition(closing)[0]
        for opening, closing in marks.items()
        if closing in right
        and (left.count(opening) % 2 if opening == closing else left.rfind(opening) > left.rfind(closing))
    ]
    return min(held, key=len, default="")


def is_in_title(text: str, start: int, end: int) -> bool:
    return bool(enclosure(text, start, end, {"《": "》", "〈": "〉"}))


def is_mentioned(text: str, start: int, end: int) -> bool:
    """Whether it is all of a quotation, as a word is when a text speaks of it or puns on it."""
    return _QUOTES.get(text[start - 1 : start]) == text[end : end + 1]


def is_classical(text: str, start: int, end: int) -> bool:
    """Whether the quotation or sentence around it is in literary Chinese, or is a couplet of old verse."""
    opening = sentence_before(text, start).rpartition("：")[2]
    passage = enclosure(text, start, end) or opening + text[start:end] + after(text, end)
    if _MODERN.search(passage):
        return False
    lines = [len(line) for line in map(han_of, re.split("[，。；？！]", passage)) if line]
    is_verse = len(lines) % 2 == 0 and set(lines) in ({5}, {7})
    return is_verse or 12 * len(_CLASSICAL.findall(passage + "。")) > max(sum(lines), 12)


def keeps_its_spelling(text: str, start: int, end: int) -> bool:
    """Whether today's mainland spelling has no say here."""
    return (
        is_mentioned(text, start, end)
        or is_in_title(text, start, end)
        or is_classical(text, start, end)
        or traditional_lead(sentence_before(text, start) + sentence_after(text, end)) > 0
    )


def follows_surname(text: str, start: int) -> bool:
    """Whether a surname that belongs to no word stands just before."""
    return text[start - 1 : start] in SURNAMES and words_over(text, start - 1, start)[0].start == start - 1
