"""YAML: the values that are strings."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import yaml

from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.fields import Fields
from jiaodui.documents.mishaps import syntax_error
from jiaodui.documents.nested import Nested
from jiaodui.documents.prose import Escape, verbatim
from jiaodui.documents.strings import add_message
from jiaodui.documents.textfile import Stretch
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.script import has_han

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STRING_TAGS = (None, "tag:yaml.org,2002:str")
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#[^\r\n]*\s+)*)*(?:[|>][^\r\n]*\s*)?")
# YAML 1.2 allows nearly any character in an anchor's name, and PyYAML only letters, digits and dashes of ASCII.
_ANCHOR = re.compile(r"(?<![^\s\[{,])[&*][^\s,\[\]{}]+")
_BEYOND_YAML_1_1 = re.compile(r"[^!-~]|[./]")
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_WRAP = r"(?P<wrap>[ \t]*+[\r\n]\s*)|[ \t]+"
_UNQUOTED = re.compile(rf"{_WRAP}|[^ \t\r\n]+")
_PIECES = {
    "'": re.compile(rf"{_WRAP}|(?P<escaped>'')|[^' \t\r\n]+"),
    '"': re.compile(
        rf"{_WRAP}|(?P<joined>\\[\r\n]\s*)|(?P<escaped>\\(?:x..|u....|U........|.))|[^\\ \t\r\n]+",
    ),
}
_ESCAPES: dict[str, Escape] = {
    # Between brackets, parsers disagree on a question mark.
    "": lambda new: None if "?" in new else new,
    "'": lambda new: new.replace("'", "''"),
    '"': lambda new: re.sub(r'["\\]', r"\\\g<0>", new),
}
_MEANINGS = {"''": "'", "\\n": "\n", "\\r": "\n", "\\t": "\t", '\\"': '"', "\\\\": "\\", "\\/": "/"}


@dataclass
class _Collection:
    is_mapping: bool
    path: str | None
    """None within a key or under a tag, where nothing is prose."""
    key: str | None = None
    """Of the value that comes next; None if a key does."""

    def next_path(self, event: yaml.Event) -> str | None:
        if not self.is_mapping:
            return self.path
        if self.key is None:
            self.key = getattr(event, "value", "")
            return None
        key, self.key = self.key, None
        return None if self.path is None else ".".join(filter(None, (self.path, key)))


def _values(text: str, skeleton: list[object]) -> Iterator[tuple[yaml.Event, str | None]]:
    """Each scalar, with its dotted path of keys if it is a value that may be prose."""
    around = [_Collection(False, "")]
    for event in yaml.parse(text, _LOADER):
        skeleton.append(type(event))
        if isinstance(event, yaml.CollectionEndEvent):
            around.pop()
        elif isinstance(event, yaml.NodeEvent):
            path = around[-1].next_path(event)
            path = path if getattr(event, "tag", None) in _STRING_TAGS else None
            if isinstance(event, yaml.CollectionStartEvent):
                around.append(_Collection(isinstance(event, yaml.MappingStartEvent), path))
                limits.require_depth(len(around) - 1)
            else:
                yield event, path


def _is_text(event: yaml.ScalarEvent) -> bool:
    """Unquoted, `true` and `1` are not."""
    patterns = yaml.SafeLoader.yaml_implicit_resolvers.get(event.value[:1], [])
    return bool(event.style) or not any(pattern.match(event.value) for _, pattern in patterns)


def _meaning(escaped: str) -> str:
    if escaped[1] in "xuU":
        return chr(int(escaped[2:], 16))
    return _MEANINGS.get(escaped, " ")


def _scalar(source: str, start: int, end: int, style: str, path: str) -> Nested:
    string, quoted = Nested(_ESCAPES.get(style, verbatim), path), style in _PIECES
    last = ""
    for piece in _PIECES.get(style, _UNQUOTED).finditer(source, start + quoted, end - quoted):
        if piece.lastgroup == "wrap":
            if style == "|" or len(re.findall(r"\r\n?|\n", piece[0])) > 1 or piece.end() == end:
                string.add("\n", *piece.span(), is_fixed=True)
            elif last[-1:].isascii():
                string.add(" ", *piece.span(), is_fixed=True)
        elif piece.lastgroup != "joined":
            last = _meaning(piece[0]) if piece.lastgroup else piece[0]
            string.add(last, *piece.span())
    return string


def add_yaml(stretch: Stretch, start: int, end: int, wanted: Callable[[str, str], bool]) -> None:
    """`wanted` is given each value's path and text. Adds nothing if it raises yaml.YAMLError."""
    source, skeleton, reached = stretch.source, list[object](), start
    # The two parsers disagree on whether a byte-order mark counts.
    text = source[start:end].replace("\ufeff", " ")
    values = list(_values(_ANCHOR.sub(lambda name: _BEYOND_YAML_1_1.sub("_", name[0]), text), skeleton))
    stretch.skeleton += skeleton
    for event, path in values:
        assert event.start_mark
        assert event.end_mark
        first, last = start + event.start_mark.index, start + event.end_mark.index
        first = properties.end() if (properties := _PROPERTIES.match(source, first, last)) else first
        stretch.comments += [comment.span() for comment in _COMMENT.finditer(source, reached, first)]
        reached = last
        if isinstance(event, yaml.ScalarEvent) and path is not None and _is_text(event):
            string = _scalar(source, first, last, event.style or "", path)
            if wanted(path, string.text()):
                string.read(add_message, stretch)
    stretch.comments += [comment.span() for comment in _COMMENT.finditer(source, reached, end)]


def _error(error: yaml.YAMLError, source: str) -> JiaoduiError:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        line, column = error.problem_mark.line + 1, error.problem_mark.column + 1
        message = tr("line {line} is not YAML at column {column}", line=line, column=column)
        return syntax_error(message, error.problem, source, error.problem_mark.index)
    return JiaoduiError(tr("not YAML: it holds a control character"))


def read_yaml(lines: Iterator[str], options: ReadOptions) -> Sequence[Stretch]:
    stretch, fields = Stretch("".join(lines)), Fields(options.fields)
    try:
        add_yaml(stretch, 0, len(stretch.source), lambda path, value: fields.picks(path) and has_han(value))
    except yaml.YAMLError as error:
        raise _error(error, stretch.source) from None
    fields.require_all()
    return [stretch]
