"""What the text formats share: decoding, lines and columns, and writing back only the bytes that change."""

import io
import re
import shutil
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import BinaryIO

from jiaodui.documents import limits
from jiaodui.documents.anchors import anchor_of
from jiaodui.documents.document import Finding, Part, Place, ReadOptions, Source, excerpt, open_source, size_of
from jiaodui.documents.prose import Prose, StoredChange
from jiaodui.documents.readback import harmless, is_inert
from jiaodui.documents.switches import SwitchedOff, Switches
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import Edit, Spans, rewords, splice
from jiaodui.text.files import BYTE_ORDER_MARK, codec_for, undecodable

STRETCH_CHARACTERS = 200_000
"""About how much of a line-based file is held at once."""
_LONGEST_TITLE = 600
_OWN_ANCHOR = re.compile(rf"[^\r\n]{{0,{_LONGEST_TITLE}}}?\{{:? ?#[^\s{{}}]")
_LINE_END = re.compile(r"\r\n?|\n")


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in _LINE_END.finditer(text))]


@dataclass
class Stretch:
    """Whole lines of a file, and the prose in them at offsets counted from their start."""

    source: str = ""
    prose: Prose = field(default_factory=Prose)
    comments: list[tuple[int, int]] = field(default_factory=list)
    guarded: list[tuple[int, int]] = field(default_factory=list)
    """Code and maths that the format's parser takes for prose."""
    has_markup: bool = True
    """False if no new text, once escaped, can change what the source around it means."""
    permits: Callable[[int, int, str], bool] = lambda *_: True
    """Whether the format lets this span of the source become this escaped text."""
    skeleton: list[object] = field(default_factory=list)
    """What an edit must leave as it is, of the structure that the prose does not show."""
    linked: set[str] = field(default_factory=set)
    """The anchors that its own links lead to."""
    has_anchors: bool = False
    """Whether a heading's words make its anchor."""
    reader: "Reader | None" = None
    """Reads this stretch alone, where the format's own reader needs the top of the file."""

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.source)

    def never_closed(self, what: str, offset: int) -> JiaoduiError:
        line = bisect_right(self.line_starts, offset)
        return JiaoduiError(tr("line {line}: {what} is never closed", line=line, what=what))


Reader = Callable[[Iterator[str], ReadOptions], Iterable[Stretch]]
"""A text format: lines with their ends in, stretches that cover them all out."""


def _leaves_markup_alone(source: str, change: StoredChange) -> bool:
    """What a sign means can hang on the sort of character beside it: `**` before a comma, `=` first in a cell."""

    def sort_of(char: str) -> tuple[bool, bool]:
        return char.isascii(), char.isalnum()

    _, start, end, new = change
    left, right = source[start - 1 : start], source[end : end + 1]
    if start == end and right and right in "*_~]<{":
        return False  # It may be the end of a link or a strike-through, which the new text does not belong in.
    if left == "*" and source[start:end].rstrip() in (*",.;:?!",) and new in (*"，。；：？！",):
        return not right.isascii() or not right.strip()  # Emphasis ends before a mark of either width.
    old, new = left + source[start:end] + right, left + (new or "") + right
    sides = (
        (left, old[len(left) :][:1], new[len(left) :][:1]),
        (right, *(t.removesuffix(right)[-1:] for t in (old, new))),
    )
    return all(sort_of(was) == sort_of(now) for sign, was, now in sides if sort_of(sign) == (True, False))


class _TextPart(Part):
    def __init__(self, file: "TextFile", stretch: Stretch, offset: int, line: int, off: SwitchedOff) -> None:
        super().__init__(stretch.prose, self._place, len(stretch.source.encode(file.codec)) / max(file.size, 1))
        self._file, self._stretch, self._offset, self._line = file, stretch, offset, line
        self._off, self._unchecked = off, Spans(stretch.guarded + off.spans)

    def _place(self, changes: list[StoredChange]) -> Place | None:
        start, end, starts = changes[0].start, changes[-1].end, self._stretch.line_starts
        if self._unchecked.touch(start, end):
            return None
        row = bisect_right(starts, start) - 1
        span = self._offset + start, self._offset + end
        shown = excerpt(self._stretch.source, start, end)
        return Place(self._line + row, start - starts[row] + 1, *span, *shown, changes[0].owner or "")

    def finding(self, edit: Edit) -> Finding | None:
        found = super().finding(edit)
        if found is None or self._off.silences(edit, found.place.start - self._offset, found.place.end - self._offset):
            return None
        risky = rewords(edit) and self._stretch.has_markup
        obstacle = self._link_broken_by(found) if self._stretch.has_anchors and found.writable else ""
        safe = not obstacle and (not risky or all(_leaves_markup_alone(self._stretch.source, c) for c in found.changes))
        safe = safe and all(
            new is None or self._stretch.permits(start, end, new) for _, start, end, new in found.changes
        )
        changes = [
            StoredChange(
                owner, self._offset + start, self._offset + end, new if safe and self._can_encode(new) else None
            )
            for owner, start, end, new in found.changes
        ]
        return found._replace(changes=changes, obstacle=obstacle)

    def _link_broken_by(self, found: Finding) -> str:
        start = self._stretch.prose.outline.heading_around(self.text, found.edit.start)
        if start is None or _OWN_ANCHOR.match(self._stretch.source, found.changes[-1].end):
            return ""
        if not (anchor := anchor_of(self.text[start : start + _LONGEST_TITLE].partition("\n")[0])):
            return ""
        is_linked = anchor in self._stretch.linked
        return tr("a link in this file leads to this heading") if is_linked else self._file.options.backlink(anchor)

    def _can_encode(self, text: str | None) -> bool:
        return text is not None and text.encode(self._file.codec, "replace").decode(self._file.codec) == text

    def vetted(self, findings: list[Finding]) -> list[Finding]:
        if not self._stretch.has_markup:
            return findings
        harmful = self._harmful(findings)
        for rank in range(max((len(finding.alternatives) for finding in findings), default=0)):
            harmful |= self._harmful([other for f in findings for other in f.alternatives[rank : rank + 1]])
        return [
            (finding.unwritable() if finding.edit in harmful else finding)._replace(
                alternatives=tuple(other for other in finding.alternatives if other.edit not in harmful)
            )
            for finding in findings
        ]

    def _harmful(self, findings: list[Finding]) -> set[Edit]:
        risky = [finding for finding in findings if finding.writable and not is_inert(finding.edit)]
        return {f.edit for f in risky} - {f.edit for f in harmless(risky, self._reads_back, len(self._stretch.source))}

    def _reads_back(self, findings: list[Finding]) -> bool:
        """Whether the source with these changes is the same structure, around the prose that was meant."""
        changes = ((c.start - self._offset, c.end - self._offset, c.new or "") for f in findings for c in f.changes)
        meant = splice(self.text, ((f.edit.start, f.edit.end, f.edit.replacement) for f in findings))
        try:
            again = self._file.reread(splice(self._stretch.source, changes), self._stretch.reader)
        except JiaoduiError:
            return False
        # A line break is read as a space or as nothing, depending on the character before it.
        same_prose = "".join(s.prose.text() for s in again).replace(" ", "") == meant.replace(" ", "")
        return (
            same_prose
            and [item for stretch in again for item in stretch.skeleton] == self._stretch.skeleton
            and sum(len(stretch.guarded) for stretch in again) == len(self._stretch.guarded)
        )


class TextFile:
    tracks_changes = False

    def __init__(self, reader: Reader, limit: int, source: Source, options: ReadOptions) -> None:
        self._reader, self._source, self.options, self.size = reader, source, options, size_of(source)
        limits.require_size(self.size, limit, tr("the file"))
        with open_source(source) as file:
            self.codec = codec_for(file, options.encoding)
            mark = BYTE_ORDER_MARK.encode(self.codec, "ignore")
            file.seek(0)
            self._mark = mark if file.read(len(mark)) == mark else b""

    def _open(self) -> io.TextIOWrapper:
        file = open_source(self._source)
        file.seek(len(self._mark))
        return io.TextIOWrapper(file, self.codec, newline="")

    def _read_lines(self) -> Iterator[str]:
        with self._open() as file:
            try:
                while line := file.readline(limits.LINE_CHARACTERS + 1):
                    if len(line) > limits.LINE_CHARACTERS:
                        raise JiaoduiError(
                            tr("a line is over the limit of {limit:,} characters", limit=limits.LINE_CHARACTERS)
                        )
                    yield line
            except UnicodeDecodeError as error:
                raise undecodable(error.object, self.codec) from None

    def lines(self) -> list[str]:
        lines = list(self._read_lines())
        return [BYTE_ORDER_MARK + lines[0], *lines[1:]] if self._mark and lines else lines

    def parts(self) -> Iterator[Part]:
        offset, line, heading, switches = 0, 1, "", Switches(self.options.warn)
        for stretch in self._reader(self._read_lines(), self.options):
            off = switches.read(stretch.source, stretch.comments, line)
            stretch.prose.outline.earlier_heading = heading
            yield (part := _TextPart(self, stretch, offset, line, off))
            heading = stretch.prose.outline.heading_at(part.text, len(part.text))
            offset += len(stretch.source)
            line += len(stretch.line_starts) - 1

    def reread(self, source: str, reader: Reader | None) -> list[Stretch]:
        return list((reader or self._reader)(io.StringIO(source, newline=""), self.options))

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        # Copies bytes instead of encoding the text anew: Big5 has two codes for some characters.
        with self._open() as characters, open_source(self._source) as raw:

            def bytes_of(count: int) -> Iterator[bytes]:
                for done in range(0, count, STRETCH_CHARACTERS):
                    text = characters.read(min(count - done, STRETCH_CHARACTERS))
                    data = raw.read(len(text.encode(self.codec)))
                    if data.decode(self.codec, "replace") != text:
                        raise JiaoduiError(
                            tr("cannot be rewritten safely as {encoding}; save it as UTF-8", encoding=self.codec)
                        )
                    yield data

            output.write(raw.read(len(self._mark)))
            reached = 0
            for _, start, end, new in (change for finding in findings for change in finding.changes):
                output.writelines(bytes_of(start - reached))
                b"".join(bytes_of(end - start))
                output.write((new or "").encode(self.codec))
                reached = end
            shutil.copyfileobj(raw, output)


def in_stretches(records: Iterable[tuple[str, Callable[[Prose, int], None]]]) -> Iterator[Stretch]:
    """Groups records: each is its source, and a function that adds its prose given its offset."""
    stretch, sources, length = Stretch(), [], 0
    for source, add_prose in records:
        add_prose(stretch.prose, length)
        sources.append(source)
        length += len(source)
        if length >= STRETCH_CHARACTERS:
            yield Stretch("".join(sources), stretch.prose)
            stretch, sources, length = Stretch(), [], 0
    yield Stretch("".join(sources), stretch.prose)
