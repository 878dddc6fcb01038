"""Findings as an errata sheet (勘误表), in an Excel workbook."""

import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from jiaodui.checks.registry import rule_named
from jiaodui.documents.document import Finding
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.reports.headings import HEADINGS
from jiaodui.reports.terminal import readable
from jiaodui.reports.totals import PER_CHARACTERS, Coverage, by_class, class_of, rate
from jiaodui.text.language import Language

MOST_ROWS = 1_048_575
_LONGEST_TEXT = 2_000
_A4 = 9
_MARGIN_INCHES = 0.3
_LINE_POINTS, _MOST_LINES, _ROOM_TO_WRAP = 17, 24, 1.25
_INSERTION_MARK = "∧"
_WIDTHS = {
    "number": 6, "file": 20, "page": 6, "section": 20, "line": 10, "sentence": 50, "wrong": 14, "right": 14,
    "kind": 14, "reason": 36, "source": 24, "rule": 26,
}  # fmt: skip
"""The columns, by the names of their headings."""


def errata_sheet(findings: Iterable[tuple[str, Finding]], coverage: Coverage, language: Language) -> bytes:
    """Each finding comes with its file's name. `coverage` is read once the last has come. No disk is touched."""
    found = list(findings)
    if len(found) > MOST_ROWS:
        raise JiaoduiError(tr("a sheet holds at most {limit:,} findings; check fewer files at once", limit=MOST_ROWS))
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        book = _Book(workbook, language)
        book.add_errata(found)
        book.add_summary([finding for _, finding in found], coverage)
    return content.getvalue()


def _as_text(text: str) -> str:
    text = readable(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…")
    # XlsxWriter takes a string inside <r></r> for its own markup.
    return text + " " * text.endswith("</r>")


class _Book:
    def __init__(self, workbook: Any, language: Language) -> None:
        self._workbook, self._language, self._words = workbook, language, HEADINGS[language]
        self._widths: list[int] = []
        cell = {"text_wrap": True, "valign": "top", "align": "left", "border": 1, "border_color": "#BFBFBF"}
        self._cell = workbook.add_format(cell)
        self._rate = workbook.add_format(cell | {"num_format": "0.00"})
        self._header = workbook.add_format(cell | {"bold": True, "bg_color": "#EFEBE4"})
        self._marked = workbook.add_format({"bold": True, "font_color": "#B3261E", "underline": True})

    def _add_sheet(self, name: str, widths: Iterable[int]) -> Any:
        sheet, self._widths = self._workbook.add_worksheet(name), list(widths)
        for column, width in enumerate(self._widths):
            sheet.set_column(column, column, width)
        sheet.set_paper(_A4)
        sheet.fit_to_pages(1, 0)
        return sheet

    def _write_row(self, sheet: Any, row: int, values: Sequence[str | int | None], style: Any = None) -> None:
        """Never through `write`, which would make a formula or a link of a user's text."""
        # Not every spreadsheet program fits a row to its wrapped text.
        widths = zip((cell_len(str(value or "")) for value in values), self._widths, strict=False)
        lines = max(math.ceil(used * _ROOM_TO_WRAP / width) for used, width in widths)
        sheet.set_row(row, min(lines, _MOST_LINES) * _LINE_POINTS)
        for column, value in enumerate(values):
            if isinstance(value, int):
                sheet.write_number(row, column, value, style or self._cell)
            elif value:
                sheet.write_string(row, column, _as_text(value), style or self._cell)
            else:
                sheet.write_blank(row, column, None, style or self._cell)

    def _cells(self, number: int, path: str, finding: Finding) -> dict[str, str | int | None]:
        edit, place, words = finding.edit, finding.place, self._words
        options = " / ".join(option or words.delete for option in (edit.replacement, *edit.alternatives))
        return {
            "number": number,
            "file": path,
            "page": place.page,
            "section": " ".join(filter(None, (place.section, place.heading))),
            "line": place.line,
            "sentence": "".join(finding.sentence),
            "wrong": edit.original or _INSERTION_MARK,
            "right": words.query if finding.is_note else options,
            "kind": class_of(finding, self._language),
            "reason": edit.message,
            "source": rule_named(edit.rule).source.said_in(self._language),
            "rule": edit.rule,
        }

    def add_errata(self, found: Sequence[tuple[str, Finding]]) -> None:
        sheet = self._add_sheet(self._words.errata, _WIDTHS.values())
        if not any(finding.place.page for _, finding in found):
            column = [*_WIDTHS].index("page")
            sheet.set_column(column, column, _WIDTHS["page"], None, {"hidden": True})
        self._write_row(sheet, 0, [getattr(self._words, name) for name in _WIDTHS], self._header)
        for row, (path, finding) in enumerate(found, 1):
            self._write_row(sheet, row, [*map(self._cells(row, path, finding).get, _WIDTHS)])
            before, marked, after = map(_as_text, finding.sentence)
            if before or after:
                runs = filter(None, (before, self._marked, marked or _INSERTION_MARK, after))
                sheet.write_rich_string(row, [*_WIDTHS].index("sentence"), *runs, self._cell)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(found), len(_WIDTHS) - 1)
        sheet.set_landscape()
        sheet.repeat_rows(0)
        # The page is scaled to fit, and a rule's name is of no use on paper.
        sheet.print_area(0, 0, len(found), [*_WIDTHS].index("source"))
        sheet.set_margins(left=_MARGIN_INCHES, right=_MARGIN_INCHES)

    def add_summary(self, findings: Sequence[Finding], coverage: Coverage) -> None:
        """The totals are formulas, so that they follow when an editor deletes the rows that are no errors."""
        words, sheet = self._words, self._add_sheet(self._words.summary, (32, 40, 26))
        self._write_row(sheet, 0, (words.files, coverage.files))
        self._write_row(sheet, 1, (words.characters, coverage.characters))
        self._write_row(sheet, 3, (words.kind, words.findings, words.rate), self._header)
        letter = xl_col_to_name([*_WIDTHS].index("kind"))
        classes = f"{quote_sheetname(words.errata)}!{letter}:{letter}"
        totals = [*by_class(findings, self._language), (words.total, len(findings))]
        for row, (name, count) in enumerate(totals, 4):
            counted = f"=COUNTA({classes})-1" if name == words.total else f"=COUNTIF({classes},A{row + 1})"
            self._write_row(sheet, row, [name])
            sheet.write_formula(row, 1, counted, self._cell, count)
            sheet.write_formula(row, 2, f"=B{row + 1}*{PER_CHARACTERS}/MAX(B2,1)", self._rate, rate(count, coverage))
        if unchecked := coverage.unchecked():
            self._write_row(sheet, len(totals) + 5, (words.unchecked, words.reason), self._header)
        for row, (names, reason, _) in enumerate(unchecked, len(totals) + 6):
            self._write_row(sheet, row, (names, reason))
