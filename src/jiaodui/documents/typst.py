"""Typst: markup, also where code holds it in brackets."""

import re
from collections.abc import Iterator
from dataclasses import replace

from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.nested import Nested
from jiaodui.documents.prose import Prose, never
from jiaodui.documents.strings import add_string
from jiaodui.documents.textfile import Stretch

_LINE_END = r"(?:\r\n?+|\n)"
_STRING = r'"(?>(?:[^"\\]++|\\(?s:.))*)"?'
_NAME = r"[^\W\d][\w-]*+"
# The same in markup and in code.
_SHARED = (
    r"(?P<comment>//[^\r\n]*|/\*)|(?P<object>``(?!`)|(?P<ticks>`++)(?s:.*?)(?P=ticks)"
    rf"|\$(?>(?:[^$\\\"]++|\\(?s:.)|{_STRING})*)\$)|(?P<unclosed>[`$])|(?P<label><[\w-][\w:.-]*+>)"
)
_MARKUP = re.compile(
    r"(?P<link>https?://[0-9A-Za-z!#$%&*+,./:;=?@_~'-]*+|@[\w-](?>(?:[:.]*+[\w-]++)*))"
    rf"|{_SHARED}|(?P<space>[ \t]*+{_LINE_END}\s*+|\\(?:[ \t]++|(?=\s|\Z)))|(?P<escaped>\\(?:u\{{\w*\}}|.))"
    r"|(?P<style>(?<![A-Za-z0-9])[*_]|[*_](?![A-Za-z0-9]))|(?P<sign>~|--+|-\?|\.\.\.)|(?P<code>#)|(?P<bracket>[\[\]])"
    r"|(?P<text>(?>(?:[^/`$<h@\\*_~.:#\[\]\s-]++|[ \t]++(?![\r\n]))+)|(?s:.))"
)
_MARKER = re.compile(r"[ \t]*+(=++|[-+/]|\d++\.)(?:[ \t]++|(?=\s|\Z))")
_CODE = re.compile(
    rf"{_SHARED}|(?:(?P<caption>(?:caption|title|subtitle|alt|abstract):\s*)(?=\"))?(?P<string>{_STRING})"
    rf"|(?P<open>[({{\[])|(?P<close>[)}}\]])|(?P<end>[;\r\n])|{_NAME}|[ \t]+|(?s:.)"
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_STRING_PIECE = re.compile(r"[^\\]+|\\.", re.DOTALL)
_IN_STRING = {'\\"': '"', "\\n": "\n"}
_OPERAND = re.compile(rf"{_NAME}|{_STRING}|\d[\d.]*+[a-z%]*+")
_FIELD = re.compile(rf"\.{_NAME}")
# On the next line Typst prints these two as text, but their writer meant code.
_ELSE = re.compile(r"[^\S\r\n]*else\b|\s*else\s*(?=[{\[]|if\b)")
_CHAINED = re.compile(rf"\s*\.{_NAME}\(")
_ARGUMENT_END = re.compile(r"\s*(?:[,)]|/[/*])")
_FOREIGN = re.compile(r'\([^()\[\]]*\blang:\s*"(?:ja|ko)"')
_BEFORE_AN_OPERAND = {"if", "in", "and", "or", "not", *"=<>+-*/("}
_SPACE = re.compile(r"[ \t]*")
_STATEMENTS = {"let", "set", "show", "import", "include", "return"}
_STYLES = {"strong", "emph", "text", "link", "underline", "overline", "strike", "highlight", "smallcaps", "box", ""}
_SHOW_A_STRING = {"heading", "footnote", "quote", "par", *_STYLES} - {""}
_SIGNS = {"~": " ", "-?": "", "...": "…", "--": "–"}


def _escape(new: str) -> str:
    return re.sub(r"[\\#*_`$<>@\[\]~]", r"\\\g<0>", new)


def _escape_in_string(new: str) -> str:
    return new.replace('"', '\\"')


class _Reading:
    def __init__(self, stretch: Stretch) -> None:
        self._stretch, self._source, self._prose = stretch, stretch.source, stretch.prose
        self._at, self._is_in_term = 0, False
        self._may_be_code = False

    def _skip(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._source, self._at)
        if found is None:
            return ""
        self._at = found.end()
        self._stretch.skeleton.append(found[0])
        return found[0]

    def _markers(self) -> bool:
        """Whether they make the line a heading."""
        marker = ""
        while not marker.startswith("=") and (found := self._skip(_MARKER)):
            marker = found.strip()
            self._is_in_term = marker == "/"
            self._prose.end_paragraph()
        if marker.startswith("="):
            self._prose.begin_heading()
        return marker.startswith("=")

    def markup(self, depth: int = 0) -> None:
        """Up to the bracket that closes it."""
        limits.require_depth(depth)
        opened, escape = self._at - 1, never if self._may_be_code else _escape
        prose, brackets, in_heading = self._prose, 0, self._markers()
        while token := _MARKUP.match(self._source, self._at):
            self._at, kind, text = token.end(), token.lastgroup, token[0]
            if text == ":" and self._is_in_term:
                self._is_in_term = False
                prose.end_paragraph()
            elif kind == "text":
                prose.add(text, token.start(), escape=escape)
            elif kind == "escaped" and len(text) == 2:
                prose.add(text[1], token.start(), end=token.end(), escape=escape)
            elif kind == "space":
                ends = in_heading or len(re.findall(_LINE_END, text)) > 1
                self._stretch.skeleton.append(text.lstrip(" \t"))
                (prose.end_paragraph if ends else prose.add_line_break)()
                in_heading = self._markers() if text.strip() != "\\" else in_heading
            else:
                self._stretch.skeleton.append(text)
                brackets += (text == "[") - (text == "]")
                if brackets < 0 < depth:
                    return
                self._take_markup(token, depth)
        if depth:
            raise self._stretch.never_closed("[", opened)

    def _take_markup(self, token: re.Match[str], depth: int) -> None:
        match token.lastgroup:
            case "comment":
                self._comment(token)
            case "unclosed":
                raise self._stretch.never_closed(token[0], token.start())
            case "object" | "link" | "escaped":
                self._prose.add_object()
            case "sign":
                self._prose.add_fixed(_SIGNS.get(token[0], "—"))
            case "bracket":
                self._prose.add_fixed(token[0])
            case "code":
                self._expression(depth + 1)

    def _comment(self, opening: re.Match[str]) -> None:
        depth = int(opening[0] == "/*")
        while depth:
            edge = _COMMENT_EDGE.search(self._source, self._at)
            self._at = edge.end() if edge else len(self._source)
            depth = depth + (1 if edge[0] == "/*" else -1) if edge else 0
        self._stretch.comments.append((opening.start(), self._at))

    def _expression(self, depth: int) -> None:
        """What follows a `#`."""
        limits.require_depth(depth)
        name = self._skip(_OPERAND)
        if name in _STATEMENTS:
            self._code(depth, "line", name)
        elif name in ("if", "for", "while"):
            self._code(depth, "body")
            while self._skip(_ELSE):
                self._code(depth, "body", "else")
        elif name == "context":
            self._skip(_SPACE)
            self._expression(depth + 1)
        else:
            self._calls(name, depth)

    def _calls(self, name: str, depth: int) -> None:
        has_content, openers, outer = False, ("(", "[") if name else ("(", "[", "{"), self._prose
        if is_foreign := _FOREIGN.match(self._source, self._at):
            self._prose = Prose()
        while self._source.startswith(openers, self._at) or self._skip(_FIELD):
            if not self._source.startswith(openers, self._at):
                continue
            opener, openers = self._source[self._at], ("(", "[")
            self._at += 1
            if opener == "[":
                if name not in _STYLES or has_content:
                    self._prose.add_object()
                self.markup(depth)
                has_content = True
            else:
                has_content |= self._code(depth + 1, "closer", name)
        self._at += self._source.startswith(";", self._at)
        self._prose = outer
        if is_foreign or name not in _STYLES or not has_content:
            self._prose.add_object()

    def _code(self, depth: int, until: str, function: str = "") -> bool:
        """Reads to its `closer`, to the end of the `line`, or past the `body` of a condition or a loop.

        Returns whether these are the arguments of a `function` that shows one of them within the sentence.
        """
        limits.require_depth(depth)
        has_content, opened = False, self._at - 1
        # A show rule's selector is matched against the text, and is not shown.
        last, in_selector = "else" if function == "else" else "(", function == "show"
        while token := _CODE.match(self._source, self._at):
            kind, text = token.lastgroup, token[0]
            is_chained = until == "line" and kind == "end" and _CHAINED.match(self._source, self._at)
            if until != "closer" and kind in ("close", "end") and not is_chained:
                self._at += text == ";"
                return has_content
            self._at = token.end()
            is_operand = last in _BEFORE_AN_OPERAND
            in_selector = in_selector and text != ":"
            # A link's first argument is its address.
            is_shown = function in _SHOW_A_STRING and (last == "," or (last == "(" and function != "link"))
            is_whole = kind == "string" and _ARGUMENT_END.match(self._source, self._at) is not None
            is_text = is_whole and (is_shown or bool(token["caption"]))
            self._stretch.skeleton.append(token["caption"] if is_text else text)
            last = text if text.strip() else last
            if kind == "close":
                return has_content
            if kind in ("comment", "unclosed"):
                self._take_markup(token, depth)
            elif is_text:
                # A dictionary's value may be used as a key elsewhere.
                self._string(*token.span("string"), may_be_code=not function)
            elif text == "[" and is_shown and function in _STYLES and not has_content:
                self.markup(depth + 1)
                has_content = True
            elif text == "[":
                self._content(depth + 1, may_be_code=in_selector or (until == "body" and is_operand))
            elif kind == "open":
                self._code(depth + 1, "closer", "call" if self._source[token.start() - 1].isalnum() else "")
            if kind == "open":
                last = ")"
            if until == "body" and text in ("[", "{") and not is_operand:
                return has_content
        if until == "closer":
            raise self._stretch.never_closed(self._source[opened], opened)
        return has_content

    def _content(self, depth: int, *, may_be_code: bool) -> None:
        outer, self._may_be_code = self._may_be_code, self._may_be_code or may_be_code
        self._prose.end_paragraph()
        self.markup(depth)
        self._prose.end_paragraph()
        self._may_be_code = outer

    def _string(self, start: int, end: int, *, may_be_code: bool) -> None:
        string = Nested(never if may_be_code or self._may_be_code else _escape_in_string)
        for piece in _STRING_PIECE.finditer(self._source, start + 1, end - 1):
            string.add(_IN_STRING.get(piece[0], piece[0]), *piece.span())
        self._prose.end_paragraph()
        add_string(string, replace(self._stretch, prose=self._prose))


def read_typst(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch("".join(lines))
    try:
        _Reading(stretch).markup()
    except RecursionError:
        raise limits.too_deep() from None
    return [stretch]
