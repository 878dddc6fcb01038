"""Runs a recipe."""

from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import MANIFEST
from jiaodui.training.loop import WORK, Trainer
from jiaodui.training.plome.task import PlomeTask
from jiaodui.training.recipe import PlomeRecipe, read_recipe


def train(recipe_path: Path, data: Path, output: Path | None = None) -> None:
    recipe = read_recipe(recipe_path)
    output = output or recipe.output
    if (output / MANIFEST).exists() and not (output / WORK).exists():
        raise JiaoduiError(f"{output} already holds a model; choose another output")
    if isinstance(recipe, PlomeRecipe):
        # Without defaults, so that a key added in a later release leaves old checkpoints resumable.
        identity = recipe.model_dump(mode="json", exclude={"output"}, exclude_defaults=True)
        Trainer(PlomeTask(recipe, data), recipe.schedule, recipe.seed, output, identity).run()
    else:
        from jiaodui.training.ranker.fit import fit_rankers

        fit_rankers(recipe, data, output)
    (output / "recipe.toml").write_bytes(recipe_path.read_bytes())
    say(f"the model is in {output}")
