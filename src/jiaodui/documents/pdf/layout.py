"""From pages of lines to paragraphs, without the running heads and across page breaks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from jiaodui.documents.pdf.lines import Line, Page

_MARGIN = 0.16
"""The share of a page's height, at its top and at its foot, where a running head may stand."""
_FOLIO = re.compile(r"[-–—·•\s第共页頁/]*(?:(?:\d+|[ivxlc]+|[IVXLC]+)[-–—·•\s第共页頁/,，]*+){1,2}")
_CLOSED = re.compile(r"[。！？：!?:][”’」』）)]*$")
_OPENS_ITEM = re.compile(
    r"[\ufffc•●○■□◆◇⋄▪◦▶►▸➢➤★✓–*①-⑳]|\d+[.、)）](?!\d)|[（(]?[一二三四五六七八九十]+[、)）]|[（(\[]\d+[)）\]]"
)
_SAME_SIZE = 0.08
_SHORTEST_WRAPPED = 10
"""In ems. Narrower columns are mostly the cells of a table, whose lines may or may not run on."""


def body_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def _outermost(page: Page) -> Iterator[tuple[int, list[Line]]]:
    """The top row and the bottom row, with their distances from the edge, if they stand apart in the margin."""
    height = page.box.top - page.box.bottom
    for side, edge in ((1, page.box.top), (-1, page.box.bottom)):
        depths = {line: side * (edge - (line.box.top + line.box.bottom) / 2) for line in page.lines}
        least = min(depths.values(), default=height)
        row = [line for line, depth in depths.items() if depth - least < line.size / 2]
        nearest = min((depth for line, depth in depths.items() if depth - least >= line.size / 2), default=height)
        if least < _MARGIN * height and nearest - least > 1.3 * row[0].size:
            yield side * round(least / 4), row


def _running_heads(pages: list[Page]) -> set[Line]:
    """At one height, most pages repeat their words or count the pages. The rest there are heads of short sections."""
    by_height: dict[int, list[tuple[list[Line], set[object]]]] = defaultdict(list)
    heads: set[Line] = set()
    for height, row in (found for page in pages for found in _outermost(page)):
        text = " ".join(line.text for line in row)
        if _FOLIO.fullmatch(text):
            heads.update(row)
        offsets = (int(number) - row[0].page for number in re.findall(r"^\d{1,5}\b|\b\d{1,5}$", text))
        marks: set[object] = {re.sub(r"[\d\s]", "", text), *offsets}
        by_height[height].append((row, set() if _CLOSED.search(text) or "，" in text else marks))
    for rows in by_height.values():
        counts = Counter(mark for _, marks in rows for mark in marks)
        repeated = sum(any(counts[mark] > 1 for mark in marks) for _, marks in rows)
        if 2 * repeated > len(rows):
            heads.update(line for row, _ in rows for line in row)
    return heads


def _full_lines(lines: list[Line], size: float) -> set[Line]:
    """Those that reach the right edge of their column."""
    edges: dict[int, list[float]] = defaultdict(list)
    for line in lines:
        edges[round(line.box.left / size)].append(line.box.right)
    widest = {column: max(rights) for column, rights in edges.items()}
    # Several lines that end together are a column too, beside a picture or within a wider text.
    ends = Counter(round(line.box.right) for line in lines if not _CLOSED.search(line.text))

    def is_full(line: Line) -> bool:
        column, right = round(line.box.left / size), line.box.right
        edge = max(widest.get(near, right) for near in range(column - 3, column + 4))
        widths = _width(line) / (_SHORTEST_WRAPPED * line.size)
        return widths >= 1 and (edge - right < 2.2 * size or ends[round(right)] > (1 if widths > 2.5 else 2))

    return set(filter(is_full, lines))


def _runs_on(last: Line, line: Line) -> bool:
    """`last` is full."""
    if abs(line.size - last.size) > _SAME_SIZE * last.size or _OPENS_ITEM.match(line.text):
        return False
    is_same_column = line.page == last.page and line.box.left < last.box.right
    if not is_same_column:
        # The next cell of a table starts near by, and the next column of a page at its top.
        is_beside = line.page == last.page and line.box.top - last.box.top < 8 * last.size
        return not is_beside and not (_CLOSED.search(last.text) and _width(line) < _width(last) - last.size)
    is_indented = line.box.left - last.box.left > last.size
    return 0 < last.box.top - line.box.top < 2.6 * last.size and not (is_indented and _CLOSED.search(last.text))


def _width(line: Line) -> float:
    return line.box.right - line.box.left


def _joined(lines: list[Line], full: set[Line]) -> list[list[Line]]:
    paragraphs: list[list[Line]] = []
    for line in lines:
        if paragraphs and paragraphs[-1][-1] in full and _runs_on(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def paragraphs(pages: list[Page]) -> list[list[Line]]:
    """In the order in which they were drawn, which is the reading order in nearly every PDF."""
    heads, size = _running_heads(pages), body_size(pages) or 1.0
    body: list[Line] = []
    footnotes: list[Line] = []
    full: set[Line] = set()
    for page in pages:
        lines = [line for line in page.lines if line.text and line not in heads]
        full |= _full_lines(lines, size)
        floor = min((line.box.bottom for line in lines if line.size > size * (1 - _SAME_SIZE)), default=page.box.bottom)
        for number, line in enumerate(lines, 1):
            line.number = number
            # A sentence runs past the footnotes to the next page.
            (footnotes if line.box.top < floor else body).append(line)
    return sorted(_joined(body, full) + _joined(footnotes, full), key=lambda lines: (lines[0].page, lines[0].number))
