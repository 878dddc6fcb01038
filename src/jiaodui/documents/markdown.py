"""Markdown: CommonMark with tables, footnotes, maths and front matter."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, entity, html_inline, text
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.html import TEMPLATES, TEX_BRACKETS, HtmlProse
from jiaodui.documents.textfile import Stretch
from jiaodui.text.script import han_of

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*[\r\n](?=(?:\s*#[^\r\n]*+)*+\s*(?:[\w\"' -]+[:=]|\[))"
    r".*?[\r\n](?:\1|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)",
    re.DOTALL,
)
# Other values (tags, slugs, layouts) are names that something else depends on.
_FRONT_PROSE = re.compile(r"[\r\n](?:title|subtitle|description|summary|excerpt)[ \t]*[:=]([^\r\n]+)")
_FOOTNOTE_LABEL = re.compile(r"[ \t>]*\[\^[^\]\s]+\]:")
_WORD = re.compile(r"[^\s|\ufffd]+")
# The links and anchors of wikis and site generators.
_EXTENSIONS = re.compile(r"\[\[[^\[\]\n]+\]\]|\{#[^{}\n]*\}|\[\^[^\[\]\s]+\]")
# What its writer meant as a template, maths or a link's target, though CommonMark may read it as text.
_GUARDED = re.compile(rf"{TEMPLATES}|{TEX_BRACKETS}|(?<=[\r\n])\$\$[^$`]+\$\$|\]\([^()\r\n]*\)", re.DOTALL)
_CODE_IN_HTML = re.compile(r"(`{3,}+|~{3,}+).*?(?:\1|\Z)|`[^`]*`", re.DOTALL)
_OBJECTS = {"code_inline", "math_inline", "math_inline_double", "image", "extension"}

Rule = Callable[[StateInline, bool], bool]


def _escape(new: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", new)


def _escape_in_front_matter(new: str) -> str | None:
    return None if re.search(r"""[:#"'\\]""", new) else new


def _placed(rule: Rule, kind: str) -> Rule:
    """The parser keeps no inline positions; this makes a rule emit a token that has them."""

    def placed(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, True):
            return False
        if not silent:
            state.push(kind, "", 0).meta = {"span": (start, state.pos)}
        return True

    return placed


def _extension(state: StateInline, silent: bool) -> bool:
    found = _EXTENSIONS.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
    return bool(found)


def _any_sign(state: StateInline, silent: bool) -> bool:
    state.pos += 1
    return True


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 2, "store_labels": True})
    parser.enable(["table", "strikethrough"]).use(amsmath_plugin)
    parser.use(dollarmath_plugin, allow_digits=False, double_inline=True)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.at("text", _placed(text, "prose"))
    parser.inline.ruler.at("html_inline", _placed(html_inline, "html"))
    parser.inline.ruler.before("text", "extension", _placed(_extension, "extension"))
    parser.inline.ruler.at("entity", _placed(entity, "entity"))
    parser.inline.ruler.push("sign", _placed(_any_sign, "prose"))
    return parser


def _is_own_label(children: Sequence[Token], index: int, content: str) -> bool:
    """In `[文档]` the text is also the name of the link's definition, so changing it would break the link."""
    label = children[index].meta.get("label", "")
    inside = takewhile(lambda token: token.type != "link_close", map(children.__getitem__, range(index, len(children))))
    shown = "".join(content[slice(*token.meta["span"])] for token in inside if token.type == "prose")
    return bool(label) and han_of(label) == han_of(shown)


class _Reading:
    def __init__(self, stretch: Stretch) -> None:
        self._stretch, self._prose = stretch, stretch.prose
        self._html = HtmlProse(stretch)
        self._cursor = 0

    def read(self) -> None:
        source = self._stretch.source
        body, skipped = 0, 0
        if front := _FRONT_MATTER.match(source):
            body, skipped = front.end(), bisect_right(self._stretch.line_starts, front.end()) - 1
            for value in _FRONT_PROSE.finditer(source, 0, body):
                self._prose.add(value[1], value.start(1), escape=_escape_in_front_matter)
                self._prose.end_paragraph()
        self._stretch.guarded += [found.span() for found in _GUARDED.finditer(source, body)]
        starts = [*self._stretch.line_starts[skipped:], len(source)]
        for token in _parser().parse(source[body:]):
            limits.require_depth(token.level)
            if token.map and token.type == "html_block":
                self._read_html(starts[token.map[0]], starts[token.map[1]])
            elif token.map and token.type == "inline":
                self._read_inline(token, starts[token.map[0]], starts[token.map[1]])
            self._prose.end_paragraph()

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
        content, prose, children = block.content, self._prose, block.children or []
        places = self._align(content, start, end)
        words = list(places)

        def in_source(offset: int) -> int:
            word = words[bisect_right(words, offset) - 1]
            return places[word] + offset - word

        # Its own, so that a tag left open hides no more than this block.
        inline_html, fixed_link = HtmlProse(self._stretch), False
        for index, token in enumerate(children):
            first, last = token.meta.get("span", (0, 0))
            if token.type == "html":
                (self._html if self._html.hidden else inline_html).read(in_source(first), in_source(last - 1) + 1)
            elif token.type == "link_close":
                fixed_link = False
                prose.add_line_break()
            elif self._html.hidden or inline_html.hidden or fixed_link:
                continue
            elif token.type == "prose":
                wraps = content.startswith("\n", last)
                self._add_text(content[first:last].rstrip() if wraps else content[first:last], first, in_source)
            elif token.type == "entity" and len(char := html.unescape(content[first:last])) == 1:
                prose.add(char, in_source(first), end=in_source(last - 1) + 1, escape=_escape)
            elif token.type == "link_open":
                fixed_link = token.markup == "autolink" or _is_own_label(children, index, content)
                if fixed_link:
                    prose.add_object()
            elif token.type in _OBJECTS:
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


def read_markdown(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch("".join(lines))
    _Reading(stretch).read()
    return [stretch]
