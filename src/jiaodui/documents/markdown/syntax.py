"""The parser, with inline positions and with rules for definition lists and the blocks of site generators."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, entity, html_inline, image, text
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.footnote import footnote_plugin

from jiaodui.documents import limits
from jiaodui.text.script import has_han

# The links and anchors of wikis and site generators.
_EXTENSIONS = re.compile(r"!?\[\[[^\[\]\n]+\]\]|\[\^[^\[\]\s]+\]")
_INDENTING = re.compile(r'(?:(?:!!!|\?\?\?\+?) ?[A-Za-z][^"]*|===[+!]{0,2} +(?="))(?:"(?P<title>.*)")?\s*')
_CONTAINER = re.compile(
    r"(?P<marker>:{3,}+|/{3,}+) *+(?:\{?(?P<name>[A-Za-z][A-Za-z0-9_.:-]*+)\}?|(?=$|\{))"
    r"""(?:\[(?P<label>.*)\]|[ |]*(?P<title>[^{]*))?(?:\{(?:.*?\stitle="(?P<attribute>[^"]*)")?.*)?\s*"""
)
_DEFINITION = re.compile(r":[ \t]+(?=\S)")
_CODE_CONTAINER = re.compile(r"code(?!-?(?:group|tab))|math|mermaid|.*uml|.*chart|literalinclude|toctree|eval-rst")
_MATHS_SIGN = re.compile("[_^=]")
_NAME_START = re.compile("[A-Za-z{(]")
_CLAUSE_END = re.compile("[，。！？；、]")

Rule = Callable[[StateInline, bool], bool]


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _push_marker(state: StateBlock, line: int, found: re.Match[str], *groups: str) -> None:
    """The first of these groups that has text is the block's title."""
    title, start = next(((found[name], found.start(name)) for name in groups if found[name]), ("", None))
    marker = state.push("marker", "", 0)
    marker.info, marker.map = found[0][:start], [line, line + 1]
    token = state.push("inline", "", 0)
    token.content, token.map, token.children = title, [line, line + 1], []
    state.line = line + 1


def _indenting_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An admonition or a tab, whose content is indented as code would be."""
    found = None if state.is_code_block(start) else _INDENTING.fullmatch(_line(state, start))
    if found and not silent:
        _push_marker(state, start, found, "title")
        outer, state.blkIndent = state.blkIndent, state.sCount[start] + 4
        state.push("indented_open", "div", 1)
        state.md.block.tokenize(state, start + 1, end)
        state.push("indented_close", "div", -1)
        state.blkIndent = outer
    return bool(found)


def _definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In a definition list. The plugin for these takes only one term, and gives it no line."""
    found = None if state.is_code_block(start) else _DEFINITION.match(_line(state, start))
    if found and not silent:
        outer = state.blkIndent, state.tShift[start], state.sCount[start]
        state.tShift[start] += found.end()
        state.blkIndent = state.sCount[start] = state.sCount[start] + len(found[0].expandtabs(4))
        state.push("definition_open", "dd", 1)
        state.md.block.tokenize(state, start, end)
        state.push("definition_close", "dd", -1)
        state.blkIndent, state.tShift[start], state.sCount[start] = outer
    return bool(found)


def _container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The line that opens or closes one; the lines between are ordinary Markdown, unless it is named as code."""
    found = None if state.is_code_block(start) else _CONTAINER.fullmatch(_line(state, start))
    if found and not silent:
        is_code = _CODE_CONTAINER.match(found["name"] or "")
        _push_marker(state, start, found, *(() if is_code else ("label", "title", "attribute")))
        while is_code and state.line < end and _line(state, state.line).rstrip() != found["marker"]:
            state.line += 1
    return bool(found)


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


def _image(state: StateInline, silent: bool) -> bool:
    start = state.pos
    found = image(state, silent)
    if found and not silent:
        state.tokens[-1].meta["span"] = (start + len("!["), state.pos)
    return found


_dollars = math_inline_dollar(allow_space=True, allow_digits=False, allow_double=True)


def _maths(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not _dollars(state, True):
        return False
    inside = state.src[start + 1 : state.pos - 1]
    if not has_han(inside) or inside.startswith("$") or "\\" in inside:
        is_maths = True
    else:
        # In `$PATH和$HOME` each sign starts a name.
        starts_name = _NAME_START.match(state.src, state.pos)
        is_maths = not starts_name and bool(_MATHS_SIGN.search(inside) or not _CLAUSE_END.search(inside))
    state.pos = start
    return is_maths and _dollars(state, silent)


def _extension(state: StateInline, silent: bool) -> bool:
    found = _EXTENSIONS.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
    return bool(found)


def _any_sign(state: StateInline, silent: bool) -> bool:
    state.pos += 1
    return True


@cache
def parser(*, is_mdx: bool) -> MarkdownIt:
    made = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 2, "store_labels": True})
    made.enable(["table", "strikethrough"]).use(amsmath_plugin).use(dollarmath_plugin)
    made.use(footnote_plugin, inline=False, move_to_end=False)
    for name, rule in (("indenting", _indenting_block), ("definition", _definition), ("container", _container)):
        made.block.ruler.before("table", name, rule, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    made.inline.ruler.at("math_inline", _maths)
    made.inline.ruler.at("image", _image)
    made.inline.ruler.at("text", _placed(text, "prose"))
    made.inline.ruler.at("html_inline", _placed(html_inline, "html"))
    made.inline.ruler.before("text", "extension", _placed(_extension, "extension"))
    made.inline.ruler.at("entity", _placed(entity, "entity"))
    made.inline.ruler.push("sign", _placed(_any_sign, "prose"))
    return made.disable(["code", "html_block", "html_inline"]) if is_mdx else made
