"""Table 1 of Wang et al. (2020): trains each model with several seeds, and scores it and the ensembles.

python benchmarks/grammar_paper.py DATA [NAME...] [--runs 4] [--recipes recipes/bert-gec/small] [--output FOLDER]

A name is that of a recipe, without .toml. Run it again to resume.
"""

import argparse
import json
import time
from functools import partial
from pathlib import Path
from statistics import mean

import torch

from jiaodui.scoring.counts import Score
from jiaodui.scoring.grammar.scores import total_of
from jiaodui.scoring.grammar.testset import GrammarSet
from jiaodui.training.loop import cpu_has_bf16
from jiaodui.training.recipe import read_recipe
from jiaodui.training.run import run_recipe
from jiaodui.training.seq2seq.checker import Seq2SeqChecker
from jiaodui.training.store import Store

PUBLISHED = {
    "transformer": "21.85",
    "transformer-plain": "21.85",
    "bert-encoder": "29.76",
    "bert-encoder-tuned": "29.76",
    "bert-fused": "29.94",
    "bert-encoder ensemble": "35.51",
    "bert-fused ensemble": "29.87",
}


def kept(path, compute):
    if not path.exists():
        result = compute()
        path.write_text(json.dumps(result))
    return json.loads(path.read_text())


def minutes_to_train(recipe, data):
    began = time.monotonic()
    run_recipe(recipe, data)
    return (time.monotonic() - began) / 60


def score(gold, folders, output):
    checker = Seq2SeqChecker(folders, ("spelling", "grammar"), "auto")
    for model in checker.models:
        if model.settings.bert_is_frozen:
            model.bert.store = Store(output / "test-states.sqlite")
    with torch.autocast("cpu", enabled=cpu_has_bf16() and not torch.cuda.is_available()):
        return total_of(gold.score(checker.rewrite(gold.sentences)))


def print_row(name, label, scores, minutes):
    figures = (mean(getattr(Score(*counts), n) for counts in scores) for n in ("precision", "recall", "f_half"))
    cells = [label, *(f"{100 * figure:.2f}" for figure in figures), f"{minutes:.0f}", PUBLISHED.get(name, "")]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--runs", type=int, default=4)
    parser.add_argument("--recipes", type=Path, default=Path(__file__).parent.parent / "recipes/bert-gec/small")
    parser.add_argument("--output", type=Path, default=Path("runs/grammar-paper"))
    given = parser.parse_args()
    gold = GrammarSet(given.data / "grammar/official/nlpcc18.gold.01.m2", "m2")
    # Each folder of recipes may have another BERT, whose states must not be mixed up.
    given.output /= given.recipes.name
    given.output.mkdir(parents=True, exist_ok=True)
    print("| model | P | R | F0.5 | minutes of training | published F0.5 |")
    for name in given.names or sorted(path.stem for path in given.recipes.glob("*.toml")):
        recipe = read_recipe(given.recipes / f"{name}.toml")
        if recipe.warm_start:
            recipe = recipe.model_copy(update={"warm_start": given.output / f"{recipe.warm_start.name}-1"})
        in_ensemble = f"{name} ensemble" in PUBLISHED
        folders = [given.output / f"{name}-{run + 1}" for run in range(given.runs if in_ensemble else 1)]
        minutes, scores = [], []
        for seed, folder in enumerate(folders, recipe.seed):
            seeded = recipe.model_copy(update={"seed": seed, "output": folder})
            minutes.append(kept(folder.with_suffix(".minutes"), partial(minutes_to_train, seeded, given.data)))
            scores.append(kept(folder.with_suffix(".score"), partial(score, gold, [folder], given.output)))
        label = name + " (frozen encoder)" * recipe.network.frozen_encoder
        print_row(name, f"{label}, mean of {len(folders)}", scores, mean(minutes))
        if len(folders) > 1:
            scored = given.output / f"{name}-{len(folders)}-ensemble.score"
            together = kept(scored, partial(score, gold, folders, given.output))
            print_row(f"{name} ensemble", f"{label}, {len(folders)}-ensemble", [together], sum(minutes))


if __name__ == "__main__":
    main()
