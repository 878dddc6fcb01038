"""Runs a recipe."""

import json
import statistics
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import MANIFEST
from jiaodui.training.loop import WORK, Trainer
from jiaodui.training.plome.task import PlomeTask
from jiaodui.training.recipe import AnyRecipe, PlomeRecipe, RankerRecipe, read_recipe
from jiaodui.training.seq2seq.task import Seq2SeqTask


def run_recipe(recipe: AnyRecipe, data: Path) -> dict[str, float]:
    """Returns the kept checkpoint's figures on the development set."""
    output = recipe.output
    if (output / MANIFEST).exists() and not (output / WORK).exists():
        raise JiaoduiError(f"{output} already holds a model; choose another output")
    if isinstance(recipe, RankerRecipe):
        from jiaodui.training.ranker.fit import fit_rankers

        fit_rankers(recipe, data, output)
        return {}
    # Without defaults, so that a key added in a later release leaves old checkpoints resumable.
    identity = recipe.model_dump(mode="json", exclude={"output"}, exclude_defaults=True)
    task = PlomeTask(recipe, data) if isinstance(recipe, PlomeRecipe) else Seq2SeqTask(recipe, data, output)
    return Trainer(task, recipe.schedule, recipe.seed, output, identity).run()


def train(recipe_path: Path, data: Path, output: Path | None = None, runs: int = 1) -> None:
    recipe, figures = read_recipe(recipe_path), []
    output = output or recipe.output
    for run in range(runs):
        folder = output / f"run-{run + 1}" if runs > 1 else output
        figures.append(run_recipe(recipe.model_copy(update={"output": folder, "seed": recipe.seed + run}), data))
        (folder / "recipe.toml").write_bytes(recipe_path.read_bytes())
        say(f"the model is in {folder}")
    if runs > 1:
        columns = {name: [run[name] for run in figures] for name in figures[0]}
        means = {name: {"mean": statistics.mean(of), "sd": statistics.stdev(of)} for name, of in columns.items()}
        print(json.dumps({"runs": runs, **means}, indent=2))
