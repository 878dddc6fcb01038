"""The interface that every format gives."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol

from jiaodui.documents.outline import sentence_around
from jiaodui.documents.prose import Prose, StoredChange
from jiaodui.messages import tr
from jiaodui.text.edit import Edit
from jiaodui.text.layout import Layout

CONTEXT_REACH = 40


Source = Path | bytes
"""A file, or its content where that must not touch a disk."""


def open_source(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def size_of(source: Source) -> int:
    return source.stat().st_size if isinstance(source, Path) else len(source)


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    fields: Sequence[str] = ()
    warn: Callable[[str], object] = str
    """Told of what the user should know about a file that is read or written all the same."""
    on_unread: Callable[[str], object] | None = None
    """Told, in place of `warn`, that some of a file's prose was not checked."""
    backlink: Callable[[str], str] = lambda _: ""
    """Given a heading's anchor, says which other file links to it, if any does."""

    def unread(self, message: str) -> None:
        (self.on_unread or self.warn)(message)


class Place(NamedTuple):
    line: int
    column: int
    """Both from 1; a column counts code points."""
    start: int
    end: int
    """In the decoded file or, in an Office file, in the paragraph or cell."""
    before: str
    marked: str
    after: str
    """These three show the place."""
    where: str = ""
    """For programs, where line and column are not enough: `header1`, `Sheet1!B2`."""
    page: int | None = None
    heading: str = ""
    """The nearest one above."""
    label: str | None = None
    """What an editor calls the place, apart from its page, if `where` is not that."""

    @property
    def section(self) -> str:
        """For people, beside a column of pages."""
        return self.where if self.label is None else self.label

    def in_words(self) -> str:
        """For people, with the page once."""
        if self.where or not self.page:
            return self.section or self.where
        return f"{tr('page {number}', number=self.page)} {self.section}".rstrip()


def excerpt(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The text around a span, within its line."""
    before = text[max(0, start - CONTEXT_REACH) : start].replace("\r", "\n").rpartition("\n")[2]
    after = text[end : end + CONTEXT_REACH].replace("\r", "\n").partition("\n")[0]
    return before, text[start:end], after


class Finding(NamedTuple):
    edit: Edit
    place: Place
    changes: list[StoredChange]
    term: str = ""
    """The word to protect if the finding is a false alarm."""
    alternatives: tuple["Finding", ...] = ()
    """The same finding with each other replacement that can be written."""
    sentence: tuple[str, str, str] = ("", "", "")
    """As it is read, without markup: before the edit, its original, and after it."""
    obstacle: str = ""
    """Why it cannot be written, where the user could not guess."""

    @property
    def is_note(self) -> bool:
        """A note has no correction, and its `changes` only say where it stands."""
        return self.edit.original == self.edit.replacement

    @property
    def writable(self) -> bool:
        return all(change.new is not None for change in self.changes)

    def unwritable(self) -> "Finding":
        return self._replace(changes=[change._replace(new=None) for change in self.changes])


def characters_in(prose: str) -> int:
    """All but spaces and the stand-ins for code and pictures."""
    return sum(map(len, prose.split())) - prose.count("\ufffc")


class Part:
    """A stretch of a document that is checked as one text."""

    def __init__(self, prose: Prose, locate: Callable[[list[StoredChange]], Place | None], share: float = 1.0) -> None:
        """`locate` gives None where checking is switched off; `share` is this part's of the whole."""
        self.text, self.share = prose.text(), share
        headings = frozenset(start for start, is_heading in prose.outline.headings if is_heading)
        self.layout = Layout(headings, prose.marks)
        self._prose, self._locate = prose, locate

    def characters(self) -> int:
        """As the document shows them, so that a rate of findings counts both alike."""
        return characters_in(self.text)

    def finding(self, edit: Edit) -> Finding | None:
        if edit.original == edit.replacement:
            whole = changes = self._prose.extent(edit)
        else:
            whole, changes = self._prose.changes(edit, whole=True), self._prose.changes(edit)
        # Its whole span, unless the part that stays as it is runs through something unchecked.
        spans = filter(None, (whole, changes)) if changes else ()
        place = next(filter(None, map(self._locate, spans)), None)
        if place is None:
            return None
        outline = self._prose.outline
        page, heading = outline.page_at(edit.start), outline.heading_at(self.text, edit.start)
        place = place._replace(page=place.page or page, heading=place.heading or heading)
        return Finding(edit, place, changes, sentence=sentence_around(self.text, edit.start, edit.end))

    def vetted(self, findings: list[Finding]) -> list[Finding]:
        """All of this part's findings as they are to be reported.

        Those that would change the document's structure are made unwritable, and one in text that is stored
        once and shown in several places is given for each.
        """
        return findings


class Document(Protocol):
    tracks_changes: bool

    def parts(self) -> Iterator[Part]: ...

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        """Writes the whole document with these findings, which come in reading order, put in."""

    def lines(self) -> list[str]:
        """The document as a diff shows it."""
