"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from jiaodui.documents import limits
from jiaodui.documents.columns import HEADER_WITHIN_ROWS, Picked, no_such_columns, pick_columns
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.prose import Prose
from jiaodui.documents.textfile import Stretch, in_stretches
from jiaodui.errors import JiaoduiError

_SAMPLE_LINES = 1000
_FORMULA = re.compile(r"=|[+@-][A-Za-z.]+\(")
_FORMULA_SIGNS = ("=", "+", "-", "@")


class _Dialect(NamedTuple):
    separator: str
    quotes: bool


class _Row(NamedTuple):
    source: str
    cells: list[str]


def _rows(lines: Iterable[str], dialect: _Dialect) -> Iterator[_Row]:
    consumed: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            consumed.append(line)
            yield line

    quoting = csv.QUOTE_MINIMAL if dialect.quotes else csv.QUOTE_NONE
    reader = csv.reader(noted(), delimiter=dialect.separator, quoting=quoting, strict=True)  # type: ignore[arg-type]
    try:
        for cells in reader:
            yield _Row("".join(consumed), cells)
            consumed.clear()
    except csv.Error as error:
        line = reader.line_num - len(consumed) + 1
        raise JiaoduiError(f"line {line}: a quoted cell is not closed properly ({error})") from None


def _choose_dialect(sample: Sequence[str], usual: str) -> _Dialect:
    """The separator that gives the most rows the same several columns; the usual one, if it gives any."""
    if sample and (declared := re.fullmatch(r"sep=(.)\s*", sample[0])):
        return _Dialect(declared[1], True)

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in csv.reader(sample, delimiter=separator) if len(row) > 1)
        return max(widths.values(), default=0)

    filled = sum(bool(line.strip()) for line in sample)
    separator = max(usual + "\t,;|", key=agreement)
    # Commas in a few sentences of a one-column file do not make it a table; nor do they in a TSV.
    if 2 * agreement(separator) < filled or (usual == "\t" and agreement(usual)):
        separator = usual
    # A spreadsheet quotes the cells of a TSV; in a corpus a quote is only a quote.
    bare = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+(?:\t|"[^\t\r\n])')
    return _Dialect(separator, separator != "\t" or not any(map(bare.search, sample)))


def _escape(new: str, *, separator: str, quoted: bool) -> str | None:
    if new.startswith(_FORMULA_SIGNS):
        return None
    if quoted:
        return new.replace('"', '""')
    return None if separator in new or '"' in new else new


def _add_row(row: _Row, number: int, dialect: _Dialect, picked: Picked, prose: Prose, offset: int) -> None:
    at = 0
    for column, cell in enumerate(row.cells):
        quoted = dialect.quotes and row.source.startswith('"', at)
        if picked.holds(number, column) and not _FORMULA.match(cell):
            escape = partial(_escape, separator=dialect.separator, quoted=quoted)
            start = offset + at + quoted
            for piece in re.findall(r'[^"]+|"', cell):
                end = start + (2 if quoted and piece == '"' else len(piece))
                prose.add(piece, start, end=end, escape=escape)
                start = end
            prose.end_paragraph()
        at += len(cell) + (2 + cell.count('"') if quoted else 0) + 1


def read_delimited(usual_separator: str, lines: Iterator[str], options: ReadOptions) -> Iterator[Stretch]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    sample = list(islice(lines, _SAMPLE_LINES))
    dialect = _choose_dialect(sample, usual_separator)
    rows = _rows(chain(sample, lines), dialect)
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    picked = pick_columns((dict(enumerate(row.cells)) for row in top), options.fields)
    if top and (picked is None or max(picked.columns or [0]) >= max(1, *(len(row.cells) for row in top))):
        raise JiaoduiError(no_such_columns(options.fields))
    picked = picked or Picked(0, None)
    numbered = enumerate(chain(top, rows))
    return in_stretches((row.source, partial(_add_row, row, n, dialect, picked)) for n, row in numbered)
