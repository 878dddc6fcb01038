"""A passage line by line, with what its markup says of each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from jiaodui.checks.rules.patterns import compiled
from jiaodui.text.layout import Layout

BLANKS = " \t\r\n\u3000\xa0\ufffc"


class Line(NamedTuple):
    start: int
    text: str
    """Without the blanks and objects at its ends."""
    numbers: Sequence[str]
    """What the format prints before it."""
    is_heading: bool
    is_wrapped: bool
    """It goes on with the paragraph of the line before."""

    @property
    def shown(self) -> str:
        return f"{self.numbers[0]} {self.text}" if self.numbers else self.text

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def lines_of(text: str, layout: Layout) -> Iterator[Line]:
    numbers = defaultdict(list)
    for mark in layout.marked("number"):
        numbers[mark.offset].append(mark.value)
    paragraphs = {0, *(match.end() for match in compiled("\n").finditer(text))}
    wraps = (mark.offset for mark in layout.marked("line"))
    for start, end in pairwise([*sorted({*paragraphs, *wraps, *numbers}), len(text)]):
        line = text[start:end].lstrip(BLANKS)
        if line or start in numbers:
            is_wrapped = start not in paragraphs and start not in numbers
            yield Line(
                end - len(line), line.rstrip(BLANKS), numbers.get(start, ()), start in layout.headings, is_wrapped
            )
