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
from jiaodui.documents.document import Finding, Part, Place, ReadOptions, Source, excerpt, open_source, size_of
from jiaodui.documents.prose import Change, Prose
from jiaodui.documents.switches import Switches
from jiaodui.errors import JiaoduiError
from jiaodui.text.edit import Edit, Spans, rewords
from jiaodui.text.files import BYTE_ORDER_MARK, codec_for

STRETCH_CHARACTERS = 200_000
"""About how much of a line-based file is held at once."""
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

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.source)


Reader = Callable[[Iterator[str], ReadOptions], Iterable[Stretch]]
"""A text format: lines with their ends in, stretches that cover them all out."""


def _leaves_markup_alone(source: str, change: Change) -> bool:
    """What a sign means can hang on the sort of character beside it: `**` before a comma, `=` first in a cell."""

    def sort_of(char: str) -> tuple[bool, bool]:
        return char.isascii(), char.isalnum()

    _, start, end, new = change
    left, right = source[start - 1 : start], source[end : end + 1]
    if start == end and right and right in "*_~]<{":
        return False  # It may be the end of a link or a strike-through, which the new text does not belong in.
    old, new = left + source[start:end] + right, left + (new or "") + right
    sides = (
        (left, old[len(left) :][:1], new[len(left) :][:1]),
        (right, *(t.removesuffix(right)[-1:] for t in (old, new))),
    )
    return all(sort_of(was) == sort_of(now) for sign, was, now in sides if sort_of(sign) == (True, False))


class _TextPart(Part):
    def __init__(self, stretch: Stretch, offset: int, line: int, unchecked: Spans, codec: str, size: int) -> None:
        super().__init__(stretch.prose, self._place, len(stretch.source.encode(codec)) / max(size, 1))
        self._stretch, self._offset, self._line = stretch, offset, line
        self._unchecked, self._codec = unchecked, codec

    def _place(self, changes: list[Change]) -> Place | None:
        start, end, starts = changes[0].start, changes[-1].end, self._stretch.line_starts
        if self._unchecked.touch(start, end):
            return None
        row = bisect_right(starts, start) - 1
        span = self._offset + start, self._offset + end
        shown = excerpt(self._stretch.source, start, end)
        return Place(self._line + row, start - starts[row] + 1, *span, *shown, changes[0].owner or "")

    def finding(self, edit: Edit) -> Finding | None:
        found = super().finding(edit)
        if found is None:
            return None
        risky = rewords(edit) and self._stretch.has_markup
        safe = not risky or all(_leaves_markup_alone(self._stretch.source, c) for c in found.changes)
        changes = [
            Change(owner, self._offset + start, self._offset + end, new if safe and self._can_encode(new) else None)
            for owner, start, end, new in found.changes
        ]
        return found._replace(changes=changes)

    def _can_encode(self, text: str | None) -> bool:
        return text is not None and text.encode(self._codec, "replace").decode(self._codec) == text


class TextFile:
    tracks_changes = False

    def __init__(self, reader: Reader, limit: int, source: Source, options: ReadOptions) -> None:
        self._reader, self._source, self._options, self._size = reader, source, options, size_of(source)
        limits.require_size(self._size, limit, "the file")
        with open_source(source) as file:
            self._codec = codec_for(file, options.encoding)
            mark = BYTE_ORDER_MARK.encode(self._codec, "ignore")
            file.seek(0)
            self._mark = mark if file.read(len(mark)) == mark else b""

    def _open(self) -> io.TextIOWrapper:
        file = open_source(self._source)
        file.seek(len(self._mark))
        return io.TextIOWrapper(file, self._codec, newline="")

    def _read_lines(self) -> Iterator[str]:
        with self._open() as file:
            try:
                while line := file.readline(limits.LINE_CHARACTERS + 1):
                    if len(line) > limits.LINE_CHARACTERS:
                        raise JiaoduiError(f"a line is over the limit of {limits.LINE_CHARACTERS:,} characters")
                    yield line
            except UnicodeDecodeError:
                raise JiaoduiError(
                    f"not valid {self._codec}: it is damaged, or in another encoding that --encoding can name"
                ) from None

    def lines(self) -> list[str]:
        lines = list(self._read_lines())
        return [BYTE_ORDER_MARK + lines[0], *lines[1:]] if self._mark and lines else lines

    def parts(self) -> Iterator[Part]:
        offset, line, switches = 0, 1, Switches()
        for stretch in self._reader(self._read_lines(), self._options):
            unchecked = Spans(stretch.guarded + switches.unchecked(stretch.source, stretch.comments))
            yield _TextPart(stretch, offset, line, unchecked, self._codec, self._size)
            offset += len(stretch.source)
            line += len(stretch.line_starts) - 1

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        # Copies bytes instead of encoding the text anew: Big5 has two codes for some characters.
        with self._open() as characters, open_source(self._source) as raw:

            def bytes_of(count: int) -> Iterator[bytes]:
                for done in range(0, count, STRETCH_CHARACTERS):
                    text = characters.read(min(count - done, STRETCH_CHARACTERS))
                    data = raw.read(len(text.encode(self._codec)))
                    if data.decode(self._codec, "replace") != text:
                        raise JiaoduiError(f"cannot be rewritten safely as {self._codec}; save it as UTF-8")
                    yield data

            output.write(raw.read(len(self._mark)))
            reached = 0
            for _, start, end, new in (change for finding in findings for change in finding.changes):
                output.writelines(bytes_of(start - reached))
                b"".join(bytes_of(end - start))
                output.write((new or "").encode(self._codec))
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
