"""A proposed change, and a text's list of them."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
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


def in_short(old: str, new: str) -> str:
    return f"{old} → {new}" if old and new else f"+{new}" if new else f"−{old}"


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


def rewords(edit: Edit) -> bool:
    """Such an edit may join or part the characters beside it, so it claims them too."""
    return edit.kind not in ("spelling", "glossary")


def clash(earlier: Edit, later: Edit) -> bool:
    return later.start < earlier.end + (rewords(earlier) or rewords(later))


def _span(edit: Edit) -> tuple[int, int]:
    return edit.start, edit.end


def settle(*checkers: Proposals) -> list[Edit]:
    """Merges the edits of several checkers. Of two that clash, the earlier checker's stands, or else the surer."""
    settled: list[Edit] = []
    taken: list[tuple[int, int]] = []
    for edits, protected in checkers:
        spans = Spans(taken)
        kept: list[Edit] = []
        for edit in sorted(edits, key=lambda edit: -edit.confidence):
            place = bisect_left(kept, _span(edit), key=_span)
            neighbours = [*kept[max(0, place - 1) : place], edit, *kept[place : place + 1]]
            free = not spans.touch(edit.start - rewords(edit), edit.end + rewords(edit))
            if free and not any(starmap(clash, pairwise(neighbours))):
                kept.insert(place, edit)
        settled += kept
        taken += [*protected, *map(_span, kept)]
    return sorted(settled, key=_span)
