"""JSON, with or without comments: the values that are strings."""

import json
import re
from collections.abc import Iterator
from typing import Any

from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.fields import Fields
from jiaodui.documents.mishaps import syntax_error
from jiaodui.documents.nested import Nested
from jiaodui.documents.prose import Escape
from jiaodui.documents.strings import add_string
from jiaodui.documents.textfile import Stretch
from jiaodui.messages import tr

_STRING = r'"[^"\\]*+(?>(?:\\.[^"\\]*+)*)"'
_COMMENT = re.compile(rf'{_STRING}|"(?s:.*)|(?P<extra>//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))')
_TRAILING_COMMA = re.compile(rf'{_STRING}|"(?s:.*)|(?P<extra>,(?=\s*[\]}}]))')
# `json` validates but keeps no positions; on valid JSON these tokens are enough to find them.
_TOKEN = re.compile(rf"({_STRING})(\s*:)?|[{{}}\[\],]")
_BEFORE_A_PLACE = re.compile("(?: starting)? at$")
_PIECE = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")

Keys = tuple[str | int, ...]


def parsed(source: str, line: int | None = None) -> Any:
    """Give `line` if `source` is one line of a file."""
    try:
        return json.loads(source, parse_int=float)
    except json.JSONDecodeError as error:
        message = tr("line {line} is not JSON at column {column}", line=line or error.lineno, column=error.colno)
        raise syntax_error(message, _BEFORE_A_PLACE.sub("", error.msg), source, error.pos) from None
    except RecursionError:
        raise limits.too_deep() from None


def strings(source: str) -> Iterator[tuple[Keys, int, int]]:
    """Each string value's keys and indices, and its span inside the quotes."""
    keys: list[str | int] = []
    for token in _TOKEN.finditer(source):
        if token[2]:
            keys[-1] = json.loads(token[1])
        elif token[1]:
            yield tuple(keys), token.start() + 1, token.end() - 1
        elif token[0] in "{[":
            keys.append("" if token[0] == "{" else 0)
            limits.require_depth(len(keys))
        elif token[0] != ",":
            keys.pop()
        elif isinstance(keys[-1], int):
            keys[-1] += 1


def string_values(source: str) -> Iterator[tuple[str, int, int]]:
    """As `strings`, with each one's dotted path of keys."""
    for keys, start, end in strings(source):
        yield ".".join(key for key in keys if isinstance(key, str)), start, end


def escape_like(stored: str) -> Escape:
    only_ascii = stored.isascii()
    return lambda new: json.dumps(new, ensure_ascii=only_ascii)[1:-1]


def pieces(source: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """A string's plain runs and its escapes, each as it is read and with its span."""
    for piece in _PIECE.finditer(source, start, end):
        yield json.loads(f'"{piece[0]}"') if piece[0].startswith("\\") else piece[0], *piece.span()


def decode(source: str, start: int, end: int, into: Nested) -> None:
    for text, first, last in pieces(source, start, end):
        into.add("\ufffd" if "\ud800" <= text[0] <= "\udfff" else text, first, last)


def _blanked(pattern: re.Pattern[str], source: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found["extra"] else found[0], source)


def read_json(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch, fields = Stretch("".join(lines)), Fields(options.fields)
    stretch.comments = [found.span() for found in _COMMENT.finditer(stretch.source) if found["extra"]]
    source = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, stretch.source))
    if not source.strip():
        return [stretch]
    parsed(source)
    for path, start, end in string_values(source):
        stored = source[start:end]
        if fields.picks(path) and (not stored.isascii() or "\\u" in stored):
            decode(source, start, end, string := Nested(escape_like(stored), path))
            add_string(string, stretch)
    fields.require_all()
    return [stretch]
