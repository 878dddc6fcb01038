"""Reads the calibration and the thresholds off text that no ranker learnt from, with the pipeline that users run."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from jiaodui.checks.guard import ProseGuard
from jiaodui.checks.model.checker import ModelChecker
from jiaodui.checks.model.first_pass import FirstPass
from jiaodui.checks.model.score import LONGEST_SENTENCE, RankedScorer, log_odds
from jiaodui.checks.preferences import Preferences
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.words import Lexicon
from jiaodui.pipeline import Pipeline
from jiaodui.runtime.folder import ModelFolder
from jiaodui.scoring.manuscripts import Manuscript, is_other
from jiaodui.text.alignment import Change
from jiaodui.text.edit import Report
from jiaodui.text.sentences import split_sentences
from jiaodui.training.ranker.memory import RememberingModel
from jiaodui.training.ranker.verdicts import Found

_SENTENCES_IN_A_FILE = 80


class Judged(NamedTuple):
    confidence: float
    real: bool


class _RememberingScorer(RankedScorer):
    _model: RememberingModel

    def first_pass(self, sentence: str) -> FirstPass | None:
        return self._model.first_pass(sentence)


def remembering_pipeline(folder: ModelFolder, model: RememberingModel) -> Pipeline:
    """That of a `Proofreader` with the model's checks alone, but the encoder reads nothing twice."""
    tables = Tables.read(folder)
    scorer = _RememberingScorer(folder, model, tables, folder.manifest.checks, fast=False)
    lexicon = Lexicon(tables.general)
    return Pipeline([ProseGuard(), ModelChecker(scorer, lexicon, ())], lexicon, Preferences())


def as_files(sentences: Sequence[str]) -> list[str]:
    starts = range(0, len(sentences), _SENTENCES_IN_A_FILE)
    return ["\n".join(sentences[at : at + _SENTENCES_IN_A_FILE]) for at in starts]


def in_sentences(report: Report) -> Iterator[Found]:
    """Each finding with its sentence as written, which is how a verdict names it."""
    sentences = [*split_sentences(report.text, LONGEST_SENTENCE)]
    for edit in report.edits:
        at, sentence = max(pair for pair in sentences if pair[0] <= edit.start)
        yield Found(sentence, Change(edit.start - at, edit.end - at, edit.replacement), edit.confidence)


def judged_by_labels(manuscripts: Sequence[Manuscript], reports: Iterable[Report]) -> list[Judged]:
    """A finding is real if it is at a labelled error. Those of a kind that is not labelled are left out."""
    return [
        Judged(edit.confidence, not is_other(manuscript, change))
        for manuscript, report in zip(manuscripts, reports, strict=True)
        for edit in report.edits
        if manuscript.marked_form(change := Change(edit.start, edit.end, edit.replacement)) != manuscript.marked_form()
    ]


def least_confidence(findings: Sequence[Judged], allowed: float) -> float:
    """Halfway between the last false alarm that is allowed and the first that is not."""
    false = [1.0, *sorted((confidence for confidence, real in findings if not real), reverse=True)]
    last = int(allowed)
    return round((false[last] + false[last + 1]) / 2, 4) if last + 1 < len(false) else 0


def calibration(findings: Sequence[Judged]) -> tuple[float, float]:
    """The slope and the shift of log-odds that fit these findings best."""
    # Two made-up findings keep a line possible where all the others are real, or all false.
    confidences, labels = np.array([*findings, Judged(0.01, False), Judged(0.99, True)]).T
    line = LogisticRegression().fit(log_odds(confidences)[:, None], labels)
    return round(line.coef_.item(), 4), round(line.intercept_.item(), 4)
