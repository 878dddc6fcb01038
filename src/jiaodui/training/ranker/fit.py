"""Fits the rankers and their thresholds to an encoder, and writes all into one model folder."""

import shutil
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from random import Random

from jiaodui.checks.model.grammar.examiner import GrammarExaminer
from jiaodui.checks.model.ranked import LONGEST_SENTENCE
from jiaodui.checks.model.spelling.examiner import SpellingExaminer
from jiaodui.errors import JiaoduiError
from jiaodui.lexicon.typos import Typos
from jiaodui.lexicon.usage import Usage
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.runtime import folder as layout
from jiaodui.runtime.folder import ModelFolder, RankerRecord, Thresholds, Triage, sha256_of
from jiaodui.runtime.workers import map_in_order
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change
from jiaodui.text.sentences import split_sentences
from jiaodui.training.grammar.labels import matcher
from jiaodui.training.grammar.slips import slip_examples
from jiaodui.training.loop import WORK
from jiaodui.training.ranker.cascade import FOLDS, Case, Fitted, Judged, Text, fit_cascade, fold_of
from jiaodui.training.ranker.memory import RememberingModel
from jiaodui.training.ranker.particles import particle_examples
from jiaodui.training.ranker.reliability import write_reliability
from jiaodui.training.ranker.tables import count_rewrites, count_runs, read_dictionary
from jiaodui.training.ranker.thresholds import grammar_thresholds, spelling_thresholds, suspicion_bar
from jiaodui.training.recipe import CascadeFit, GrammarFit, RankerRecipe
from jiaodui.training.sources import HeldOut, read_sources


def _respells(pair: Pair, change: Change) -> bool:
    return pair.target[change.start] == change.new


class Fit:
    def __init__(self, recipe: RankerRecipe, data: Path, output: Path) -> None:
        self.recipe, self.output, self._start = recipe, output, ModelFolder(recipe.start)
        self.encoder = ModelFolder(recipe.carry_to) if recipe.carry_to else self._start
        if self.encoder.manifest.network != self._start.manifest.network:
            raise JiaoduiError(f"carry_to must have the same [network] as {recipe.start}")
        if recipe.grammar and not self.encoder.manifest.network.tagger:
            raise JiaoduiError(f"{recipe.start} has no tagger for [grammar] to fit a ranker to")
        self._read, random, grammar = partial(read_sources, data=data), Random(recipe.seed), recipe.grammar
        self.examples, self.documents = self._read(recipe.examples), self._read(recipe.documents)
        # Made-up examples teach a ranker, but say nothing of where a threshold belongs.
        particles = particle_examples(self._read(recipe.particles), recipe.particle_examples, random)
        self.made_up = self._read(recipe.made_up) + particles
        self.rewritten = self._read(grammar.examples) if grammar else []
        self.slipped = slip_examples(self._read(grammar.slips), grammar.slip_examples, random) if grammar else []
        self.model = RememberingModel(self._start, output / WORK)
        """Reads the examples, which it never trained on."""
        self.final_model = RememberingModel(self.encoder, output / WORK) if recipe.carry_to else self.model
        """Reads the documents, so that the thresholds are those of the encoder that users get."""
        self.records: dict[str, RankerRecord] = {}
        self._rankers: dict[str, bytes] = {}
        self.outcomes: dict[str, list[tuple[float, bool]]] = {}

    @cached_property
    def usages(self) -> list[Usage]:
        """One for each fold, without the slips of its own examples; and last, the whole."""
        recipe, examples = self.recipe, self.examples
        held_out = HeldOut(examples + self.made_up + self.documents + self.rewritten + self.slipped)
        known = held_out.remove_from(self._read(recipe.known_errors))
        corpus = held_out.remove_from(self._read(recipe.corpus))
        rewrites = count_rewrites(
            held_out.remove_from(self._read(recipe.grammar.known_errors if recipe.grammar else []))
        )
        (words, idioms), runs = read_dictionary(), count_runs(pair.target for pair in corpus)
        typos = (Typos.of(known + [pair for pair in examples if fold_of(pair) != fold]) for fold in range(FOLDS + 1))
        return [Usage(words, runs, idioms, own, rewrites) for own in typos]

    def texts(self, name: str, pairs: Sequence[Pair], *, teach: bool = True) -> list[Text]:
        model, usages, texts = self.model if teach else self.final_model, self.usages, []

        def read(pair: Pair) -> Text:
            usage = usages[fold_of(pair) if teach else FOLDS]
            sentences = split_sentences(pair.source, min(LONGEST_SENTENCE, model.longest))
            readings = ((at, model.read(sentence, usage, self.recipe.verification)) for at, sentence in sentences)
            return Text(pair, [(at, reading) for at, reading in readings if reading])

        with ProgressBar(f"reading {name}", len(pairs), logged=True) as bar:
            for text in map_in_order(read, pairs):
                texts.append(text)
                bar.advance(1)
        return texts

    @cached_property
    def document_texts(self) -> list[Text]:
        return self.texts("documents", self.documents, teach=False)

    def spelling_cases(self) -> list[Case]:
        """The examples first, and the documents last."""
        examiners = [SpellingExaminer(self.model, usage, self.recipe.verification) for usage in self.usages]
        taught = self.texts("spelling examples", self.examples + self.made_up)
        cases = [Case(text, examiners[fold_of(text.pair)], partial(_respells, text.pair)) for text in taught]
        final = SpellingExaminer(self.final_model, self.usages[FOLDS], self.recipe.verification)
        return cases + [Case(text, final, None) for text in self.document_texts]

    def fit_spelling(self) -> list[Judged]:
        """Returns the documents, judged."""
        recipe, cases = self.recipe, self.spelling_cases()
        fitted = fit_cascade("spelling", cases, recipe.worth, recipe.trees, recipe.seed)
        examples, documents = fitted.judged[: len(self.examples)], fitted.judged[-len(self.documents) :]
        self._keep("spelling", recipe, fitted, spelling_thresholds(recipe, examples, documents))
        self.outcomes["spelling"] = [(c.confidence, _respells(t.pair, c.change)) for t in examples for c in t.choices]
        return documents

    def fit_grammar(self, fit: GrammarFit, respelt: Sequence[Judged]) -> None:
        models = self.model, self.final_model
        examiner, final = (GrammarExaminer(model, self.usages[FOLDS], fit.verification) for model in models)
        faulty = self.texts("grammar examples", self.rewritten + self.slipped)
        clean = self.texts("text without grammar errors", self._read(fit.clean))
        cases = [Case(text, examiner, matcher(text.pair)) for text in faulty + clean]
        cases += [Case(text, final, None) for text in self.document_texts]
        fitted = fit_cascade("grammar", cases, fit.worth, fit.trees, self.recipe.seed)
        examples = fitted.judged[: len(self.rewritten)]
        documents = [*zip(respelt, fitted.judged[len(faulty + clean) :], strict=True)]
        thresholds = grammar_thresholds(fit, examples, documents, self.records["spelling"].thresholds)
        self._keep("grammar", fit, fitted, thresholds)
        self.outcomes["grammar"] = [(c.confidence, matcher(t.pair)(c.change)) for t in examples for c in t.choices]

    def _keep(self, check: str, fit: CascadeFit, fitted: Fitted, thresholds: Thresholds) -> None:
        say(f"{check} thresholds: {thresholds}")
        triage = None
        if fitted.triage:
            worths = {name: getattr(fit, name) for name in ("worth", "worth_when_fast", "worth_below_high")}
            triage = Triage(features=fitted.triage.features, **worths)
        for name, stage in zip(layout.RANKER_FILES[check], (fitted.final, fitted.triage), strict=True):
            if stage:
                self._rankers[name] = stage.ranker.to_onnx()
        self.records[check] = RankerRecord(
            encoder=self.encoder.manifest.encoder_hash,
            carried_from=self._start.manifest.encoder_hash if self.recipe.carry_to else None,
            features=fitted.final.features,
            verification=fit.verification,
            thresholds=thresholds,
            triage=triage,
            suspicion_when_fast=suspicion_bar(self.document_texts, check, fit.screened_share),
        )

    def write_folder(self) -> None:
        output = self.output
        for name in layout.ENCODER_FILES:
            shutil.copyfile(self.encoder.path / name, output / name)
        self.usages[FOLDS].write(output)
        for name, ranker in self._rankers.items():
            (output / name).write_bytes(ranker)
        names = (*layout.ENCODER_FILES, *layout.USAGE_FILES, *self._rankers)
        files = {name: sha256_of(output / name) for name in names}
        records = {f"{check}_ranker": self.records.get(check) for check in layout.RANKER_FILES}
        changed = {"format": layout.FORMAT_VERSION, "files": files, "edited": None, **records}
        self.encoder.manifest.model_copy(update=changed).write(output)
        write_reliability(self.outcomes, output / WORK / "reliability.png")


def fit_rankers(recipe: RankerRecipe, data: Path, output: Path) -> None:
    if output.resolve() in (recipe.start.resolve(), recipe.carry_to and recipe.carry_to.resolve()):
        raise JiaoduiError("output must differ from start and carry_to")
    fit = Fit(recipe, data, output)
    respelt = fit.fit_spelling()
    if recipe.grammar:
        fit.fit_grammar(recipe.grammar, respelt)
    fit.write_folder()
