"""The accuracy tables of docs/model-card.md.

python benchmarks/accuracy.py DATA [SET...] [--fast] [--model FOLDER]
"""

import argparse
from pathlib import Path

from jiaodui import Proofreader
from jiaodui.proofreader import model_checks, pipeline_of
from jiaodui.reports.grammar_scores import grammar_table
from jiaodui.scoring.gold import read_gold
from jiaodui.scoring.grammar.testset import GrammarSet
from jiaodui.scoring.spelling import HEADLINE, changes_between, score_spelling

SENSITIVITIES = ["high"]
SPELLING_SETS = {
    "sighan15": ["sighan15.test.tsv"],
    "sighan15-traditional": ["official/SIGHAN15_CSC_TestTruth.txt", "official/SIGHAN15_CSC_TestInput.txt"],
    "cscd": ["cscd.test.tsv"],
    "lemon-new": ["lemon-new.test.tsv"],
    "cctc": ["cctc.dev.tsv"],
    "cctc-both-checks": ["cctc.dev.tsv"],
}


def corrections(sentences, **keywords):
    """For each sensitivity."""
    checks = keywords.pop("checks", None) or model_checks(keywords.get("model"))
    pipeline = pipeline_of(Proofreader(checks=checks, **keywords))
    for sensitivity in SENSITIVITIES:
        reports = pipeline.varied(sensitivity=sensitivity).check_many(sentences)
        yield sensitivity, [report.corrected for report in reports]


def spelling(name, data, **keywords):
    gold = read_gold(*(data / "spelling" / file for file in SPELLING_SETS[name]))
    checks = None if name.endswith("both-checks") else ["spelling"]
    for sensitivity, outputs in corrections(gold.sentences(), checks=checks, **keywords):
        scores = score_spelling([*gold.changes.values()], [*map(changes_between, gold.sentences(), outputs)])
        score, (low, high) = scores.metrics[HEADLINE], scores.headline_interval()
        print(
            f"| {name} | {sensitivity} | {100 * score.precision:.1f} | {100 * score.recall:.1f} "
            f"| {100 * score.f1:.1f} ({100 * low:.1f} to {100 * high:.1f}) | {scores.false_positive_rate:.2%} |",
            flush=True,
        )


def nlpcc(data, **keywords):
    by_words = GrammarSet(data / "grammar/official/nlpcc18.gold.01.m2", "m2")
    by_characters = GrammarSet(data / "grammar/nlpcc18.test.tsv", "char")
    for sensitivity, outputs in corrections(by_words.sentences, **keywords):
        print(grammar_table(by_words.score(outputs), "m2", f"nlpcc18, {sensitivity}"), end="")
        print(grammar_table(by_characters.score(outputs), "char", "").splitlines()[-1], end="\n\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join([*SPELLING_SETS, "nlpcc18"]))
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--model", type=Path)
    parser.add_argument(
        "--also", action="append", default=[], choices=["thorough", "normal", "low"], help="beside high"
    )
    given = parser.parse_args()
    SENSITIVITIES.extend(given.also)
    print("| set | sensitivity | P | R | F1 (95% interval) | clean changed |")
    for name in given.sets or [*SPELLING_SETS, "nlpcc18"]:
        keywords = {"fast": given.fast, "model": given.model}
        nlpcc(given.data, **keywords) if name == "nlpcc18" else spelling(name, given.data, **keywords)


if __name__ == "__main__":
    main()
