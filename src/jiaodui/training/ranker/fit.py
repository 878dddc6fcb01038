"""Fits the triage and the ranker to an encoder, and writes all into one model folder."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.candidate import Candidate
from jiaodui.checks.model.examination import Described, Examination
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.score import feature_matrix
from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.runtime import folder as layout
from jiaodui.runtime.folder import SHIPPED, ModelFolder, RankerRecord, Thresholds, sha256_of
from jiaodui.runtime.workers import Result, map_in_order
from jiaodui.scoring.manuscripts import read_manuscripts
from jiaodui.text.script import han_of
from jiaodui.training.fixes import read_prose
from jiaodui.training.loop import WORK
from jiaodui.training.ranker.estimator import Estimator
from jiaodui.training.ranker.examples import Example, read_examples
from jiaodui.training.ranker.memory import RememberingModel
from jiaodui.training.ranker.reliability import write_reliability
from jiaodui.training.ranker.tables import count_tables
from jiaodui.training.ranker.thresholds import (
    Judged,
    as_files,
    calibration,
    in_sentences,
    judged_by_labels,
    least_confidence,
    remembering_pipeline,
)
from jiaodui.training.ranker.verdicts import Found, Verdicts
from jiaodui.training.recipe import RankerRecipe
from jiaodui.training.sources import data_file
from jiaodui.training.store import Store

_WORTH_VERIFYING = 0.035
"""Below what any sensitivity verifies, so that the ranker has seen all that it will meet."""
_TRIAGE_TREES = 200
_LENIENT = Thresholds(low=0.1, normal=0.1, thorough=0.1, high=0.1)
_WORTH_JUDGING = 0.3


class Rows(NamedTuple):
    """The candidates of one example, as a matrix, since their features would not fit in memory as they come."""

    example: Example
    candidates: list[Candidate]
    names: list[str]
    matrix: np.ndarray


def _with_progress(name: str, results: Iterable[Result], count: int) -> list[Result]:
    kept = []
    with ProgressBar(name, count, logged=True) as bar:
        for result in results:
            kept.append(result)
            bar.advance(1)
    return kept


class Fit:
    def __init__(self, recipe: RankerRecipe, data: Path, output: Path) -> None:
        self._recipe, self._data, self._output = recipe, data, output
        self._start, self._verdicts = ModelFolder(recipe.start or SHIPPED), Verdicts(recipe.verdicts)
        self._model = RememberingModel(self._start, output / WORK)
        self._examples = read_examples(recipe.examples, data, self._start, recipe.seed)
        known, counted = self._start.vocabulary.columns.keys(), recipe.counted
        taught = [(*example[:3], example.source.writer, example.source.made_up) for example in self._examples]
        inputs = [sha256_of(data_file(data, path)) for path in counted.paths], counted, taught, len(known)
        self._tables = Store(output / WORK / "tables.sqlite").remembered(
            inputs, lambda: count_tables(counted, data, self._examples, known)
        )

    def _rows(self, example: Example, describe: Callable[[Examination], Described]) -> Rows:
        described, learner = [], example.source.writer == "learner"
        if first := self._model.first_pass(example.sentence):
            reading, tables = Reading(self._model, example.sentence, first), self._tables[example.fold]
            examination = Examination(reading, tables, ("spelling", "grammar"), learner=learner)
            described = [each for each in describe(examination) if example.teaches(each[0])]
        names = [*described[0][1]] if described else []
        matrix = feature_matrix([row for _, row in described], names, learner=learner) if described else np.zeros(0)
        return Rows(example, [candidate for candidate, _ in described], names, matrix)

    def proposed(self) -> list[Rows]:
        rows = map_in_order(lambda example: self._rows(example, Examination.proposed), self._examples)
        return [each for each in _with_progress("proposing", rows, len(self._examples)) if each.candidates]

    def verified(self, proposed: Sequence[Rows], triage: Estimator) -> list[Rows]:
        jobs = []
        for rows, chances in zip(proposed, _by_example(proposed, triage), strict=True):
            kept = (c for c, chance in zip(rows.candidates, chances, strict=True) if chance >= _WORTH_VERIFYING)
            if shapes := {candidate.shape for candidate in kept}:
                jobs.append((rows.example, shapes))
        results = map_in_order(lambda job: self._rows(job[0], lambda examination: examination.verified(job[1])), jobs)
        return [each for each in _with_progress("verifying", results, len(jobs)) if each.candidates]

    def labels(self, rows: Rows) -> list[bool]:
        is_right = rows.example.judge(self._verdicts)
        return [is_right(candidate.change) for candidate in rows.candidates]

    def estimator(self, name: str, table: Sequence[Rows], trees: int) -> Estimator:
        labels = np.array([right for rows in table for right in self.labels(rows)], dtype=bool)
        say(f"{name}: {len(labels)} candidates, {labels.sum()} right")
        if labels.sum() < 2 or labels.all():
            raise JiaoduiError(f"{name}: the encoder proposed too few corrections in the examples; give more")
        weights = np.where(labels, [rows.example.source.weight for rows in table for _ in rows.candidates], 1)
        return Estimator(np.concatenate([rows.matrix for rows in table]), labels, weights, trees, self._recipe.seed)

    def run(self) -> None:
        recipe, output, proposed = self._recipe, self._output, self.proposed()
        triage = self.estimator("triage", proposed, min(recipe.trees, _TRIAGE_TREES))
        verified = self.verified(proposed, triage)
        ranker = self.estimator("ranker", verified, recipe.trees)
        for name in layout.ENCODER_FILES:
            shutil.copyfile(self._start.path / name, output / name)
        self._tables[-1].write(output)
        (output / layout.TRIAGE).write_bytes(triage.to_onnx())
        (output / layout.RANKER).write_bytes(ranker.to_onnx())
        encoder, early, late = self._start.manifest.encoder_hash, proposed[0].names, verified[0].names
        record = RankerRecord(
            encoder=encoder,
            triage_features=early,
            features=late,
            least_masked_gain=recipe.least_masked_gain,
            thresholds=_LENIENT,
        )
        found = self.set_thresholds(record)
        for rows, chances in zip(verified, _by_example(verified, ranker), strict=True):
            judged = zip(rows.candidates, chances, self.labels(rows), strict=True)
            if rows.example.source.judged:
                found += [Found(rows.example.sentence, c.change, p) for c, p, right in judged if not right]
        likely = (each for each in found if each.confidence >= _WORTH_JUDGING)
        self._verdicts.write_unjudged(likely, output / WORK / "unjudged.tsv")

    def _write(self, record: RankerRecord) -> ModelFolder:
        files = {name: sha256_of(self._output / name) for name in (*layout.ENCODER_FILES, *layout.RANKER_FILES)}
        self._start.manifest.model_copy(update={"files": files, "ranker": record}).write(self._output)
        return ModelFolder(self._output)

    def _in_passages(self, record: RankerRecord, sensitivity: str) -> tuple[list[Judged], int]:
        """And the number of Han characters."""
        assert self._recipe.passages
        passages = read_manuscripts(data_file(self._data, self._recipe.passages.path))
        pipeline = remembering_pipeline(self._write(record), self._model).varied(sensitivity=sensitivity)
        reports = _with_progress("passages", pipeline.check_many(p.text for p in passages), len(passages))
        return judged_by_labels(passages, reports), sum(len(passage.marked_form()) for passage in passages)

    def _in_documents(self, record: RankerRecord) -> tuple[list[Found], int]:
        documents = self._recipe.documents
        assert documents
        prose = read_prose(data_file(self._data, documents.path))
        kept = (sentences for repository, sentences in prose.items() if repository not in documents.left_out)
        files = [file for sentences in kept for file in as_files(sentences[: documents.take])]
        pipeline = remembering_pipeline(self._write(record), self._model)
        reports = _with_progress("documents", pipeline.check_many(files), len(files))
        return [found for report in reports for found in in_sentences(report)], sum(len(han_of(file)) for file in files)

    def set_thresholds(self, record: RankerRecord) -> list[Found]:
        """Writes the manifest. Returns the findings in the documents."""
        recipe, least, found = self._recipe, self._recipe.least.model_dump(), list[Found]()

        def raise_to(level: str, judged: Sequence[Judged], allowed: float, size: int, where: str) -> None:
            bar = least_confidence(judged, allowed * size / 10_000)
            real = sum(each.real and each.confidence >= bar for each in judged)
            say(f"{level}: {where} allow {bar}, which finds {10_000 * real / size:.1f} errors in 10,000 Han characters")
            least[level] = max(least[level], bar)

        if recipe.passages:
            slope, shift = calibration(self._in_passages(record, "thorough")[0])
            record = record.model_copy(update={"slope": slope, "shift": shift})
            runs = {level: self._in_passages(record, level) for level in ("normal", "thorough")}
            outcomes = {level: judged for level, (judged, _) in runs.items()}
            write_reliability(outcomes, self._output / WORK / "reliability.png")
            for level, allowed in recipe.passages.false_alarms.items():
                judged, size = runs.get(level, runs["normal"])
                raise_to(level, judged, allowed, size, "the passages")
        if recipe.documents:
            found, size = self._in_documents(record)
            judged = [
                Judged(confidence, self._verdicts.of(text, change) == "real") for text, change, confidence in found
            ]
            for level, allowed in recipe.documents.false_alarms.items():
                raise_to(level, judged, allowed, size, "the documents")
        # Each finds all that the one before finds.
        least["normal"] = max(least["normal"], least["thorough"])
        least["low"] = max(least["low"], least["normal"])
        say(f"thresholds: {least}")
        self._write(record.model_copy(update={"thresholds": Thresholds(**least)}))
        return found


def _by_example(table: Sequence[Rows], estimator: Estimator) -> list[list[float]]:
    chances = estimator.predict(np.concatenate([rows.matrix for rows in table]))
    return [part.tolist() for part in np.split(chances, np.cumsum([len(rows.candidates) for rows in table])[:-1])]


def fit_ranker(recipe: RankerRecipe, data: Path, output: Path) -> None:
    if output.resolve() == (recipe.start or SHIPPED).resolve():
        raise JiaoduiError("output must differ from start")
    Fit(recipe, data, output).run()
