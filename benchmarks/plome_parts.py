"""What the shipped model loses without each use of sound and shape: a table of docs/plome-experiments.md.

python benchmarks/plome_parts.py DATA [--sentences 1000] [--model FOLDER]

Each row takes one part out of the finished model, and trains nothing again. It reads no test set.
"""

import argparse
import os
import shutil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from safetensors.numpy import load_file, save_file

from jiaodui import Proofreader
from jiaodui.runtime.folder import SHIPPED, WEIGHTS, ModelFolder, sha256_of
from jiaodui.scoring.pairs import read_pairs
from jiaodui.scoring.spelling import HEADLINE, changes_between, score_spelling
from jiaodui.training.carry import carry_rankers


def zeroed(prefix):
    return lambda weights: {name: np.zeros_like(each) for name, each in weights.items() if name.startswith(prefix)}


def prior_without_sound(weights):
    """Every other character counts as one that sounds unlike. The first row is the typed character's own."""
    prior = weights["prior"].copy()
    prior[1:] = prior[-1]
    return {"prior": prior}


def prior_without_shape(weights):
    prior = weights["prior"].copy()
    prior[1:] = prior[1:, :1]
    return {"prior": prior}


ROWS = {
    "Nothing": lambda weights: {},
    "The GRU for sound": zeroed("phonic."),
    "The GRU for shape": zeroed("shape."),
    "The pronunciation head": zeroed("pronunciation_head."),
    "Sound in the prior": prior_without_sound,
    "Shape in the prior": prior_without_shape,
}


def write_models(start, change, alone, whole):
    """The encoder alone, which predicts jointly as in the paper; and the same with the ranker."""
    shutil.copytree(start.path, alone)
    weights = load_file(alone / WEIGHTS)
    save_file(weights | change(weights), alone / WEIGHTS)
    changed = {
        "files": start.manifest.files | {WEIGHTS: sha256_of(alone / WEIGHTS)},
        "network": start.manifest.network.model_copy(update={"prediction": "joint"}),
        "ranker": None,
    }
    start.manifest.model_copy(update=changed).write(alone)
    whole.mkdir()
    carry_rankers(start, ModelFolder(alone), whole)


def f1(model, pairs):
    reports = Proofreader(model=model, checks=["spelling"], sensitivity="high").check_many(p.source for p in pairs)
    made = [changes_between(report.text, report.corrected) for report in reports]
    return score_spelling([changes_between(*pair) for pair in pairs], made).metrics[HEADLINE].f1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    given = parser.parse_args()
    pairs = [pair for pair in read_pairs(given.data / "spelling/midu.dev.tsv") if pair.aligned]
    pairs = Random(0).sample(pairs, given.sentences)
    print("| taken out | the encoder alone | the whole model |\n| --- | --: | --: |")
    for name, change in ROWS.items():
        with TemporaryDirectory() as folder:
            os.environ["JIAODUI_CACHE"] = folder
            models = Path(folder, "alone"), Path(folder, "whole")
            write_models(ModelFolder(given.model), change, *models)
            print(f"| {name} | {' | '.join(f'{100 * f1(model, pairs):.1f}' for model in models)} |", flush=True)


if __name__ == "__main__":
    main()
