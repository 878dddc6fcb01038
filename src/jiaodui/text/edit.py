"""A proposed change, and a text's list of them."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Edit:
    """Offsets count code points and exclude the end: `text[start:end] == original`."""

    start: int
    end: int
    original: str
    replacement: str
    kind: str
    confidence: float
    alternatives: tuple[str, ...] = ()
    """Other replacements, best first."""
    message: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    text: str
    edits: list[Edit]
    """Sorted, and never overlapping."""

    @property
    def corrected(self) -> str:
        return splice(self.text, ((edit.start, edit.end, edit.replacement) for edit in self.edits))


def shifted(edit: Edit, distance: int) -> Edit:
    return replace(edit, start=edit.start + distance, end=edit.end + distance)


def splice(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """`text` with each sorted (start, end, new) put in."""
    pieces, done = [], 0
    for start, end, new in changes:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


class Spans:
    """Stretches of a text, for asking whether an edit touches any."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def touch(self, start: int, end: int) -> bool:
        before = bisect_left(self._starts, end) - 1
        return before >= 0 and self._ends[before] > start


class Proposals(NamedTuple):
    """What one checker makes of a text."""

    edits: list[Edit]
    protected: list[tuple[int, int]]
    """Spans that the checkers after it may not change."""


def settle(*checkers: Proposals) -> list[Edit]:
    """Merges the edits of several checkers. Where two overlap, the earlier checker's stands."""
    settled: list[Edit] = []
    taken: list[tuple[int, int]] = []
    for edits, protected in checkers:
        spans = Spans(taken)
        kept = [edit for edit in edits if not spans.touch(edit.start, edit.end)]
        settled += kept
        taken += protected + [(edit.start, edit.end) for edit in kept]
    return sorted(settled, key=lambda edit: (edit.start, edit.end))
