"""Runs a recipe."""

import hashlib
import json
import statistics
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import MANIFEST, WEIGHTS, ModelFolder, sha256_of
from jiaodui.training.carry import carry_rankers
from jiaodui.training.loop import WORK, Trainer, is_main_process
from jiaodui.training.plome.task import PlomeTask
from jiaodui.training.recipe import AnyRecipe, PlomeRecipe, RankerRecipe, Seq2SeqRecipe, read_recipe
from jiaodui.training.seq2seq.task import Seq2SeqTask

_NOT_OF_THE_RUN = {"output", "workers", "carry_rankers", "compile"}


def run_recipe(recipe: AnyRecipe, data: Path) -> dict[str, float]:
    """Returns the kept checkpoint's figures on the development set."""
    output = recipe.output
    if (output / MANIFEST).exists() and not (output / WORK).exists():
        raise JiaoduiError(f"{output} already holds a model; choose another output")
    if isinstance(recipe, RankerRecipe):
        from jiaodui.training.ranker.fit import fit_ranker

        fit_ranker(recipe, data, output)
        return {}
    # Without defaults, so that a key added in a later release leaves old checkpoints resumable.
    identity = recipe.model_dump(mode="json", exclude=_NOT_OF_THE_RUN, exclude_defaults=True)
    task = PlomeTask(recipe, data) if isinstance(recipe, PlomeRecipe) else Seq2SeqTask(recipe, data, output)
    figures = Trainer(task, recipe.schedule, recipe.seed, output, identity, _inputs(recipe, data)).run()
    start = isinstance(recipe, PlomeRecipe) and recipe.carry_rankers and recipe.start_folder
    if start and is_main_process():
        carry_rankers(ModelFolder(start), ModelFolder(output), output)
    return figures


def _inputs(recipe: PlomeRecipe | Seq2SeqRecipe, data: Path) -> str:
    """A digest of the data and of the weights that the run starts from."""
    if isinstance(recipe, PlomeRecipe):
        names = [source.path for source in (*recipe.train, *recipe.dev, *recipe.reserved)]
        names += [recipe.confusion.sound, recipe.confusion.shape] if recipe.confusion else []
        starts = [recipe.start_folder, *recipe.averaged_with]
    else:
        names = [*recipe.train, *(source.path for source in recipe.synthetic)]
        starts = [recipe.warm_start, recipe.tuned_folder]
    files = [data / name for name in dict.fromkeys(names)] + [start / WEIGHTS for start in starts if start]
    return hashlib.sha256(" ".join(sha256_of(file) for file in files if file.is_file()).encode()).hexdigest()


def train(recipe_path: Path, data: Path, output: Path | None = None, runs: int = 1) -> None:
    """`recipe_path` may be a folder of numbered steps."""
    if not recipe_path.is_dir():
        _train_step(recipe_path, read_recipe(recipe_path), data, output, runs)
        return
    paths = sorted(recipe_path.glob("[0-9]*-*.toml"), key=lambda path: (path.name.index("-"), path.name))
    if not paths or runs > 1:
        raise JiaoduiError(f"{recipe_path}: a folder needs recipes named like 1-first.toml, and takes no --runs")
    previous = None
    for path, recipe in [(path, read_recipe(path)) for path in paths]:
        if isinstance(recipe, RankerRecipe) and not recipe.start:
            recipe = recipe.model_copy(update={"start": previous})
        _train_step(path, recipe, data, output if path == paths[-1] else None, 1)
        previous = recipe.output


def _train_step(recipe_path: Path, recipe: AnyRecipe, data: Path, output: Path | None, runs: int) -> None:
    output, figures = output or recipe.output, []
    is_main = is_main_process()
    for run in range(runs):
        folder = output / f"run-{run + 1}" if runs > 1 else output
        figures.append(run_recipe(recipe.model_copy(update={"output": folder, "seed": recipe.seed + run}), data))
        if is_main:
            (folder / "recipe.toml").write_bytes(recipe_path.read_bytes())
            say(f"the model is in {folder}")
    # Only the main process evaluates.
    if runs > 1 and is_main:
        columns = {name: [run[name] for run in figures] for name in figures[0]}
        means = {name: {"mean": statistics.mean(of), "sd": statistics.stdev(of)} for name, of in columns.items()}
        print(json.dumps({"runs": runs, **means}, indent=2))
