"""LaTeX: the running text, and the arguments that are known to hold some.

What a macro does with its arguments is known only to TeX, so those of an unknown one are checked but never changed.
"""

import re
from collections.abc import Iterator

from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.latex.names import (
    BARE_ARGUMENTS,
    BREAKS,
    CODE_ENVIRONMENT,
    CODE_MACRO,
    DECLARATIONS,
    DEFINITION,
    ENVIRONMENT_ARGUMENTS,
    MACRO_ARGUMENTS,
    THEOREM_ARGUMENTS,
    VERBATIM_ENVIRONMENT,
)
from jiaodui.documents.latex.structure import Structure
from jiaodui.documents.prose import Escape, never
from jiaodui.documents.textfile import Stretch
from jiaodui.text.script import HAN, has_han

_LINE_END = r"(?:\r\n?+|\n)"
_BLANK_LINE = rf"{_LINE_END}[ \t]*+{_LINE_END}"
# TeX ends maths at a blank line, so a sign left open hides no more than its paragraph.
_WRAP = rf"(?!{_BLANK_LINE})[\r\n]"
_TOKEN = re.compile(
    rf"(?P<comment>%[^\r\n]*+)(?:{_LINE_END}[ \t]*+(?![\r\n]))?"
    rf"|(?P<paragraph>[ \t]*+{_BLANK_LINE}\s*|[ \t]*+&\s*|\\\\\*?(?:\[[^\[\]\r\n]*\])?\s*)"
    rf"|(?P<wrap>[ \t]*+{_LINE_END}[ \t]*)"
    rf"|(?P<object>\$\$(?>(?:[^$\\\r\n]++|{_WRAP}|\\(?s:.)|\$(?!\$))*)(?:\$\$)?"
    rf"|\$(?>(?:[^$\\\r\n]++|{_WRAP}|\\(?s:.))*)\$?"
    rf"|\\\[(?>(?:[^\\\r\n]++|{_WRAP}|\\[^\]])*)(?:\\\])?|\\\((?>(?:[^\\\r\n]++|{_WRAP}|\\[^)])*)(?:\\\))?"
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
_DELIMITED = re.compile(r"[ \t]*([^\s{\[])[^\r\n]*?(?:\1|(?![^\r\n]))")
_INTERNALS = re.compile(r".*?(?:\\makeatother|\\begin\{document\}|\Z)", re.DOTALL)
_DEFINED_NAME = re.compile(r"[^{}\[\r\n]*")
_NEW_CODE_ENVIRONMENT = re.compile(
    r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting|(?:New|Declare)TCBListing|newminted)"
    r"\s*[{\[]([^{}\[\]]+)[}\]]"
)
_NEW_THEOREM = re.compile(r"\\(?:new(?:tcb)?|declare|elegantnew)theorem\*?\s*(?:\[[^\[\]]*\])?\s*\{([^{}]+)\}")
_NEW_FLOAT = re.compile(r"\\(?:newenvironment|newfloat|DeclareFloatingEnvironment)\s*(?:\[[^\[\]]*\])?\s*\{([^{}]+)\}")
_KEYED = re.compile(r"(?>(?:[^\]{},=]*+,)*)\s*+[A-Za-z][A-Za-z ]*+=")
_TITLE_OPTION = re.compile(r"(?<=[\[,])\s*+(?:name|title|note|caption)\s*=\s*\{?([^\\{}\[\],=%$~]++)(?=[}\],])")
_CAPTION_OR_CODE = re.compile(r"\\begin\{([^{}]*)\}|(?<![^\r\n])[ \t]*\\(caption(?:of)?)\b\*?")
_LIST_ITEM = re.compile(r"[^,;]+|.")
_FOREIGN = re.compile(r"(?:\[[^\[\]]*\])?\{(?:japanese|korean)\}")
_VERBATIM = ("verb", "Verb", "lstinline", "mintinline", "mint", "url", "path", "nolinkurl", "href")


def _escape(new: str) -> str | None:
    return None if re.search(r"[\\~^\[\]]", new) else re.sub(r"[%&#_${}]", r"\\\g<0>", new)


class _Reading:
    def __init__(self, stretch: Stretch) -> None:
        self._stretch, self._source, self._prose = stretch, stretch.source, stretch.prose
        self._code_environments = set(_NEW_CODE_ENVIRONMENT.findall(stretch.source))
        self._structure = Structure(stretch.source, stretch.prose)
        self._floats = set(_NEW_FLOAT.findall(stretch.source))
        self._arguments_of = dict.fromkeys(_NEW_THEOREM.findall(stretch.source), THEOREM_ARGUMENTS)
        self._arguments_of |= ENVIRONMENT_ARGUMENTS
        self._at = self._depth = 0

    def read(self, escape: Escape = _escape, closer: str = "", *, is_list: bool = False) -> None:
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
            if kind == "text" and is_list:
                for item in _LIST_ITEM.finditer(self._source, *token.span()):
                    prose.end_paragraph() if item[0] in ",;" else prose.add(item[0], item.start(), escape=escape)
            elif kind == "text" or token[0] == "]":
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

    def _skip_to(self, end: str, what: str) -> None:
        if (found := self._source.find(end, self._at)) < 0:
            raise self._stretch.never_closed(what, self._at - 1)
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
        raise self._stretch.never_closed(self._source[self._at - 1], self._at - 1)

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
            if closer == "]" and (kind == "c" or _KEYED.match(self._source, self._at)):
                self._options(tokens)
            elif kind == "c":
                self._skip_argument(closer, tokens)
            else:
                self._text_argument(kind, never if kind == "?" else escape, closer)
            if (closer == "}" or kind == "o") and not repeats:
                kinds = kinds[1:]

    def _options(self, tokens: re.Pattern[str]) -> None:
        """Of `key=value` pairs in brackets, only a title may be text."""
        start = self._at
        self._skip_argument("]", tokens)
        for title in filter(lambda found: has_han(found[1]), _TITLE_OPTION.finditer(self._source, start, self._at)):
            self._prose.end_paragraph()
            self._prose.add(title[1], title.start(1), escape=never)
            self._prose.end_paragraph()

    def _text_argument(self, kind: str, escape: Escape, closer: str) -> None:
        prose = self._prose
        edge = prose.end_paragraph if kind in "hpol" else prose.add_object if kind in "a?" else lambda: None
        edge()
        if kind == "h":
            prose.begin_heading()
        self.read(escape, closer, is_list=kind == "l")
        edge()

    def _environment(self, name: str, escape: Escape, *, begins: bool) -> None:
        is_foreign = name.startswith("otherlanguage") and _FOREIGN.match(self._source, self._at)
        if begins and (is_foreign or self._is_verbatim(name) or CODE_ENVIRONMENT.search(name)):
            start = self._at
            self._skip_to(f"\\end{{{name}}}", f"\\begin{{{name}}}")
            self._prose.add_object()
            if not is_foreign:
                self._captions(name, start, escape if name in self._floats else never)
        elif begins:
            self._prose.end_paragraph()
            self._arguments(self._arguments_of.get(name.rstrip("*"), "?*"), escape)
        self._prose.end_paragraph()

    def _is_verbatim(self, name: str) -> bool:
        return name in self._code_environments or VERBATIM_ENVIRONMENT.search(name) is not None

    def _captions(self, name: str, start: int, escape: Escape) -> None:
        """Of the code that was just skipped."""
        end, self._at = self._at, start
        if self._source.startswith("[", start) and _KEYED.match(self._source, start + 1):
            self._arguments("c", escape)
        while not self._is_verbatim(name) and (found := _CAPTION_OR_CODE.search(self._source, self._at, end)):
            self._at = found.end()
            if found[2]:
                self._arguments(MACRO_ARGUMENTS[found[2]], escape)
            elif self._is_verbatim(found[1]):
                closed = self._source.find(f"\\end{{{found[1]}}}", self._at, end)
                self._at = end if closed < 0 else closed
        self._at = max(self._at, end)

    def _macro(self, name: str, escape: Escape) -> None:
        # In XeTeX a Chinese character would become part of the name.
        self._stretch.skeleton.append(self._source[self._at : self._at + 1].isalpha())
        if name in _VERBATIM:
            self._verbatim(name, escape)
        elif name in BARE_ARGUMENTS and self._skip(re.compile(BARE_ARGUMENTS[name])):
            self._prose.add_object()
        elif name == "foreignlanguage" and _FOREIGN.match(self._source, self._at):
            self._arguments("cc", escape)
            self._prose.add_object()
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
