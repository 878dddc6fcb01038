"""The files of a corpus: their records out, and the same records back with corrections."""

import json
import re
from collections.abc import Callable, Container, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import pyarrow
from pyarrow import parquet

from jiaodui.documents import limits
from jiaodui.documents.json import string_values
from jiaodui.errors import JiaoduiError, with_detail
from jiaodui.messages import tr
from jiaodui.text.edit import Edit, splice
from jiaodui.text.files import BYTE_ORDER_MARK, codec_for

LONGEST_RECORD = 1_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_ARROW_TYPES = {bool: pyarrow.bool_(), int: pyarrow.int64(), float: pyarrow.float64(), str: pyarrow.string()}
_EDITS = pyarrow.list_(
    pyarrow.struct({f.name: _ARROW_TYPES.get(f.type, pyarrow.list_(pyarrow.string())) for f in fields(Edit)})  # type: ignore[arg-type]
)

Edits = list[dict[str, Any]]


class Columns(NamedTuple):
    text: str
    edits: str


class Record(NamedTuple):
    number: int
    """Its line or row, from 1."""
    stored: Any
    text: str = ""
    fault: str = ""
    """Why it is set aside."""


Results = Callable[[Record], Edits | None]
"""Is given each record that has no fault, in order. None sets it aside after all."""


class _Undecoded(str):
    """A Parquet value that is not the UTF-8 that it should be, with its stray bytes escaped."""


def _values(column: pyarrow.Array) -> list[Any]:
    try:
        return list(column.to_pylist())
    except UnicodeDecodeError as error:
        if len(column) == 1:
            return [_Undecoded(error.object.decode(errors="surrogateescape"))]
        return [*_values(column[: len(column) // 2]), *_values(column[len(column) // 2 :])]


def _record(number: int, stored: Any, value: object, column: str) -> Record:
    if not isinstance(value, str):
        return Record(number, stored, fault=tr("no text in the field {name}", name=column))
    if len(value) > LONGEST_RECORD:
        return Record(number, stored, fault=tr("over the limit of {limit:,} characters", limit=LONGEST_RECORD))
    if isinstance(value, _Undecoded):
        return Record(number, stored, fault=tr("not valid {encoding}", encoding="utf-8"))
    return Record(number, stored, value)


def _corrected(text: str, edits: Edits) -> str:
    return splice(text, ((edit["start"], edit["end"], edit["replacement"]) for edit in edits))


def to_json(value: object) -> str:
    """Half of a surrogate pair has no UTF-8 form, so it stays escaped."""
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()


class CorpusFile(Protocol):
    suffixes: tuple[str, ...]
    """Those that its output may have; the first is usual."""

    def records(self) -> Iterator[Record]: ...

    def write(self, target: Path, results: Results) -> None: ...

    def copy(self, target: Path, numbers: Container[int]) -> None:
        """Writes these records as they are, in the file's own format."""


class TextLines:
    suffixes: tuple[str, ...] = (".jsonl", ".txt")

    def __init__(self, path: Path, columns: Columns, encoding: str | None) -> None:
        self._path, self._columns = path, columns
        with path.open("rb") as file:
            self._codec = codec_for(file, encoding)

    def records(self) -> Iterator[Record]:
        with self._path.open(encoding=self._codec, errors="surrogateescape") as file:
            for number, line in enumerate(file, 1):
                line = line.removesuffix("\n").removeprefix(BYTE_ORDER_MARK * (number == 1))
                if _UNDECODED.search(line):
                    yield Record(number, line, fault=tr("not valid {encoding}", encoding=self._codec))
                else:
                    yield from self._parse(number, line)

    def _parse(self, number: int, line: str) -> Iterator[Record]:
        yield _record(number, line, line, self._columns.text)

    def write(self, target: Path, results: Results) -> None:
        with target.open("w", encoding="utf-8", newline="\n") as file:
            for record in self.records():
                if not record.fault and (edits := results(record)) is not None:
                    text = _corrected(record.text, edits)
                    file.write((text if target.suffix == ".txt" else self._line(record, text, edits)) + "\n")

    def copy(self, target: Path, numbers: Container[int]) -> None:
        with target.open("w", encoding=self._codec, errors="surrogateescape", newline="\n") as file:
            file.write(BYTE_ORDER_MARK * self._codec.startswith("utf-16"))
            file.writelines(f"{record.stored}\n" for record in self.records() if record.number in numbers)

    def _line(self, record: Record, text: str, edits: Edits) -> str:
        return to_json({"line": record.number, self._columns.text: text, self._columns.edits: edits})


class JsonLines(TextLines):
    suffixes = (".jsonl", ".ndjson")

    def _span(self, line: str) -> tuple[int, int] | None:
        spans = [(start, end) for path, start, end in string_values(line) if path == self._columns.text]
        # The strings of a list have their key's path too, but do not follow its colon.
        return spans[0] if len(spans) == 1 and line[: spans[0][0] - 1].rstrip().endswith(":") else None

    def _parse(self, number: int, line: str) -> Iterator[Record]:
        if not line.strip():
            return
        try:
            parsed = json.loads(line, parse_int=str)
            span = self._span(line) if isinstance(parsed, dict) else None
        except json.JSONDecodeError as error:
            yield Record(
                number, line, fault=with_detail(tr("not JSON at column {column}", column=error.colno), error.msg)
            )
        except (RecursionError, JiaoduiError):
            yield Record(number, line, fault=tr("nested deeper than the limit of {limit} levels", limit=limits.NESTING))
        else:
            if span and self._columns.edits in parsed:
                raise _taken(self._columns)
            yield _record(number, line, span and json.loads(line[span[0] - 1 : span[1] + 1]), self._columns.text)

    def _line(self, record: Record, text: str, edits: Edits) -> str:
        """The line is spliced, not written anew, so that its other values keep every digit."""
        line: str = record.stored.rstrip()
        if edits and (span := self._span(line)):
            line = splice(line, [(*span, to_json(text)[1:-1])])
        return f"{line[:-1]}, {to_json(self._columns.edits)}: {to_json(edits)}}}"


class Parquet:
    suffixes: tuple[str, ...] = (".parquet",)

    def __init__(self, path: Path, columns: Columns, encoding: str | None) -> None:
        self._path, self._columns = path, columns
        try:
            self._schema = parquet.read_schema(path)
        except pyarrow.ArrowException as error:
            raise JiaoduiError(with_detail(tr("not a Parquet file"), error)) from None
        if columns.text not in self._schema.names:
            raise JiaoduiError(
                tr(
                    "no column {name}; --field may name one of {names}",
                    name=columns.text,
                    names=", ".join(self._schema.names),
                )
            )
        if columns.edits in self._schema.names:
            raise _taken(columns)

    def _batches(self) -> Iterator[tuple[pyarrow.RecordBatch, list[Record]]]:
        number, column = 0, self._columns.text
        try:
            with parquet.ParquetFile(self._path) as file:
                for batch in file.iter_batches(batch_size=10_000):
                    records = [_record(number + n, None, v, column) for n, v in enumerate(_values(batch[column]), 1)]
                    rows = (r._replace(stored=_row(batch, i)) if r.fault else r for i, r in enumerate(records))
                    yield batch, [*rows]
                    number += len(batch)
        except (pyarrow.ArrowException, UnicodeDecodeError) as error:
            raise JiaoduiError(with_detail(tr("damaged after row {row}", row=number), error)) from None

    def records(self) -> Iterator[Record]:
        return (record for _, records in self._batches() for record in records)

    def write(self, target: Path, results: Results) -> None:
        schema = self._schema.append(pyarrow.field(self._columns.edits, _EDITS))
        place = schema.get_field_index(self._columns.text)
        with parquet.ParquetWriter(target, schema) as writer:
            for batch, records in self._batches():
                found = [None if record.fault else results(record) for record in records]
                good = [(r.text, edits) for r, edits in zip(records, found, strict=True) if edits is not None]
                columns = batch.filter([edits is not None for edits in found]).columns
                columns[place] = pyarrow.array([_corrected(*both) for both in good], schema.types[place])
                edits = pyarrow.array([edits for _, edits in good], _EDITS)
                writer.write_batch(pyarrow.record_batch([*columns, edits], schema=schema))

    def copy(self, target: Path, numbers: Container[int]) -> None:
        with parquet.ParquetWriter(target, self._schema) as writer:
            for batch, records in self._batches():
                writer.write_batch(batch.filter([record.number in numbers for record in records]))


def _row(batch: pyarrow.RecordBatch, index: int) -> dict[str, Any]:
    return {name: _values(batch[name][index : index + 1])[0] for name in batch.schema.names}


def _taken(columns: Columns) -> JiaoduiError:
    return JiaoduiError(tr("already has a field {name}; name another with --edits-field", name=columns.edits))


FORMATS: dict[str, type[TextLines | Parquet]] = {
    ".txt": TextLines,
    ".jsonl": JsonLines,
    ".ndjson": JsonLines,
    ".parquet": Parquet,
}
