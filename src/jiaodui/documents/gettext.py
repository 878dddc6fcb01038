"""gettext's .po files: the translations."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.nested import Nested
from jiaodui.documents.strings import add_string
from jiaodui.documents.textfile import Stretch
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

# polib gives an entry's line, and no place within it.
_TOKEN = re.compile(
    r'(?P<comment>#[^\r\n]*)|"(?P<string>(?>(?:[^"\\\r\n]++|\\.)*))"'
    r"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?|domain)|(?P<other>\S)"
)
_PIECE = re.compile(r"[^\\]+|\\(?:x[0-9A-Fa-f]+|[0-7]{1,3}|.)")
_MEANINGS = {"\\n": "\n", "\\r": "\n", "\\t": "\t", '\\"': '"', "\\\\": "\\"}
_FOREIGN = re.compile(r"^Language: *(?:ja|ko)(?![a-z])", re.MULTILINE)


def _escape(new: str) -> str:
    return new.replace('"', '\\"')


def _entries(stretch: Stretch) -> Iterator[tuple[str, Nested]]:
    """Each keyword, with its strings joined."""
    entry: tuple[str, Nested] | None = None
    for token in _TOKEN.finditer(stretch.source):
        if token.lastgroup == "comment":
            stretch.comments.append(token.span())
        elif token.lastgroup == "keyword":
            yield from filter(None, [entry])
            entry = token[0], Nested(_escape)
        elif token.lastgroup == "string" and entry:
            for piece in _PIECE.finditer(stretch.source, *token.span("string")):
                text = _MEANINGS.get(piece[0], "\ufffc") if piece[0].startswith("\\") else piece[0]
                entry[1].add(text, *piece.span(), is_fixed=text in ("\n", "\ufffc"))
        else:
            line = bisect_right(stretch.line_starts, token.start())
            raise JiaoduiError(tr("line {line} is not part of a .po file", line=line))
    yield from filter(None, [entry])


def read_gettext(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch, is_header = Stretch("".join(lines)), False
    for keyword, string in _entries(stretch):
        if keyword == "msgid":
            is_header = not string.text()
        elif keyword.startswith("msgstr") and not is_header:
            add_string(string, stretch)
        elif keyword == "msgstr" and _FOREIGN.search(string.text()):
            break
    return [stretch]
