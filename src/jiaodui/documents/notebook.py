"""Jupyter notebooks: the Markdown cells."""

from collections import defaultdict
from collections.abc import Iterator

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.json import decode, escape_like, parsed, strings
from jiaodui.documents.markdown import add_markdown
from jiaodui.documents.nested import Nested
from jiaodui.documents.textfile import Stretch
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr


def read_notebook(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch = Stretch(source := "".join(lines), has_anchors=True)
    match parsed(source):
        case {"cells": [*cells]} if all(isinstance(cell, dict) for cell in cells):
            wanted = {index for index, cell in enumerate(cells) if cell.get("cell_type") == "markdown"}
        case _:
            raise JiaoduiError(tr("not a notebook of format 4; open it in Jupyter and save it"))
    spans: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for keys, start, end in strings(source):
        match keys:
            case ("cells", int(index), "source") | ("cells", int(index), "source", int()) if index in wanted:
                spans[index].append((start, end))
    for index, stored in spans.items():
        cell = Nested(escape_like(source[stored[0][0] : stored[-1][1]]), tr("cell {number}", number=index + 1))
        for start, end in stored:
            decode(source, start, end, cell)
        cell.read(add_markdown, stretch)
    return [stretch]
