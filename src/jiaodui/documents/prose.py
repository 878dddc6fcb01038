"""The prose of a document, with the way back from each character to where it is stored."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from jiaodui.documents.outline import Outline
from jiaodui.text.edit import Edit, rewords
from jiaodui.text.layout import Mark, MarkKind

Escape = Callable[[str], str | None]
"""New text as its format writes it, or None if it cannot stand there safely."""

_OBJECT = "\ufffc"


def verbatim(text: str) -> str:
    return text


def never(new: str) -> None:
    """The escape of text that may be code: it is checked, and its corrections are left to the user."""


class StoredChange(NamedTuple):
    """An edit, or a part of one, in terms of the stored text."""

    owner: Any
    """What holds the text, where a format has several holders: an XML element, a column's name."""
    start: int
    end: int
    new: str | None
    """None if it cannot be written."""


class _Piece(NamedTuple):
    length: int
    start: int | None
    stored_length: int
    owner: Any
    escape: Escape
    style: str | None = None


class _Stretch(NamedTuple):
    owner: Any
    start: int
    end: int
    length: int
    escape: Escape


class Prose:
    """Built piece by piece, in reading order."""

    def __init__(self, *, may_empty: bool = False) -> None:
        """`may_empty` if the format is none the worse for a piece that loses all its text."""
        self._may_empty = may_empty
        self._texts: list[str] = []
        self._pieces: list[_Piece] = []
        self._offsets: list[int] = []
        self._length = 0
        self.outline = Outline()
        self.marks: list[Mark] = []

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
        """Text that may be corrected. Give `end` for one character stored as several, like `&amp;`.

        `style` describes its formatting, the plainer the shorter, in a format that cuts text anywhere.
        """
        self._append(text, _Piece(len(text), start, len(text) if end is None else end - start, owner, escape, style))

    def add_fixed(self, text: str) -> None:
        """Text that is read for its context and never changed."""
        self._append(text, _Piece(len(text), None, 0, None, verbatim))

    def add_object(self) -> None:
        """Stands for code, a formula or a picture, so that the words on its two sides stay apart."""
        self.add_fixed(_OBJECT)

    def add_line_break(self) -> None:
        """A break inside a sentence: it parts Latin words, and Chinese ones not at all."""
        if self._texts and self._texts[-1][-1].isascii():
            self.add_fixed(" ")
        self.mark("line")

    def mark(self, kind: MarkKind, value: str = "") -> None:
        self.marks.append(Mark(self._length, kind, value))

    def widen_cell(self, columns: str) -> None:
        """For a format that tells a cell's width only after it has begun."""
        if self.marks and self.marks[-1].kind == "cell":
            self.marks[-1] = self.marks[-1]._replace(value=columns)

    def end_paragraph(self) -> None:
        if self._texts and self._texts[-1] != "\n":
            self.add_fixed("\n")

    def begin_heading(self) -> None:
        """The paragraph that starts here is a heading."""
        self.outline.headings.append((self._length, True))

    def begin_page(self, number: int) -> None:
        self.outline.pages.append((self._length, number))

    def begin_aside(self) -> None:
        """What follows is on no known page and under no heading."""
        self.outline.headings.append((self._length, False))
        self.outline.pages.append((self._length, None))

    def _append(self, text: str, piece: _Piece) -> None:
        if text:
            self._texts.append(text)
            self._pieces.append(piece)
            self._offsets.append(self._length)
            self._length += len(text)

    def text(self) -> str:
        return "".join(self._texts)

    def extent(self, edit: Edit) -> list[StoredChange]:
        """Changes that change nothing, over what is stored of the first paragraph that the edit spans."""
        first = bisect_right(self._offsets, edit.start) - 1
        changes: list[StoredChange] = []
        for index in range(max(first, 0), bisect_left(self._offsets, edit.end)):
            if changes and self._texts[index] == "\n":
                break
            offset, piece = self._offsets[index], self._pieces[index]
            if span := self.stored_span(max(edit.start, offset), min(edit.end, offset + piece.length)):
                changes.append(StoredChange(piece.owner, *span, None))
        return changes or [change._replace(new=None) for change in self._insertion(edit.start, "")]

    def stored_span(self, start: int, end: int) -> tuple[int, int] | None:
        """From the first stored character of this stretch of prose to the last."""
        first = next(filter(None, map(self._stored, range(start, end))), None)
        last = next(filter(None, map(self._stored, reversed(range(start, end)))), None)
        return (first[0], last[1]) if first and last else None

    def _stored(self, offset: int) -> tuple[int, int, _Piece] | None:
        index = bisect_right(self._offsets, offset) - 1
        piece = self._pieces[index]
        if piece.start is None:
            return None
        width = piece.stored_length // piece.length
        start = piece.start + (offset - self._offsets[index]) * width
        return start, start + width, piece

    def changes(self, edit: Edit, *, whole: bool = False) -> list[StoredChange]:
        """Empty if the edit touches fixed text. Each unbroken stretch of it keeps its own formatting.

        Unless `whole`, the characters that a spelling or a term shares with its correction are left alone.
        """
        old, new = edit.original, edit.replacement
        if not old:
            return self._insertion(edit.start, new)
        places: Sequence[int] = range(len(old))
        if len(old) == len(new) and not whole and not rewords(edit):
            places = [i for i in places if old[i] != new[i]]
            new = "".join(new[i] for i in places)
        stretches: list[_Stretch] = []
        styles = set()
        for stored in (self._stored(edit.start + i) for i in places):
            if not stored:
                return []
            start, end, piece = stored
            length = 1
            styles.add(piece.style)
            if stretches and stretches[-1].owner is piece.owner and stretches[-1].end == start:
                length, start = stretches[-1].length + 1, stretches.pop().start
            stretches.append(_Stretch(piece.owner, start, end, length, piece.escape))
        # Words that move would leave their bold, their link or their strike-through behind.
        torn = rewords(edit) and bool(new) and len(stretches) > 1 and (len(styles) > 1 or None in styles)
        changes = []
        for later, (owner, start, end, length, escape) in zip(reversed(range(len(stretches))), stretches, strict=True):
            taken = min(length, max(1, len(new) - later)) if later else len(new)
            # Emptied, a stretch would leave its markup or its line behind with nothing in it.
            emptied = len(stretches) > 1 and not new and not self._may_empty
            changes.append(StoredChange(owner, start, end, None if emptied or torn else escape(new[:taken])))
            new = new[taken:]
        return changes

    def _insertion(self, offset: int, new: str) -> list[StoredChange]:
        """New text joins the character before it, or the one after if that is plainer: no link or superscript."""
        sides = []
        if offset and (before := self._stored(offset - 1)):
            sides.append((before[1], before[2]))
        if offset < self._length and (after := self._stored(offset)):
            sides.append((after[0], after[2]))
        if not sides:
            return []
        place, piece = min(sides, key=lambda side: len(side[1].style or ""))
        return [StoredChange(piece.owner, place, place, piece.escape(new))]
