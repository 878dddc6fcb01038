"""Findings as a SARIF 2.1.0 log, with what GitHub's code scanning needs."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from jiaodui.checks.registry import rule_named
from jiaodui.checks.rule import Rule
from jiaodui.documents.document import Finding, Place
from jiaodui.messages import spoken, tr
from jiaodui.reports.identity import identity
from jiaodui.reports.rules import explanation
from jiaodui.reports.terminal import located_summary
from jiaodui.reports.totals import Coverage

MOST_RESULTS = 25_000
"""GitHub refuses a log with more."""
# Braces in a message are placeholders unless doubled, and brackets start links.
_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_ESCAPES)}


def _rule(rule: Rule) -> dict[str, Any]:
    title, source = rule.title.said_in(spoken()), tr("Source: {source}", source=rule.source.said_in(spoken()))
    return {
        "id": rule.name,
        "shortDescription": _message(title),
        "fullDescription": _message(f"{title}\n{source}"),
        "help": _message(explanation(rule)),
        "properties": {"tags": [rule.family]},
    }


def _location(path: str, place: Place) -> dict[str, Any]:
    file = PurePath(path)
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="surrogateescape")
    *earlier, last = place.marked.splitlines() or [""]
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.line + len(earlier),
        "endColumn": (1 if earlier else place.column) + len(last),
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def sarif_log(
    findings: Iterable[tuple[str, Finding]], coverage: Coverage, only_warns: Callable[[str], bool]
) -> dict[str, Any]:
    results = []
    seen: Counter[tuple[str, str]] = Counter()
    for path, finding in findings:
        edit = finding.edit
        digest = hashlib.blake2b(identity(finding).encode(errors="replace"), digest_size=8).hexdigest()
        seen[path, digest] += 1
        results.append(
            {
                "ruleId": edit.rule,
                "level": "note" if only_warns(edit.rule) else "warning",
                "message": _message(located_summary(finding)),
                "locations": [_location(path, finding.place)],
                # GitHub's upload adds primaryLocationLineHash, and warns of each that it did not make.
                "partialFingerprints": {"jiaoduiFinding/v1": f"{digest}:{seen[path, digest]}"},
                "properties": {"kind": edit.kind, "replacement": edit.replacement, "confidence": edit.confidence},
            }
        )
    if len(results) > MOST_RESULTS:
        cut = tr(
            "only {limit:,} of {count:,} findings fit; a baseline or --since leaves fewer",
            limit=MOST_RESULTS,
            count=len(results),
        )
        coverage.pass_over("SARIF", cut)
        results = sorted(results, key=lambda result: result["level"] == "note")[:MOST_RESULTS]
    broken = {str(result["ruleId"]) for result in results}
    rules = [_rule(rule) for rule in map(rule_named, sorted(broken))]
    told = [{"level": level, "message": _message(f"{names}: {why}")} for names, why, level in coverage.unchecked()]
    succeeded = all(notification["level"] != "error" for notification in told)
    run = {
        "tool": {"driver": {"name": "jiaodui", "version": version("jiaodui"), "rules": rules}},
        "invocations": [{"executionSuccessful": succeeded, "toolExecutionNotifications": told}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
