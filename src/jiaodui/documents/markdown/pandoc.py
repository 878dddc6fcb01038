"""What Quarto and R Markdown add to a page: citations, cross-references, raw TeX, and captions in chunks of code."""

import re
from collections.abc import Iterator

from jiaodui.documents.anchors import anchor_of
from jiaodui.documents.nested import Nested
from jiaodui.documents.strings import add_message, escape_in_setting
from jiaodui.documents.textfile import Stretch

# A key takes in all the letters that follow it, so its end may be prose that the writer did not part from it.
_MAY_BE_NAME = re.compile(
    r"(?<![A-Za-z0-9])@(?:\{[^{}]*\}|\w(?>(?:[-:./]?\w)*))|\\@ref\([^()]*\)|\(ref:[^()]*\)|\(\\#[^()]*\)"
    r"|\\begin\{(?>(?:[^\\]++|\\(?!begin\{|end\{))*)(?=\\)"
    r"|\\[A-Za-z]++\*?(?>(?:\[[^\[\]\r\n]*\]|\{(?>(?:[^{}]++|\{[^{}]*+\})*)\})+)"
)
_HEADING = re.compile(r"(?<![^\r\n])#{1,6}[ \t]([^{\r\n]*)")
_BRACKETED = re.compile(r"\[([^\[\]\r\n]+)\](?!\(|\{|\[[^\]])")
_CAPTION = re.compile(
    r"""\A[^\r\n]*?\b(?:fig|tab)\.cap\s*=\s*(?P<quote>["'])(?P<option>[^"'\\\r\n]*)(?P=quote)"""
    r"|(?<![^\r\n])[ \t]*(?:#|//|%%|--)\| *(?:fig|tbl|lst)[-.](?:cap|alt): *(?P<mark>[\"']?)"
    r"(?P<setting>[^\"'\\#!\r\n]*?)(?P=mark)[ \t]*(?![^\r\n])"
)


def names_in(source: str) -> Iterator[tuple[int, int]]:
    """Spans that may be read as a key, as TeX, or as the name of a heading."""
    yield from (found.span() for found in _MAY_BE_NAME.finditer(source))
    headings = set(map(anchor_of, _HEADING.findall(source)))
    yield from (found.span() for found in _BRACKETED.finditer(source) if anchor_of(found[1]) in headings)


def headings_named_in(source: str) -> set[str]:
    """Pandoc takes a heading's words in brackets for a link to it."""
    return set(map(anchor_of, _BRACKETED.findall(source)))


def add_captions(stretch: Stretch, start: int, end: int) -> None:
    """Those of the chunk that stands here."""
    for found in _CAPTION.finditer(stretch.source[start:end]):
        group = "setting" if found["option"] is None else "option"
        caption = Nested(escape_in_setting)
        caption.add(found[group], start + found.start(group))
        stretch.skeleton.append(found[group][:1].isalnum())
        caption.read(add_message, stretch)
