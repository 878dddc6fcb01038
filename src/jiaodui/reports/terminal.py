"""Findings for a person at a terminal."""

import re

from rich.cells import cell_len
from rich.text import Text

from jiaodui.documents.document import Finding
from jiaodui.messages import tr
from jiaodui.text.edit import in_short

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SHOWN_CHARACTERS = 18


def printable(text: str) -> str:
    """A document's control characters would otherwise steer the terminal."""
    return _CONTROL.sub(" ", text)


def readable(prose: str) -> str:
    """Most fonts have no glyph for the stand-in for code or a picture."""
    return printable(prose).replace("\ufffc", "[…]")


def summary(finding: Finding) -> str:
    edit = finding.edit
    others = f" ({' / '.join(edit.alternatives)})" if edit.alternatives else ""
    return f"{in_short(edit.original, edit.replacement)}{others}: {edit.message}"


def located_summary(finding: Finding) -> str:
    return f"{finding.place.in_words()}: {summary(finding)}".removeprefix(": ")


def show(path: str, finding: Finding, *, only_warns: bool = False) -> Text:
    place, edit = finding.place, finding.edit
    before = ("…" if len(place.before) > _SHOWN_CHARACTERS else "") + printable(place.before[-_SHOWN_CHARACTERS:])
    after = printable(place.after[:_SHOWN_CHARACTERS]) + ("…" if len(place.after) > _SHOWN_CHARACTERS else "")
    marked = printable(place.marked)
    return Text.assemble(
        (printable(f"{path}:{place.line}:{place.column}:"), "bold"),
        printable(f" {where}:" if (where := place.in_words()) else ""),
        (f" {tr('warning')}:" if only_warns else "", "yellow"),
        f" {printable(summary(finding))} ",
        (f"[{edit.rule} {edit.confidence:.2f}]", "dim"),
        f"\n    {before}",
        (marked, "bold red"),
        f"{after}\n    {' ' * cell_len(before)}",
        ("^" * max(1, cell_len(marked)), "red"),
    )
