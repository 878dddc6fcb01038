"""The text of a program's strings and comments, among its placeholders, tags and paths."""

import re

from jiaodui.documents.nested import Nested
from jiaodui.documents.textfile import Stretch
from jiaodui.text.script import HAN, has_han

_NAME = r"[\w.@~-]"
PATH = (
    rf"(?<![\w./\\~-])(?:(?:\.{{1,2}}|~|[A-Za-z]:)[/\\]|/(?=\w)){_NAME}*+(?:[/\\]{_NAME}*+)*+"
    rf"|(?<![\w./\\@~-])(?=[\w./\\@~-]*?\.(?:[a-z][a-z0-9]{{0,4}}|[A-Z]{{3,4}})(?![\w./\\@~-]))[\w./\\@~-]++"
)
"""Starts like a path, or ends like a file's name."""
_PLACEHOLDER = (
    r"%(?:\([^()\n]*\)|\d+\$)?[-+#0]*\d*(?:\.\d+)?[hlLzjt]*[A-Za-z@%]|%\d+|%\w+%"
    r"|[$%#]?\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}|\$t?\([^()\n]*\)|\$[A-Za-z_0-9]+|@(?:\.\w+)?:[\w.]+"
    r"|\((?:[&_][A-Za-z0-9])\)|&#?[A-Za-z0-9]+;"
)
_PIECE = re.compile(
    r"(?P<line>[\r\n]\s*+|<br ?/?>|</?(?:p|li|div|td|h\d)\b[^<>]*>)"
    r"|(?P<style></?(?:a|b|i|u|em|strong|span)\b[^<>]*>)"
    r"|(?P<code><code>[^<]*</code>|</?[A-Za-z0-9][^<>]*>|```(?s:.*?)(?:```|\Z)|``[^`]+``|`[^`\n]+`|\]\([^()\n]*\)"
    rf"|:[\w:-]{{1,40}}:(?=`)|{_PLACEHOLDER}|{PATH})|(?P<text>[{HAN}]++|[^\S\r\n]++|.)"
)


def add_message(stretch: Stretch) -> None:
    prose, source, text_from = stretch.prose, stretch.source, 0
    for piece in _PIECE.finditer(source):
        if piece.lastgroup == "text":
            continue
        prose.add(source[text_from : piece.start()], text_from)
        text_from = piece.end()
        stretch.skeleton.append(piece[0].strip())
        if piece.lastgroup == "line":
            prose.end_paragraph()
        elif piece.lastgroup == "code":
            prose.add_object()
    prose.add(source[text_from:], text_from)


def add_string(string: Nested, stretch: Stretch) -> None:
    """A value without Chinese is a name or a setting, whose spelling some program relies on."""
    if has_han(string.text()):
        string.read(add_message, stretch)
