"""A proposed change, and a text's list of them."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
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
    rule: str = ""
    """A stable dotted name, such as `spelling.particle`."""
    safe: bool = False
    """Whether it may be written unseen. Only `checks.safety` decides that."""
    partner: int = 0
    """For one mark of a pair, how far the other's start is from this one's. The two are one finding."""


class Unread(NamedTuple):
    """A stretch that the user's LLM should have read, and did not."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True, slots=True)
class Report:
    text: str
    edits: list[Edit]
    """Sorted, and never overlapping."""
    notes: list[Edit] = field(default_factory=list)
    """Findings without a correction: each one's replacement is its original. Sorted; they may overlap."""
    unread: list[Unread] = field(default_factory=list)

    @property
    def corrected(self) -> str:
        return splice(self.text, ((edit.start, edit.end, edit.replacement) for edit in self.edits))


def is_note(edit: Edit) -> bool:
    return edit.replacement == edit.original


def in_short(old: str, new: str) -> str:
    if old == new:
        return old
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

    def cover(self, start: int, end: int) -> bool:
        before = bisect_left(self._starts, start + 1) - 1
        return before >= 0 and self._ends[before] >= end


class Verdict(NamedTuple):
    """What one checker makes of a text."""

    edits: list[Edit]
    """Notes among them. They may overlap."""
    protected: list[tuple[int, int]]
    """Spans that the checkers after it may not change."""
    claimed: Sequence[tuple[int, int]] = ()
    """The other ends of faults that its edits cure, where a later checker's edit would be a second cure."""

    def keeping(self, wanted: Callable[[Edit], bool]) -> "Verdict":
        return self._replace(edits=list(filter(wanted, self.edits)))


def rewords(edit: Edit) -> bool:
    """Such an edit may join or part the characters beside it, so it claims them too."""
    return edit.kind not in ("spelling", "glossary")


def _swaps_marks(edit: Edit) -> bool:
    """One mark for another leaves the words beside it as they were."""
    return edit.kind == "punctuation" and bool(edit.original and edit.replacement)


def clash(earlier: Edit, later: Edit) -> bool:
    on_marks = [edit for edit in (earlier, later) if edit.kind == "punctuation"]
    independent = bool(on_marks) and all(map(_swaps_marks, on_marks))
    return later.start < earlier.end + ((rewords(earlier) or rewords(later)) and not independent)


def _span(edit: Edit) -> tuple[int, int]:
    return edit.start, edit.end


def _surer_then_longer(edit: Edit) -> tuple[float, int]:
    return -edit.confidence, edit.start - edit.end


def settle(*verdicts: Verdict) -> list[Edit]:
    """Merges the edits of several checkers. Of two that clash, the earlier checker's stands, or else the surer."""
    settled: list[Edit] = []
    taken: list[tuple[int, int]] = []
    for edits, protected, claimed in verdicts:
        spans = Spans(taken if edits else ())
        for edit in sorted((edit for edit in edits if not is_note(edit)), key=_surer_then_longer):
            place = bisect_left(settled, _span(edit), key=_span)
            neighbours = [*settled[max(0, place - 1) : place], edit, *settled[place : place + 1]]
            margin = rewords(edit) and not _swaps_marks(edit)
            free = not spans.touch(edit.start - margin, edit.end + margin)
            if free and not any(starmap(clash, pairwise(neighbours))):
                settled.insert(place, edit)
        taken += [*protected, *claimed]
    return in_whole_pairs(settled)


def in_whole_pairs(edits: list[Edit]) -> list[Edit]:
    """Without any mark whose partner is not among them."""
    marks = {(edit.start, edit.partner) for edit in edits if edit.partner}
    return [edit for edit in edits if not edit.partner or (edit.start + edit.partner, -edit.partner) in marks]


def settle_notes(*verdicts: Verdict) -> list[Edit]:
    """A note changes nothing, so it gives way only inside a span that an earlier checker protects."""
    notes: list[Edit] = []
    taken: list[tuple[int, int]] = []
    for edits, protected, _ in verdicts:
        spans = Spans(taken if edits else ())
        notes += [edit for edit in edits if is_note(edit) and not spans.cover(edit.start, edit.end)]
        taken += protected
    return sorted(dict.fromkeys(notes), key=_span)
