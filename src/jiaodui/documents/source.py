"""Source code: comments and docstrings."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from jiaodui.documents.comments import add_comment
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.nested import Nested
from jiaodui.documents.textfile import Stretch
from jiaodui.text.script import has_han

_COMMENTS = {"comment", "line_comment", "block_comment"}
_COMMENT_SIGN = re.compile(rb"""/[/*]|[#"']""")
# Without a grammar, only this is surely a comment. In a list of word pieces, ##康 is an entry.
_WHOLE_LINE_COMMENT = re.compile(r"(?<![^\r\n])[ \t]*+(#(?!#+[^#\s]|\[)[^\r\n]*)")
_OPENING = re.compile(r"""(?P<line>//[/!]?<?|#:?)|(?P<block>/\*[*!]?+<?)|[rRuU]?(?P<quotes>\"\"\"|'''|"|')""")
_LINE = re.compile(r"(?P<star>[ \t]*\*(?!\*\S))?(?P<indent>[ \t]*)(?P<text>[^\r\n]*)(?:\r\n?|\n|\Z)")
_NEXT_LINE = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t]*")
# What comes before this in Go is C, and is compiled.
_IMPORTS_C = re.compile(r'\s*import\s+"C"')

Span = tuple[int, int]


@cache
def _grammar(name: str) -> Language:
    if name in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{name}")())
    return Language(import_module(f"tree_sitter_{name}").language())


def _comment_nodes(root: Node, data: bytes, *, has_docstrings: bool) -> Iterator[Node]:
    """A walk, since tree-sitter's queries take quadratic time over code that does not parse."""
    signs = [found.start() for found in _COMMENT_SIGN.finditer(data)]
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type in _COMMENTS:
            yield node
        elif bisect_left(signs, node.start_byte) < bisect_left(signs, node.end_byte):
            children = node.named_children
            if has_docstrings and node.type == "expression_statement" and [c.type for c in children] == ["string"]:
                yield children[0]
            else:
                waiting += reversed(children)


def _comments(name: str, source: str) -> Iterator[Span]:
    if name == "script":
        yield from (found.span(1) for found in _WHOLE_LINE_COMMENT.finditer(source))
        return
    data = re.sub(r"\r(?!\n)", "\n", source).encode()
    reached = end = 0
    for node in _comment_nodes(Parser(_grammar(name)).parse(data).root_node, data, has_docstrings=name == "python"):
        start = end + len(data[reached : node.start_byte].decode())
        text = data[node.start_byte : node.end_byte].decode().rstrip()
        reached, end = node.start_byte + len(text.encode()), start + len(text)
        yield start, end


class _Line(NamedTuple):
    indent: int
    start: int
    """After the indent."""
    end: int


def _lines(source: str, start: int, end: int, *, starred: bool) -> Iterator[_Line]:
    while start <= end and (line := _LINE.match(source, start, end)):
        first = line.start("indent") if starred else start
        text = source[first : line.end("text")]
        indent = len(text) - len(text.lstrip(" \t"))
        yield _Line(len(text[:indent].expandtabs(8)), first + indent, first + max(indent, len(text.rstrip())))
        start = line.end() if line.end() > line.end("text") else end + 1


def _stands_alone(source: str, start: int) -> bool:
    return source[max(0, start - 200) : start].rstrip(" \t")[-1:] in ("", "\r", "\n")


def _blocks(source: str, comments: list[Span]) -> Iterator[list[_Line]]:
    """A run of line comments is one block."""
    block: list[_Line] = []
    sign, reached = None, 0
    for start, end in comments:
        if not (opening := _OPENING.match(source, start, end)):
            continue
        if not (opening["line"] and opening["line"] == sign and _NEXT_LINE.fullmatch(source, reached, start)):
            yield block
            block = []
        closer = len("*/" if opening["block"] else opening["quotes"] or "")
        lines = list(_lines(source, opening.end(), end - closer, starred=bool(opening["block"])))
        block += lines if opening["line"] else [line._replace(indent=-1) for line in lines[:1]] + lines[1:]
        sign, reached = opening["line"] if _stands_alone(source, start) else None, end
        if _IMPORTS_C.match(source, end):
            block = []
    yield block


def _add_block(stretch: Stretch, lines: list[_Line], language: str) -> None:
    margin = min((indent for indent, start, end in lines if start < end and indent >= 0), default=0)
    text = Nested()
    for indent, start, end in lines:
        if start < end:
            text.add(" " * (indent - margin), start, start, is_fixed=True)
            text.add(stretch.source[start:end], start)
        text.add("\n", end, end, is_fixed=True)
    if has_han(text.text()):
        text.read(partial(add_comment, is_go=language == "go"), stretch)


def _is_in_string(source: str, start: int) -> bool:
    """The grammars of C take the body of a macro as it comes, and may find a comment in one of its strings."""
    line = re.sub(r"\\\r?\n", "", source[max(0, start - 2000) : start]).replace("\r", "\n").rpartition("\n")[2]
    return line.lstrip().startswith("#") and re.sub(r"""\\.|'"'""", "", line).count('"') % 2 == 1


def add_source(language: str, stretch: Stretch) -> None:
    if not has_han(source := stretch.source):
        return
    comments = list(_comments(language, source))
    if language in ("c", "cpp"):
        comments = [(start, end) for start, end in comments if not _is_in_string(source, start)]
    edges = [0, *(edge for comment in comments for edge in comment), len(source)]
    stretch.skeleton += [source[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    stretch.comments = [(start, end) for start, end in comments if source[start] in "#/"]
    for block in _blocks(source, comments):
        _add_block(stretch, block, language)


def read_source(language: str, lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    add_source(language, stretch := Stretch("".join(lines)))
    return [stretch]
