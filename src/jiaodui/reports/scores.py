"""Spelling scores as a table or as data."""

from typing import Any

from jiaodui.scoring.spelling import HEADLINE, SpellingScores


def scores_as_data(scores: SpellingScores, skipped: int, system: str) -> dict[str, Any]:
    return {
        "system": system,
        "sentences": scores.sentences,
        "skipped_unequal_length": skipped,
        "erroneous": scores.erroneous,
        "changed": scores.changed,
        "clean_changed": scores.clean_changed,
        "false_positive_rate": scores.false_positive_rate,
        "official_detection_accuracy": scores.accuracy("detection"),
        "official_correction_accuracy": scores.accuracy("correction"),
        "headline": {
            "metric": HEADLINE,
            "f1": scores.metrics[HEADLINE].f1,
            "interval_95": scores.headline_interval(),
        },
        "metrics": {
            name: score._asdict() | {"precision": score.precision, "recall": score.recall, "f1": score.f1}
            for name, score in scores.metrics.items()
        },
    }


def scores_as_table(scores: SpellingScores, skipped: int, system: str) -> str:
    low, high = scores.headline_interval()
    lines = [
        system,
        f"{scores.sentences} sentences: {scores.erroneous} erroneous, {scores.changed} changed"
        + (f" ({skipped} more skipped: unequal lengths)" if skipped else ""),
        "",
        f"{'metric':<40}{'P':>6}{'R':>6}{'F1':>6}  correct/proposed/gold",
        *(
            f"{name:<40}{100 * s.precision:6.1f}{100 * s.recall:6.1f}{100 * s.f1:6.1f}"
            f"  {s.correct}/{s.proposed}/{s.gold}"
            for name, s in scores.metrics.items()
        ),
        "",
        f"false positive rate: {scores.false_positive_rate:.2%} ({scores.clean_changed}/{scores.clean} clean)",
        f"official accuracy: detection {scores.accuracy('detection'):.1%}, "
        f"correction {scores.accuracy('correction'):.1%}",
        f"{HEADLINE} F1: {100 * scores.metrics[HEADLINE].f1:.1f} (95% interval {100 * low:.1f} to {100 * high:.1f})",
    ]
    return "\n".join(lines) + "\n"
