"""Weighs a sentence's findings by the rest of the text: by its own usage, and by how faulty it is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jiaodui.checks.model.edited.features import word_features
from jiaodui.checks.model.edited.runs import run_features
from jiaodui.checks.model.ranking import Features, log_odds
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.lexicon.fields import Fields
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.text.alignment import Change

# How many times as faulty as an ordinary document a text may be, and how often a finished text or a draft is so.
_FAULTINESS = np.array([0.25, 0.5, 1, 2, 4, 8, 16, 32, 64])
_FINISHED = np.array([0.25, 0.3, 0.3, 0.1, 0.05, 0, 0, 0, 0])
_DRAFT = np.array([0, 0, 0, 0, 0.1, 0.25, 0.3, 0.25, 0.1])


class Alarm(NamedTuple):
    """A finding as its sentence alone has it."""

    sentence: str
    """Simplified."""
    change: Change
    confidence: float

    @property
    def old(self) -> str:
        return self.sentence[self.change.start : self.change.end]

    @property
    def bars(self) -> str:
        """Which of a folder's thresholds it must pass."""
        if is_particle(self.old, self.change.new):
            return "particle_thresholds"
        return "thresholds" if self.old else "insertion_thresholds"


def is_particle(old: str, new: str) -> bool:
    return {old, new} <= PARTICLES


def usage_features(sentence: str, change: Change, confidence: float, own: OwnUsage, fields: Fields) -> Features:
    """`sentence` is simplified, and among the texts of `own`."""

    def elsewhere(runs: Sequence[str]) -> list[float]:
        others = own.counts(runs) - [sentence.count(run) for run in runs]
        logs: list[float] = np.log1p(np.maximum(others, 0) * ["\n" not in run for run in runs]).tolist()
        return logs

    old = sentence[change.start : change.end]
    return {
        "in_sentence": log_odds(confidence),
        "own_size": math.log1p(max(0, own.size - len(sentence))),
        "old_length": len(old),
        "new_length": len(change.new),
        "is_particle": is_particle(old, change.new),
        **run_features("own", sentence, change, elsewhere),
        **run_features("field", sentence, change, fields.usage.runs.logs),
        **word_features(sentence, change, fields.usage),
    }


def independent(alarms: Sequence[Alarm], odds: Sequence[float]) -> list[float]:
    """The odds that tell how faulty a text is. A habit counts once, as do rival corrections; 的 for 地 tells little."""
    counted: list[float] = []
    habits: set[tuple[str, str]] = set()
    places: set[tuple[str, int]] = set()
    for each, alarm in sorted(zip(odds, alarms, strict=True), reverse=True):
        sentence, (start, end, new), _ = alarm
        habit, near = (alarm.old, new), {(sentence, at) for at in range(start, end + 1)}
        if not is_particle(*habit) and habit not in habits and places.isdisjoint(near):
            counted.append(each)
            habits.add(habit)
            places |= near
    return counted


def faultiness(odds: Sequence[float], expected: float, faulty_share: float) -> NDArray[np.float64]:
    """The chance of each degree, given the odds of a text's findings and the errors that an ordinary one would have.

    Errors fall at random, so a degree is as likely as it makes the findings and the quiet between them.
    """
    prior = (1 - faulty_share) * _FINISHED + faulty_share * _DRAFT
    # A text that is merely unusual raises many weak alarms, so those count for less.
    own = np.array([each * min(each, 1) for each in odds])[:, None]
    likelihood = np.log((1 + own * _FAULTINESS) / (1 + own)).sum(axis=0) - expected * _FAULTINESS
    chances = np.log(prior + 1e-300) + likelihood
    chances = np.exp(chances - chances.max())
    shares: NDArray[np.float64] = chances / chances.sum()
    return shares


def in_such_a_text(odds: float, degrees: NDArray[np.float64], sway: float = 1) -> float:
    """A finding's probability. Of a rise in its log-odds, only the share `sway` counts."""
    chance = float(degrees @ (odds * _FAULTINESS / (1 + odds * _FAULTINESS)))
    swayed: float = odds ** (1 - sway) * (chance / (1 - chance)) ** sway
    return min(chance, swayed / (1 + swayed))
