"""Where a reader would look for a finding: its sentence, its heading and its page."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from jiaodui.text.edit import Edit

_REACH = 100
_LONGEST_HEADING = 60
_EARLIER_SENTENCES = re.compile(r".*(?:\n|[。！？!?][”’」』）)]*)", re.DOTALL)
_REST_OF_SENTENCE = re.compile(r"[^。！？!?\n]*[。！？!?]*[”’」』）)]*")
_NUMERAL = "[一二三四五六七八九十百零〇]+"
# Plain text has no heading styles, and many Word files use none.
_NUMBERED_HEADING = re.compile(
    rf"^[ \t\u3000]*(?:第(?:{_NUMERAL}|\d+)(?:[章节節编編篇]|部分)|{_NUMERAL}、|[（(]{_NUMERAL}[）)])"
    r"[^。；！\n]{0,40}$",
    re.MULTILINE,
)


class Context(NamedTuple):
    before: str = ""
    after: str = ""
    """The rest of the sentence as it reads, without markup or escapes."""
    heading: str = ""
    page: int | None = None


class Contexts:
    def __init__(self, text: str, headings: Sequence[int] = (), pages: Sequence[tuple[int, int]] = ()) -> None:
        """`headings` are the offsets at which they start, and `pages` such offsets with their numbers, in order."""
        self._text, self._styled, self._pages = text, headings, pages

    @cached_property
    def _headings(self) -> Sequence[int]:
        return self._styled or [match.start() for match in _NUMBERED_HEADING.finditer(self._text)]

    def of(self, edit: Edit) -> Context:
        turned = bisect_right(self._pages, edit.start, key=lambda page: page[0])
        page = self._pages[turned - 1][1] if turned else None
        return Context(self._before(edit.start), self._after(edit.end), self._heading(edit.start), page)

    def _before(self, offset: int) -> str:
        start = max(0, offset - _REACH)
        if earlier := _EARLIER_SENTENCES.match(self._text, start, offset):
            return self._text[earlier.end() : offset].lstrip()
        return ("…" if start else "") + self._text[start:offset].lstrip()

    def _after(self, offset: int) -> str:
        rest = _REST_OF_SENTENCE.match(self._text, offset, offset + _REACH + 1)
        text = rest[0] if rest else ""
        return text[:_REACH] + "…" if len(text) > _REACH else text.rstrip()

    def _heading(self, offset: int) -> str:
        if not (passed := bisect_right(self._headings, offset)):
            return ""
        start = self._headings[passed - 1]
        return self._text[start : start + _LONGEST_HEADING].lstrip().partition("\n")[0].rstrip()
