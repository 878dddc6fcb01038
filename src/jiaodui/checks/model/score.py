"""Scores a sentence: read, propose, triage, verify, rank."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from pathlib import Path

import numpy as np

from jiaodui.checks.model.candidate import Candidate, Effort, Features, Score
from jiaodui.checks.model.examination import Described, Examination
from jiaodui.checks.model.first_pass import FirstPass, first_pass
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.second_round import found_after
from jiaodui.checks.model.taste import is_no_correction, is_only_for_learners
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.words import Lexicon
from jiaodui.runtime.devices import open_session
from jiaodui.runtime.folder import RANKER, TRIAGE, ModelFolder
from jiaodui.runtime.session import Model

LONGEST_SENTENCE = 126
_WORTH_VERIFYING = {False: 0.18, True: 0.05}
"""The triage's least probability, by whether the effort is deep."""
_WORTH_KEEPING = 0.02


def feature_matrix(rows: Sequence[Features], names: Sequence[str], *, learner: bool) -> np.ndarray:
    """The last column says whether the writer is a learner."""
    values = itemgetter(*names)
    return np.array([(*values(row), learner) for row in rows], dtype=np.float32).reshape(-1, len(names) + 1)


def log_odds(chances: np.ndarray) -> np.ndarray:
    odds: np.ndarray = np.log((chances + 1e-5) / (1 - chances + 1e-5))
    return odds


def _highest_odds(candidate: Candidate, features: Features, least_gain: float | None) -> float:
    """Where both readings make sense, as 买方 and 卖方 do, a common slip is no proof that the writer made it."""
    was_masked = features["masked_entropy"] > 0
    # So many write 的 for 地 and 得 that the encoder expects it there too.
    is_particle = candidate.change.new in PARTICLES
    if least_gain is not None and candidate.misspelt and was_masked and not is_particle:
        return features["masked_gain"] - least_gain
    return np.inf


class _StoredRanker:
    def __init__(self, path: Path, names: Sequence[str]) -> None:
        self._session, self._names = open_session(path), names

    def chances(self, described: Described, *, learner: bool) -> np.ndarray:
        if not described:
            return np.zeros(0)
        matrix = feature_matrix([features for _, features in described], self._names, learner=learner)
        chances: np.ndarray = self._session.run(["confidence"], {"features": matrix})[0][:, 0]
        return chances


class RankedScorer:
    weighs_context = True

    def __init__(
        self, folder: ModelFolder, model: Model, tables: Tables, checks: Collection[str], *, fast: bool
    ) -> None:
        assert folder.manifest.ranker
        self._model, self._tables, self._checks, self._fast = model, tables, checks, fast
        self._lexicon = Lexicon(tables.general)
        self._record = record = folder.manifest.ranker
        self._triage = _StoredRanker(folder.file(TRIAGE), record.triage_features)
        self._ranker = _StoredRanker(folder.file(RANKER), record.features)
        self.thresholds = record.thresholds
        self.simplified_only = model.network.outputs == "simplified"
        self.longest = min(model.longest, LONGEST_SENTENCE)

    def scores(self, sentence: str, effort: Effort) -> list[Score]:
        scores = self._round(sentence, effort)
        if not all(effort):
            return scores
        return scores + found_after(sentence, scores, self.thresholds.high, lambda mended: self._round(mended, effort))

    def first_pass(self, sentence: str) -> FirstPass | None:
        return first_pass(self._model, sentence, screened=True, fast=self._fast)

    def _round(self, sentence: str, effort: Effort) -> list[Score]:
        if len(sentence) > self._model.longest or not (first := self.first_pass(sentence)):
            return []
        reading = Reading(self._model, sentence, first)
        examination = Examination(reading, self._tables, self._checks, learner=effort.learner)
        proposed = examination.proposed()
        for_anyone = [each for each in proposed if not is_only_for_learners(sentence, each[0].change)]
        native_shapes = self._worth_verifying(for_anyone, effort._replace(learner=False))
        learner_shapes = self._worth_verifying(proposed, effort) if effort.learner else set()
        verified = examination.verified(native_shapes | learner_shapes)
        scores = []
        for score, (candidate, _) in zip(self._ranked(verified, effort), verified, strict=True):
            # A native writer's score must not depend on the effort, or a higher sensitivity could lose a finding.
            is_for_natives = candidate.shape in native_shapes and not is_only_for_learners(sentence, score.change)
            scores.append(score if is_for_natives else score._replace(native=0.0))
        likely = (score for score in scores if max(score.native, score.learner) >= _WORTH_KEEPING)
        return [score for score in likely if not is_no_correction(sentence, score.change, self._lexicon)]

    def _worth_verifying(self, proposed: Described, effort: Effort) -> set[tuple[int, int, int]]:
        chances = zip(proposed, self._triage.chances(proposed, learner=effort.learner), strict=True)
        return {candidate.shape for (candidate, _), chance in chances if chance >= _WORTH_VERIFYING[effort.deep]}

    def _ranked(self, verified: Described, effort: Effort) -> list[Score]:
        odds = self._record.slope * log_odds(self._ranker.chances(verified, learner=False)) + self._record.shift
        ceilings = [_highest_odds(*each, self._record.least_masked_gain) for each in verified]
        natives = 1 / (1 + np.exp(-np.minimum(odds, ceilings)))
        learners = self._ranker.chances(verified, learner=True) if effort.learner else np.zeros(len(verified))
        chances = zip(verified, natives.tolist(), learners.tolist(), strict=True)
        return [Score(each.change, each.misspelt, native, learner) for (each, _), native, learner in chances]
