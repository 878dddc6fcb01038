"""JSON Lines: the string values of each record."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.fields import Fields
from jiaodui.documents.json import escape_like, parsed, pieces, string_values
from jiaodui.documents.prose import Prose
from jiaodui.documents.textfile import Stretch, in_stretches
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr


def _add_record(line: str, strings: Sequence[tuple[str, int, int]], prose: Prose, offset: int) -> None:
    escape = escape_like(line)
    for path, start, end in strings:
        for text, first, last in pieces(line, start, end):
            prose.add(text, offset + first, end=offset + last, owner=path, escape=escape)
        prose.end_paragraph()


def _records(lines: Iterator[str], fields: Sequence[str]) -> Iterator[tuple[str, Callable[[Prose, int], None]]]:
    picked, any_record = Fields(fields), False
    for number, line in enumerate(lines, 1):
        if not any_record and line.strip() in ("[", "{"):
            problem = tr("it is one JSON value over several lines, not a record on each line; name it .json")
            raise JiaoduiError(problem, hint=tr("or add --type json"))
        if line.strip():
            parsed(line, number)
            any_record = True
        yield line, partial(_add_record, line, [string for string in string_values(line) if picked.picks(string[0])])
    if any_record:
        picked.require_all()


def read_json_lines(lines: Iterator[str], options: ReadOptions) -> Iterator[Stretch]:
    for stretch in in_stretches(_records(lines, options.fields)):
        stretch.has_markup = False
        yield stretch
