"""Chooses the confidence that each sensitivity asks for."""

from collections.abc import Sequence

import numpy as np

from jiaodui.checks.model.grammar.reasons import grammar_edit
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import Thresholds
from jiaodui.scoring.counts import Score
from jiaodui.scoring.spelling import HEADLINE, SpellingScores, changes_between, score_spelling
from jiaodui.text.alignment import align
from jiaodui.text.edit import Verdict, settle
from jiaodui.training.grammar.labels import matcher
from jiaodui.training.ranker.cascade import Judged, Text
from jiaodui.training.recipe import GrammarFit, RankerRecipe

_TRIED = [step / 200 for step in range(20, 200)]
_SMOOTHING = 10
_LEAST_NORMAL, _LEAST_LOW = 0.5, 0.85


def _peak(merits: Sequence[float]) -> int:
    """The curve is flat and jagged at its top, so take the best stretch instead of the best point."""
    stretches = [merits[max(0, i - _SMOOTHING) : i + _SMOOTHING + 1] for i in range(len(merits))]
    return max(range(len(merits)), key=lambda i: sum(stretches[i]) / len(stretches[i]))


def worthwhile_peak(f_halves: Sequence[float]) -> int:
    """A finding adds to F0.5 only if its chance is above F0.5 / 1.25, so a peak below that bar is noise."""
    peak = _peak(f_halves)
    return next(i for i in range(peak, len(_TRIED)) if _TRIED[i] >= f_halves[peak] / 1.25)


def _respelt(text: Judged, thresholds: Thresholds) -> dict[int, str]:
    return {
        at: char
        for (at, _, char), confidence, _ in text.choices
        if confidence >= _TRIED[0] and confidence >= thresholds.required("normal", text.pair.source[at], char)
    }


def spelling_scores(texts: Sequence[Judged], bars: Sequence[float], margin: float = 0) -> list[SpellingScores]:
    gold = [changes_between(*text.pair) for text in texts]
    tried = (Thresholds(low=1, normal=bar, high=0, particle_margin=margin) for bar in bars)
    return [score_spelling(gold, [_respelt(text, thresholds) for text in texts]) for thresholds in tried]


def spelling_thresholds(recipe: RankerRecipe, examples: Sequence[Judged], documents: Sequence[Judged]) -> Thresholds:
    """`high` is best for F1 on the examples; the others keep false alarms in documents within bounds."""
    f1 = [scores.metrics[HEADLINE].f1 for scores in spelling_scores(examples, _TRIED)]
    peak = _peak(f1)
    bars = _TRIED[peak:]
    lenient = zip(bars, spelling_scores(documents, bars, recipe.particle_margin), strict=True)
    quiet = ((t, score) for t, score in lenient if score.false_positive_rate <= recipe.normal_false_alarms)
    normal, at_normal = next(quiet, (_TRIED[-1], spelling_scores(documents, _TRIED[-1:])[0]))
    strict = [bar for bar in bars if bar >= max(normal, _LEAST_LOW)]
    scores = {
        (bar, margin): score
        for margin in {round(recipe.particle_margin * share / 8, 3) for share in range(9)}
        for bar, score in zip(strict, spelling_scores(documents, strict, margin), strict=True)
    }
    useful = [key for key in sorted(scores) if scores[key].metrics[HEADLINE].recall >= recipe.low_fixes]
    low, low_margin = max(useful, key=lambda key: scores[key].metrics[HEADLINE].precision, default=(strict[0], 0))
    say(f"spelling: cross-validated F1 on the examples at high: {f1[peak]:.3f}")
    for name, score in (("normal", at_normal), ("low", scores[low, low_margin])):
        say(
            f"documents at {name}: {score.false_positive_rate:.2%} of clean sentences changed, "
            f"{score.metrics[HEADLINE].recall:.1%} of faulty ones fixed, "
            f"{score.metrics[HEADLINE].precision:.1%} of changed ones right"
        )
    margins = {"particle_margin": recipe.particle_margin, "low_particle_margin": low_margin}
    return Thresholds(low=low, normal=normal, high=_TRIED[peak], **margins)


def grammar_scores(texts: Sequence[Judged], bars: Sequence[float]) -> list[Score]:
    made = []
    for pair, choices in texts:
        edits, is_right = [grammar_edit(pair.source, choice, "en") for choice in choices], matcher(pair)
        made += [(e.confidence, is_right((e.start, e.end, e.replacement))) for e in settle(Verdict(edits, []))]
    gold = sum(len(align(*text.pair)) for text in texts)
    kept = ([right for confidence, right in made if confidence >= bar] for bar in bars)
    return [Score(sum(rights), len(rights), gold) for rights in kept]


def grammar_thresholds(
    fit: GrammarFit, examples: Sequence[Judged], documents: Sequence[tuple[Judged, Judged]], spelling: Thresholds
) -> Thresholds:
    """`documents` holds each one's spelling and grammar. `high` is best for F0.5 on sentences that have an error."""
    scores = grammar_scores([text for text in examples if text.pair.source != text.pair.target], _TRIED)
    peak = worthwhile_peak([score.f_half for score in scores])
    clean = [(spelt, text) for spelt, text in documents if text.pair.source == text.pair.target]
    surest = np.array([max((choice.confidence for choice in text.choices), default=0) for _, text in clean])
    respelt = np.array([bool(_respelt(spelt, spelling)) for spelt, _ in clean], dtype=bool)
    allowed = [bar for bar in _TRIED[peak:] if bar >= _LEAST_NORMAL]
    normal = next((bar for bar in allowed if (respelt | (surest >= bar)).mean() <= fit.normal_false_alarms), 1.0)
    low = next((bar for bar in allowed if bar >= normal and (surest >= bar).mean() <= fit.low_false_alarms), 1.0)
    say(f"grammar: cross-validated F0.5 on the examples at high: {scores[peak].f_half:.3f}, {scores[peak]}")
    say(f"documents at normal, both checks: {(respelt | (surest >= normal)).mean():.2%} of clean sentences changed")
    return Thresholds(low=low, normal=normal, high=_TRIED[peak])


def suspicion_bar(documents: Sequence[Text], check: str, share: float) -> float:
    """The screen's log-odds that this share of the documents' sentences reach."""
    column = ("spelling", "grammar").index(check)
    rows = (reading.suspicion for text in documents for _, reading in text.readings)
    peaks = [suspicion[1:, column].max() for suspicion in rows if suspicion is not None]
    return round(float(np.quantile(peaks, 1 - share)), 2) if peaks else 0.0
