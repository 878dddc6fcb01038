"""Grammar scores as a table or as data."""

from collections.abc import Sequence
from typing import Any

from jiaodui.scoring.counts import Score
from jiaodui.scoring.grammar.scores import Outcome, scores_by_type, total_of

_METRICS = {"m2": "word-level MaxMatch", "char": "character-level"}


def _figures(score: Score) -> dict[str, float]:
    # As in the official scorers, a system that proposes nothing is never wrong.
    precision, recall = score.precision if score.proposed else 1.0, score.recall if score.gold else 1.0
    return score._asdict() | {"precision": precision, "recall": recall, "f_score": score.f_half}


def _percentages(score: Score) -> str:
    return "".join(f"{100 * _figures(score)[name]:7.2f}" for name in ("precision", "recall", "f_score"))


def grammar_data(outcomes: Sequence[Outcome], metric: str, system: str) -> dict[str, Any]:
    by_type = {
        name: {level: _figures(score) for level, score in levels.items()}
        for name, levels in scores_by_type(outcomes).items()
    }
    about = {"system": system, "metric": metric, "sentences": len(outcomes)}
    return about | _figures(total_of(outcomes)) | {"by_type": by_type}


def grammar_table(outcomes: Sequence[Outcome], metric: str, system: str) -> str:
    total, heading = total_of(outcomes), f"{'P':>7}{'R':>7}{'F0.5':>7}"
    precision, recall, f_score = _percentages(total).split()
    rows = [
        f"{name:<6}{detection.gold:6}{detection.proposed:9} {_percentages(detection)}  {_percentages(correction)}"
        for name, (detection, correction) in ((n, s.values()) for n, s in scores_by_type(outcomes).items())
        if detection.gold or detection.proposed
    ]
    lines = [
        system,
        f"{len(outcomes)} sentences: {total.correct} correct of {total.proposed} proposed edits, {total.gold} gold",
        "",
        f"{'':<22}{'detection':>21}  {'correction':>21}",
        f"{'type':<6}{'gold':>6}{'proposed':>9} {heading}  {heading}",
        *rows,
        "",
        f"{_METRICS[metric]} F0.5: {f_score} (P {precision}, R {recall})",
    ]
    return "\n".join(lines) + "\n"
