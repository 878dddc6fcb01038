"""Ways to start PLOME's new parts, compared by a short fine-tuning from BERT: a table of docs/plome-experiments.md.

python benchmarks/plome_start.py DATA [--steps 40] [--output runs/plome-start]

Each row is scored on pairs that it never saw. It reads no test set.
"""

import argparse
from pathlib import Path

from jiaodui.scoring.spelling import HEADLINE
from jiaodui.training.loop import Trainer
from jiaodui.training.plome.task import PlomeTask
from jiaodui.training.recipe import read_recipe

RECIPE = Path(__file__).parent.parent / "recipes/plome/small/1-bert.toml"
ROWS = {
    "BERT": ("bert", {}),
    "PLOME": ("plome", {}),
    "The head first": ("plome", {"head_first": 30}),
    "The loss ramped in": ("plome", {"pronunciation_ramp": 1}),
    "The GRUs first": ("plome", {"grus_first": 80}),
    "The head and the GRUs first": ("plome", {"head_first": 30, "grus_first": 80}),
}


class Unsaved(PlomeTask):
    def save(self, folder):
        """Only the figures are wanted."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--output", type=Path, default=Path("runs/plome-start"))
    given = parser.parse_args()
    plain = read_recipe(RECIPE)
    schedule = plain.schedule.model_copy(update={"steps": given.steps, "evaluate_every": given.steps})
    print("| start | character loss | F1 |\n| --- | --: | --: |")
    for row, (name, (variant, options)) in enumerate(ROWS.items(), 1):
        network = plain.network.model_copy(update={"variant": variant})
        recipe = plain.model_copy(update={"network": network, "schedule": schedule, **options})
        output = given.output / f"{given.steps}-steps-row-{row}"
        figures = Trainer(Unsaved(recipe, given.data), schedule, recipe.seed, output, options).run()
        print(f"| {name} | {figures['character_loss']:.3f} | {100 * figures[f'{HEADLINE}_f1']:.1f} |", flush=True)


if __name__ == "__main__":
    main()
