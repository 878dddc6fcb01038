"""Fits a ranker and its thresholds to an encoder, and writes both into one model folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from jiaodui.checkers.spelling.checker import feature_matrix
from jiaodui.checkers.spelling.features import Features, describe
from jiaodui.checkers.spelling.slips import Slips
from jiaodui.checkers.spelling.usage import Usage
from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import ENCODER_FILES, RANKER, RANKER_FILES, ModelFolder, RankerRecord, sha256_of
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.scoring.pairs import Pair
from jiaodui.training.loop import WORK
from jiaodui.training.ranker.examples import EvidenceStore, Verified
from jiaodui.training.ranker.learners import Ranker
from jiaodui.training.ranker.particles import particle_examples
from jiaodui.training.ranker.tables import count_runs, read_dictionary
from jiaodui.training.ranker.thresholds import choose_thresholds, judge
from jiaodui.training.recipe import RankerRecipe
from jiaodui.training.sources import HeldOut, content_place, read_sources

_FOLDS = 5


def _fold_of(pair: Pair) -> int:
    """By the corrected text, so that a sentence and its correction are never on opposite sides."""
    return int(content_place(pair) * 1e6) % _FOLDS


def _features_of(texts: Sequence[Verified], vocabulary: Vocabulary) -> list[Features]:
    return [row for t in texts for s in t.sentences for row in describe(s.text, s.candidates, vocabulary, t.usage)]


def _labels_of(text: Verified) -> list[bool]:
    return [text.pair.target[s.offset + c.offset] == c.char for s in text.sentences for c in s.candidates]


class _Evidence(NamedTuple):
    examples: list[Verified]
    made_up: list[Verified]
    """They teach the ranker, but say nothing of where a threshold belongs."""
    documents: list[Verified]


def _gather(recipe: RankerRecipe, encoder: ModelFolder, data: Path, work: Path) -> _Evidence:
    examples, documents = read_sources(recipe.examples, data), read_sources(recipe.documents, data)
    particles = particle_examples(read_sources(recipe.particles, data), recipe.particle_examples, Random(recipe.seed))
    made_up = read_sources(recipe.made_up, data) + particles
    held_out = HeldOut(examples + made_up + documents)
    known = held_out.remove_from(read_sources(recipe.known_errors, data))
    corpus = held_out.remove_from(read_sources(recipe.corpus, data))
    words, idioms = read_dictionary()
    usage = Usage(words, count_runs(pair.target for pair in corpus), idioms, Slips.of(known + examples))
    # An example's own slips must not be among those that it is judged by.
    without = [
        usage._replace(slips=Slips.of(known + [pair for pair in examples if _fold_of(pair) != fold]))
        for fold in range(_FOLDS)
    ]
    work.mkdir(parents=True, exist_ok=True)
    store = EvidenceStore(encoder, recipe.verification, work)
    return _Evidence(
        store.verify(examples, [without[_fold_of(pair)] for pair in examples], "verifying examples"),
        store.verify(made_up, [usage] * len(made_up), "verifying made-up examples"),
        store.verify(documents, [usage] * len(documents), "verifying documents"),
    )


def fit_ranker(recipe: RankerRecipe, data: Path, output: Path) -> None:
    encoder = ModelFolder(recipe.start)
    if output.resolve() == recipe.start.resolve():
        raise JiaoduiError("output must differ from start")
    examples, made_up, documents = _gather(recipe, encoder, data, output / WORK)
    rows = _features_of(examples + made_up, encoder.vocabulary)
    labels = np.array([label for text in examples + made_up for label in _labels_of(text)], dtype=bool)
    folds = np.array([_fold_of(text.pair) for text in examples + made_up for _ in _labels_of(text)])
    if len({*folds[labels]}) < 2:
        raise JiaoduiError("the encoder proposed too few right corrections in the examples; give more of them")
    names = list(rows[0])
    matrix = feature_matrix(rows, names)

    unseen = np.zeros(len(labels))
    for fold in np.unique(folds):
        inside = folds == fold
        unseen[inside] = Ranker(matrix[~inside], labels[~inside], recipe.trees, recipe.seed).predict(matrix[inside])
    ranker = Ranker(matrix, labels, recipe.trees, recipe.seed)
    predicted = ranker.predict(feature_matrix(_features_of(documents, encoder.vocabulary), names))
    thresholds = choose_thresholds(recipe, judge(examples, unseen), judge(documents, predicted))
    say(f"{len(labels)} candidates, {labels.sum()} right; thresholds {thresholds}")
    record = RankerRecord(
        encoder=encoder.manifest.encoder_hash, features=names, verification=recipe.verification, thresholds=thresholds
    )
    _write_folder(output, encoder, documents[0].usage, ranker, record)


def _write_folder(output: Path, encoder: ModelFolder, usage: Usage, ranker: Ranker, record: RankerRecord) -> None:
    for name in ENCODER_FILES:
        shutil.copyfile(encoder.path / name, output / name)
    usage.write(output)
    (output / RANKER).write_bytes(ranker.to_onnx())
    files = {name: sha256_of(output / name) for name in (*ENCODER_FILES, *RANKER_FILES)}
    encoder.manifest.model_copy(update={"files": files, "spelling_ranker": record}).write(output)
