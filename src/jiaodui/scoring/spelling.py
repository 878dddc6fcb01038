"""The spelling metrics. docs/scoring.md defines each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from jiaodui.scoring.counts import Score, ratio

HEADLINE = "sentence_strict_correction"
_RESAMPLES = 1000

Changes = Mapping[int, str]
"""The new text at each changed position of a sentence."""


@dataclass(frozen=True)
class SpellingScores:
    sentences: int
    erroneous: int
    changed: int
    clean_changed: int
    metrics: dict[str, Score]

    @property
    def clean(self) -> int:
        return self.sentences - self.erroneous

    @property
    def false_positive_rate(self) -> float:
        return ratio(self.clean_changed, self.clean)

    def accuracy(self, level: str) -> float:
        """The official tool's accuracy of `detection` or `correction`."""
        hits = self.metrics[f"sentence_official_{level}"].correct
        return ratio(hits + self.clean - self.clean_changed, self.sentences)

    def headline_interval(self) -> tuple[float, float]:
        """The 95% bootstrap interval over sentences. Only how many fall in each outcome matters."""
        hits = self.metrics[HEADLINE].correct
        wrong = self.changed - self.clean_changed - hits
        outcomes = np.array([hits, wrong, self.erroneous - hits - wrong, self.clean_changed, 0])
        outcomes[-1] = self.sentences - outcomes.sum()
        drawn = np.random.default_rng(0).multinomial(self.sentences, outcomes / self.sentences, _RESAMPLES)
        f1 = 2 * drawn[:, 0] / np.maximum(drawn @ np.array([2, 2, 1, 1, 0]), 1)
        low, high = np.percentile(f1, [2.5, 97.5])
        return float(low), float(high)


def changes_between(source: str, target: str) -> Changes:
    if len(source) == len(target):
        return {i: new for i, (old, new) in enumerate(zip(source, target, strict=True)) if old != new}
    # A system may add or drop characters; those count as changes too, and never equal a gold one.
    changes: dict[int, str] = {}
    for step in Levenshtein.editops(source, target):
        new = {"replace": "", "insert": "+", "delete": "-"}[step.tag]
        new += "" if step.tag == "delete" else target[step.dest_pos]
        changes[step.src_pos] = changes.get(step.src_pos, "") + new
    return changes


def score_spelling(gold: Sequence[Changes], system: Sequence[Changes]) -> SpellingScores:
    n: Counter[str] = Counter()
    for wanted, made in zip(gold, system, strict=True):
        n["erroneous"] += bool(wanted)
        n["changed"] += bool(made)
        n["clean_changed"] += bool(made and not wanted)
        n["detected"] += bool(wanted) and wanted.keys() == made.keys()
        n["corrected"] += bool(wanted) and wanted == made
        n["gold_edits"] += len(wanted)
        n["edits"] += len(made)
        n["edits_in_erroneous"] += len(made) if wanted else 0
        n["right_places"] += len(wanted.keys() & made.keys())
        n["right_edits"] += len(wanted.items() & made.items())
    metrics = {
        "sentence_strict_detection": Score(n["detected"], n["changed"], n["erroneous"]),
        HEADLINE: Score(n["corrected"], n["changed"], n["erroneous"]),
        "sentence_official_detection": Score(n["detected"], n["detected"] + n["clean_changed"], n["erroneous"]),
        "sentence_official_correction": Score(n["corrected"], n["corrected"] + n["clean_changed"], n["erroneous"]),
        "character_detection_all_sentences": Score(n["right_places"], n["edits"], n["gold_edits"]),
        "character_detection_erroneous_only": Score(n["right_places"], n["edits_in_erroneous"], n["gold_edits"]),
        "character_correction_at_gold_positions": Score(n["right_edits"], n["right_places"], n["gold_edits"]),
        "character_correction_strict": Score(n["right_edits"], n["edits"], n["gold_edits"]),
    }
    return SpellingScores(len(gold), n["erroneous"], n["changed"], n["clean_changed"], metrics)
