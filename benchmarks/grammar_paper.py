"""Table 1 of Wang et al. (2020): trains each model with several seeds, and scores it and the ensembles.

python benchmarks/grammar_paper.py DATA [NAME...] [--runs 4] [--recipes recipes/bert-gec/small] [--output FOLDER]

A name is that of a recipe, without .toml. Run it again to resume. Each row's edits go to the output's folder `edits`.
"""

import argparse
import json
import shutil
from collections import defaultdict
from pathlib import Path

import torch
from grammar_outputs import cells_of, nlpcc, score_of, write_edits

from jiaodui.runtime.folder import MANIFEST
from jiaodui.scoring.grammar.scores import total_of
from jiaodui.scoring.grammar.testset import GrammarSet
from jiaodui.training.curves import read_log
from jiaodui.training.loop import WORK, cpu_has_bf16
from jiaodui.training.recipe import read_recipe
from jiaodui.training.run import run_recipe
from jiaodui.training.seq2seq.checker import Seq2SeqChecker
from jiaodui.training.seq2seq.data import training_and_dev
from jiaodui.training.store import Store

PUBLISHED = {
    "transformer": "21.85",
    "bert-encoder": "29.76",
    "bert-fused": "29.94",
    "bert-encoder-ensemble": "35.51",
    "bert-fused-ensemble": "29.87",
}
# The models whose runs each ensemble draws on. The last is not in the paper.
ENSEMBLES = {
    "bert-encoder-ensemble": ("bert-encoder",),
    "bert-fused-ensemble": ("bert-fused",),
    "mixed-ensemble": ("bert-encoder", "bert-fused"),
}
# Of equal scores, the first is taken.
COPY_BIASES = (0, -0.5, 0.5, -1, -1.5)


def recipe_of(name, given):
    return read_recipe(given.recipes / f"{name}.toml")


def folders_of(name, given):
    runs = given.runs if (name,) in ENSEMBLES.values() else 1
    return [given.output / f"{name}-{run + 1}" for run in range(runs)]


def last_logged(folder):
    return read_log(folder / WORK)[-1]


def dev_set(recipe, given):
    targets, path = defaultdict(list), given.output / "dev.tsv"
    for source, target in training_and_dev(recipe, given.data)[1]:
        targets[source].append(target)
    path.write_text("".join("\t".join([source, *of]) + "\n" for source, of in targets.items()), encoding="utf-8")
    return GrammarSet(path, "char")


def rewrite_the_test(folders, stem, recipe, given):
    """With the copy bias that is best on the development set. Writes the edits, and last the figures."""
    if stem.with_suffix(".json").exists():
        return
    checker, dev, gold = Seq2SeqChecker(folders, ("spelling", "grammar"), "auto"), dev_set(recipe, given), given.gold
    for model in checker.models:
        if model.settings.bert_is_frozen:
            model.bert.store = Store(given.output / "test-states.sqlite")
    with torch.autocast("cpu", enabled=cpu_has_bf16() and not torch.cuda.is_available()):
        on_dev = {bias: total_of(dev.score(checker.rewrite(dev.sentences, bias))).f_half for bias in COPY_BIASES}
        bias = max(on_dev, key=on_dev.get)
        write_edits(stem.with_suffix(".tsv"), gold.sentences, checker.rewrite(gold.sentences, bias))
    figures = {"bias": bias, "dev": on_dev[bias], "test": cells_of(score_of(stem.with_suffix(".tsv"), gold))}
    stem.with_suffix(".json").write_text(json.dumps(figures))


def make_run(name, run, given, cut=None):
    """`cut` holds keys of the schedule that shorten the run."""
    recipe, folder = recipe_of(name, given), folders_of(name, given)[run]
    changes = {"seed": recipe.seed + run, "output": folder, "schedule": recipe.schedule.model_copy(update=cut)}
    if recipe.warm_start:
        changes["warm_start"] = given.output / f"{recipe.warm_start.name}-1"
    if not (folder / MANIFEST).exists():
        run_recipe(recipe.model_copy(update=changes), given.data)
    rewrite_the_test([folder], folder, recipe, given)


def figures_of(stem):
    return json.loads(stem.with_suffix(".json").read_text())


def best_first(name, given):
    """The model's runs, by their scores on the development set."""
    return sorted(folders_of(name, given), key=lambda folder: -figures_of(folder)["dev"])


def ensembles(given):
    return [name for name, models in ENSEMBLES.items() if given.runs > 1 and set(models) <= set(given.names)]


def members_of(ensemble, given):
    """Its models take turns to give their best run."""
    turns = zip(*(best_first(name, given) for name in ENSEMBLES[ensemble]), strict=True)
    return [folder for turn in turns for folder in turn][: given.runs]


def stem_of(ensemble, given):
    return given.output / f"{ensemble}-of-{given.runs}"


def make_ensemble(name, given):
    rewrite_the_test(members_of(name, given), stem_of(name, given), recipe_of(ENSEMBLES[name][0], given), given)


def print_row(name, stem, members, runs, given):
    each_run = ", ".join(figures_of(folder)["test"][-1] for folder in runs)
    figures, logged = figures_of(stem), [*map(last_logged, members)]
    steps, minutes = sum(entry["step"] for entry in logged), sum(entry["seconds"] for entry in logged) / 60
    cells = [name, *figures["test"], each_run, f"{figures['bias']:g}", f"{steps:,}", f"{minutes:.0f}"]
    print(f"| {' | '.join([*cells, PUBLISHED.get(name, '')])} |")
    (given.output / "edits").mkdir(exist_ok=True)
    shutil.copy(stem.with_suffix(".tsv"), given.output / f"edits/{name}.tsv")


def report(given):
    """A model's row is its run that is best on the development set."""
    print("\n| model | precision | recall | F0.5 | F0.5 of each run | copy bias | steps | minutes | published F0.5 |")
    print("| --- |" + " --: |" * 8)
    for name in given.names:
        runs = best_first(name, given)
        print_row(name, runs[0], runs[:1], runs, given)
    for name in ensembles(given):
        members = members_of(name, given)
        print_row(name, stem_of(name, given), members, members, given)


def options(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--runs", type=int, default=4)
    parser.add_argument("--recipes", type=Path, default=Path(__file__).parent.parent / "recipes/bert-gec/small")
    parser.add_argument("--output", type=Path, default=Path("runs/grammar-paper"))
    given = parser.parse_args(arguments)
    given.names = given.names or sorted(path.stem for path in given.recipes.glob("*.toml"))
    given.names.sort(key=lambda name: bool(recipe_of(name, given).warm_start))
    given.gold = nlpcc(given.data)
    # Each folder of recipes may have another BERT, whose states must not be mixed up.
    given.output /= given.recipes.name
    given.output.mkdir(parents=True, exist_ok=True)
    return given


def main():
    given = options()
    for name in given.names:
        for run in range(len(folders_of(name, given))):
            make_run(name, run, given)
    for name in ensembles(given):
        make_ensemble(name, given)
    report(given)


if __name__ == "__main__":
    main()
