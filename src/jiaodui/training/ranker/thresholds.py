"""Chooses the confidence that each sensitivity asks for."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from jiaodui.checkers.spelling.checker import rank
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import Thresholds
from jiaodui.scoring.spelling import HEADLINE, Changes, SpellingScores, changes_between, score_spelling
from jiaodui.training.ranker.examples import Verified
from jiaodui.training.recipe import RankerRecipe

_TRIED = [step / 200 for step in range(40, 200)]
_SMOOTHING = 10


class Judged(NamedTuple):
    source: str
    gold: Changes
    best: dict[int, tuple[float, str]]


def judge(texts: Sequence[Verified], probabilities: Iterable[float]) -> list[Judged]:
    """`probabilities` holds one for each candidate of each text, in order."""
    remaining = iter(probabilities)
    return [
        Judged(
            text.pair.source,
            changes_between(*text.pair),
            {
                sentence.offset + offset: choices[0]
                for sentence in text.sentences
                for offset, choices in rank(sentence.candidates, islice(remaining, len(sentence.candidates))).items()
            },
        )
        for text in texts
    ]


def score_at(texts: Sequence[Judged], threshold: float, particle_margin: float = 0) -> SpellingScores:
    bar = Thresholds(low=1, normal=threshold, high=0, particle_margin=particle_margin)
    made = [
        {at: char for at, (sure, char) in text.best.items() if sure >= bar.required("normal", text.source[at], char)}
        for text in texts
    ]
    return score_spelling([text.gold for text in texts], made)


def choose_thresholds(recipe: RankerRecipe, examples: Sequence[Judged], documents: Sequence[Judged]) -> Thresholds:
    """`high` is best for F1 on the examples; the others keep false alarms in documents within bounds."""
    f1 = [score_at(examples, threshold).metrics[HEADLINE].f1 for threshold in _TRIED]
    # The curve is flat and jagged at its top, so take the best stretch instead of the best point.
    stretches = [f1[max(0, i - _SMOOTHING) : i + _SMOOTHING + 1] for i in range(len(f1))]
    peak = max(range(len(f1)), key=lambda i: sum(stretches[i]) / len(stretches[i]))
    scores = {threshold: score_at(documents, threshold) for threshold in _TRIED[peak:]}
    lenient = ((t, score_at(documents, t, recipe.particle_margin)) for t in scores)
    quiet = ((t, score) for t, score in lenient if score.false_positive_rate <= recipe.normal_false_alarms)
    normal, at_normal = next(quiet, (_TRIED[-1], scores[_TRIED[-1]]))
    useful = [t for t, s in scores.items() if t >= normal and s.metrics[HEADLINE].recall >= recipe.low_fixes]
    low = max(useful, key=lambda t: scores[t].metrics[HEADLINE].precision, default=normal)
    say(f"cross-validated F1 on the examples at high: {f1[peak]:.3f}")
    for name, score in (("normal", at_normal), ("low", scores[low])):
        say(
            f"documents at {name}: {score.false_positive_rate:.1%} of clean sentences changed, "
            f"{score.metrics[HEADLINE].recall:.1%} of faulty ones fixed, "
            f"{score.metrics[HEADLINE].precision:.1%} of changed ones right"
        )
    return Thresholds(low=low, normal=normal, high=_TRIED[peak], particle_margin=recipe.particle_margin)
