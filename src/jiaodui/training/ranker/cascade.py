"""Fits one check's triage and ranker, and judges texts with them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.cascade import Candidate, Choice, Examiner, choose, worth_asking
from jiaodui.checks.model.ranking import feature_matrix
from jiaodui.checks.model.reading import Reading
from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.runtime.workers import map_in_order
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change
from jiaodui.training.ranker.learners import Ranker
from jiaodui.training.sources import content_place

FOLDS = 5
_TRIAGE_TREES = 150


def fold_of(pair: Pair) -> int:
    """By the corrected text, so that a sentence and its correction are never on opposite sides."""
    return int(content_place(pair.target) * 1e6) % FOLDS


class Text(NamedTuple):
    pair: Pair
    readings: list[tuple[int, Reading]]
    """Each sentence's, with its offset."""


class Judged(NamedTuple):
    pair: Pair
    choices: list[Choice]
    """At offsets in the whole text."""


class Case(NamedTuple):
    text: Text
    examiner: Examiner
    is_right: Callable[[Change], bool] | None
    """None for a text that is only judged, and teaches nothing."""


class Stage(NamedTuple):
    ranker: Ranker
    features: list[str]


class Fitted(NamedTuple):
    triage: Stage | None
    final: Stage
    judged: list[Judged]
    """One for each case; those that teach are judged by rankers that never saw them."""


class _Sentence(NamedTuple):
    case: Case
    offset: int
    reading: Reading

    def placed(self, candidate: Candidate) -> Change:
        start, end, new = candidate.change
        return Change(start + self.offset, end + self.offset, new)


def fit_cascade(name: str, cases: Sequence[Case], worth: float, trees: int, seed: int) -> Fitted:
    """`worth` is the triage's probability at which a candidate is verified; with 0 there is no triage."""
    sentences = [_Sentence(case, *sentence) for case in cases for sentence in case.text.readings]
    triage = None
    questions: Sequence[set[Hashable] | None] = [None] * len(sentences)
    if worth:
        proposed = [sentence.case.examiner.propose(sentence.reading) for sentence in sentences]
        triage, chances = _fit_stage(f"{name} triage", sentences, proposed, min(trees, _TRIAGE_TREES), seed)
        questions = [worth_asking(*both, worth) for both in zip(proposed, chances, strict=True)]
    candidates = []
    with ProgressBar(f"verifying {name}", len(sentences), logged=True) as bar:
        asked = zip(sentences, questions, strict=True)
        for verified in map_in_order(lambda job: job[0].case.examiner.verify(job[0].reading, job[1]), asked):
            candidates.append(verified)
            bar.advance(1)
    final, probabilities = _fit_stage(f"{name} ranker", sentences, candidates, trees, seed)
    choices = (
        choose([*map(sentence.placed, own)], chances)
        for sentence, own, chances in zip(sentences, candidates, probabilities, strict=True)
    )
    judged = [Judged(case.text.pair, _joined(islice(choices, len(case.text.readings)))) for case in cases]
    return Fitted(triage, final, judged)


def _joined(lists: Iterable[list[Choice]]) -> list[Choice]:
    return [item for items in lists for item in items]


def _fit_stage(
    name: str, sentences: Sequence[_Sentence], candidates: Sequence[list[Candidate]], trees: int, seed: int
) -> tuple[Stage, list[list[float]]]:
    """A ranker, and its probabilities for each sentence's candidates."""
    flat = [(sentence, candidate) for sentence, own in zip(sentences, candidates, strict=True) for candidate in own]
    labels = np.array(
        [bool(s.case.is_right and s.case.is_right(s.placed(candidate))) for s, candidate in flat], dtype=bool
    )
    folds = np.array([fold_of(s.case.text.pair) if s.case.is_right else FOLDS for s, _ in flat])
    if len({*folds[labels]}) < 2:
        raise JiaoduiError(f"{name}: the encoder proposed too few right corrections in the examples; give more")
    features = list(flat[0][1].features)
    matrix, taught = feature_matrix([candidate.features for _, candidate in flat], features), folds < FOLDS
    say(f"{name}: {taught.sum()} candidates, {labels.sum()} right")
    predicted = np.zeros(len(flat))
    for fold in range(FOLDS + 1):
        seen = taught & (folds != fold)
        ranker = Ranker(matrix[seen], labels[seen], trees, seed)
        predicted[folds == fold] = ranker.predict(matrix[folds == fold])
    remaining = iter(predicted.tolist())
    return Stage(ranker, features), [list(islice(remaining, len(own))) for own in candidates]
