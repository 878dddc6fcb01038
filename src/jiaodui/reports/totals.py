"""What a check covered and what it found, in sum. The errata sheet, the HTML page and the closing summary share it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal, NamedTuple

from jiaodui.checks.registry import FAMILIES, rule_named
from jiaodui.documents.document import Finding
from jiaodui.text.language import Language

PER_CHARACTERS = 10_000
_MOST_NAMED = 5


class Unchecked(NamedTuple):
    names: str
    reason: str
    level: Literal["error", "warning", "note"] = "note"
    """An error fails the run. A warning is about a file that was checked all the same."""


@dataclass
class Coverage:
    files: int = 0
    characters: int = 0
    _documents: list[Unchecked] = field(default_factory=list)
    _others: dict[str, list[str]] = field(default_factory=dict)

    def add(self, characters: int) -> None:
        self.characters += characters

    def pass_over(self, path: str, reason: str, level: Literal["error", "warning", "note"] = "note") -> None:
        """A document that the reader of a report would take to be in it."""
        self._documents.append(Unchecked(path, reason, level))

    def leave_out(self, path: str, reason: str) -> None:
        """One of what may be thousands of files, such as pictures."""
        self._others.setdefault(reason, []).append(path)

    def unchecked(self) -> list[Unchecked]:
        return self._documents + [Unchecked(in_brief(paths), reason) for reason, paths in self._others.items()]


def in_brief(paths: list[str]) -> str:
    if len(paths) <= _MOST_NAMED:
        return ", ".join(paths)
    endings = Counter(f"*{path.suffix}" if path.suffix else path.name for path in map(PurePath, paths))
    named = [f"{ending} ({count})" for ending, count in endings.most_common(4 * _MOST_NAMED)]
    return ", ".join(named + ["…"] * (len(named) < len(endings)))


def class_of(finding: Finding, language: Language) -> str:
    return FAMILIES[rule_named(finding.edit.rule).family].said_in(language)


def by_class(findings: Iterable[Finding], language: Language) -> list[tuple[str, int]]:
    counts = Counter(class_of(finding, language) for finding in findings)
    return [(name, counts[name]) for family in FAMILIES.values() if counts[name := family.said_in(language)]]


def rate(count: int, coverage: Coverage) -> float:
    return count * PER_CHARACTERS / max(coverage.characters, 1)
