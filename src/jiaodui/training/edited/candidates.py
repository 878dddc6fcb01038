"""Gathers the examples' candidates into tables, and fits the triages and the rankers of sentences on them."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.cascade import Candidate
from jiaodui.checks.model.ranking import feature_matrix
from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change
from jiaodui.text.edit import splice
from jiaodui.training.edited.examples import Example
from jiaodui.training.edited.verdicts import Verdicts
from jiaodui.training.grammar.labels import matcher
from jiaodui.training.ranker.cascade import FOLDS, Stage
from jiaodui.training.ranker.learners import Ranker

# Not every likely fix has a verdict. One that is made up, or that the encoder trained on, is easier to find.
_WEIGHTS = {"sure": 1.0, "seen": 0.6, "likely": 0.8, "made up": 0.5, "prose": 1.0}
_TRIAGE_TREES = 200
_HOPELESS, _HOPELESS_KEPT = -4.5, 0.2
"""Of the wrong candidates that have lower log-odds for learners, this share is enough to fit a triage."""


class Candidates(NamedTuple):
    """Those of one sentence and one check."""

    changes: list[Change]
    questions: list[Hashable]
    names: tuple[str, ...]
    matrix: np.ndarray

    @classmethod
    def of(cls, candidates: Sequence[Candidate]) -> "Candidates":
        names = tuple(sorted(candidates[0].features)) if candidates else ()
        matrix = (
            feature_matrix([candidate.features for candidate in candidates], names) if candidates else np.zeros((0, 0))
        )
        return cls(
            [candidate.change for candidate in candidates],
            [candidate.question for candidate in candidates],
            names,
            matrix,
        )


def judge_of(example: Example, verdicts: Verdicts) -> Callable[[Change], bool]:
    """A verdict overrules the fix that was made, which may have been a rewording."""
    real = [change for change, verdict in verdicts.on(example.sentence).items() if verdict == "real"]
    real += [change for change in example.changes if not verdicts.of(example.sentence, change)]
    pairs = (Pair(example.sentence, splice(example.sentence, [change])) for change in real)
    matchers = [*map(matcher, pairs)]
    return lambda change: any(matches(change) for matches in matchers)


def weight_of(example: Example, right: bool) -> float:
    return _WEIGHTS[example.origin] if right else 1.0


class Table:
    """A row for each candidate."""

    def __init__(
        self, name: str, examples: Sequence[Example], candidates: Sequence[Candidates], verdicts: Verdicts
    ) -> None:
        self.name, self._candidates = name, candidates
        held = [(example, own) for example, own in zip(examples, candidates, strict=True) if own.changes]
        rows = [(example, right) for example, own in held for right in map(judge_of(example, verdicts), own.changes)]
        self.labels = np.array([right for _, right in rows], dtype=bool)
        self.weights = np.array([weight_of(*row) for row in rows])
        self.folds = np.array([example.fold for example, _ in rows])
        if len({*self.folds[self.labels]}) < 2:
            raise JiaoduiError(f"{name}: the encoder proposed too few right corrections in the examples; give more")
        self.names, self.matrix = [*held[0][1].names], np.concatenate([own.matrix for _, own in held])
        say(f"{name}: {len(rows)} candidates, {self.labels.sum()} right")

    def by_sentence(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values, np.cumsum([len(own.changes) for own in self._candidates])[:-1])

    def fit_triage(self, worth: float, trees: int, seed: int) -> tuple[Stage, list[Collection[Hashable]]]:
        """And the questions that it finds worth asking in each sentence."""
        hopeless = ~self.labels & (self.matrix[:, self.names.index("for_learners")] < _HOPELESS)
        kept = ~hopeless | (np.random.default_rng(seed).random(len(hopeless)) < _HOPELESS_KEPT)
        weights = np.where(hopeless, 1 / _HOPELESS_KEPT, self.weights)
        ranker = Ranker(self.matrix[kept], self.labels[kept], min(trees, _TRIAGE_TREES), seed, weights[kept])
        chances = ranker.predict(self.matrix)
        say(f"{self.name}: keeps {(chances >= worth).sum()} candidates, {(chances[self.labels] >= worth).sum()} right")
        worthy = zip(self._candidates, self.by_sentence(chances >= worth), strict=True)
        return Stage(ranker, self.names), [
            {q for q, asked in zip(own.questions, row, strict=True) if asked} for own, row in worthy
        ]


def cross_fit(
    matrix: np.ndarray, labels: np.ndarray, weights: np.ndarray, folds: np.ndarray, trees: int, seed: int
) -> tuple[Ranker, np.ndarray]:
    """A ranker of all rows, and each row's probability by one that never saw its fold."""
    chances = np.zeros(len(labels))
    for fold in range(FOLDS + 1):
        seen = folds != fold
        ranker = Ranker(matrix[seen], labels[seen], trees, seed, weights[seen])
        chances[~seen] = ranker.predict(matrix[~seen])
    return ranker, chances
