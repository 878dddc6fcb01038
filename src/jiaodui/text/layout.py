"""What a file's markup says of its prose that the prose alone does not show."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

MarkKind = Literal["line", "number", "table", "row", "cell", "table_end", "link", "link_end", "cite", "dangling", "cue"]
"""
- `line`: a line begins within a paragraph.
- `number`: the format numbers what begins here, and the value is what it would print: 第3条, 2., 图1, [4], 式(2.1).
- `table`, `row`, `cell`: one begins. A cell's value is the number of its columns, if not one.
- `link`: the text up to `link_end` leads to another file.
- `cite`: the format prints a citation here, and the value is its number.
- `dangling`: the markup refers to a label that the document lacks, and the value is that markup.
- `cue`: a subtitle begins, and the value is its time.
"""


class Mark(NamedTuple):
    offset: int
    kind: MarkKind
    value: str = ""


class Layout(NamedTuple):
    headings: frozenset[int] = frozenset()
    """Where each paragraph starts that is a heading."""
    marks: Sequence[Mark] = ()
    """In reading order."""

    def marked(self, *kinds: MarkKind) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]
