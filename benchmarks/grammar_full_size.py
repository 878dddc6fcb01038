"""Takes a few training steps with each of the grammar paper's recipes, at full size.

python benchmarks/grammar_full_size.py DATA [BASE]
"""

import resource
import sys
import tempfile
from pathlib import Path

from jiaodui.training.curves import read_log
from jiaodui.training.loop import WORK
from jiaodui.training.recipe import read_recipe
from jiaodui.training.run import run_recipe

STEPS = 3


def main(data, base="hfl/chinese-roberta-wwm-ext"):
    print("| recipe | loss at each step | peak GB so far |")
    for path in sorted((Path(__file__).parent.parent / "recipes/bert-gec").glob("*.toml")):
        recipe = read_recipe(path)
        with tempfile.TemporaryDirectory() as folder:
            schedule = recipe.schedule.model_copy(update={"steps": STEPS})
            changes = {"output": Path(folder), "base": base, "dev_sentences": 8, "schedule": schedule}
            run_recipe(recipe.model_copy(update=changes), Path(data))
            losses = ", ".join(f"{entry['loss']:.2f}" for entry in read_log(Path(folder, WORK)))
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"| {path.stem} | {losses} | {memory:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
