"""What each addition to the encoder's training buys in spelling: the table of docs/additions.md.

python benchmarks/training_additions.py DATA [--steps 120] [--output runs/training-additions]

Each row starts from BERT, adds to the one above, and is scored on pairs that it never saw. It reads no test set.
"""

import argparse
from pathlib import Path

from jiaodui.scoring.spelling import HEADLINE
from jiaodui.training.recipe import read_recipe
from jiaodui.training.run import run_recipe

RECIPE = Path(__file__).with_suffix(".toml")


def stages(full):
    """Built by taking the additions away, the last first."""
    unmasked = full.model_copy(update={"mask_correct": 0})
    pairs = [source for source in full.train if source.path.parts[0] == "spelling"]
    untyped = unmasked.model_copy(update={"train": [source.model_copy(update={"typos": 0}) for source in pairs]})
    plain = untyped.model_copy(update={"network": full.network.model_copy(update={"prior": False})})
    return {"PLOME with deltas": plain, "The prior": untyped, "The typist": unmasked, "Masked right characters": full}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=120)
    parser.add_argument("--output", type=Path, default=Path("runs/training-additions"))
    given = parser.parse_args()
    recipe = read_recipe(RECIPE)
    schedule = recipe.schedule.model_copy(update={"steps": given.steps, "evaluate_every": given.steps})
    full = recipe.model_copy(update={"schedule": schedule})
    print("| addition | F1 | loss |\n| --- | --: | --: |")
    for row, (name, stage) in enumerate(stages(full).items(), 1):
        output = given.output / f"{given.steps}-steps-row-{row}"
        figures = run_recipe(stage.model_copy(update={"output": output}), given.data)
        print(f"| {name} | {100 * figures[f'{HEADLINE}_f1']:.1f} | {figures['loss']:.4f} |", flush=True)


if __name__ == "__main__":
    main()
