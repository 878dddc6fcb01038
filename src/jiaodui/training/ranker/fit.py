"""Fits a ranker and its thresholds to an encoder, and writes both into one model folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import lightgbm
import numpy as np
from onnxmltools import convert_lightgbm
from onnxmltools.convert.common.data_types import FloatTensorType

from jiaodui.checkers.spelling.checker import feature_matrix
from jiaodui.checkers.spelling.counts import Counts, write_counts
from jiaodui.checkers.spelling.features import Features, describe
from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import COUNTS, ENCODER_FILES, RANKER, ModelFolder, RankerRecord, sha256_of
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.training.loop import WORK
from jiaodui.training.ranker.examples import EvidenceStore, Verified
from jiaodui.training.ranker.tables import count_runs, count_slips, count_words
from jiaodui.training.ranker.thresholds import Judged, choose_thresholds, judge
from jiaodui.training.recipe import RankerRecipe
from jiaodui.training.sources import HeldOut, content_place, read_sources

_FOLDS = 5
# More of these can only speak for a candidate; saying so steadies trees grown from few examples.
_RISING = {
    "first", "first_gain", "masked", "masked_gain", "masked_with_prior", "support", "lead_here", "lead_nearby",
    "slip_count", "segmentation_gain", "word_count_gain", "pair_most_gain", "pair_least_gain",
    "triple_most_gain", "triple_sum_gain",
}  # fmt: skip


def features_of(text: Verified, vocabulary: Vocabulary, counts: dict[str, Counts]) -> list[Features]:
    return [row for s in text.sentences for row in describe(s.text, s.candidates, vocabulary, counts)]


def labels_of(text: Verified) -> list[bool]:
    return [text.pair.target[s.offset + c.offset] == c.char for s in text.sentences for c in s.candidates]


def _grow(recipe: RankerRecipe, names: Sequence[str], rows: np.ndarray, labels: np.ndarray) -> lightgbm.Booster:
    settings = {
        "objective": "binary",
        "learning_rate": 0.03,
        "num_leaves": 16,
        "min_data_in_leaf": 30,
        "feature_fraction": 0.35,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "lambda_l2": 10,
        "monotone_constraints": [int(name in _RISING) for name in names],
        "seed": recipe.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(rows, labels), recipe.trees)


def fit_ranker(recipe: RankerRecipe, data: Path, output: Path) -> None:
    encoder = ModelFolder(recipe.start)
    if output.resolve() == recipe.start.resolve():
        raise JiaoduiError("output must differ from start")
    vocabulary = encoder.vocabulary
    example_pairs = read_sources(recipe.examples, data)
    document_pairs = read_sources(recipe.documents, data)
    held_out = HeldOut(example_pairs + document_pairs)
    known = held_out.remove_from(read_sources(recipe.known_errors, data))
    corpus = held_out.remove_from(read_sources(recipe.corpus, data))

    (output / WORK).mkdir(parents=True, exist_ok=True)
    store = EvidenceStore(encoder, recipe.verification, output / WORK)
    examples = store.verify(example_pairs, "verifying examples")
    documents = store.verify(document_pairs, "verifying documents")
    counts = {"words": count_words(), "runs": count_runs(pair.target for pair in corpus)}

    # An example's own slips must not be among those that its features count.
    folds = [int(content_place(pair) * 1e6) % _FOLDS for pair in example_pairs]
    slips = [
        count_slips(known + [pair for pair, own in zip(example_pairs, folds, strict=True) if own != fold])
        for fold in range(_FOLDS)
    ]
    described = [
        features_of(text, vocabulary, counts | {"slips": slips[fold]})
        for text, fold in zip(examples, folds, strict=True)
    ]
    labels = np.array([label for text in examples for label in labels_of(text)])
    row_folds = np.repeat(folds, [len(rows) for rows in described])
    if len({*row_folds[labels.astype(bool)]}) < 2:
        raise JiaoduiError("the encoder proposed too few right corrections in the examples; give more of them")
    names = list(next(rows for rows in described if rows)[0])
    matrix = feature_matrix([row for rows in described for row in rows], names)

    unseen = np.zeros(len(labels))
    for fold in np.unique(row_folds):
        inside = row_folds == fold
        unseen[inside] = _grow(recipe, names, matrix[~inside], labels[~inside]).predict(matrix[inside])
    ranker = _grow(recipe, names, matrix, labels)
    counts["slips"] = count_slips(known + example_pairs)
    document_rows = [row for text in documents for row in features_of(text, vocabulary, counts)]
    judged: list[Judged] = judge(examples, unseen)
    predicted = ranker.predict(feature_matrix(document_rows, names)) if document_rows else []
    thresholds = choose_thresholds(recipe, judged, judge(documents, np.asarray(predicted)))
    say(f"{len(labels)} candidates, {labels.sum()} right; thresholds {thresholds}")

    for name in ENCODER_FILES:
        shutil.copyfile(recipe.start / name, output / name)
    write_counts(output / COUNTS, counts)
    graph = convert_lightgbm(ranker, "ranker", [("features", FloatTensorType([None, len(names)]))], zipmap=False)
    (output / RANKER).write_bytes(graph.SerializeToString())
    record = RankerRecord(
        encoder=encoder.manifest.encoder_hash,
        features=names,
        verification=recipe.verification,
        thresholds=thresholds,
    )
    files = {name: sha256_of(output / name) for name in (*ENCODER_FILES, COUNTS, RANKER)}
    encoder.manifest.model_copy(update={"files": files, "spelling_ranker": record}).write(output)
