"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Literal, NamedTuple

from jiaodui.documents import limits
from jiaodui.documents.columns import HEADER_WITHIN_ROWS, Picked, no_such_columns, pick_columns
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.prose import Prose
from jiaodui.documents.textfile import Stretch, in_stretches
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

_SAMPLE_LINES = 1000
_FORMULA = re.compile(r"=|[+@-][A-Za-z.]+\(")
_FORMULA_SIGNS = ("=", "+", "-", "@")


class _Dialect(NamedTuple):
    separator: str
    quotes: bool

    @property
    def quoting(self) -> Literal[0, 3]:
        return csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE


class _Row(NamedTuple):
    source: str
    cells: list[str]


def _rows(lines: Iterable[str], dialect: _Dialect) -> Iterator[_Row]:
    consumed: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            consumed.append(line)
            yield line

    reader = csv.reader(noted(), delimiter=dialect.separator, quoting=dialect.quoting, strict=True)
    try:
        for cells in reader:
            yield _Row("".join(consumed), cells)
            consumed.clear()
    except csv.Error as error:
        line = reader.line_num - len(consumed) + 1
        if "field limit" in str(error):
            problem = tr(
                "line {line}: a cell is over the limit of {limit:,} characters", line=line, limit=limits.LINE_CHARACTERS
            )
        else:
            problem = tr("line {line}: a quoted cell is not closed properly", line=line)
        raise JiaoduiError(problem) from None


def _widths(sample: Sequence[str], dialect: _Dialect) -> list[int]:
    """Of the rows that hold anything, as far as they can be read."""
    widths = []
    with suppress(csv.Error):
        for row in csv.reader(sample, delimiter=dialect.separator, quoting=dialect.quoting):
            widths += [len(row)] if row else []
    return widths


def _quotes_cells(sample: Sequence[str]) -> bool:
    """A spreadsheet quotes the cells of a TSV; in a corpus a quote is only a quote."""
    try:
        # The sample may end inside a cell.
        ending = ['"'] if len(sample) == _SAMPLE_LINES and "".join(sample).count('"') % 2 else []
        list(_rows([*sample, *ending], _Dialect("\t", True)))
    except JiaoduiError:
        return False

    def regularity(quotes: bool) -> tuple[float, int]:
        widths = _widths(sample, _Dialect("\t", quotes))
        return max(Counter(widths).values(), default=0) / max(len(widths), 1), len(widths)

    return regularity(True) >= regularity(False)


def _choose_dialect(sample: Sequence[str], usual: str) -> _Dialect:
    """The separator that gives the most rows the same several columns; the usual one, if it gives any."""
    if sample and (declared := re.fullmatch(r"sep=(.)\s*", sample[0])):
        return _Dialect(declared[1], True)

    def agreement(separator: str) -> int:
        widths = Counter(width for width in _widths(sample, _Dialect(separator, True)) if width > 1)
        return max(widths.values(), default=0)

    filled = sum(bool(line.strip()) for line in sample)
    separator = max(usual + "\t,;|", key=agreement)
    # Commas in a few sentences of a one-column file do not make it a table; nor do they in a TSV.
    if 2 * agreement(separator) < filled or (usual == "\t" and agreement(usual)):
        separator = usual
    return _Dialect(separator, separator != "\t" or _quotes_cells(sample))


def _escape(new: str, *, separator: str, quoted: bool) -> str | None:
    if quoted:
        return new.replace('"', '""')
    return None if separator in new or '"' in new else new


def _makes_no_formula(source: str, separator: str, start: int, end: int, new: str) -> bool:
    """A spreadsheet would run a cell that is left to start with a sign."""
    opens_cell = source[start - 1 : start] in ("", separator, '"', "\r", "\n")
    return not (opens_cell and (new + source[end : end + 1]).startswith(_FORMULA_SIGNS))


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


def _stretches(rows: Iterable[_Row], dialect: _Dialect, picked: Picked) -> Iterator[Stretch]:
    return in_stretches((row.source, partial(_add_row, row, n, dialect, picked)) for n, row in enumerate(rows))


def read_delimited(usual_separator: str, lines: Iterator[str], options: ReadOptions) -> Iterator[Stretch]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    sample = list(islice(lines, _SAMPLE_LINES))
    dialect = _choose_dialect(sample, usual_separator)
    rows = _rows(chain(sample, lines), dialect)
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    picked = pick_columns((dict(enumerate(row.cells)) for row in top), options.fields)
    if top and (picked is None or max(picked.columns or [0]) >= max(1, *(len(row.cells) for row in top))):
        raise no_such_columns(options.fields)
    picked = picked or Picked(0, None)

    def read_further(lines: Iterator[str], _: ReadOptions) -> Iterator[Stretch]:
        return _stretches(_rows(lines, dialect), dialect, picked._replace(header_rows=0))

    for number, stretch in enumerate(_stretches(chain(top, rows), dialect, picked)):
        stretch.reader = read_further if number else None
        stretch.permits = partial(_makes_no_formula, stretch.source, dialect.separator)
        yield stretch
