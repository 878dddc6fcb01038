"""From the parser's tokens to prose."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from markdown_it.token import Token

from jiaodui.documents import limits
from jiaodui.documents.anchors import links_in
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.embedded import MATHS
from jiaodui.documents.html import HtmlProse
from jiaodui.documents.markdown.front_matter import add_front_matter
from jiaodui.documents.markdown.pandoc import add_captions, headings_named_in, names_in
from jiaodui.documents.markdown.syntax import parser
from jiaodui.documents.markdown.templates import Templates
from jiaodui.documents.nested import Screened, doubting, marks_in
from jiaodui.documents.textfile import Stretch
from jiaodui.text.layout import MarkKind
from jiaodui.text.script import han_of

_FOOTNOTE_LABEL = re.compile(r"[ \t>]*\[\^[^\]\s]+\]:")
_WORD = re.compile(r"[^\s|\ufffd]+")
# What its writer meant as maths or a link's target, though CommonMark may read it as text.
_GUARDED = re.compile(rf"{MATHS}|\]\([^()\r\n]*\)", re.DOTALL)
_CODE_IN_HTML = re.compile(r"(`{3,}+|~{3,}+).*?(?:\1|\Z)|`[^`]*`", re.DOTALL)
_FILE_NAME = re.compile(r"\S+\.[A-Za-z]{3,4}")
_OBJECTS = {"code_inline", "math_inline", "math_inline_double", "extension"}
_MARKS: dict[str, MarkKind] = {
    "table_open": "table", "tr_open": "row", "th_open": "cell", "td_open": "cell", "table_close": "table_end"
}  # fmt: skip
_TAG = re.compile(r"(?:\\tag\*?\s?\{\(?|\\q?quad ?(?:\\text\{)?[(（](?=\d))([\w.-]{1,9})[)）}]")
_TEXTS = {"prose", "text", "entity"}


def _escape(new: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~$&{}]", r"\\\g<0>", new)


def _is_own_label(children: Sequence[Token], index: int, content: str) -> bool:
    """In `[文档]` the text is also the name of the link's definition, so changing it would break the link."""
    label = children[index].meta.get("label", "")
    inside = takewhile(lambda token: token.type != "link_close", map(children.__getitem__, range(index, len(children))))
    shown = "".join(content[slice(*token.meta["span"])] for token in inside if token.type == "prose")
    return bool(label) and han_of(label) == han_of(shown)


class _Reading:
    def __init__(self, stretch: Stretch, add_chunk: Callable[[int, int], None] | None) -> None:
        self._stretch, self._prose, self._add_chunk = stretch, stretch.prose, add_chunk
        self._html = HtmlProse(stretch)
        self._cursor = 0
        self._items: dict[int, int] = {}
        """The next number of the list at each depth."""

    def read(self, body: int, *, is_mdx: bool) -> None:
        stretch, source = self._stretch, self._stretch.source
        stretch.guarded += [found.span() for found in _GUARDED.finditer(source, body)]
        starts = [body, *stretch.line_starts[bisect_right(stretch.line_starts, body) :], len(source)]
        for token in parser(is_mdx=is_mdx).parse(source[body:]):
            limits.require_depth(token.level)
            stretch.skeleton.append((token.type, token.tag, token.info))
            self._mark(token)
            if token.type == "heading_open":
                self._prose.begin_heading()
            elif token.map and token.type == "marker":
                start = source.find(token.info, starts[token.map[0]], starts[token.map[1]])
                self._cursor = start + len(token.info) if start >= 0 else self._cursor
            elif token.map and token.type == "html_block":
                self._read_html(starts[token.map[0]], starts[token.map[1]])
            elif token.map and token.type == "fence" and self._add_chunk and token.info.lstrip().startswith("{"):
                self._add_chunk(starts[token.map[0]], starts[token.map[1]])
            elif token.map and token.type == "inline":
                self._read_inline(token, starts[token.map[0]], starts[token.map[1]])
            self._prose.end_paragraph()

    def _mark(self, token: Token) -> None:
        if token.type in _MARKS:
            self._prose.mark(_MARKS[token.type])
        elif token.type == "ordered_list_open":
            self._items[token.level + 1] = int(token.attrs.get("start", 1))
        elif token.type == "list_item_open" and token.info:
            # A list is shown counting up from its first number, whatever the others are.
            self._prose.mark("number", f"{self._items[token.level]}.")
            self._items[token.level] += 1
        elif token.type.startswith(("math", "amsmath")):
            for number in [*_TAG.findall(token.content), *filter(None, [token.info])]:
                self._prose.mark("number", f"式({number})")

    def _read_html(self, start: int, end: int) -> None:
        self._html.read(start, end)
        source = self._stretch.source
        while found := _CODE_IN_HTML.search(source, start, end):
            # A blank line ends the HTML, but not a fence that began in it.
            fence, start = found.start(), (_CODE_IN_HTML.match(source, found.start()) or found).end()
            self._stretch.guarded.append((fence, start))

    def _align(self, content: str, start: int, end: int) -> dict[int, int]:
        """Where each word of a block's content stands in the source, which also has its `>` and indents."""
        source = self._stretch.source
        label = _FOOTNOTE_LABEL.match(source, start)
        self._cursor = max(self._cursor, label.end() if label else start)
        places = {0: self._cursor}
        for word in _WORD.finditer(content):
            if (found := source.find(word[0], self._cursor, end)) >= 0:
                places[word.start()], self._cursor = found, found + len(word[0])
        return places

    def _read_inline(self, block: Token, start: int, end: int) -> None:
        places = self._align(block.content, start, end)
        words = list(places)

        def in_source(offset: int) -> int:
            word = words[bisect_right(words, offset) - 1]
            return places[word] + offset - word

        self._read_children(block, in_source)

    def _read_image(self, image: Token, in_source: Callable[[int], int]) -> None:
        label, offset = image.meta.get("label"), image.meta["span"][0]
        # Editors fill the description with the picture's file name.
        is_name = _FILE_NAME.fullmatch(image.content) or (label and han_of(label) == han_of(image.content))
        self._prose.add_object()
        if image.children and not is_name:
            self._read_children(image, lambda inside: in_source(offset + inside))
            self._prose.add_object()

    def _read_children(self, block: Token, in_source: Callable[[int], int]) -> None:
        content, prose, children = block.content, self._prose, block.children or []
        self._stretch.skeleton += [(token.type, token.attrs) for token in children if token.type not in _TEXTS]
        # Its own, so that a tag left open hides no more than this block.
        inline_html, fixed_link = HtmlProse(self._stretch), False
        for index, token in enumerate(children):
            first, last = token.meta.get("span", (0, 0))
            if token.type == "html":
                (self._html if self._html.hidden else inline_html).read(in_source(first), in_source(last - 1) + 1)
            elif token.type == "link_close":
                fixed_link = False
                prose.mark("link_end")
                prose.add_line_break()
            elif self._html.hidden or inline_html.hidden or fixed_link:
                continue
            elif token.type == "prose":
                wraps = content.startswith("\n", last)
                self._add_text(content[first:last].rstrip() if wraps else content[first:last], first, in_source)
            elif token.type == "entity" and len(char := html.unescape(content[first:last])) == 1:
                prose.add(char, in_source(first), end=in_source(last - 1) + 1, escape=_escape)
            elif token.type == "link_open":
                if not str(token.attrs.get("href")).startswith("#"):
                    prose.mark("link")
                fixed_link = token.markup == "autolink" or _is_own_label(children, index, content)
                if fixed_link:
                    prose.add_object()
            elif token.type == "image":
                self._read_image(token, in_source)
            elif token.type in _OBJECTS:
                self._mark(token)
                prose.add_object()
            elif token.type in ("softbreak", "hardbreak"):
                prose.add_line_break()
            elif token.type == "text":
                # Beside Chinese punctuation CommonMark leaves ** as text, though the writer meant bold.
                prose.add_fixed(token.content.strip("*~"))

    def _add_text(self, text: str, offset: int, in_source: Callable[[int], int]) -> None:
        # The parser changes these two signs: it drops the backslash of \| in a table, and replaces NUL.
        for piece in re.finditer(r"[^|\ufffd]+|.", text):
            start = in_source(offset + piece.start())
            if self._stretch.source.startswith(piece[0], start):
                self._prose.add(piece[0], start, escape=_escape)
            else:
                self._prose.add_fixed(piece[0])


def add_markdown(stretch: Stretch, body: int = 0, dialect: str = "markdown") -> None:
    """`dialect` may also be `mdx` or `pandoc`."""
    source, is_mdx, add_chunk = stretch.source, dialect == "mdx", None
    templates = Templates(source, body, is_mdx=is_mdx)
    stretch.linked |= {link.anchor for link in links_in(source)}
    if dialect == "pandoc":
        stretch.linked |= headings_named_in(source)
        templates.doubtful += (names := list(names_in(source)))
        stretch.guarded += marks_in(source, names)
        add_chunk = partial(add_captions, stretch)
    stretch.skeleton += [stretch.source[start:end] for start, end, _ in templates.regions]
    prose = Screened(doubting(stretch.prose, templates.doubtful), templates.regions)
    _Reading(replace(stretch, prose=prose), add_chunk).read(body, is_mdx=is_mdx)
    stretch.comments[:] = sorted({*stretch.comments, *templates.comments})


def read_markdown(dialect: str, lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch("".join(lines), has_anchors=True)
    add_markdown(stretch, add_front_matter(stretch), dialect)
    return [stretch]
