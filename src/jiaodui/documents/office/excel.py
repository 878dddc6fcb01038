"""Excel (.xlsx): the cells that hold text. Each distinct text is checked once, however many cells show it."""

import copy
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from jiaodui.documents.columns import HEADER_WITHIN_ROWS, no_such_columns, pick_columns
from jiaodui.documents.document import Finding, Part, Place, ReadOptions, Source, characters_in, excerpt
from jiaodui.documents.office.cells import (
    Area,
    Cell,
    Runs,
    Walk,
    correct,
    drop_downs,
    each_run,
    is_shared,
    quoted_in,
    runs_of,
    table_labels,
    text_of,
)
from jiaodui.documents.office.package import RELATIONS, Element, Package
from jiaodui.documents.prose import Prose, StoredChange, never, verbatim
from jiaodui.documents.textfile import STRETCH_CHARACTERS
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

X = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_LONGEST_REPEATED_IN_DIFF = 200

_Changes = dict[int, list[StoredChange]]
"""Of one string, by the number of their run."""
_SheetChanges = dict[int, dict[int, _Changes]]
"""By row and column."""


class _Sheet(NamedTuple):
    name: str
    part: str
    is_hidden: bool


class _Run(NamedTuple):
    """The owner of a change."""

    string: Runs
    number: int
    cell: Cell


def _where(sheets: Sequence[_Sheet], cell: Cell) -> str:
    return f"{sheets[cell.sheet].name}!{cell.address}"


class _Strings(Part):
    def __init__(
        self, strings: dict[Runs, "array[int]"], sheets: Sequence[_Sheet], relied_on: set[str], share: float
    ) -> None:
        prose = Prose(may_empty=True)
        for string, cells in strings.items():
            escape = never if text_of(string) in relied_on else verbatim
            for number, (text, style) in enumerate(each_run(string)):
                prose.add(text, 0, owner=_Run(string, number, Cell.unpacked(cells[0])), escape=escape, style=style)
            prose.end_paragraph()
        super().__init__(prose, self._place, share)
        self._strings, self._sheets = strings, sheets

    def characters(self) -> int:
        return sum(characters_in(text_of(string)) * len(cells) for string, cells in self._strings.items())

    def _place(self, changes: list[StoredChange]) -> Place:
        first, last = changes[0], changes[-1]
        string, _, cell = first.owner
        start = len(text_of(each_run(string)[: first.owner.number])) + first.start
        end = len(text_of(each_run(string)[: last.owner.number])) + last.end
        shown = excerpt(text_of(string), start, end)
        return Place(cell.row + 1, start + 1, start, end, *shown, _where(self._sheets, cell))

    def vetted(self, findings: list[Finding]) -> list[Finding]:
        each = (
            self._in_cell(finding, Cell.unpacked(cell))
            for finding in findings
            for cell in self._strings[finding.changes[0].owner.string]
        )
        return sorted(each, key=lambda finding: finding.changes[0].owner.cell)

    def _in_cell(self, finding: Finding, cell: Cell) -> Finding:
        where = _where(self._sheets, cell)
        label = tr("{cell} (hidden sheet)", cell=where) if self._sheets[cell.sheet].is_hidden else None
        return finding._replace(
            place=finding.place._replace(line=cell.row + 1, where=where, label=label),
            changes=[change._replace(owner=change.owner._replace(cell=cell)) for change in finding.changes],
            alternatives=tuple(self._in_cell(other, cell) for other in finding.alternatives),
        )


class ExcelFile:
    tracks_changes = False

    def __init__(self, source: Source, options: ReadOptions) -> None:
        package = self._package = Package(source)
        book = package.main_part(f"{X}workbook", "Excel")
        self._shared_part = next(iter(package.related(book, "sharedStrings")), "")
        self._shared = [*map(runs_of, package.stream(self._shared_part, "{*}si"))] if self._shared_part else []
        parts = {link.id: link.part for link in package.relations(book) if link.kind == "worksheet"}
        self._sheets = [
            _Sheet(sheet.get("name", ""), parts[link], sheet.get("state", "visible") != "visible")
            for sheet in package.xml(book).iter(f"{X}sheet")
            if (link := sheet.get(f"{{{RELATIONS}}}id")) in parts
        ]
        self._lists: dict[int, list[Area]] = {}
        self._cells: dict[Runs, array[int]] = defaultdict(lambda: array("Q"))
        self._relied_on = set(quoted_in(package.xml(book), "{*}definedName"))
        """Texts that a formula looks for, or that were chosen from a list: corrected, they would no longer match."""
        found = [self._read_sheet(number, options.fields) for number in range(len(self._sheets))]
        if options.fields and not any(found):
            raise no_such_columns(options.fields)
        if any(self._lists.values()):
            self._relied_on.update(
                text_of(string) for string, cells in self._cells.items() if any(map(self._is_chosen, cells))
            )

    def _is_chosen(self, packed: int) -> bool:
        sheet, row, column = Cell.unpacked(packed)
        return any(row in rows and column in columns for rows, columns in self._lists.get(sheet, ()))

    def _string(self, held: Element) -> Runs:
        if not is_shared(held):
            return runs_of(held)
        number = (held.text or "").strip()
        if not (number.isdecimal() and len(number) < 12 and int(number) < len(self._shared)):
            raise JiaoduiError(tr("damaged: a cell refers to text that is not there"))
        return self._shared[int(number)]

    def _rows(self, number: int) -> Iterator[tuple[int, dict[int, Runs]]]:
        walk, row = Walk(), None
        for row in self._package.stream(self._sheets[number].part, "{*}row"):
            self._relied_on.update(quoted_in(row, "{*}f"))
            if cells := {column: self._string(held) for column, held in walk.enter(row)}:
                yield walk.row, cells
        if row is not None:
            # What follows the rows is still in the tree.
            rest = row.getroottree().getroot()
            self._relied_on.update(quoted_in(rest, "{*}formula"))
            self._lists[number] = drop_downs(rest)

    def _read_sheet(self, number: int, fields: Sequence[str]) -> bool:
        """Whether it has the columns that were asked for."""
        part = self._sheets[number].part
        rows = self._rows(number)
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        picked = pick_columns(({at: text_of(string) for at, string in cells.items()} for _, cells in top), fields)
        if picked is None:
            return False
        labels, has_columns = table_labels(self._package, part), False
        for index, (row, cells) in enumerate(chain(top, rows)):
            has_columns |= picked.columns is None or not picked.columns.isdisjoint(cells)
            fixed = [columns for label_rows, columns in labels if row in label_rows]
            for column, string in cells.items():
                if picked.holds(index, column) and not any(column in columns for columns in fixed):
                    self._cells[string].append(Cell(number, row, column).packed())
        return has_columns

    def parts(self) -> Iterator[Part]:
        strings, length = {}, 0
        for number, (string, cells) in enumerate(self._cells.items(), 1):
            strings[string] = cells
            length += len(text_of(string)) + 1
            if length >= STRETCH_CHARACTERS or number == len(self._cells):
                yield _Strings(strings, self._sheets, self._relied_on, len(strings) / len(self._cells))
                strings, length = {}, 0

    def lines(self) -> list[str]:
        shown = {}
        for string, (first, *others) in self._cells.items():
            shown[first] = text = text_of(string)
            if len(text) > _LONGEST_REPEATED_IN_DIFF:
                text = f"={_where(self._sheets, Cell.unpacked(first))}"
            shown |= dict.fromkeys(others, text)
        return [
            f"{_where(self._sheets, Cell.unpacked(cell))}: {text}\n" for cell, text in sorted(shown.items()) if text
        ]

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        sheets: dict[int, _SheetChanges] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
        )
        for change in (change for finding in findings for change in finding.changes):
            _, run, (sheet, row, column) = change.owner
            sheets[sheet][row][column][run].append(change._replace(owner=None))
        added = _AddedStrings(len(self._shared))
        for sheet, changes in sheets.items():
            self._package.rewrite(self._sheets[sheet].part, "{*}row", partial(_correct_row, Walk(), changes, added))
        if added.numbers:
            added.write(self._package, self._shared_part)
        self._package.write(output)


class _AddedStrings:
    """Other cells may share a string, so a corrected one is added after the last."""

    def __init__(self, count: int) -> None:
        self._count = count
        self.numbers: dict[tuple[int, str], int] = {}
        self._versions: dict[int, list[tuple[int, _Changes]]] = defaultdict(list)

    def number_of(self, old: int, changes: _Changes) -> int:
        key = old, repr(changes)
        if key not in self.numbers:
            self.numbers[key] = self._count + len(self.numbers)
            self._versions[old].append((self.numbers[key], changes))
        return self.numbers[key]

    def write(self, package: Package, part: str) -> None:
        numbers, copies = iter(range(self._count)), {}

        def with_additions(string: Element) -> list[Element]:
            old = next(numbers)
            for number, changes in self._versions.get(old, ()):
                copies[number] = copy.deepcopy(string)
                correct(copies[number], changes)
            if old < self._count - 1:
                return [string]
            next(string.iterancestors()).set("uniqueCount", str(self._count + len(copies)))
            return [string, *(copies[number] for number in sorted(copies))]

        package.rewrite(part, "{*}si", with_additions)


def _correct_row(walk: Walk, changes: _SheetChanges, added: _AddedStrings, row: Element) -> list[Element]:
    cells = walk.enter(row)
    for column, held in cells if walk.row in changes else ():
        if own := changes[walk.row].get(column):
            if is_shared(held):
                held.text = str(added.number_of(int(held.text or ""), own))
            else:
                correct(held, own)
    return [row]
