"""The markup within a paragraph."""

import re
import unicodedata

from jiaodui.documents.prose import Escape
from jiaodui.documents.textfile import Stretch

_ROLE = r":[A-Za-z][A-Za-z0-9_.+:-]{0,40}:"
_WORD = r"(?<![^\W_])(?<![^\W_][-.+:_])[^\W_]++(?>(?:[-.+:_][^\W_]++)*)"
# Beside Chinese characters docutils takes these for text, but their writer meant them as markup all the same.
_MARKUP = re.compile(
    r"(?P<wrap>[ \t]*+(?:\r\n?|\n)\s*)|(?P<escaped>\\[^\r\n]?)|(?P<literal>``(?s:.+?)(?:``+|\Z))"
    r"|(?P<link>(?::(?:ref|doc|term|numref|download|any):)?`(?P<label>[^`<]*[^`<\s])\s+<[^`<>]*>`(?:__?)?)"
    rf"|(?P<object>(?:{_ROLE}|_)?`[^`]+`(?:__?|{_ROLE})?|\|[^\s|][^|\r\n]*\|_{{0,2}}|\[[^\s\[\]]+\]_|{_WORD}__?(?!\w))"
    r"|(?P<style>\*\*?)|(?P<space>[ \t]+)"
)
_ADDRESS_SIGN = re.compile(r"@|:/|mailto:")
_ASCII_RUN = re.compile(r"[!-~]+")
_REFERENCE = re.compile(
    rf"`(?:[^`<]*<([^`<>]+)_>|([^`<]+))`_(?!_)|({_WORD})_(?!\w)|^[ \t]*\.\. _[^:\r\n]+: ++`?([^`\r\n]+?)`?_[ \t\r]*$",
    re.MULTILINE,
)


def escape(new: str) -> str:
    return re.sub(r"[\\*`|_]", r"\\\g<0>", new)


def name_of(text: str) -> str:
    return " ".join(text.lower().split())


def referenced_names(source: str) -> set[str]:
    """A title or a link's text is also a name, by which other links may lead to it."""
    return {name_of(found[found.lastindex or 0]) for found in _REFERENCE.finditer(source)}


def _sort_of(char: str) -> str:
    """Whether markup is recognised hangs on the characters on both sides of each of its signs."""
    if not char.strip():
        return ""
    category = unicodedata.category(char)
    return "word" if char.isalnum() else char if char.isascii() else category


def add_inline(stretch: Stretch, start: int, end: int, escape: Escape, names: set[str]) -> None:
    source, prose, reached = stretch.source, stretch.prose, start
    # A bare address is a link, if the right sort of character stands on each side.
    stretch.skeleton += [
        (_sort_of(source[run.start() - 1 : run.start()]), run[0], _sort_of(source[run.end() : run.end() + 1]))
        for run in _ASCII_RUN.finditer(source, start, end)
        if _ADDRESS_SIGN.search(run[0])
    ]
    for found in _MARKUP.finditer(source, start, end):
        kind, (first, last) = found.lastgroup, found.span()
        if kind == "space":
            continue
        prose.add(source[reached:first], reached, escape=escape)
        reached = last
        if kind == "wrap":
            prose.add_line_break()
        elif kind == "escaped":
            prose.add(found[0][1:].strip(), first, end=last, escape=escape)
        else:
            stretch.skeleton.append((kind, _sort_of(source[first - 1 : first]), _sort_of(source[last : last + 1])))
            if kind == "link" and name_of(found["label"]) not in names:
                stretch.skeleton.append([_sort_of(found["label"][edge]) for edge in (0, -1)])
                add_inline(stretch, *found.span("label"), escape, names)
            elif kind != "style":
                prose.add_object()
    prose.add(source[reached:end], reached, escape=escape)
