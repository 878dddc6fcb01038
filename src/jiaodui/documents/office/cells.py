"""The text of a workbook's cells. Sheets are read and written a row at a time, as a tree of one takes gigabytes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from typing import NamedTuple

from jiaodui.documents.office.package import Element, Package
from jiaodui.documents.office.texts import apply_changes, formatting_of
from jiaodui.documents.prose import StoredChange
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

Runs = str | tuple[tuple[str, str], ...]
"""A string: the text and the formatting of each of its runs or, as most are and far smaller, its plain text."""

Area = tuple[range, range]
"""Rows and columns."""

_QUOTED = re.compile(r'"((?>(?:[^"]|"")*))"')
_COMPARES = re.compile("=|<>|IF|MATCH|LOOKUP|SWITCH|EXACT|FIND|SEARCH|PIVOT")
_ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_LAST_ROW, _LAST_COLUMN = 1 << 24, 1 << 16


class Cell(NamedTuple):
    sheet: int
    row: int
    column: int
    """All from 0."""

    def packed(self) -> int:
        return (self.sheet * _LAST_ROW + self.row) * _LAST_COLUMN + self.column

    @classmethod
    def unpacked(cls, number: int) -> "Cell":
        rest, column = divmod(number, _LAST_COLUMN)
        return cls(*divmod(rest, _LAST_ROW), column)

    @property
    def address(self) -> str:
        return f"{_letters(self.column)}{self.row + 1}"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


@cache
def _column(letters: str) -> int:
    return reduce(lambda total, letter: total * 26 + ord(letter) - 64, letters, 0) - 1


def _position(address: str) -> tuple[int, int]:
    found = _ADDRESS.fullmatch(address)
    if not found or not int(found[2]):
        raise JiaoduiError(tr("damaged: {address!r} is not a cell's address", address=address))
    return int(found[2]) - 1, _column(found[1])


class Walk:
    """Follows a sheet's rows, whose numbers and addresses may be left out."""

    def __init__(self) -> None:
        self.row = -1

    def enter(self, row: Element) -> Iterator[tuple[int, Element]]:
        """The column of each cell that holds text, with its `is`, or the `v` that numbers a shared string."""
        self.row = _position(f"A{number}")[0] if (number := row.get("r")) else self.row + 1
        return self._text_cells(row)

    def _text_cells(self, row: Element) -> Iterator[tuple[int, Element]]:
        column, space = -1, str(row.tag).removesuffix("row")
        for cell in row.iterchildren(f"{space}c"):
            column = _position(address)[1] if (address := cell.get("r")) else column + 1
            if self.row >= _LAST_ROW or column >= _LAST_COLUMN:
                raise JiaoduiError(tr("damaged: a sheet has more rows or columns than Excel allows"))
            children = {child.tag: child for child in cell}
            held = children.get(f"{space}v" if cell.get("t") == "s" else f"{space}is")
            if held is not None and f"{space}f" not in children and (held.text or len(held)):
                yield column, held


def is_shared(held: Element) -> bool:
    return str(held.tag).endswith("}v")


def _texts(string: Element) -> list[Element]:
    """Without the pronunciation guides."""
    return [text for child in string.iterchildren("{*}t", "{*}r") for text in child.iter("{*}t")]


def runs_of(string: Element) -> Runs:
    runs = tuple((text.text or "", formatting_of(text)) for text in _texts(string))
    return runs[0][0] if len(runs) == 1 else runs


def each_run(runs: Runs) -> tuple[tuple[str, str], ...]:
    return ((runs, ""),) if isinstance(runs, str) else runs


def text_of(runs: Runs) -> str:
    return runs if isinstance(runs, str) else "".join(text for text, _ in runs)


def _area(reference: str) -> Area:
    first, _, last = reference.replace("$", "").partition(":")
    # A whole column is `B:B`, and a whole row `2:2`.
    if first.isalpha():
        first, last = f"{first}1", f"{last or first}1048576"
    elif first.isdecimal():
        first, last = f"A{first}", f"XFD{last or first}"
    (top, left), (bottom, right) = _position(first), _position(last or first)
    return range(top, bottom + 1), range(left, right + 1)


def quoted_in(holder: Element, tag: str) -> Iterator[str]:
    """The strings in those formulas with this tag that compare or look up."""
    formulas = (formula.text for formula in holder.iter(tag) if formula.text and _COMPARES.search(formula.text))
    return (text.replace('""', '"') for formula in formulas for text in _QUOTED.findall(formula))


def drop_downs(sheet: Element) -> list[Area]:
    lists = (rule for rule in sheet.iter("{*}dataValidation") if rule.get("type") == "list")
    return [_area(area) for rule in lists for area in (rule.get("sqref") or rule.findtext("{*}sqref") or "").split()]


def table_labels(package: Package, sheet: str) -> list[Area]:
    """A table repeats their text in its definition, and Excel rejects a file where they differ."""
    labels = []
    for table in map(package.xml, package.related(sheet, "table")):
        rows, columns = _area(table.get("ref", ""))
        if table.get("headerRowCount") != "0":
            labels.append((rows[:1], columns))
        if table.get("totalsRowCount", "0") != "0":
            labels.append((rows[-1:], columns))
    return labels


def correct(string: Element, changes: Mapping[int, Sequence[StoredChange]]) -> None:
    """`changes` are by the number of their run."""
    moves, offset = [], 0
    for number, text in enumerate(_texts(string)):
        old = text.text or ""
        if own := changes.get(number):
            if string.find("{*}rPh") is not None:
                moves += [(offset + _units(old[: c.start]), offset + _units(old[: c.end]), _units(c.new)) for c in own]
            apply_changes(text, own)
        offset += _units(old)
    for guide in string.findall("{*}rPh"):
        if guide.get("sb", "").isdecimal() and guide.get("eb", "").isdecimal():
            start, end = (_moved(int(guide.attrib[key]), moves, opens=key == "sb") for key in ("sb", "eb"))
            guide.attrib.update({"sb": str(start), "eb": str(end)})
            if start >= end:
                string.remove(guide)


def _units(text: str | None) -> int:
    """Excel counts in UTF-16."""
    return len((text or "").encode("utf-16-le")) // 2


def _moved(offset: int, moves: Sequence[tuple[int, int, int]], *, opens: bool) -> int:
    """Where an edge of a pronunciation guide stands once each (start, end) has become text of the given length."""
    shift = 0
    for start, end, length in moves:
        if offset < start or (offset == start and (start < end or not opens)):
            break
        if offset < end:
            return start + shift + min(offset - start, length)
        shift += length - (end - start)
    return offset + shift
