"""The steps that both checks take after the first pass: propose, triage, verify, rank."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple, Protocol

from jiaodui.checks.model.ranking import Features
from jiaodui.checks.model.reading import Reading
from jiaodui.text.alignment import Change

Rank = Callable[[Sequence[Features]], Sequence[float]]

WORTH_OFFERING = 0.02


class Candidate(NamedTuple):
    change: Change
    question: Hashable
    """Candidates with the same question are verified together."""
    features: Features


class Examiner(Protocol):
    def propose(self, reading: Reading) -> list[Candidate]:
        """By the first pass alone."""

    def verify(self, reading: Reading, questions: Collection[Hashable] | None) -> list[Candidate]:
        """With a further pass for each of these questions; None is all of them."""


class Choice(NamedTuple):
    change: Change
    confidence: float
    alternatives: tuple[str, ...]


def worth_asking(candidates: Sequence[Candidate], probabilities: Sequence[float], least: float) -> set[Hashable]:
    return {candidate.question for candidate, chance in zip(candidates, probabilities, strict=True) if chance >= least}


def choose(changes: Sequence[Change], probabilities: Sequence[float]) -> list[Choice]:
    """The best change for each span, in order."""
    by_span: dict[tuple[int, int], list[tuple[float, Change]]] = {}
    for probability, change in sorted(zip(probabilities, changes, strict=True), reverse=True):
        by_span.setdefault(change[:2], []).append((probability, change))
    return [
        Choice(best, confidence, tuple(change.new for p, change in others if p >= WORTH_OFFERING and change.new))
        for _, ((confidence, best), *others) in sorted(by_span.items())
    ]


class Cascade(NamedTuple):
    examiner: Examiner
    triage: Rank | None
    rank: Rank

    def choices(self, reading: Reading, worth: float) -> list[Choice]:
        questions = None
        if self.triage:
            proposed = self.examiner.propose(reading)
            questions = worth_asking(proposed, self.triage([candidate.features for candidate in proposed]), worth)
            if not questions:
                return []
        candidates = self.examiner.verify(reading, questions)
        return choose(
            [candidate.change for candidate in candidates], self.rank([candidate.features for candidate in candidates])
        )
