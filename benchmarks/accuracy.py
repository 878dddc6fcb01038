"""The accuracy tables of docs/model-card.md.

python benchmarks/accuracy.py DATA [SET...]
"""

import sys
from functools import partial
from pathlib import Path

from jiaodui import Proofreader
from jiaodui.runtime.folder import SHIPPED, ModelFolder
from jiaodui.scoring.gold import read_gold
from jiaodui.scoring.spelling import HEADLINE, score_spelling

SETS = {
    "sighan15": ["sighan15.test.tsv"],
    "sighan15-traditional": ["official/SIGHAN15_CSC_TestTruth.txt", "official/SIGHAN15_CSC_TestInput.txt"],
    "cscd": ["cscd.test.tsv"],
    "lemon-new": ["lemon-new.test.tsv"],
    "cctc": ["cctc.dev.tsv"],
}


def main(data: str, *names: str) -> None:
    # A lower sensitivity keeps the edits of a higher that pass its threshold, so one pass serves all three.
    proofreader = Proofreader(checks=["spelling"], sensitivity="high")
    thresholds = ModelFolder(SHIPPED).manifest.spelling_ranker.thresholds
    print("| set | sensitivity | P | R | F1 (95% interval) | clean changed |")
    for name in names or SETS:
        gold = read_gold(*(Path(data, "spelling", file) for file in SETS[name]))
        reports = list(proofreader.check_many(gold.sentences()))
        for sensitivity in ("high", "normal", "low"):
            required = partial(thresholds.required, sensitivity)
            made = [
                {e.start: e.replacement for e in r.edits if e.confidence >= required(e.original, e.replacement)}
                for r in reports
            ]
            scores = score_spelling(list(gold.changes.values()), made)
            score, (low, high) = scores.metrics[HEADLINE], scores.headline_interval()
            print(
                f"| {name} | {sensitivity} | {100 * score.precision:.1f} | {100 * score.recall:.1f} "
                f"| {100 * score.f1:.1f} ({100 * low:.1f} to {100 * high:.1f}) | {scores.false_positive_rate:.2%} |"
            )
        print(f"{name}: {len(reports)} sentences", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
