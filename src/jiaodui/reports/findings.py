"""Writes the findings of `check` in each of its formats."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rich.console import Console

from jiaodui.documents.document import Finding
from jiaodui.reports.page import findings_page
from jiaodui.reports.sarif import sarif_log
from jiaodui.reports.terminal import located_summary, printable, readable, show
from jiaodui.reports.totals import Coverage
from jiaodui.text.language import Language

Findings = Iterable[tuple[str, Finding]]
"""Each with the path of its file."""


class Reporting(NamedTuple):
    output: BinaryIO
    language: Language
    coverage: Coverage
    """Complete once the last finding has come."""
    only_warns: Callable[[str], bool]
    """Of a rule's name."""

    def write(self, text: str) -> None:
        """Programs read these formats, so they are UTF-8 whatever the locale."""
        self.output.write(text.encode(errors="backslashreplace"))
        self.output.flush()


def _write_text(findings: Findings, reporting: Reporting) -> None:
    console = Console(soft_wrap=True)
    for path, finding in findings:
        shown = show(path, finding, only_warns=reporting.only_warns(finding.edit.rule))
        if reporting.output is sys.stdout.buffer:
            console.print(shown)
        else:
            reporting.write(shown.plain + "\n")


def _write_json(findings: Findings, reporting: Reporting) -> None:
    for path, finding in findings:
        edit, place = finding.edit, finding.place
        located = {"path": path, "line": place.line, "column": place.column}
        fields = (
            located | asdict(edit) | {"start": place.start, "end": place.end, "safe": edit.safe and finding.writable}
        )
        further = {"where": place.where, "page": place.page, "warning": reporting.only_warns(edit.rule)}
        # It counts in the prose, not in the file.
        del fields["partner"]
        fields["sentence"] = readable("".join(finding.sentence))
        fields |= {name: value for name, value in further.items() if value}
        reporting.write(json.dumps(fields, ensure_ascii=False) + "\n")


def _annotation(level: str, message: str, path: str, **properties: object) -> str:
    def escaped(text: str, signs: str) -> str:
        return printable("".join(f"%{ord(char):02X}" if char in signs else char for char in text))

    properties = {"file": Path(path).as_posix(), **properties}
    listed = ",".join(name + "=" + escaped(str(value), "%\r\n:,") for name, value in properties.items())
    return f"::{level} {listed}::" + escaped(message, "%\r\n") + "\n"


def _write_github(findings: Findings, reporting: Reporting) -> None:
    """GitHub keeps ten annotations of a level and logs only the message of the rest, so that has the place too."""
    for path, finding in findings:
        place, rule = finding.place, finding.edit.rule
        level = "notice" if reporting.only_warns(rule) else "warning"
        message = f"{path}:{place.line}:{place.column}: {located_summary(finding)} [{rule}]"
        span = {"line": place.line, "col": place.column, "endColumn": place.column + max(len(place.marked) - 1, 0)}
        reporting.write(_annotation(level, message, path, **span, title=f"jiaodui {rule}"))
    for path, reason, gravity in reporting.coverage.unchecked():
        if gravity != "note":
            reporting.write(_annotation(gravity, f"{path}: {reason}", path, title="jiaodui"))


def _write_sarif(findings: Findings, reporting: Reporting) -> None:
    log = sarif_log(findings, reporting.coverage, reporting.only_warns)
    reporting.write(json.dumps(log, ensure_ascii=False, indent=2) + "\n")


def _write_html(findings: Findings, reporting: Reporting) -> None:
    reporting.write(findings_page(findings, reporting.coverage, reporting.language))


def _write_xlsx(findings: Findings, reporting: Reporting) -> None:
    from jiaodui.reports.errata import errata_sheet

    reporting.output.write(errata_sheet(findings, reporting.coverage, reporting.language))


WRITERS: dict[str, Callable[[Findings, Reporting], None]] = {
    "text": _write_text,
    "json": _write_json,
    "github": _write_github,
    "sarif": _write_sarif,
    "html": _write_html,
    "xlsx": _write_xlsx,
}
