"""The tables of a passage: those of its markup, and those drawn with tabs, bars or spaces."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import mode
from typing import NamedTuple

from jiaodui.checks.rules.document.lines import BLANKS, Line, lines_of
from jiaodui.checks.rules.patterns import compiled
from jiaodui.text.layout import Layout

_WIDEST = 64
_RULED = r"[\s|｜│:+=─┼├┤┌┐└┘┬┴—-]+"
_BORDERS = (r" *[|｜│] *", r" *\t *", r"[ \u3000]{2,}|\u3000", " ")


class Cell(NamedTuple):
    start: int
    text: str
    column: int | None
    """None if it spans several, or if its row does not line up with the others."""


Row = list[Cell]


def _cell(text: str, start: int, end: int, column: int | None) -> Cell:
    """An object stays, since it may be a number."""
    held = text[start:end].lstrip(BLANKS[:-1])
    return Cell(end - len(held), held.rstrip(BLANKS[:-1]), column)


def _marked(text: str, layout: Layout) -> Iterator[list[Row]]:
    open_tables: list[list[Row]] = []
    columns: list[int] = []
    for mark, following in pairwise(layout.marked("table", "row", "cell", "table_end")):
        if mark.kind == "table":
            open_tables.append([])
            columns.append(0)
        elif mark.kind == "row" and open_tables:
            open_tables[-1].append([])
            columns[-1] = 0
        elif mark.kind == "cell" and open_tables and open_tables[-1]:
            width = int(mark.value) if compiled("[1-9][0-9]?").fullmatch(mark.value) else 1
            open_tables[-1][-1].append(_cell(text, mark.offset, following.offset, columns[-1] if width == 1 else None))
            columns[-1] += width
        if following.kind == "table_end" and open_tables:
            columns.pop()
            yield open_tables.pop()


def _border(line: Line) -> str:
    return "" if "。" in line.text else next((b for b in _BORDERS if compiled(b).search(line.text)), "")


def _split(line: Line, border: str, *, is_framed: bool) -> list[tuple[int, int]]:
    edges = [0, *(at for found in compiled(border).finditer(line.text) for at in found.span()), len(line.text)]
    spans = [(line.start + left, line.start + right) for left, right in zip(edges[::2], edges[1::2], strict=True)]
    return spans[1:-1] if is_framed else spans


def _drawn(text: str, layout: Layout) -> Iterator[list[Row]]:
    lines = (line for line in lines_of(text, layout) if not compiled(_RULED).fullmatch(line.text))
    for border, [*group] in groupby(lines, _border):
        if border and len(group) > 2:
            is_framed = all(line.text[0] in "|｜│" and line.text[-1] in "|｜│" for line in group)
            rows = [_split(line, border, is_framed=is_framed) for line in group]
            width = mode(map(len, rows))
            # A caption may have the same spaces in it.
            rows = rows[[*map(len, rows)].index(width) :]
            if width > 1 + (border == " "):
                yield [[_cell(text, *at, n if len(row) == width else None) for n, at in enumerate(row)] for row in rows]


def grids_in(text: str, layout: Layout) -> Iterator[list[Row]]:
    """Each without its empty rows."""
    has_borders = compiled(r"[ \t\u3000|｜│][¥￥]?\d").search(text)
    for table in (*_marked(text, layout), *(_drawn(text, layout) if has_borders else ())):
        rows = [row for row in table if any(cell.text for cell in row)]
        if len(rows) > 2 and max(map(len, rows)) <= _WIDEST:
            yield rows
