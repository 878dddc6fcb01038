"""The text of a comment or a docstring, among its examples, tags and disabled code."""

import io
import re
from collections.abc import Iterator

from jiaodui.documents.nested import Region, Role
from jiaodui.documents.plain import add_plain
from jiaodui.documents.strings import markup_in, screened
from jiaodui.documents.textfile import Stretch

_EXAMPLE = (
    r"^[ \t]*+(?P<fence>```|~~~)(?s:.*?)(?:(?P=fence)|\Z)|<pre\b(?s:.*?)(?:</pre>|\Z)"
    r"|^[ \t]*+[@\\](?P<block>code|verbatim|dot)\b(?s:.*?)(?:[@\\]end(?P=block)|\Z)"
    r"|^[ \t]*+@example\b(?s:.*?)(?=^[ \t]*+@[a-z]|\Z)|^[ \t]*+>>>.*(?>(?:\n[ \t]*+\S.*)*)"
    # Go tests an example against the comment that starts so.
    r"|^(?:Unordered o|O)utput:(?s:.*)"
)
# Indented after a blank line, which is how Markdown, Go and reStructuredText set code off.
_INDENTED = r"(?<=\n\n)(?:\t| {4})(?![ \t]*(?:[-*+]|\d+\.) ).*(?>(?:\n++[ \t].*)*)"
_FOR_A_TOOL = r"^(?:go:[a-z]+ |!/|[ \t]*+jiaodui[:：]).*"
# A line whose Chinese is all in ASCII quotes, beside the signs of a statement.
_DISABLED = r"""^(?=.*["'`])(?=.*(?:[=;{}]|\w\(|\breturn |["'`][,:]))(?>(?:"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|[ -~\t])+)$"""
_TAG = r"^[ \t]*+(?:[@\\][A-Za-z]+|:[a-z]+(?: [\w*.\[\]]+){0,2}:)"
_CODE = re.compile(f"{_EXAMPLE}|{_INDENTED}|{_FOR_A_TOOL}|{_DISABLED}|{_TAG}", re.MULTILINE)


def _regions(source: str) -> Iterator[Region]:
    reached = 0
    for code in _CODE.finditer(source):
        yield from markup_in(source, reached, code.start())
        yield Region(*code.span(), Role.BREAK)
        reached = code.end()
    yield from markup_in(source, reached, len(source))


def add_comment(stretch: Stretch) -> None:
    """The source has lost its comment signs and its common indent, and its lines end in LF."""
    add_plain(io.StringIO(stretch.source), screened(stretch, list(_regions(stretch.source))))
