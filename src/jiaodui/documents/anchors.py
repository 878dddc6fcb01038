"""Links to headings. Where a heading's anchor is made from its words, correcting them breaks these."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from jiaodui.text.script import han_of

_STOPS = r"""#()<>"'\[\]{}|\\\r\n"""
# docsify writes ?id= for #.
_FRAGMENT = re.compile(rf"(?<=[^\r\n#&{{])(?:#+|\?id=)((?![#\s])(?:[^{_STOPS}]|\([^{_STOPS}]{{0,80}}\)){{1,600}})")
_BARE_END = re.compile(r"[\s，。；]")
# Sphinx can make a label of every title, with or without the document's name and a colon before it.
_SPHINX = re.compile(r"(?::(?:num)?ref:|:any:|\{(?:num)?ref\})`(?:[^`<]*<)?([^`<>]+)>?`")
_LABEL = re.compile(r"(?<![^\r\n])[ \t]*+(?:\.\. _([^\r\n]+):|\(([^\r\n]+)\)=)")


class Link(NamedTuple):
    anchor: str
    is_local: bool
    """It leads to a heading of its own file."""


def anchor_of(words: str) -> str:
    """What a heading shares with its anchor, whichever generator makes that."""
    return han_of(words) or "".join(filter(str.isalpha, words.lower()))


def links_in(source: str) -> Iterator[Link]:
    for found in _FRAGMENT.finditer(source):
        fragment = unquote(found[1])
        # An address in running text has no bracket to end it.
        for words in {fragment, _BARE_END.split(fragment)[0]}:
            yield Link(anchor_of(words), source[found.start() - 1] in "(<[\"' \t=")
    labels = {found[1] or found[2] for found in _LABEL.finditer(source)}
    for name in set(_SPHINX.findall(source)) - labels:
        for words in {name, name.partition(":")[2]}:
            yield Link(anchor_of(words), False)
