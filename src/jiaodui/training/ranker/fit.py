"""Fits a ranker and its thresholds to an encoder, and writes both into one model folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import lightgbm
import numpy as np
from onnxmltools import convert_lightgbm
from onnxmltools.convert.common.data_types import FloatTensorType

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
from jiaodui.training.ranker.tables import count_runs, read_dictionary
from jiaodui.training.ranker.thresholds import choose_thresholds, judge
from jiaodui.training.recipe import RankerRecipe
from jiaodui.training.sources import HeldOut, content_place, read_sources

_FOLDS = 5
# More of these can only speak for a candidate; saying so steadies trees grown from few examples.
_RISING = {
    "first", "first_gain", "masked", "masked_gain", "masked_with_prior", "support", "lead_here", "lead_nearby",
    "completes_idiom", "slip_count", "slip_count_in_context", "slip_rate_in_context", "slip_rate",
    "segmentation_gain", "word_count_gain", "pair_most_gain", "pair_least_gain",
    "triple_most_gain", "triple_sum_gain",
}  # fmt: skip


def _fold_of(pair: Pair) -> int:
    """By the corrected text, so that a sentence and its correction are never on opposite sides."""
    return int(content_place(pair) * 1e6) % _FOLDS


def _features_of(texts: Sequence[Verified], vocabulary: Vocabulary) -> list[Features]:
    return [row for t in texts for s in t.sentences for row in describe(s.text, s.candidates, vocabulary, t.usage)]


def _labels_of(text: Verified) -> list[bool]:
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


def _gather(
    recipe: RankerRecipe, encoder: ModelFolder, data: Path, work: Path
) -> tuple[list[Verified], list[Verified]]:
    """The examples and the documents."""
    examples, documents = read_sources(recipe.examples, data), read_sources(recipe.documents, data)
    held_out = HeldOut(examples + documents)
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
    return (
        store.verify(examples, [without[_fold_of(pair)] for pair in examples], "verifying examples"),
        store.verify(documents, [usage] * len(documents), "verifying documents"),
    )


def fit_ranker(recipe: RankerRecipe, data: Path, output: Path) -> None:
    encoder = ModelFolder(recipe.start)
    if output.resolve() == recipe.start.resolve():
        raise JiaoduiError("output must differ from start")
    examples, documents = _gather(recipe, encoder, data, output / WORK)
    rows = _features_of(examples, encoder.vocabulary)
    labels = np.array([label for text in examples for label in _labels_of(text)], dtype=bool)
    folds = np.array([_fold_of(text.pair) for text in examples for _ in _labels_of(text)])
    if len({*folds[labels]}) < 2:
        raise JiaoduiError("the encoder proposed too few right corrections in the examples; give more of them")
    names = list(rows[0])
    matrix = feature_matrix(rows, names)

    unseen = np.zeros(len(labels))
    for fold in np.unique(folds):
        inside = folds == fold
        unseen[inside] = _grow(recipe, names, matrix[~inside], labels[~inside]).predict(matrix[inside])
    ranker = _grow(recipe, names, matrix, labels)
    document_rows = feature_matrix(_features_of(documents, encoder.vocabulary), names)
    predicted = np.asarray(ranker.predict(document_rows) if len(document_rows) else [])
    thresholds = choose_thresholds(recipe, judge(examples, unseen), judge(documents, predicted))
    say(f"{len(labels)} candidates, {labels.sum()} right; thresholds {thresholds}")
    record = RankerRecord(
        encoder=encoder.manifest.encoder_hash, features=names, verification=recipe.verification, thresholds=thresholds
    )
    _write_folder(output, encoder, documents[0].usage, ranker, record)


def _write_folder(
    output: Path, encoder: ModelFolder, usage: Usage, ranker: lightgbm.Booster, record: RankerRecord
) -> None:
    for name in ENCODER_FILES:
        shutil.copyfile(encoder.path / name, output / name)
    usage.write(output)
    inputs = [("features", FloatTensorType([None, len(record.features)]))]
    (output / RANKER).write_bytes(convert_lightgbm(ranker, "ranker", inputs, zipmap=False).SerializeToString())
    files = {name: sha256_of(output / name) for name in (*ENCODER_FILES, *RANKER_FILES)}
    encoder.manifest.model_copy(update={"files": files, "spelling_ranker": record}).write(output)
