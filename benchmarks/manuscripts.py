"""What the model finds in raw manuscripts: the first table of docs/model-card.md, and how far its confidence holds.

python benchmarks/manuscripts.py DATA/manuscripts/test.jsonl.gz [--model FOLDER] [--sensitivity NAME...]
"""

import argparse
from itertools import pairwise
from pathlib import Path

from jiaodui import Proofreader
from jiaodui.proofreader import pipeline_of
from jiaodui.scoring.manuscripts import read_manuscripts, score_manuscripts
from jiaodui.text.alignment import Change
from jiaodui.training.ranker.thresholds import judged_by_labels

KINDS = ("wrong", "extra", "missing")
BANDS = (0, 0.3, 0.5, 0.7, 0.9, 1.01)


def print_row(name, checked):
    manuscripts, reports = zip(*checked, strict=True)
    scores = score_manuscripts(manuscripts, ([Change(e.start, e.end, e.replacement) for e in r.edits] for r in reports))
    shares = [
        scores.fixed.total() / scores.errors.total(),
        *(scores.fixed[k] / max(1, scores.errors[k]) for k in KINDS),
    ]
    cells = " | ".join(f"{share:.1%}" for share in (*shares, scores.noticed.total() / scores.errors.total()))
    print(f"| {name} | {scores.errors.total()} | {cells} | {1e4 * scores.others / scores.characters:.1f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscripts", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sensitivity", nargs="+", default=["low", "normal", "thorough"])
    given = parser.parse_args()
    manuscripts = read_manuscripts(given.manuscripts)
    pipeline = pipeline_of(Proofreader(checks=["spelling", "grammar"], model=given.model, llm=""))
    print(f"| sensitivity | errors | fixed | {' | '.join(KINDS)} | noticed | others in 10,000 |")
    for sensitivity in given.sensitivity:
        reports = [*pipeline.varied(sensitivity=sensitivity).check_many(each.text for each in manuscripts)]
        checked = [*zip(manuscripts, reports, strict=True)]
        print_row(sensitivity, checked)
        # A blog is named by its repository.
        if blogs := [each for each in checked if "/" in each[0].source]:
            print_row(f"{sensitivity}, blogs", blogs)
    judged = judged_by_labels(manuscripts, reports)
    print(f"\n| confidence, at {sensitivity} | findings | mean | at a labelled error |")
    for low, high in pairwise(BANDS):
        if band := [each for each in judged if low <= each.confidence < high]:
            mean, real = (sum(column) / len(band) for column in zip(*band, strict=True))
            print(f"| {low} to {min(high, 1)} | {len(band)} | {mean:.0%} | {real:.0%} |")


if __name__ == "__main__":
    main()
