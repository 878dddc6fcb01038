"""JSON Lines: the string values of each record."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.fields import Fields
from jiaodui.documents.prose import Prose
from jiaodui.documents.textfile import Stretch, in_stretches
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

# `json` validates each line but keeps no positions; on valid JSON these tokens are enough to find them.
_TOKEN = re.compile(r'("(?>(?:[^"\\]++|\\.)*)")(\s*:)?|[{}\[\]]')
_STRING_PIECE = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")


def string_values(line: str) -> Iterator[tuple[str, int, int]]:
    """Each string value's dotted path of keys, and its span inside the quotes."""
    keys: list[str] = []
    for token in _TOKEN.finditer(line):
        if token[2]:
            keys[-1] = json.loads(token[1])
        elif token[1]:
            yield ".".join(filter(None, keys)), token.start() + 1, token.end() - 1
        elif token[0] in "{[":
            keys.append("")
            limits.require_depth(len(keys))
        else:
            keys.pop()


def _add_record(line: str, strings: Sequence[tuple[str, int, int]], prose: Prose, offset: int) -> None:
    def escape(new: str) -> str:
        return json.dumps(new, ensure_ascii=line.isascii())[1:-1]

    for path, start, end in strings:
        for piece in _STRING_PIECE.finditer(line, start, end):
            text = json.loads(f'"{piece[0]}"') if piece[0].startswith("\\") else piece[0]
            prose.add(text, offset + piece.start(), end=offset + piece.end(), owner=path, escape=escape)
        prose.end_paragraph()


def _records(lines: Iterator[str], fields: Sequence[str]) -> Iterator[tuple[str, Callable[[Prose, int], None]]]:
    picked, any_record = Fields(fields), False
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                json.loads(line, parse_int=str)
                any_record = True
        except json.JSONDecodeError as error:
            raise JiaoduiError(
                tr(
                    "line {line} is not JSON: {reason} at column {column}",
                    line=number,
                    reason=error.msg,
                    column=error.colno,
                )
            ) from None
        except RecursionError:
            limits.require_depth(limits.NESTING + 1)
        yield line, partial(_add_record, line, [string for string in string_values(line) if picked.picks(string[0])])
    if any_record:
        picked.require_all()


def read_json_lines(lines: Iterator[str], options: ReadOptions) -> Iterator[Stretch]:
    for stretch in in_stretches(_records(lines, options.fields)):
        stretch.has_markup = False
        yield stretch
