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
)
# Indented after a blank line, which is how Markdown, Go and reStructuredText set code off.
_INDENTED = r"(?<=\n\n)(?:\t| {4})(?![ \t]*(?:[-*+]|\d+\.) ).*(?>(?:\n++[ \t].*)*)"
_FOR_A_TOOL = (
    r"^(?:go:[a-z]+ |!/|[ \t]*+jiaodui[:：]|(?:type|pylint|pyright|mypy|ruff|flake8|isort|c[sS]pell|codespell):"
    r"|export \w++$|(?:globals?|exported) [\w$, :]++$).*"
)
# A line whose Chinese is all in ASCII quotes, beside the signs of a statement.
_DISABLED = r"""^(?=.*["'`])(?=.*(?:[=;{}]|\w\(|\breturn |["'`][,:]))(?>(?:"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|[ -~\t])+)$"""
_TAG = r"^[ \t]*+(?:[@\\][A-Za-z]+|:[a-z]+(?: [\w*.\[\]]+){0,2}:)"
_CODE = re.compile(f"{_EXAMPLE}|{_INDENTED}|{_FOR_A_TOOL}|{_DISABLED}|{_TAG}", re.MULTILINE)
# Go tests an example against the comment that starts so.
_GO_CODE = re.compile(rf"^[ \t]*+(?i:(?:unordered )?output:)(?s:.*)|{_CODE.pattern}", re.MULTILINE)

_DEEPER = r"(?>(?:\n++\1[ \t].*)+)"
_NAMING_TAG = r"t?param|arg(?:ument)?|prop(?:erty)?|typedef|template|throws|exception|see|name|alias|memberof|router|id"
# In each, the last group may be a name or code.
_DOUBTFUL = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"^([ \t]*+)(?:\.\. (?:code|sourcecode|doctest|test|math|ipython)[\w-]*::.*|(?!\.\. ).*::)({_DEEPER})",
        rf"^([ \t]*+)(?:Examples?|Usage|示例|用法|例如)[:：]({_DEEPER})",
        r"^[ \t]*+(?:(?i:output|prints|CHECK(?:-[A-Z]+)?):|输出(?:结果)?[:：]|[=-]>)(.*(?>(?:\n[ \t]*+[^\s@:\\].*)*))",
        rf"^[ \t]*+[@\\](?i:{_NAMING_TAG})(?:\[[a-z, ]+\])?[ \t]++(?:\{{.*\}}[ \t]*+)?([^\s，。：]+)",
        r"^[ \t]*+:(?:rtype|(?:var)?type [^:\n]+):(.*)",
        # A parameter as Google and NumPy list it, and an assignment.
        r"^[ \t]++\*{0,2}(\w++(?: ?\([^()\n]*\))?:)",
        r"(::)$",
        r"^[ \t]*+([\w.]++ :(?: .*)?$|[\w.]++ ?[-+:]?=(?!=).*)",
    )
]


def _regions(source: str, code: re.Pattern[str]) -> Iterator[Region]:
    reached = 0
    for found in code.finditer(source):
        yield from markup_in(source, reached, found.start())
        yield Region(*found.span(), Role.BREAK)
        reached = found.end()
    yield from markup_in(source, reached, len(source))


def add_comment(stretch: Stretch, *, is_go: bool = False) -> None:
    """The source has lost its comment signs and its common indent, and its lines end in LF."""
    source = stretch.source
    doubtful = [found.span(found.lastindex or 0) for pattern in _DOUBTFUL for found in pattern.finditer(source)]
    regions = list(_regions(source, _GO_CODE if is_go else _CODE))
    add_plain(io.StringIO(source), screened(stretch, regions, doubtful))
