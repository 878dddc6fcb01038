"""Fits the rankers for edited text to a finished model, and writes both into one model folder."""

import hashlib
import shutil
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.cascade import choose
from jiaodui.checks.model.edited.examiner import Knowledge, Sentence
from jiaodui.checks.model.edited.rankers import WORTH_WEIGHING
from jiaodui.checks.model.edited.weighing import Alarm, is_particle, usage_features
from jiaodui.checks.model.first_pass import Focus
from jiaodui.checks.model.learners import cascades_of
from jiaodui.checks.model.ranking import feature_matrix, log_odds
from jiaodui.errors import JiaoduiError
from jiaodui.lexicon.fields import Fields
from jiaodui.lexicon.usage import Usage
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.runtime import folder as layout
from jiaodui.runtime.folder import SHIPPED, Bars, EditedRecord, ModelFolder, sha256_of
from jiaodui.runtime.workers import Result, map_in_order
from jiaodui.scoring.pairs import Pair
from jiaodui.text.script import han_of
from jiaodui.training.edited.candidates import Candidates, Table, cross_fit, judge_of, weight_of
from jiaodui.training.edited.contexts import Contexts
from jiaodui.training.edited.examples import (
    Example,
    Origin,
    examples_of,
    fold_of,
    made_up_pairs,
    sample,
    with_a_character_dropped,
)
from jiaodui.training.edited.tables import count_fields, read_terms
from jiaodui.training.edited.thresholds import (
    FLOOR,
    Judged,
    as_files,
    in_sentences,
    least_confidence,
    remembering_pipeline,
)
from jiaodui.training.edited.verdicts import Verdicts
from jiaodui.training.fixes import read_fixes, read_prose, simplified
from jiaodui.training.loop import WORK
from jiaodui.training.ranker.cascade import FOLDS, Stage
from jiaodui.training.ranker.memory import RememberingModel
from jiaodui.training.recipe import EditedRecipe
from jiaodui.training.sources import data_file, read_source, read_sources
from jiaodui.training.store import Store

CHECKS = ("spelling", "grammar")
# Raise this when the same sentence would get other candidates or features.
_CANDIDATES_VERSION = 2
_MADE_UP_FROM = 40_000


class Found(NamedTuple):
    example: Example
    alarm: Alarm
    right: bool

    @property
    def wants_a_verdict(self) -> bool:
        return self.example.origin == "likely" or (not self.right and self.example.origin != "made up")


class EditedFit:
    def __init__(self, recipe: EditedRecipe, data: Path, output: Path) -> None:
        self.recipe, self.output, self.start = recipe, output, ModelFolder(recipe.start or SHIPPED)
        if {*self.start.manifest.rankers} != {*CHECKS}:
            raise JiaoduiError(f"{self.start.path} needs rankers for spelling and grammar first")
        self._data, self.verdicts = data, Verdicts(recipe.verdicts)
        self.fixes = read_fixes(data_file(data, recipe.fixes))
        self.prose = read_prose(data_file(data, recipe.prose.path))
        self.corpus = {part.path.name: read_prose(data_file(data, part.path))[part.path.name] for part in recipe.corpus}
        self.model, self._usage = RememberingModel(self.start, output / WORK), Usage.read(self.start)
        self._learners = cascades_of(self.start, self.model, self._usage)
        self._store = Store(output / WORK / f"candidates-{self._identity()}.sqlite")
        self.stages: dict[str, Stage] = {}

    def _identity(self) -> str:
        """Of all that a candidate's features depend on."""
        recipe, files = self.recipe, self.start.manifest.files
        data = [
            sha256_of(data_file(self._data, path)) for path in (recipe.fixes, recipe.prose.path, recipe.terms) if path
        ]
        own = [files[name] for name in sorted(files) if name not in layout.EDITED_FILES]
        return hashlib.sha256(ascii((_CANDIDATES_VERSION, own, data, recipe.term_fields)).encode()).hexdigest()[:16]

    @cached_property
    def fields(self) -> list[Fields]:
        recipe = self.recipe
        terms = read_terms(data_file(self._data, recipe.terms), recipe.term_fields) if recipe.terms else {}
        known = self.start.vocabulary.columns.keys()
        return self._store.remembered("fields", lambda: count_fields(self.prose, self.fixes, terms, known))

    @cached_property
    def examples(self) -> list[Example]:
        recipe = self.recipe
        examples: list[Example] = []
        seen = {*read_source(recipe.seen, self._data)} if recipe.seen else set()
        for pair, _, sure, repository in self.fixes:
            origin: Origin = "seen" if Pair(*map(simplified, pair)) in seen else "sure" if sure else "likely"
            examples += examples_of(pair, origin, repository, fold_of(repository))
        for repository, sentences in self.prose.items():
            for text in sample(sentences, recipe.prose.take):
                examples += examples_of(Pair(text, text), "prose", repository, fold_of(repository))
        spare: dict[str, str] = {}
        for part in recipe.corpus:
            name = part.path.name
            for text in sample(self.corpus[name], part.take):
                examples += examples_of(Pair(text, text), "prose", name, fold_of(text))
            share = round(_MADE_UP_FROM * part.take / sum(other.take for other in recipe.corpus))
            spare |= dict.fromkeys(sample(self.corpus[name], len(self.corpus[name]))[part.take :][-share:], name)
        if recipe.made_up:
            for pair in made_up_pairs(self.start, [*spare], self.fixes, recipe.made_up, recipe.seed):
                examples += examples_of(pair, "made up", spare[pair.target], fold_of(pair.target))
        for pair in read_sources(recipe.other_errors, self._data):
            if pair.source != pair.target:
                examples += examples_of(pair, "seen", next(iter(self.corpus), ""), fold_of(pair.target))
        each = recipe.dropped // len(self.prose)
        for repository, sentences in self.prose.items():
            for pair in with_a_character_dropped(sample(sentences, len(sentences))[::-1], each, recipe.seed):
                examples += examples_of(pair, "made up", repository, fold_of(repository))
        return examples

    def _sentence(self, example: Example) -> Sentence | None:
        focus = Focus(self.start.manifest.rankers["spelling"].verification.suspicion)
        first = self.model.first_pass(example.sentence, focus, self._usage.suspects(example.sentence))
        knowledge = Knowledge(self.model, self._usage, self.fields[example.fold], self._learners)
        return first and Sentence(knowledge, example.sentence, first, CHECKS)

    def proposed(self, example: Example) -> list[Candidates]:
        def propose() -> list[Candidates]:
            sentence = self._sentence(example)
            return [Candidates.of(sentence.examiner(c).propose(sentence.reading) if sentence else []) for c in CHECKS]

        return self._store.remembered((example.sentence, example.fold), propose)

    def verified(self, example: Example, check: str, questions: Collection[Hashable]) -> Candidates:
        def verify() -> Candidates:
            sentence = self._sentence(example)
            assert sentence
            return Candidates.of(sentence.examiner(check).verify(sentence.reading, questions))

        key = example.sentence, example.fold, check, sorted(map(ascii, questions))
        return self._store.remembered(key, verify) if questions else Candidates.of([])

    def fit_check(self, check: str) -> list[Found]:
        """Fits its cascade. Returns the examples' findings, by rankers that never saw them."""
        recipe, examples, (ranker_file, triage_file) = self.recipe, self.examples, layout.EDITED_RANKERS[check]
        self.fields  # noqa: B018 - counted once, before the threads ask for it
        own = map_in_order(lambda example: self.proposed(example)[CHECKS.index(check)], examples)
        table = Table(f"{check} triage", examples, _with_progress("proposing", own, len(examples)), self.verdicts)
        self.stages[triage_file], questions = table.fit_triage(recipe.worth, recipe.trees, recipe.seed)
        jobs = ((example, check, asked) for example, asked in zip(examples, questions, strict=True))
        verified = _with_progress("verifying", map_in_order(lambda job: self.verified(*job), jobs), len(examples))
        table = Table(f"{check} ranker", examples, verified, self.verdicts)
        ranker, chances = cross_fit(table.matrix, table.labels, table.weights, table.folds, recipe.trees, recipe.seed)
        self.stages[ranker_file] = Stage(ranker, table.names)
        return [
            Found(example, Alarm(example.sentence, change, confidence), judge_of(example, self.verdicts)(change))
            for example, candidates, row in zip(examples, verified, table.by_sentence(chances), strict=True)
            for change, confidence, _ in choose(candidates.changes, row.tolist())
            if confidence >= WORTH_WEIGHING
        ]

    def fit_usage(self, found: Sequence[Found]) -> np.ndarray:
        """Returns [findings, contexts]: probabilities by rankers that never saw them."""
        contexts = Contexts(self.prose | self.corpus, self.recipe.seed)
        cases = [(each, own) for each in found for own in contexts.around(*each)]
        rows = [usage_features(*each.alarm, own, self.fields[each.example.fold]) for each, own in cases]
        names, labels = [*rows[0]], np.array([each.right for each, _ in cases])
        weights = np.array([weight_of(each.example, each.right) for each, _ in cases])
        folds = np.array([each.example.fold for each, _ in cases])
        trees = self.recipe.trees // 2
        ranker, chances = cross_fit(feature_matrix(rows, names), labels, weights, folds, trees, self.recipe.seed)
        self.stages[layout.USAGE_RANKER] = Stage(ranker, names)
        return chances.reshape(len(found), -1)

    def calibrated(self, found: Sequence[Found], chances: np.ndarray) -> EditedRecord:
        """The rankers learnt from text that is thick with errors. The prose shows how often theirs are right."""
        ordinary = [f.example.origin == "prose" and not is_particle(f.alarm.old, f.alarm.change.new) for f in found]
        labels = np.repeat(np.array([each.right for each in found])[ordinary], chances.shape[1])
        slope, shift = _logistic_line(np.array([*map(log_odds, chances[ordinary].ravel())]), labels)
        characters = sum(len(example.sentence) for example in self.examples if example.origin == "prose")
        rate = labels.sum() / chances.shape[1] / characters
        say(f"the prose has {characters} characters, and {1e4 * rate:.1f} errors that were found in 10,000")
        return EditedRecord(
            features={name: stage.features for name, stage in self.stages.items()},
            worth=self.recipe.worth_in_use,
            slope=slope,
            shift=shift,
            error_rate=rate,
            faulty_share=self.recipe.faulty_share,
            thresholds=FLOOR,
            particle_thresholds=FLOOR,
            insertion_thresholds=FLOOR,
        )

    def with_thresholds(self, record: EditedRecord) -> tuple[EditedRecord, list[Alarm]]:
        """And the documents' findings. `record` is that of the folder as it was last written."""
        recipe = self.recipe
        prose = read_prose(data_file(self._data, recipe.documents.path))
        kept = (sentences for repository, sentences in prose.items() if repository not in recipe.left_out)
        files = [file for sentences in kept for file in as_files(sentences[: recipe.documents.take])]
        reports = remembering_pipeline(ModelFolder(self.output), self.model).check_many(files)
        found = [each for report in _with_progress("documents", reports, len(files)) for each in in_sentences(report)]
        size, bars = sum(len(han_of(file)) for file in files) / 10_000, {}
        allowances = {
            "thresholds": recipe.false_alarms,
            "particle_thresholds": recipe.particle_false_alarms,
            "insertion_thresholds": recipe.insertion_false_alarms,
        }
        for name, allowed in allowances.items():
            own = (each for each in found if each.bars == name)
            judged = [Judged(confidence, self.verdicts.of(text, change) == "real") for text, change, confidence in own]
            bars[name] = Bars(**{level: least_confidence(judged, rate * size) for level, rate in allowed})
            real = sum(each.real and each.confidence >= bars[name].normal for each in judged)
            say(f"{name}: {bars[name]}; {real / size:.1f} real errors are found in 10,000 Han characters")
        return record.model_copy(update=bars), found

    def write_folder(self, record: EditedRecord) -> None:
        output, manifest = self.output, self.start.manifest
        for name in manifest.files.keys() - layout.EDITED_FILES:
            shutil.copyfile(self.start.path / name, output / name)
        self.fields[FOLDS].write(output)
        for name, stage in self.stages.items():
            (output / name).write_bytes(stage.ranker.to_onnx())
        files = {name: sha256_of(output / name) for name in (*manifest.files, *layout.EDITED_FILES)}
        manifest.model_copy(update={"format": layout.FORMAT_VERSION, "files": files, "edited": record}).write(output)


def fit_edited(recipe: EditedRecipe, data: Path, output: Path) -> None:
    if output.resolve() == (recipe.start or SHIPPED).resolve():
        raise JiaoduiError("output must differ from start")
    fit = EditedFit(recipe, data, output)
    found = [each for check in CHECKS for each in fit.fit_check(check)]
    record = fit.calibrated(found, fit.fit_usage(found))
    fit.write_folder(record)
    record, in_documents = fit.with_thresholds(record)
    fit.write_folder(record)
    unmarked = [each.alarm for each in found if each.wants_a_verdict]
    fit.verdicts.write_unjudged([*in_documents, *unmarked], output / WORK / "unjudged.tsv")


def _with_progress(name: str, results: Iterable[Result], count: int) -> list[Result]:
    kept = []
    with ProgressBar(name, count, logged=True) as bar:
        for result in results:
            kept.append(result)
            bar.advance(1)
    return kept


def _logistic_line(inputs: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The slope and the intercept of the likeliest log-odds, by Newton's method."""
    rows, line = np.column_stack([inputs, np.ones(len(inputs))]), np.zeros(2)
    for _ in range(50):
        chances = 1 / (1 + np.exp(-rows @ line))
        # The penalty keeps a line finite where the labels can be told apart without error.
        line += np.linalg.solve(
            rows.T * (chances * (1 - chances)) @ rows + np.eye(2), rows.T @ (labels - chances) - line
        )
    return float(line[0]), float(line[1])
