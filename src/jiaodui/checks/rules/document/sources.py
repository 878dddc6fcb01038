"""A numbered list of references, and the citations of it."""

from collections.abc import Iterator
from typing import NamedTuple

from jiaodui.checks.rules.document.lines import Line, lines_of
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import follows, precedes
from jiaodui.text.layout import Layout

TYPE_CODE = r"[\[［] ?(?:[A-Z]|DB|CP|EB|CM|DS|PP)(?:/[A-Z]{2})? ?[\]］]"
YEAR = r"(?<![\d/])(?:1[5-9]|20)\d\d(?!\d)"

_HEADING = (
    r"[#*【\s\d.、一二三四五六七八九十]{0,9}(?:主要)?(?:参\s*考\s*[文资]\s*[献料]|參考文獻|(?i:references))[】*：:\s]*"
)
_NUMBER = r"[\[［](\d{1,3})[\]］][\s\ufffc]*"
_BARE_NUMBER = r"(\d{1,3})[.．、](?!\d)\s*"
_CITATION = r"[\[［](\d{1,3}(?: ?[,，、\-–—~～] ?\d{1,3}){0,20})[\]］]"
_NO_CITATION = (
    r"(?<![A-Za-z])[a-z_][a-z_\d]*(?<!al)|[=∈×] ?"
    "|(?:区间|范围|数组|列表|向量|取值|形状|维度|尺寸|下标|索引)[为是在：]? ?"
)
_MAY_HAVE_A_LIST = r"[\[［]\d|[参參]\s*考\s*[文资]|(?i:references)"
_LIKE_AN_ENTRY = f"{TYPE_CODE}|[.,，．] ?{YEAR}"
_LONGEST_RANGE, _LONGEST_ENTRY = 50, 1000


class Source(NamedTuple):
    number: int
    start: int
    text: str
    """From `start`, after the number."""
    list_start: int


class Citation(NamedTuple):
    start: int
    end: int
    numbers: tuple[int, ...]
    """As written: of a range only its ends."""
    covered: tuple[int, ...]


def _goes_on(entry: Source, line: Line) -> bool:
    """A long entry may be broken over lines."""
    is_finished = entry.text.endswith((".", "。", "．")) and compiled(YEAR).search(entry.text)
    is_apart = is_finished or line.is_heading or "。" in line.text or not compiled(r"[A-Za-z\d.]").search(line.text)
    return (line.is_wrapped or not is_apart) and line.end - entry.start < _LONGEST_ENTRY


def sources_in(text: str, layout: Layout) -> list[Source]:
    """A list stands under a heading that names it, or opens with an entry that has a type code or a year."""
    sources: list[Source] = []
    list_start: int | None = None
    is_headed = False
    for line in lines_of(text, layout) if layout.marks or compiled(_MAY_HAVE_A_LIST).search(text) else ():
        pattern = compiled(f"{_NUMBER}|{_BARE_NUMBER}" if is_headed else _NUMBER)
        typed = pattern.match(line.text)
        number = typed or next(filter(None, map(pattern.fullmatch, line.numbers)), None)
        is_next = number and sources and int(number[number.lastindex or 0]) == sources[-1].number + 1
        if number and (list_start is not None or is_next or line.numbers or compiled(_LIKE_AN_ENTRY).search(line.text)):
            list_start = line.start if list_start is None else list_start
            start = line.start + (typed.end() if typed else 0)
            sources.append(Source(int(number[number.lastindex or 0]), start, text[start : line.end], list_start))
        elif sources and sources[-1].list_start == list_start and _goes_on(sources[-1], line):
            sources[-1] = sources[-1]._replace(text=text[sources[-1].start : line.end])
        elif line.text:
            is_headed = bool(compiled(_HEADING).fullmatch(line.text))
            list_start = line.start if is_headed else None
    return sources


def _covered(written: str) -> Iterator[int]:
    for part in compiled("[,，、]").split(written):
        first, *others = map(int, compiled(r"\d+").findall(part))
        yield from range(first, min(max([first, *others]), first + _LONGEST_RANGE) + 1)


def citations_in(text: str, layout: Layout) -> list[Citation]:
    """In reading order."""
    citations = [Citation(m.offset, m.offset + 1, (int(m.value),), (int(m.value),)) for m in layout.marked("cite")]
    starts = {mark.offset for mark in layout.marked("line")}
    for match in compiled(_CITATION).finditer(text):
        numbers = tuple(map(int, compiled(r"\d+").findall(match[1])))
        opens_line = follows(match, r"^\s*") or (match.start() in starts and precedes(match, r"\s?[^\W\d]"))
        is_interval = len(numbers) == 2 and (
            follows(match, "[为是在到至于] ?") or precedes(match, " ?(?:之间|区间|范围|内)")
        )
        if 0 not in numbers and not (
            opens_line or is_interval or follows(match, _NO_CITATION) or precedes(match, " ?号")
        ):
            citations.append(Citation(*match.span(), numbers, (*_covered(match[1]),)))
    return sorted(citations, key=lambda citation: citation.start)
