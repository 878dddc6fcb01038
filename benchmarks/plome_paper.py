"""PLOME's tables 2 to 6 and figure 6, with the paper's recipes set to one budget.

python benchmarks/plome_paper.py DATA [--small] [--steps 800] [--batch 128] [--runs 1] [--jobs 1] [--output FOLDER]

The defaults suit a GPU. --small takes recipes/plome/small as they are, and leaves out the rows that they lack.
Each model is pre-trained once, and those of table 3 are fine-tuned once a run. Run it again to resume.
"""

import argparse
import json
import shutil
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from statistics import mean

import numpy as np
from matplotlib.figure import Figure

from jiaodui import Proofreader
from jiaodui.runtime.folder import MANIFEST, ModelFolder
from jiaodui.scoring.gold import read_gold
from jiaodui.scoring.spelling import changes_between, score_spelling
from jiaodui.training.curves import read_log
from jiaodui.training.loop import WORK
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
COMPARED = ("bert", "cbert", "plome")
# Each model's recipe, and the model that it starts from.
MODELS = {
    "plome-pretrained": ("pretrain", None),
    "cbert-pretrained": ("cbert-pretrain", None),
    "bert": ("bert-finetune", None),
    "plome": ("finetune", "plome-pretrained"),
    "cbert": ("cbert-finetune", "cbert-pretrained"),
    "plome-character": (None, "plome"),
    "bert-sighan13": ("sighan13", "bert"),
    "plome-sighan13": ("sighan13", "plome"),
    "plome-random-pretrained": ("pretrain", None),
    "cbert-random-pretrained": ("cbert-pretrain", None),
    "plome-random": ("finetune", "plome-random-pretrained"),
    "cbert-random": ("cbert-finetune", "cbert-random-pretrained"),
}
SMALL = {
    "bert": "1-bert",
    "cbert-pretrained": "2-cbert-pretrain",
    "cbert": "3-cbert",
    "plome-pretrained": "4-plome-pretrain",
    "plome": "5-plome",
    "plome-character": None,
}
# The paper's rate is for batches of 32.
RATE = 1e-4
RESAMPLES = 2000


def runs_of(name, given):
    return range(given.runs if name.removesuffix("-character") in COMPARED else 1)


def start_of(name, run, given):
    start = MODELS[name][1]
    return start and (start, min(run, runs_of(start, given)[-1]))


def folder_of(name, run, given):
    return given.output / f"{name}-{run + 1}"


def gold_of(year, given):
    return read_gold(given.data / f"spelling/sighan{year}.test.tsv")


def at_the_budget(name, start, given):
    """The paper's recipe for this model, with the steps and the batch that were asked for."""
    recipe, changes = read_recipe(RECIPES / f"{MODELS[name][0]}.toml"), {}
    schedule = {"checkpoint_every": given.steps, "evaluate_every": given.steps, "cpu_bf16": True}
    if name.endswith("sighan13"):
        changes["network"] = ModelFolder(Path(start)).manifest.network
    else:
        schedule |= {"steps": given.steps, "batch_size": given.batch, "accumulate": 1, "learning_rate": RATE}
    if recipe.stage == "pretrain":
        changes["max_length"] = 126
    elif name in COMPARED:
        schedule["evaluate_every"] = max(1, given.steps // 8)
    if name == "plome-pretrained":
        changes |= {"head_first": 4, "grus_first": given.steps // 4}
    return recipe.model_copy(update=changes | {"schedule": recipe.schedule.model_copy(update=schedule)})


def train(name, run, given, cut):
    output, earlier = folder_of(name, run, given), start_of(name, run, given)
    start = str(folder_of(*earlier, given)) if earlier else "random" if "random" in name else "bert"
    recipe = read_recipe(RECIPES / f"small/{SMALL[name]}.toml") if given.small else at_the_budget(name, start, given)
    changes = {"seed": run, "output": output, "start": start, "base": given.base}
    changes["schedule"] = recipe.schedule.model_copy(update=cut)
    run_recipe(recipe.model_copy(update=changes), given.data)
    (output / WORK / "checkpoint.pt").unlink()


def copy_predicting_characters(start, folder):
    shutil.copytree(start, folder, dirs_exist_ok=True)
    manifest = ModelFolder(folder).manifest
    network = manifest.network.model_copy(update={"prediction": "character"})
    manifest.model_copy(update={"network": network}).write(folder)


def make_results(name, run, given, cut=None):
    """`cut` holds keys of the schedule that shorten the run."""
    folder = folder_of(name, run, given)
    if not MODELS[name][0]:
        copy_predicting_characters(folder_of(*start_of(name, run, given), given), folder)
    elif not (folder / MANIFEST).exists():
        train(name, run, given, cut)
    results = {"log": read_log(folder / WORK)}
    for year in {year for _, rows in TABLES.values() for model, year, _ in rows if model == name}:
        proofreader = Proofreader(model=folder, checks=["spelling"], sensitivity="high", device="cpu")
        results[year] = [report.corrected for report in proofreader.check_many(gold_of(year, given).sentences())]
    folder.with_suffix(".json").write_text(json.dumps(results))


def make_all_results(given):
    with ProcessPoolExecutor(given.jobs, max_tasks_per_child=1) as processes, ThreadPoolExecutor(given.jobs) as threads:
        jobs = {}

        def make(name, run):
            if start := start_of(name, run, given):
                jobs[start].result()
            if not folder_of(name, run, given).with_suffix(".json").exists():
                processes.submit(make_results, name, run, given).result()

        for name in given.models:
            for run in runs_of(name, given):
                jobs[name, run] = threads.submit(make, name, run)
        for job in jobs.values():
            job.result()


def results_of(name, given):
    return [json.loads(folder_of(name, run, given).with_suffix(".json").read_text()) for run in runs_of(name, given)]


def changes_of(name, year, given):
    """The right ones, and those of each run."""
    gold = gold_of(year, given)
    made = [[*map(changes_between, gold.sentences(), results[str(year)])] for results in results_of(name, given)]
    return [*gold.changes.values()], made


def print_tables(given):
    for title, (metrics, rows) in TABLES.items():
        print(f"\n{title}: F1\n\n| model | SIGHAN | runs | {' | '.join(metrics)} | published |")
        print("| --- | --- |" + " --: |" * (len(metrics) + 2))
        for name, year, published in (row for row in rows if row[0] in given.models):
            gold, runs = changes_of(name, year, given)
            scores = [score_spelling(gold, made).metrics for made in runs]
            cells = " | ".join(f"{100 * mean(score[metric].f1 for score in scores):.1f}" for metric in metrics)
            print(f"| {name} | 20{year} | {len(runs)} | {cells} | {published} |")


def resampled_f1(name, given):
    """[resamples, runs]: strict sentence correction on SIGHAN 2015. Every model gets the same resamples."""
    gold, runs = changes_of(name, 15, given)
    drawn = np.random.default_rng(0).multinomial(len(gold), np.full(len(gold), 1 / len(gold)), RESAMPLES)
    right = np.array([[bool(own) and own == wanted for own, wanted in zip(made, gold, strict=True)] for made in runs])
    changed, faulty = np.array([[*map(bool, made)] for made in runs]), np.array([*map(bool, gold)])
    return 200 * (drawn @ right.T) / (drawn @ changed.T + (drawn @ faulty)[:, None])


def print_intervals(given):
    f1 = {name: resampled_f1(name, given) for name in (*COMPARED, "plome-character")}
    pairs = ("cbert", "bert"), ("plome", "cbert"), ("plome", "plome-character")
    print("\n| strict sentence correction | 95% interval of the mean | each run, resampled |\n| --- | --: | --: |")
    for name, values in (f1 | {f"{one} - {other}": f1[one] - f1[other] for one, other in pairs}).items():
        low, high = np.quantile(values.mean(axis=1), [0.025, 0.975])
        print(f"| {name} | {low:.1f} to {high:.1f} | {', '.join(f'{each:.1f}' for each in values.mean(axis=0))} |")


def draw_convergence(given):
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for name in COMPARED:
        by_step = defaultdict(list)
        for entry in (entry for results in results_of(name, given) for entry in results["log"]):
            if "dev_character_detection_f1" in entry:
                by_step[entry["step"]].append(100 * entry["dev_character_detection_f1"])
        axes.plot([*by_step], [*map(mean, by_step.values())], marker="o", label=name)
    axes.set(xlabel="fine-tuning step", ylabel="character detection F1, development set")
    axes.legend()
    figure.savefig(given.output / "convergence.png", dpi=120)


def report(given):
    print_tables(given)
    print_intervals(given)
    draw_convergence(given)


def options(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--steps", type=int, default=800)
    parser.add_argument("--batch", type=int, default=128)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="models to train at once")
    parser.add_argument("--output", type=Path, default=Path("runs/plome-paper"))
    parser.add_argument("--base", default="google-bert/bert-base-chinese")
    given = parser.parse_args(arguments)
    given.output /= "small" if given.small else f"{given.steps}-steps-of-{given.batch}"
    given.models = list(SMALL if given.small else MODELS)
    return given


def main():
    given = options()
    make_all_results(given)
    report(given)


if __name__ == "__main__":
    main()
