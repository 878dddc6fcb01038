"""HTML: the text between tags."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.embedded import MATHS, TEMPLATE_VALUE
from jiaodui.documents.html_nesting import OpenElements
from jiaodui.documents.prose import Escape
from jiaodui.documents.textfile import Stretch, line_starts
from jiaodui.text.layout import MarkKind

NOT_PROSE = {
    "code",
    "pre",
    "kbd",
    "samp",
    "var",
    "tt",
    "script",
    "style",
    "math",
    "svg",
    "textarea",
    "select",
    "rt",
    "rp",
}
INLINE = {
    "a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "data", "del", "dfn", "em", "font", "i", "ins", "label",
    "mark", "q", "rb", "rp", "rt", "ruby", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "u", "wbr",
}  # fmt: skip
_OBJECTS = {"code", "kbd", "samp", "var", "tt", "math", "svg", "img", "input"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_MARKS: dict[str, MarkKind] = {"table": "table", "tr": "row", "th": "cell", "td": "cell"}
_TEXT_PIECE = re.compile(r"(?P<reference>&#?\w+;?)|(?P<wrap>[\r\n][ \t\r\n]*)|[^&\r\n]+|.", re.ASCII)
_XHTML = re.compile(r"<\?xml|xmlns=")
_CDATA = "<![CDATA["
_LINE = re.compile(r"[^\r\n]+")
_GUARDED = re.compile(
    rf"\{{%-?\s*(highlight|raw)\b.*?(?:end\1|\Z)|{TEMPLATE_VALUE}|\{{%[^{{}}]*%\}}|{MATHS}"
    r"|<\?php.*?(?:\?>|\Z)|<%.*?(?:%>|\Z)|\\begin\{(?>(?:[^\\]++|\\(?!begin\{|end\{))*)(?=\\)"
    r"|\$(?=[^$\n<]*\$)[^$\n<\\^_]*+[\\^_][^$]*\$",
    re.DOTALL,
)
_FOREIGN = re.compile(r"\s*(?:ja|jpn?|kor?)(?![a-z])", re.IGNORECASE)


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _escape_in_cdata(text: str) -> str | None:
    return None if "]" in text or ">" in text else text


def _without_prefix(tag: str) -> str:
    """XHTML may give MathML and SVG one."""
    return name if (name := tag.rpartition(":")[2]) in ("math", "svg") else tag


class HtmlProse(HTMLParser):
    """Adds the prose of pieces of HTML to a stretch. Markdown feeds it the pieces that it holds."""

    def __init__(self, stretch: Stretch, escape: Escape = _escape) -> None:
        super().__init__()
        self._stretch, self._escape = stretch, escape
        self._open = OpenElements()
        self._after_link = False

    @property
    def hidden(self) -> bool:
        return self._open.hidden

    def read(self, start: int, end: int) -> None:
        self.reset()
        self._piece = self._stretch.source[start:end]
        self._start = start
        # The parser counts only LF as a line end.
        self._lines = line_starts(self._piece.replace("\r", " "))
        self._text_from: int | None = None
        self._is_xml = _XHTML.search(self._piece, 0, 2000) is not None
        self._stretch.guarded += [found.span() for found in _GUARDED.finditer(self._stretch.source, start, end)]
        self.feed(self._piece)
        # A tag left open runs to the end, as in a browser; `close` would retry it from every later `<`.
        if not self.rawdata.startswith("<"):
            self.close()
        self._end_text()

    def _here(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _end_text(self) -> None:
        """Text is taken from the source, since the parser hands it over with its references resolved."""
        if self._text_from is None:
            return
        prose = self._stretch.prose
        for piece in _TEXT_PIECE.finditer(self._piece, self._text_from, self._here()):
            start, stop = self._start + piece.start(), self._start + piece.end()
            if piece.lastgroup == "reference" and len(meaning := html.unescape(piece[0])) == 1:
                prose.add(meaning, start, end=stop, escape=self._escape)
            elif piece.lastgroup == "wrap":
                prose.add_line_break()
            else:
                prose.add(piece[0], start, escape=self._escape)
        self._text_from = None

    def handle_data(self, data: str) -> None:
        self._after_link &= data.isspace()
        if self._text_from is None and not self.hidden:
            self._text_from = self._here()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end_text()
        tag = _without_prefix(tag)
        self._open.close_implied_by(tag)
        self._mark(tag)
        if tag in _HEADINGS and not self.hidden:
            self._stretch.prose.begin_heading()
        attributes = dict(attrs)
        if tag in _MARKS and not self.hidden:
            self._stretch.prose.mark(_MARKS[tag], attributes.get("colspan") or "")
        elif tag == "a" and not (attributes.get("href") or "#").startswith("#"):
            self._stretch.prose.mark("link")
        language = attributes.get("xml:lang") or attributes.get("lang")
        is_foreign = bool(_FOREIGN.match(language)) if language else None
        is_code = tag in NOT_PROSE or attributes.get("spellcheck") == "false"
        if is_foreign and tag in INLINE and not self.hidden:
            self._stretch.prose.add_object()
        if tag == "a" and self._after_link:
            self._stretch.prose.end_paragraph()
        # Old pages leave inline tags open, so those count only where hiding depends on their end.
        if tag not in _VOID and (is_code or is_foreign or self.hidden or tag == "ruby" or tag not in INLINE):
            self._open.push(tag, is_code=is_code, is_foreign=is_foreign)
        if is_foreign is False and tag not in INLINE:
            self._stretch.prose.end_paragraph()

    def handle_endtag(self, tag: str) -> None:
        self._end_text()
        self._open.close(tag := _without_prefix(tag))
        self._mark(tag, ending=True)
        if tag in ("table", "a"):
            self._stretch.prose.mark("table_end" if tag == "table" else "link_end")
        if tag == "a":
            self._after_link = True
            self._stretch.prose.add_line_break()

    def _mark(self, tag: str, *, ending: bool = False) -> None:
        if self.hidden or tag in INLINE:
            return
        if tag not in _OBJECTS:
            self._stretch.prose.end_paragraph()
        elif not ending:
            self._stretch.prose.add_object()

    def handle_comment(self, data: str) -> None:
        self._end_text()
        start = self._start + self._here()
        self._stretch.comments.append((start, min(start + len(f"<!--{data}-->"), self._start + len(self._piece))))

    def handle_decl(self, decl: str) -> None:
        self._end_text()

    def handle_pi(self, data: str) -> None:
        self._end_text()

    def unknown_decl(self, data: str) -> None:
        self._end_text()

    def parse_html_declaration(self, i: int) -> int:
        """In XHTML a CDATA section is text, without references."""
        end = self.rawdata.find("]]>", i) if self.rawdata.startswith(_CDATA, i) and self._is_xml else -1
        if end < 0:
            self._is_xml &= not self.rawdata.startswith(_CDATA, i)
            return super().parse_html_declaration(i)
        self._end_text()
        start = self._start + self._here() - i
        for line in () if self.hidden else _LINE.finditer(self.rawdata, i + len(_CDATA), end):
            self._stretch.prose.add(line[0], start + line.start(), escape=_escape_in_cdata)
        return end + len("]]>")

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        # Older Pythons fail an assertion on a `<![` that they do not know; browsers read a comment.
        return self.parse_bogus_comment(i)


def read_html(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch("".join(lines))
    HtmlProse(stretch).read(0, len(stretch.source))
    return [stretch]
