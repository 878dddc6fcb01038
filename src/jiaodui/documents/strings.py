"""The text of a program's strings and comments, among its placeholders, tags and paths."""

import re
from collections.abc import Iterator, Sequence

from jiaodui.documents.nested import Nested, Region, Role, Screened, doubting, marks_in
from jiaodui.documents.prose import Prose
from jiaodui.documents.textfile import Stretch
from jiaodui.text.script import HAN, has_han

_STEP = r"[\w./\\@~-]"
# It starts like a path, or ends like a file's name.
_PATH = (
    rf"(?<!{_STEP})(?:(?:\.\.?|~|[A-Za-z]:)[/\\]|/(?=\w)"
    rf"|(?={_STEP}*?\w\.(?:[a-z][a-z0-9]{{0,4}}|[A-Z]{{3,4}})(?!{_STEP}))){_STEP}*+"
)
# In 请先修改config.yaml nothing shows where the name starts.
_GLUED_NAME = rf"(?<!{_STEP})(?=\w*?[{HAN}][A-Za-z][A-Za-z0-9_-]*+\.[a-z])\w++[\w.-]*+(?!{_STEP})"
_PLACEHOLDER = (
    r"%(?:\([^()\n]*\)|\d+\$)?[-+#0]*+\d*+(?:\.\d+)?[hlLzjt]*[A-Za-z@]|%\d+"
    r"|[$%#]?\{(?>(?:[^{}]++|\{(?>(?:[^{}]++|\{[^{}]*+\})*)\})*)\}|\$t?\([^()\n]*\)|\$[A-Za-z_0-9]+|@(?:\.\w+)?:[\w.]+"
    r"|\([&_][A-Za-z0-9]\)|&#?[A-Za-z0-9]+;|\\[A-Za-z][A-Za-z0-9]*"
)
_CODE = r"<code>[^<]*</code>|</?[A-Za-z0-9][^<>]*>|(?::[\w:-]{1,40}:)?(?:``[^`]+``|`[^`\n]+`)|\]\([^()\n]*\)"
# A link's label, a call with a string, and an option's line in a program's help.
_CODE += (
    r"""|\]\[[^\[\]\n]+\]|\[\[[^\[\]\n]+\]\]|(?<![A-Za-z0-9_.])[A-Za-z_][A-Za-z0-9_.]*+\([^()\n"']*+["'][^()\n]*+\)"""
    r"|(?<!\S)--?[A-Za-z][A-Za-z0-9-]*+[ =][^\s，。]++(?=,? +-|  |\t)"
)
# How Markdown, Go, Rust, reStructuredText and command lines write a name; but prose may be written so too.
_MAY_BE_NAME = (
    r"\[[\w .:*#-]++\](?!\(|\[[^\]])|\|[^\s|][^|\n]{0,60}+\||<[\w -]++>"
    rf"|(?<!\w)(?=\w*?[{HAN}])\w++(?:(?<=_)|(?=\(\)))|(?<=[A-Za-z]=)(?=[\w,-]*?[{HAN}])[\w,-]++"
)
_SIGNS = r"[%{}$<>|&@*`\\]"
_MARKUP = re.compile(
    r"(?P<BREAK><br ?/?>|</?(?:p|li|div|td|h\d)\b[^<>]*>|```(?s:.*?)(?:```|\Z))"
    r"|(?P<STYLE></?(?:a|b|i|u|em|strong|span)\b[^<>]*>|\*\*)"
    rf"|(?P<DOUBTFUL>{_GLUED_NAME})|(?P<OBJECT>{_CODE}|{_PLACEHOLDER}|{_PATH})"
    rf"|(?P<NAME>{_MAY_BE_NAME})|(?P<FIXED>{_SIGNS})"
)
_LINE = re.compile(r"[^\r\n]+")


def _escape(new: str) -> str | None:
    """Which of these signs the program gives a meaning, and how it escapes them, is unknown."""
    return None if re.search(_SIGNS, new) else new


def escape_in_setting(new: str) -> str | None:
    """For a value on a line of YAML, TOML or R, quoted or not."""
    return None if re.search(r"""[:#"'\\]""", new) else new


def markup_in(source: str, start: int, end: int) -> Iterator[Region]:
    for found in _MARKUP.finditer(source, start, end):
        yield Region(*found.span(), Role.DOUBTFUL if found["NAME"] else Role[found.lastgroup or ""])


def screened(stretch: Stretch, regions: list[Region], doubtful: Sequence[tuple[int, int]] = ()) -> Prose:
    """`doubtful` spans may overlap the regions, and each other."""
    stretch.skeleton += [stretch.source[start:end] for start, end, _ in regions]
    names = [(start, end) for start, end, role in regions if role is Role.DOUBTFUL]
    stretch.guarded += marks_in(stretch.source, [*doubtful, *names])
    return Screened(doubting(stretch.prose, doubtful), regions, _escape)


def add_message(stretch: Stretch) -> None:
    prose = screened(stretch, list(markup_in(stretch.source, 0, len(stretch.source))))
    for line in _LINE.finditer(stretch.source):
        prose.add(line[0], line.start())
        prose.end_paragraph()


def add_string(string: Nested, stretch: Stretch) -> None:
    """A value without Chinese is a name or a setting, whose spelling some program relies on."""
    if has_han(string.text()):
        string.read(add_message, stretch)
