"""PLOME's tables 2 to 6 and figure 6, with the paper's recipes cut to one budget a run.

python benchmarks/plome_paper.py DATA [--steps 50] [--runs 1] [--output runs/plome-paper] [--base NAME]

A step is about 1,200 characters at every stage. Run it again to resume.
"""

import argparse
import json
import shutil
from collections import defaultdict
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure

from jiaodui import Proofreader
from jiaodui.runtime.folder import MANIFEST, ModelFolder
from jiaodui.scoring.gold import read_gold
from jiaodui.scoring.spelling import changes_between, score_spelling
from jiaodui.training.recipe import read_recipe
from jiaodui.training.run import run_recipe

RECIPES = Path(__file__).parent.parent / "recipes/plome"
STRICT = ["sentence_strict_detection", "sentence_strict_correction"]
CHARACTER = ["character_detection_all_sentences", "character_correction_at_gold_positions"]
OFFICIAL = ["sentence_official_detection", "sentence_official_correction"]
# Each table's metrics, and for each of its rows the model, the test set and the published F1 of the last metric.
TABLES = {
    "Table 2": (
        ["character_detection_erroneous_only", CHARACTER[1], *STRICT],
        [("cbert-pretrained", 15, 36.4), ("plome-pretrained", 15, 36.4), ("bert", 15, 70.2), ("cbert", 15, 74.4),
         ("plome", 15, 77.2)],
    ),
    "Table 3": (CHARACTER + OFFICIAL, [("bert", 15, 78.7), ("cbert", 15, 81.5), ("plome", 15, 82.7)]),
    "Table 4": (CHARACTER + STRICT, [("plome-character", 15, 76.2), ("plome", 15, 77.2)]),
    "Table 5": (
        CHARACTER, [("bert", 14, 84.6), ("plome", 14, 87.7), ("bert-sighan13", 13, 92.3), ("plome-sighan13", 13, 93.7)]
    ),
    "Table 6": (
        CHARACTER + STRICT,
        [("cbert-random", 15, 71.9), ("cbert", 15, 74.4), ("plome-random", 15, 75.9), ("plome", 15, 77.2)],
    ),
}  # fmt: skip
CURVES = ("bert", "cbert", "plome")
# Each model's recipe, and what it starts from.
MODELS = {
    "cbert-pretrained": ("cbert-pretrain", "bert"),
    "plome-pretrained": ("pretrain", "bert"),
    "cbert-random-pretrained": ("cbert-pretrain", "random"),
    "plome-random-pretrained": ("pretrain", "random"),
    "bert": ("bert-finetune", "bert"),
    "cbert": ("cbert-finetune", "cbert-pretrained"),
    "plome": ("finetune", "plome-pretrained"),
    "cbert-random": ("cbert-finetune", "cbert-random-pretrained"),
    "plome-random": ("finetune", "plome-random-pretrained"),
    "bert-sighan13": ("sighan13", "bert"),
    "plome-sighan13": ("sighan13", "plome"),
}


def train_all(given, run, folder):
    for name, (recipe_name, start) in MODELS.items():
        if (folder / name / MANIFEST).exists():
            continue
        recipe = read_recipe(RECIPES / f"{recipe_name}.toml")
        from_folder = start in MODELS and start != name and recipe.stage == "finetune"
        evaluations = 5 if name in CURVES else 1
        schedule = {"steps": given.steps, "evaluate_every": max(1, given.steps // evaluations), "cpu_bf16": True}
        changes = {"seed": run, "output": folder / name, "start": str(folder / start) if from_folder else start}
        if recipe.stage == "pretrain":
            schedule |= {"batch_size": 2, "accumulate": 1}
            changes["dev"] = [source.model_copy(update={"part": (0, 0.0003)}) for source in recipe.dev]
        elif recipe_name != "sighan13":
            changes["dev"] = [source.model_copy(update={"part": (0, 0.08)}) for source in recipe.dev]
        else:
            # Its sentences are twice as long.
            schedule["batch_size"] = 16
            changes["network"] = ModelFolder(folder / start).manifest.network
        changes |= {"base": given.base, "schedule": recipe.schedule.model_copy(update=schedule)}
        run_recipe(recipe.model_copy(update=changes), given.data)
        (folder / name / "work/checkpoint.pt").unlink()
    by_character = folder / "plome-character"
    shutil.copytree(folder / "plome", by_character, ignore=shutil.ignore_patterns("work"), dirs_exist_ok=True)
    manifest = ModelFolder(by_character).manifest
    network = manifest.network.model_copy(update={"prediction": "character"})
    manifest.model_copy(update={"network": network}).write(by_character)


def f1_scores(model, data, year):
    path = model.with_name(f"{model.name}-{year}.json")
    if not path.exists():
        gold = read_gold(data / f"spelling/sighan{year}.test.tsv")
        reports = Proofreader(model=model, sensitivity="high").check_many(gold.sentences())
        scores = score_spelling([*gold.changes.values()], [changes_between(r.text, r.corrected) for r in reports])
        path.write_text(json.dumps({name: score.f1 for name, score in scores.metrics.items()}))
    return json.loads(path.read_text())


def draw_convergence(folders, path):
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for name in CURVES:
        by_step = defaultdict(list)
        for folder in folders:
            for entry in map(json.loads, (folder / name / "work/log.jsonl").read_text().splitlines()):
                if "dev_character_detection_f1" in entry:
                    by_step[entry["step"]].append(100 * entry["dev_character_detection_f1"])
        axes.plot([*by_step], [*map(mean, by_step.values())], marker="o", label=name)
    axes.set(xlabel="fine-tuning step", ylabel="character detection F1, development set")
    axes.legend()
    figure.savefig(path, dpi=120)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path("runs/plome-paper"))
    parser.add_argument("--base", default="google-bert/bert-base-chinese")
    given = parser.parse_args()
    folders = [given.output / f"{given.steps}-steps-run-{run + 1}" for run in range(given.runs)]
    for run, folder in enumerate(folders):
        train_all(given, run, folder)
    for title, (metrics, rows) in TABLES.items():
        print(f"\n{title}: F1, the mean of {given.runs}\n\n| model | SIGHAN | {' | '.join(metrics)} | published |")
        print("| --- | --- |" + " --: |" * (len(metrics) + 1))
        for name, year, published in rows:
            scores = [f1_scores(folder / name, given.data, year) for folder in folders]
            cells = " | ".join(f"{100 * mean(score[metric] for score in scores):.1f}" for metric in metrics)
            print(f"| {name} | 20{year} | {cells} | {published} |", flush=True)
    draw_convergence(folders, given.output / "convergence.png")


if __name__ == "__main__":
    main()
