"""One syntax inside another: Markdown in a notebook's strings, a message in YAML, a template in Markdown."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from jiaodui.documents.prose import Escape, Prose, never, verbatim
from jiaodui.documents.textfile import Stretch
from jiaodui.text.layout import MarkKind

_MARKS = re.compile(r"[!-/:-@\[-`{-~]+")
_BLANK_LINES = re.compile(r"(?>(?:[ \t\r]*+\n)*)")


class _Relay(Prose):
    """Hands what it is given on to another prose."""

    def __init__(self, target: Prose) -> None:
        super().__init__()
        self._target = target

    def add_fixed(self, text: str) -> None:
        self._target.add_fixed(text)

    def add_line_break(self) -> None:
        self._target.add_line_break()

    def end_paragraph(self) -> None:
        self._target.end_paragraph()

    def begin_heading(self) -> None:
        self._target.begin_heading()

    def mark(self, kind: MarkKind, value: str = "") -> None:
        self._target.mark(kind, value)


class Role(Enum):
    OBJECT = auto()
    """Code within a sentence."""
    BREAK = auto()
    """Code between sentences."""
    STYLE = auto()
    """Markup that a word may run through."""
    FIXED = auto()
    """A sign that is read, and must stay."""
    DOUBTFUL = auto()
    """Prose or code."""


class Region(NamedTuple):
    start: int
    end: int
    role: Role


class Screened(_Relay):
    """Keeps regions of the source, which a parser takes for text, out of the prose."""

    def __init__(self, target: Prose, regions: list[Region], escape: Escape | None = None) -> None:
        """`regions` are sorted and do not overlap. `escape` takes the place of the parser's."""
        super().__init__(target)
        self._regions, self._ends = regions, [region.end for region in regions]
        self._escape = escape
        self._last: Region | None = None
        self._is_within = False

    def add_fixed(self, text: str) -> None:
        if not self._is_within:
            super().add_fixed(text)

    def _cut(self, start: int, end: int) -> Iterator[tuple[int, int, Region | None]]:
        index = bisect_right(self._ends, start)
        while start < end:
            region = self._regions[index] if index < len(self._regions) else None
            if region is None or start < region.start:
                stop, region = min(end, region.start) if region else end, None
            else:
                stop, index = min(end, region.end), index + 1
            yield start, stop, region
            start = stop

    def _replace(self, region: Region) -> None:
        if region is not self._last and region.role is not Role.STYLE:
            (self._target.end_paragraph if region.role is Role.BREAK else self._target.add_object)()
        self._last = region

    def add(
        self,
        text: str,
        start: int,
        *,
        end: int | None = None,
        owner: Any = None,
        escape: Escape = verbatim,
        style: str | None = None,
    ) -> None:
        for first, last, region in self._cut(start, start + len(text)):
            piece = text[first - start : last - start]
            self._is_within = region is not None and region.role is not Role.DOUBTFUL and last < region.end
            if region is None or region.role is Role.DOUBTFUL:
                chosen = never if region else self._escape or escape
                self._target.add(
                    piece, first, end=end if piece == text else None, owner=owner, escape=chosen, style=style
                )
            elif region.role is Role.FIXED:
                self._target.add_fixed(piece)
            else:
                self._replace(region)


def doubting(target: Prose, spans: Iterable[tuple[int, int]]) -> Prose:
    """What is added within these spans of the source, which may overlap, is checked and never changed."""
    regions: list[Region] = []
    for start, end in sorted(spans):
        if (start := max(start, regions[-1].end) if regions else start) < end:
            regions.append(Region(start, end, Role.DOUBTFUL))
    return Screened(target, regions) if regions else target


def marks_in(source: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """To be guarded: in what may be code, a half-width mark is no finding."""
    return (mark.span() for span in spans for mark in _MARKS.finditer(source, *span))


class _Piece(NamedTuple):
    text: str
    start: int
    end: int
    is_fixed: bool


class Nested:
    """A text that a file stores escaped or in pieces, built in reading order."""

    def __init__(self, escape: Escape = verbatim, owner: str | None = None) -> None:
        self.escape, self.owner = escape, owner
        self._pieces: list[_Piece] = []
        self._offsets = [0]

    def add(self, text: str, start: int, end: int | None = None, *, is_fixed: bool = False) -> None:
        """Give `end` for one character stored as several."""
        if text:
            self._pieces.append(_Piece(text, start, start + len(text) if end is None else end, is_fixed))
            self._offsets.append(self._offsets[-1] + len(text))

    def text(self) -> str:
        return "".join(piece.text for piece in self._pieces)

    def stored(self, start: int, end: int) -> Iterator[_Piece]:
        index = bisect_right(self._offsets, start) - 1
        while index < len(self._pieces) and self._offsets[index] < end:
            piece, offset = self._pieces[index], self._offsets[index]
            first, last = max(start - offset, 0), min(end - offset, len(piece.text))
            stop = piece.end if last == len(piece.text) else piece.start + last
            yield _Piece(piece.text[first:last], piece.start + first, stop, piece.is_fixed)
            index += 1

    def _spans(self, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        for start, end in spans:
            for first, last in zip(self.stored(start, start + 1), self.stored(end - 1, end), strict=False):
                yield first.start, last.end

    def read(self, add_prose: Callable[[Stretch], None], outer: Stretch) -> None:
        """Reads the text as a file of its own, and adds what is found to the file that holds it."""
        inner = Stretch(self.text(), _Outward(outer.prose, self), skeleton=outer.skeleton, linked=outer.linked)
        add_prose(inner)
        outer.prose.end_paragraph()
        # A blank line is not blank where it is stored, and must not count as the line after the comment.
        ends = (_BLANK_LINES.match(inner.source, end) for _, end in inner.comments)
        outer.comments += self._spans(
            (start, end.end()) for (start, _), end in zip(inner.comments, ends, strict=True) if end
        )
        outer.guarded += self._spans(inner.guarded)


class _Outward(_Relay):
    def __init__(self, target: Prose, nested: Nested) -> None:
        super().__init__(target)
        self._nested = nested

    def add(
        self,
        text: str,
        start: int,
        *,
        end: int | None = None,
        owner: Any = None,
        escape: Escape = verbatim,
        style: str | None = None,
    ) -> None:
        nested = self._nested

        def escape_twice(new: str) -> str | None:
            once = escape(new)
            return None if once is None else nested.escape(once)

        pieces = list(nested.stored(start, start + len(text) if end is None else end))
        if end is not None and end - start != len(text):
            pieces = [_Piece(text, pieces[0].start, pieces[-1].end, any(piece.is_fixed for piece in pieces))]
        for piece in pieces:
            if piece.is_fixed:
                self._target.add_fixed(piece.text)
            else:
                self._target.add(piece.text, piece.start, end=piece.end, owner=nested.owner, escape=escape_twice)
