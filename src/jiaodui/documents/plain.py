"""Plain text, whose lines may be whole sentences or a paragraph wrapped by hand."""

import re
from collections.abc import Iterator
from functools import partial

from rich.cells import cell_len

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.outline import looks_like_heading
from jiaodui.documents.prose import Prose
from jiaodui.documents.textfile import Stretch, in_stretches

_COMMENT = re.compile(r"(?:#|//|%|<!--)[ \t]*jiaodui:[^\r\n]*")
_CLOSED = re.compile(r"[。！？!?][”’」』）)]*$")
_OPENS_ITEM = re.compile(r"\s|[-*•#>]|\d+[.、)）]|[（(]?[一二三四五六七八九十]+[、)）]")
_LONGEST_WRAPPED = 200
_RAGGED_COLUMNS = 6


def read_plain(lines: Iterator[str], options: ReadOptions) -> Iterator[Stretch]:
    for stretch in in_stretches(("".join(run), partial(_add_run, run)) for run in _runs(lines)):
        stretch.comments = [match.span() for match in _COMMENT.finditer(stretch.source)]
        stretch.has_markup = False
        yield stretch


def add_plain(lines: Iterator[str], prose: Prose) -> None:
    """For plain text inside another format."""
    offset = 0
    for run in _runs(lines):
        _add_run(run, prose, offset)
        offset += sum(map(len, run))


def _runs(lines: Iterator[str]) -> Iterator[list[str]]:
    """Groups of lines of which only the last closes a sentence."""
    run: list[str] = []
    for line in lines:
        if run and (_OPENS_ITEM.match(line) or len(run) == _LONGEST_WRAPPED):
            yield run
            run = []
        run.append(line)
        if not line.strip() or _closes(line):
            yield run
            run = []
    if run:
        yield run


def _closes(line: str) -> bool:
    return _CLOSED.search(line.rstrip()[-8:]) is not None


def _add_run(run: list[str], prose: Prose, offset: int) -> None:
    # Lines that never reach a full stop are a list. Among those that do, a short one is a heading.
    texts = [line.rstrip("\r\n") for line in run]
    wrapped = len(run) > 1 and (_closes(run[-1]) or any("。" in text for text in texts))
    widths = [cell_len(text) if wrapped else 0 for text in texts]
    full = min(max(widths) - _RAGGED_COLUMNS, max(widths) * (0.6 if len(run) == 2 else 1))
    for number, (line, text, width) in enumerate(zip(run, texts, widths, strict=True), 1):
        runs_on = wrapped and number < len(run) and width >= full
        if not runs_on and looks_like_heading(text):
            prose.begin_heading()
        prose.add(text.rstrip(" \t") if runs_on else text, offset)
        offset += len(line)
        if runs_on:
            prose.add_line_break()
        else:
            prose.end_paragraph()
