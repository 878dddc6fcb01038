"""Which columns of a table `--field` picks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

HEADER_WITHIN_ROWS = 50


class Picked(NamedTuple):
    header_rows: int
    """Rows at the top that are not checked: the header, and any title above it."""
    columns: frozenset[int] | None
    """From 0; None for all."""

    def holds(self, row: int, column: int) -> bool:
        return row >= self.header_rows and (self.columns is None or column in self.columns)


def pick_columns(rows: Iterable[Mapping[int, str]], fields: Sequence[str]) -> Picked | None:
    """A field is a header's name or, failing that, a column's number. None if no row has the names."""
    if not fields:
        return Picked(0, None)
    numbers = {field: int(field) - 1 for field in fields if field.isascii() and field.isdigit() and int(field)}
    names = {*fields} - numbers.keys()
    for number, row in enumerate(islice(rows, HEADER_WITHIN_ROWS), 1):
        found = {column: name for column, cell in row.items() if (name := cell.strip()) in fields}
        if found and (names or {*fields}) <= {*found.values()} and (names or number == 1):
            unnamed = (column for field, column in numbers.items() if field not in found.values())
            return Picked(number, frozenset([*found, *unnamed]))
    return None if names else Picked(0, frozenset(numbers.values()))


def no_such_columns(fields: Sequence[str]) -> JiaoduiError:
    return JiaoduiError(
        tr("no header row has {names}", names=", ".join(fields)),
        hint=tr("--field takes a column's name, or its number from 1"),
    )
