"""Excel (.xlsx): the cells that hold text."""

import copy
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import BinaryIO, NamedTuple

from jiaodui.documents.columns import no_such_columns, pick_columns
from jiaodui.documents.document import Finding, Part, ReadOptions, Source
from jiaodui.documents.office.package import RELATIONS, Element, Package
from jiaodui.documents.office.texts import Passages, apply_changes, changes_by_element
from jiaodui.errors import JiaoduiError

X = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_ADDRESS = re.compile(r"([A-Z]+)(\d+)")


class _Cell(NamedTuple):
    element: Element
    string: Element
    """Its own `is`, or a copy of the `si` that it may share with other cells."""


def _position(address: str) -> tuple[int, int]:
    """Row and column, from 0."""
    found = _ADDRESS.match(address)
    if not found:
        raise JiaoduiError(f"damaged: {address!r} is not a cell's address")
    return int(found[2]) - 1, reduce(lambda total, letter: total * 26 + ord(letter) - 64, found[1], 0) - 1


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def _texts(string: Element) -> list[Element]:
    return [*string.iterfind(f"{X}t"), *string.iterfind(f"{X}r/{X}t")]


class ExcelFile:
    tracks_changes = False

    def __init__(self, source: Source, options: ReadOptions) -> None:
        package = self._package = Package(source)
        book = package.main_part(f"{X}workbook", "Excel")
        self._shared_part = next(iter(package.related(book, "sharedStrings")), None)
        self._shared = list(package.xml(self._shared_part).iterchildren(f"{X}si")) if self._shared_part else []
        self._passages = Passages()
        self._cells: dict[Element, tuple[str, _Cell]] = {}
        sheets = {link.id: link.part for link in package.relations(book) if link.kind == "worksheet"}
        found = [
            self._read_sheet(sheet.get("name", ""), sheets[link], options)
            for sheet in package.xml(book).iter(f"{X}sheet")
            if (link := sheet.get(f"{{{RELATIONS}}}id")) in sheets
        ]
        if options.fields and not any(found):
            raise no_such_columns(options.fields)

    def _rows(self, part: str) -> Iterator[tuple[int, dict[int, _Cell]]]:
        row = -1
        for row_element in self._package.xml(part).iter(f"{X}row"):
            number = row_element.get("r", "")
            row, column, cells = int(number) - 1 if number.isdecimal() else row + 1, -1, {}
            for element in row_element.iterchildren(f"{X}c"):
                address = element.get("r")
                column = _position(address)[1] if address else column + 1
                string = element.find(f"{X}is")
                if element.get("t") == "s" and (index := element.findtext(f"{X}v")):
                    if not index.isdecimal() or int(index) >= len(self._shared):
                        raise JiaoduiError(f"damaged: the cell {address} refers to text that is not there")
                    string = copy.deepcopy(self._shared[int(index)])
                if string is not None and element.find(f"{X}f") is None:
                    cells[column] = _Cell(element, string)
            if cells:
                yield row, cells

    def _table_headers(self, part: str) -> set[tuple[int, int]]:
        """A table repeats its header's text in its definition, and Excel rejects a file where they differ."""
        headers = set()
        for table in map(self._package.xml, self._package.related(part, "table")):
            first, _, last = table.get("ref", "").partition(":")
            (row, left), (_, right) = _position(first), _position(last or first)
            if table.get("headerRowCount") != "0":
                headers |= {(row, column) for column in range(left, right + 1)}
        return headers

    def _read_sheet(self, name: str, part: str, options: ReadOptions) -> bool:
        rows = list(self._rows(part))
        shown = ({at: "".join(t.text or "" for t in _texts(c.string)) for at, c in row.items()} for _, row in rows)
        picked = pick_columns(shown, options.fields)
        if picked is None or not any(picked.columns is None or picked.columns & row.keys() for _, row in rows):
            return False
        headers = self._table_headers(part)
        for index, (row, cells) in enumerate(rows):
            for column, cell in cells.items():
                if picked.holds(index, column) and (row, column) not in headers:
                    for text in _texts(cell.string):
                        self._passages.add(text)
                        self._cells[text] = (part, cell)
                    self._passages.end(row + 1, f"{name}!{_letters(column)}{row + 1}")
        return True

    def parts(self) -> Iterator[Part]:
        yield Part(self._passages.prose, self._passages.locate)

    def lines(self) -> list[str]:
        return self._passages.lines()

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        grouped = changes_by_element(findings)
        for text, changes in grouped.items():
            apply_changes(text, changes)
        for part, cell in dict.fromkeys(self._cells[text] for text in grouped):
            self._package.mark_changed(part)
            if self._shared_part and cell.string.tag == f"{X}si":
                # Other cells may share the old string, so the corrected one is added beside it.
                for value in cell.element.iterchildren(f"{X}v"):
                    value.text = str(len(self._shared))
                self._shared[-1].addnext(cell.string)
                self._shared.append(cell.string)
                self._package.xml(self._shared_part).set("uniqueCount", str(len(self._shared)))
                self._package.mark_changed(self._shared_part)
        self._package.write(output)
