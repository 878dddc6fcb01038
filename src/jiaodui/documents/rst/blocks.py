"""Paragraphs, titles, lists, tables and directives, which indents and blank lines tell apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len

from jiaodui.documents import limits
from jiaodui.documents.anchors import anchor_of, links_in
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.prose import Escape, never
from jiaodui.documents.rst.inline import add_inline, escape, referenced_names
from jiaodui.documents.textfile import Stretch

_LINE = re.compile(r"(?!\Z)([ \t]*)([^\r\n]*)(?:\r\n?|\n|\Z)")
_ENUMERATOR = r"(?:[0-9]+|[A-Za-z#]|[ivxlcdm]+|[IVXLCDM]+)"
_MARKER = re.compile(
    rf"(?:[-*+•‣⁃|]|\({_ENUMERATOR}\)|{_ENUMERATOR}[.)]|:[^:\s](?>(?:[^:`]++|:(?=[^\s`]))*):"
    r"|\.\. +\[[^\s\]]+\])(?:[ \t]+|$)"
    r"|(?>(?:(?:--?|[+/])[A-Za-z0-9][\w-]*+(?:[ =][A-Za-z<][\w<>-]*+)?(?:, )?)+)(?: {2,}|$)|(?:---?|—)(?!-) *(?=\S)"
)
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*")
_EXPLICIT = re.compile(r"(?:\.\.|__)(?:\s+|$)(?:(?:\|[^|]+\| +)?(?P<name>\w[\w:.+-]*?) ?::(?:\s+|$))?")
_GRID_BORDER = re.compile(r"\+[-=][-=+]+\+")
_SIMPLE_BORDER = re.compile(r"=+(?:[ \t]+=+)+")
_GRID_CELL = re.compile(r"[^|\s](?:[^|]*[^|\s])?")
_SIMPLE_CELL = re.compile(r"\S+(?: \S+)*")
_OPTION = re.compile(r":([\w-]+):(?:\s+|$)")
_VERSION = re.compile(r"\S*(?: +\d[\w.]*(?!\S))?\s*")
_CSV_CELL = re.compile(r'"((?>(?:[^"]|"")*))"|([^,"\s][^,\r\n]*)')
_TITLED_ENTRY = re.compile(r"([^<>]*[^<>\s])\s*<[^<>]+>")
_DIRECTIVES = {
    # The text starts on the directive's own line.
    "text": "replace|attention|caution|danger|error|hint|important|note|tip|warning|seealso|todo|epigraph"
    "|highlights|pull-quote",
    # So it does here, after a version.
    "versioned": "version.*|deprecated(?:-removed)?",
    "titled": "admonition|topic|sidebar|rubric|centered|(?:list-|csv-)?table|contents|dropdown|(?:grid-item-)?card"
    "|tab|tab-item",
    # The argument is a path or a signature.
    "named": r"figure|image|only|container|compound|(?:rst-)?class|hlist|tabs|tab-set|grid.*"
    r"|(?:\w+:)+\w+|auto\w+|function|(?:class|static)?method|attribute|data|exception|module|option|envvar|describe",
    "code": r".*code.*|.*include|.*-literal|math|raw|toctree|unicode|date|highlight|index|meta|role|doctest|test\w+"
    r"|(?:di)?graph(?:viz)?|uml|mermaid|plot|ipython|jupyter-.*|productionlist|prompt|autosummary",
}
_DIRECTIVE_KINDS = [(kind, re.compile(_DIRECTIVES[kind])) for kind in ("code", "text", "versioned", "titled", "named")]


class _Line(NamedTuple):
    indent: int
    start: int
    """After the indent."""
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, length: int) -> "_Line":
        return _Line(self.indent + length, self.start + length, self.text[length:])


_BLANK = _Line(0, 0, "")


class _Reading:
    def __init__(self, stretch: Stretch) -> None:
        self._stretch, self._names = stretch, referenced_names(stretch.source)
        self._lines = [
            _Line(len(line[1].expandtabs()), line.start(2), line[2].rstrip()) for line in _LINE.finditer(stretch.source)
        ]
        self._next = self._doubtful_until = 0
        stretch.linked |= {*map(anchor_of, self._names), *(link.anchor for link in links_in(stretch.source))}

    def _peek(self) -> _Line:
        return self._lines[self._next] if self._next < len(self._lines) else _BLANK

    def _take(self) -> _Line:
        line = self._peek()
        self._next += 1
        return line

    def _end_of_indented(self, indent: int) -> int:
        later = range(self._next, len(self._lines))
        return next((n for n in later if self._lines[n].text and self._lines[n].indent <= indent), len(self._lines))

    def _add(self, start: int, end: int, *, is_doubtful: bool = False) -> None:
        chosen: Escape = never if is_doubtful or self._next <= self._doubtful_until else escape
        add_inline(self._stretch, start, end, chosen, self._names)
        self._stretch.prose.end_paragraph()

    def read(self) -> None:
        while self._next < len(self._lines):
            if (line := self._take()).text:
                self._stretch.skeleton.append((self._next, line.indent))
                self._block(line)

    def _block(self, line: _Line) -> None:
        reached, is_field = 0, False
        while marker := _MARKER.match(line.text, reached):
            self._stretch.skeleton.append(marker[0])
            reached, is_field = marker.end(), marker[0].startswith((":", ".."))
        # `1. 概述` over a rule is a title, and no list.
        if self._is_title(line) and not line.text.startswith(("- ", "* ", "+ ")):
            self._title(line)
            return
        outer, line = line.indent, line.after(reached)
        if is_field and self._peek().indent > outer:
            line = line._replace(indent=self._peek().indent)
        if explicit := _EXPLICIT.match(line.text):
            self._explicit(line, explicit)
        elif line.text.startswith(">>>"):
            self._skip_filled()
        elif _GRID_BORDER.fullmatch(line.text) or _SIMPLE_BORDER.fullmatch(line.text):
            self._table(is_grid=line.text.startswith("+"))
        elif _ADORNMENT.fullmatch(line.text) and line.text != "::":
            self._stretch.skeleton.append(line.text)
        elif line.text:
            self._paragraph(line)

    def _skip_filled(self) -> None:
        while self._peek().text:
            self._next += 1

    def _is_title(self, line: _Line) -> bool:
        rule = self._peek()
        # docutils wants four signs, but the writer of three meant a title too.
        is_long = len(rule.text) >= min(3, cell_len(line.text))
        return is_long and rule.indent <= line.indent and bool(_ADORNMENT.fullmatch(rule.text))

    def _title(self, line: _Line) -> None:
        rule = self._take()
        fits = line.indent - rule.indent + cell_len(line.text) <= len(rule.text)
        self._stretch.skeleton.append(
            (rule.text, fits, bool(_ADORNMENT.fullmatch(line.text) or _EXPLICIT.match(line.text)))
        )
        self._stretch.prose.begin_heading()
        self._add(line.start, line.end)

    def _paragraph(self, first: _Line) -> None:
        last = first
        while self._peek().text and self._peek().indent == first.indent:
            last = self._take()
        introduces_code = last.text.endswith("::")
        self._stretch.skeleton.append((self._next, introduces_code, " : " in last.text))
        self._add(first.start, last.end - 2 * introduces_code)
        if introduces_code:
            start, self._next = self._next, self._end_of_indented(first.indent)
            is_quoted = not any(line.text for line in self._lines[start : self._next])
            if is_quoted and _ADORNMENT.match(self._peek().text) and self._peek().indent == first.indent:
                self._skip_filled()

    def _explicit(self, line: _Line, found: re.Match[str]) -> None:
        name, argument = (found["name"] or "").lower(), line.after(found.end())
        self._stretch.skeleton.append(found[0])
        if not name:
            if argument.text or self._peek().text:
                self._next = self._end_of_indented(line.indent)
            self._stretch.comments.append((line.start, line.end))
            return
        kind = next((kind for kind, names in _DIRECTIVE_KINDS if names.fullmatch(name)), "")
        if not kind and self._next > self._doubtful_until:
            self._doubtful_until = self._end_of_indented(line.indent)
        if kind == "versioned" and (version := _VERSION.match(argument.text)):
            kind, argument = "text", argument.after(version.end())
        if kind == "text" and not _OPTION.match(self._peek().text):
            if argument.text:
                self._block(argument._replace(indent=max(self._peek().indent, line.indent + 1)))
            return
        has_text = kind in ("text", "titled", "")
        if has_text and not _OPTION.match(argument.text):
            self._add(argument.start, argument.end)
        options = self._options(line.indent, has_text=has_text)
        if kind == "code" or name == "csv-table":
            start, self._next = self._next, self._end_of_indented(line.indent)
            body = [row for row in self._lines[start : self._next] if row.text]
            if name == "csv-table" and body:
                self._cells(body[0].start, body[-1].end, is_doubtful=bool(options & {"delim", "quote", "escape"}))
            for row in body if name == "toctree" else ():
                if entry := _TITLED_ENTRY.fullmatch(row.text):
                    self._add(row.start, row.start + entry.end(1))

    def _options(self, indent: int, *, has_text: bool) -> set[str]:
        """Returns their names. `has_text` if the lines before the first go on with a title."""
        names = set()
        while self._peek().text and self._peek().indent > indent:
            line = self._take()
            if option := _OPTION.match(line.text):
                names.add(option[1])
                if option[1] in ("alt", "caption", "subtitle"):
                    self._add(line.start + option.end(), line.end)
                elif option[1] == "header":
                    self._cells(line.start + option.end(), line.end, is_doubtful=False)
            elif has_text and not names:
                self._add(line.start, line.end)
        return names

    def _cells(self, start: int, end: int, *, is_doubtful: bool) -> None:
        """Of a csv-table. Each is a small document, and one with blocks in it is only reported."""
        for cell in _CSV_CELL.finditer(self._stretch.source, start, end):
            text = cell[cell.lastindex or 0]
            self._stretch.skeleton.append((cell.lastindex, bool(_MARKER.match(text) or _ADORNMENT.fullmatch(text))))
            has_blocks = any(sign in text for sign in ("::", '"', "\n", "\r")) or text.startswith(("..", ">>>"))
            self._add(*cell.span(cell.lastindex or 0), is_doubtful=is_doubtful or has_blocks)

    def _table(self, *, is_grid: bool) -> None:
        rows = []
        while self._next < len(self._lines) and (self._peek().text or not is_grid):
            rows.append(row := self._take())
            if not is_grid and _SIMPLE_BORDER.fullmatch(row.text) and not self._peek().text:
                break
        cells = [(row, cell) for row in rows for cell in (_GRID_CELL if is_grid else _SIMPLE_CELL).finditer(row.text)]
        # A cell is read a line at a time, which cannot follow code from one line to the next.
        has_code = any("::" in cell[0] or cell[0].replace("``", "`").count("`") % 2 for _, cell in cells)
        for row, cell in cells:
            marker = _MARKER.match(cell[0])
            is_markup = bool(_ADORNMENT.fullmatch(cell[0]) or _EXPLICIT.match(cell[0]) or not cell[0].strip("-=+ "))
            # The columns are drawn, so a cell must keep its width.
            self._stretch.skeleton.append((cell_len(cell[0]), marker and marker[0], is_markup))
            if not is_markup:
                start = row.start + cell.start() + (marker.end() if marker else 0)
                self._add(start, row.start + cell.end(), is_doubtful=has_code)
        # Without bars, a single space may be all that parts two columns.
        words = (word for row in rows for word in ([row.text] if is_grid else re.split(r"(\s)", row.text)))
        self._stretch.skeleton += map(cell_len, words)


def read_rst(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch("".join(lines), has_anchors=True)
    try:
        _Reading(stretch).read()
    except RecursionError:
        raise limits.too_deep() from None
    return [stretch]
