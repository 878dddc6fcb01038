"""Reads the thresholds off held-out documents, as the pipeline that users run checks them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jiaodui.checks.guard import ProseGuard
from jiaodui.checks.model.checker import ModelChecker
from jiaodui.checks.model.edited.examiner import Knowledge
from jiaodui.checks.model.edited.rankers import EditedRankers
from jiaodui.checks.model.edited.weighing import Alarm
from jiaodui.checks.model.first_pass import FirstPass
from jiaodui.checks.model.ranked import LONGEST_SENTENCE, RankedChecker
from jiaodui.checks.preferences import Preferences
from jiaodui.lexicon.fields import Fields
from jiaodui.lexicon.usage import Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.pipeline import Pipeline
from jiaodui.runtime.folder import Bars, ModelFolder
from jiaodui.text.alignment import Change
from jiaodui.text.edit import Report
from jiaodui.text.sentences import split_sentences
from jiaodui.training.ranker.memory import RememberingModel

FLOOR = Bars(low=0.1, normal=0.1)
"""Thresholds that let through all that a real one might."""
SENTENCES_IN_A_FILE = 80


class Judged(NamedTuple):
    confidence: float
    real: bool


class _Remembering(RankedChecker):
    _model: RememberingModel

    def first_pass(self, sentence: str) -> FirstPass | None:
        return self._model.first_pass(sentence, self._focus, self._usage.suspects(sentence))


def remembering_pipeline(folder: ModelFolder, model: RememberingModel, corpus: tuple[str, ...] = ()) -> Pipeline:
    """That of `Proofreader(checks=["spelling", "grammar"])`, but the encoder reads nothing twice."""
    usage, checks = Usage.read(folder), [*folder.manifest.rankers]
    checker, lexicon = _Remembering(folder, model, usage, checks, fast=False), Lexicon(usage)
    edited = EditedRankers(
        folder, Knowledge(model, usage, Fields.read(folder.path), checker.cascades), checks, fast=False
    )
    return Pipeline([ProseGuard(), ModelChecker(checker, edited, lexicon, corpus)], lexicon, Preferences())


def as_files(sentences: Sequence[str]) -> list[str]:
    return ["\n".join(sentences[at : at + SENTENCES_IN_A_FILE]) for at in range(0, len(sentences), SENTENCES_IN_A_FILE)]


def in_sentences(report: Report) -> Iterator[Alarm]:
    """Each finding with its sentence as written, which is how a verdict names it."""
    sentences = [*split_sentences(report.text, LONGEST_SENTENCE)]
    for edit in report.edits:
        at, sentence = max(pair for pair in sentences if pair[0] <= edit.start)
        yield Alarm(sentence, Change(edit.start - at, edit.end - at, edit.replacement), edit.confidence)


def least_confidence(findings: Sequence[Judged], allowed: float) -> float:
    """Halfway between the last false alarm that is allowed and the first that is not."""
    false = [1.0, *sorted((confidence for confidence, real in findings if not real), reverse=True)]
    last = int(allowed)
    return round((false[last] + false[last + 1]) / 2, 4) if last + 1 < len(false) else FLOOR.normal
