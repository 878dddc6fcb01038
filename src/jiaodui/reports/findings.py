"""Writes the findings of `check` in each of its formats."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from rich.console import Console

from jiaodui.documents.document import Finding
from jiaodui.reports.page import findings_page
from jiaodui.reports.terminal import printable, show, summary
from jiaodui.text.language import Language

Findings = Iterable[tuple[str, Finding]]
"""Each with the path of its file."""


def _write_utf8(text: str) -> None:
    """Programs read these formats, so they are UTF-8 whatever the locale."""
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def _write_text(findings: Findings, language: Language) -> None:
    console = Console(soft_wrap=True)
    for path, finding in findings:
        console.print(show(path, finding))


def _write_json(findings: Findings, language: Language) -> None:
    for path, (edit, place, *_) in findings:
        located = {"path": path, "line": place.line, "column": place.column}
        fields = located | asdict(edit) | {"start": place.start, "end": place.end}
        _write_utf8(json.dumps(fields | ({"where": place.where} if place.where else {}), ensure_ascii=False) + "\n")


def _located_summary(finding: Finding) -> str:
    return f"{finding.place.where}: {summary(finding)}".removeprefix(": ")


def _write_github(findings: Findings, language: Language) -> None:
    def escaped(text: str, signs: str) -> str:
        return printable("".join(f"%{ord(char):02X}" if char in signs else char for char in text))

    for path, finding in findings:
        place, file, message = finding.place, escaped(path, "%\r\n:,"), escaped(_located_summary(finding), "%\r\n")
        _write_utf8(
            f"::warning file={file},line={place.line},col={place.column},"
            f"endColumn={place.column + max(len(place.marked) - 1, 0)},title=jiaodui {finding.edit.kind}::{message}\n"
        )


def _sarif_result(path: str, finding: Finding) -> dict[str, Any]:
    place, file = finding.place, PurePath(path)
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="surrogateescape")
    *earlier, last = place.marked.splitlines() or [""]
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.line + len(earlier),
        "endColumn": (1 if earlier else place.column) + len(last),
    }
    # Braces in a message are placeholders unless doubled, and brackets start links.
    text = _located_summary(finding).translate(str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"}))
    return {
        "ruleId": finding.edit.kind,
        "level": "warning",
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "properties": {"replacement": finding.edit.replacement, "confidence": finding.edit.confidence},
    }


def _write_sarif(findings: Findings, language: Language) -> None:
    results = [_sarif_result(path, finding) for path, finding in findings]
    rules = [{"id": kind} for kind in sorted({result["ruleId"] for result in results})]
    run = {
        "tool": {"driver": {"name": "jiaodui", "version": version("jiaodui"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    _write_utf8(json.dumps(log, ensure_ascii=False, indent=2) + "\n")


WRITERS: dict[str, Callable[[Findings, Language], None]] = {
    "text": _write_text,
    "json": _write_json,
    "github": _write_github,
    "sarif": _write_sarif,
    "html": lambda findings, language: _write_utf8(findings_page(findings, language)),
}
