"""LaTeX: the running text, and the arguments that are known to hold some.

What a macro does with its arguments is known only to TeX, so those of an unknown one are checked but never changed.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.latex.names import (
    BREAKS,
    CODE_ENVIRONMENT,
    CODE_MACRO,
    DECLARATIONS,
    DEFINITION,
    ENVIRONMENT_ARGUMENTS,
    MACRO_ARGUMENTS,
)
from jiaodui.documents.latex.structure import Structure
from jiaodui.documents.prose import Escape, never
from jiaodui.documents.textfile import Stretch
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.script import HAN

_LINE_END = r"(?:\r\n?+|\n)"
_BLANK_LINE = rf"{_LINE_END}[ \t]*+{_LINE_END}"
_TOKEN = re.compile(
    rf"(?P<comment>%[^\r\n]*+)(?:{_LINE_END}[ \t]*+(?![\r\n]))?"
    rf"|(?P<paragraph>[ \t]*+{_BLANK_LINE}\s*|[ \t]*+&\s*|\\\\\*?(?:\[[^\[\]\r\n]*\])?\s*)"
    rf"|(?P<wrap>[ \t]*+{_LINE_END}[ \t]*)"
    r"|(?P<object>\$\$(?>(?:[^$\\]++|\\(?s:.)|\$(?!\$))*)(?:\$\$)?"
    rf"|\$(?>(?:[^$\\\r\n]++|(?!{_BLANK_LINE})[\r\n]|\\(?s:.))*)\$?"
    r"|\\\[(?>(?:[^\\]++|\\[^\]])*)(?:\\\])?|\\\((?>(?:[^\\]++|\\[^)])*)(?:\\\))?"
    # Manuals make the bar a short \verb.
    r"|\|(?![\s|])[^|\r\n]{1,200}(?<!\s)\|)"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>[^{}]*)\}"
    rf"|\\(?P<macro>[A-Za-z@]++|[{HAN}]++)\*?"
    r"|(?P<escaped>\\[%&#_${}])|(?P<sign>\\(?s:.)|``|''|--+|[~^_#`])|(?P<open>\{)|(?P<close>[}\]])"
    r"|(?P<text>(?>(?:[^%&$\\~^_#`'|{}\]\r\n \t-]++|[ \t]++(?![\r\n&]))+)|(?s:.))"
)
_SIGNS = {"``": "“", "''": "”", "`": "'", "--": "–", "---": "—", "\\-": "", "\\/": ""}
_ARGUMENT = re.compile(rf"(?:[ \t]*+(?:%[^\r\n]*+)?{_LINE_END})?[ \t]*+(?:<[\d+,.|-]+>)?(?=[{{\[])")
_SPACE = re.compile(r"[ \t]*")
_BRACES = re.compile(r"\\(?s:.)|[{}\]]|%[^\r\n]*")
_LITERAL_BRACES = re.compile(r"\\(?s:.)|[{}\]]")
_DELIMITED = re.compile(r"[ \t]*([^\s{\[A-Za-z])[^\r\n]*?(?:\1|(?![^\r\n]))")
_INTERNALS = re.compile(r".*?(?:\\makeatother|\\begin\{document\}|\Z)", re.DOTALL)
_DEFINED_NAME = re.compile(r"[^{}\[\r\n]*")
_NEW_CODE_ENVIRONMENT = re.compile(
    r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting|(?:New|Declare)TCBListing|newminted)"
    r"\s*[{\[]([^{}\[\]]+)[}\]]"
)
_VERBATIM = ("verb", "Verb", "lstinline", "mintinline", "mint", "url", "path", "nolinkurl", "href")


def _escape(new: str) -> str | None:
    return None if re.search(r"[\\~^\[\]]", new) else re.sub(r"[%&#_${}]", r"\\\g<0>", new)


class _Reading:
    def __init__(self, stretch: Stretch) -> None:
        self._stretch, self._source, self._prose = stretch, stretch.source, stretch.prose
        self._code_environments = set(_NEW_CODE_ENVIRONMENT.findall(stretch.source))
        self._structure = Structure(stretch.source, stretch.prose)
        self._at = self._depth = 0

    def read(self, escape: Escape = _escape, closer: str = "") -> None:
        """Up to `closer`, or to the end: where macros change what a brace means, some seem never to close."""
        limits.require_depth(self._depth)
        self._depth += 1
        prose = self._prose
        while token := _TOKEN.match(self._source, self._at):
            self._at, kind = token.end(), token.lastgroup
            if token[0] == closer:
                self._depth -= 1
                self._stretch.skeleton.append(closer)
                return
            if kind == "text" or token[0] == "]":
                prose.add(token[0], token.start(), escape=escape)
            elif kind == "escaped":
                prose.add(token[0][1], token.start(), end=token.end(), escape=escape)
            else:
                self._stretch.skeleton.append(token[0].strip())
                self._take_markup(token, escape)

    def _take_markup(self, token: re.Match[str], escape: Escape) -> None:
        match token.lastgroup:
            case "comment":
                self._stretch.comments.append(token.span("comment"))
            case "paragraph":
                self._prose.end_paragraph()
                self._structure.border(token[0])
            case "wrap":
                self._prose.add_line_break()
            case "object":
                self._prose.add_object()
                if token[0].startswith("$"):
                    self._at = self._end_of_maths(*token.span())
            case "sign":
                self._prose.add_fixed(_SIGNS.get(token[0], " "))
            case "open":
                self.read(escape, "}")
            case "environment":
                self._environment(token["environment"], escape, begins=token["edge"] == "begin")
                self._structure.environment(token["environment"], begins=token["edge"] == "begin")
            case "macro":
                self._structure.macro(token["macro"], self._at)
                self._macro(token["macro"], escape)

    def _end_of_maths(self, start: int, end: int) -> int:
        """It cannot outlast its group: in `\\file{$HOME}` the macro reads the sign as text."""
        depth = 0
        for brace in _BRACES.finditer(self._source, start, end):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if depth < 0:
                return brace.start()
        return end

    def _never_closed(self, what: str, offset: int) -> JiaoduiError:
        line = bisect_right(self._stretch.line_starts, offset - 1)
        return JiaoduiError(tr("line {line}: {what} is never closed", line=line, what=what))

    def _skip_to(self, end: str, what: str) -> None:
        if (found := self._source.find(end, self._at)) < 0:
            raise self._never_closed(what, self._at)
        self._at = found + len(end)

    def _skip(self, pattern: re.Pattern[str]) -> bool:
        if found := pattern.match(self._source, self._at):
            self._at = found.end()
        return bool(found)

    def _skip_argument(self, closer: str, tokens: re.Pattern[str]) -> None:
        depth = 0
        for token in tokens.finditer(self._source, self._at):
            if token[0] == closer and not depth:
                self._stretch.skeleton.append(self._source[self._at : token.end()])
                self._at = token.end()
                return
            depth += (token[0] == "{") - (token[0] == "}")
        raise self._never_closed(self._source[self._at - 1], self._at)

    def _arguments(self, kinds: str, escape: Escape, tokens: re.Pattern[str] = _BRACES) -> None:
        """`kinds` is described with MACRO_ARGUMENTS."""
        while kinds and (found := _ARGUMENT.match(self._source, self._at)):
            closer = "}" if self._source[found.end()] == "{" else "]"
            repeats, kinds = kinds.endswith("*"), kinds if closer == "]" else kinds.removeprefix("o")
            # Of an unknown macro, a bracket after a space is more likely text than an argument.
            if not kinds or (closer == "]" and kinds == "?*" and found[0]):
                return
            self._at = found.end() + 1
            kind = kinds[0] if closer == "}" or kinds[0] in "o?" else "c"
            if kind == "c":
                self._skip_argument(closer, tokens)
            else:
                self._text_argument(kind, never if kind == "?" else escape, closer)
            if (closer == "}" or kind == "o") and not repeats:
                kinds = kinds[1:]

    def _text_argument(self, kind: str, escape: Escape, closer: str) -> None:
        prose = self._prose
        edge = prose.end_paragraph if kind in "hpo" else prose.add_object if kind in "a?" else lambda: None
        edge()
        if kind == "h":
            prose.begin_heading()
        self.read(escape, closer)
        edge()

    def _environment(self, name: str, escape: Escape, *, begins: bool) -> None:
        if begins and (name in self._code_environments or CODE_ENVIRONMENT.search(name)):
            self._skip_to(f"\\end{{{name}}}", f"\\begin{{{name}}}")
            self._prose.add_object()
        elif begins:
            self._prose.end_paragraph()
            self._arguments(ENVIRONMENT_ARGUMENTS.get(name.rstrip("*"), "?*"), escape)
        self._prose.end_paragraph()

    def _macro(self, name: str, escape: Escape) -> None:
        # In XeTeX a Chinese character would become part of the name.
        self._stretch.skeleton.append(self._source[self._at : self._at + 1].isalpha())
        if name in _VERBATIM:
            self._verbatim(name, escape)
        elif name in MACRO_ARGUMENTS or name in DECLARATIONS or name in BREAKS:
            if name in BREAKS:
                self._prose.end_paragraph()
            self._skip(_SPACE)
            self._arguments(MACRO_ARGUMENTS.get(name, ""), escape, _LITERAL_BRACES if name == "index" else _BRACES)
        elif name == "makeatletter":
            self._skip(_INTERNALS)
        elif DEFINITION.fullmatch(name):
            self._skip(_DEFINED_NAME)
            self._arguments("c*", escape)
        else:
            start = self._at
            self._arguments("c*" if CODE_MACRO.fullmatch(name) else "?*", escape)
            if self._at == start or CODE_MACRO.fullmatch(name):
                self._prose.add_object()

    def _verbatim(self, name: str, escape: Escape) -> None:
        if name == "href":
            self._arguments("c", escape, _LITERAL_BRACES)
            self._arguments("t", escape)
            return
        self._prose.add_object()
        if name.startswith("mint"):
            self._arguments("c", escape)
        elif name != "verb" and self._source.startswith("[", self._at):
            self._at += 1
            self._skip_argument("]", _BRACES)
        if not self._skip(_DELIMITED):
            self._arguments("c", escape, _LITERAL_BRACES)


def read_latex(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch("".join(lines))
    try:
        _Reading(stretch).read()
    except RecursionError:
        raise limits.too_deep() from None
    return [stretch]
