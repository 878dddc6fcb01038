"""What each step after the encoder buys in spelling: the second table of docs/additions.md.

python benchmarks/additions.py DATA [--model FOLDER] [--output FOLDER]

Each row adds to the one above. The rankers are fitted only to be measured, and no test set is read.
"""

import argparse
import math
import re
from pathlib import Path

from jiaodui.checks.model.cascade import Choice
from jiaodui.runtime.folder import SHIPPED
from jiaodui.scoring.spelling import HEADLINE
from jiaodui.text.alignment import Change
from jiaodui.training.ranker.cascade import Judged, fit_cascade
from jiaodui.training.ranker.fit import Fit
from jiaodui.training.ranker.thresholds import spelling_scores
from jiaodui.training.recipe import Source, read_recipe

RECIPE = Path(__file__).parent.parent / "recipes/shipped/6-rankers.toml"
# The shipped encoder has trained on the recipe's own examples.
# C2EC is drawn from CCTC, so each gives another part.
EXAMPLES = [Source(path=Path("spelling/midu.dev.tsv")), Source(path=Path("spelling/c2ec.dev.tsv"), part=(0.3, 1))]
DOCUMENTS = [Source(path=Path("spelling/cctc.dev.tsv"), part=(0, 0.3))]
FALSE_ALARMS = (0.025, 0.012)
BARS = [step / 100 for step in range(20, 100)] + [1 - 0.01 / 1.5**n for n in range(1, 16)]
SLIPS = "slip"
COUNTS = "count|segmentation|word_|pair_(most|least)|triple|commonness|idiom|(verb|action|noun|modifier|adverb)_"


class Unverified:
    """An examiner that stops at the first pass, and hides the features that match."""

    def __init__(self, proposals, hidden):
        self._proposals, self._hidden = proposals, re.compile(hidden).search

    def verify(self, reading, questions):
        candidates = self._proposals[id(reading)]
        names = [name for name in candidates[0].features if not self._hidden(name)] if candidates else []
        return [
            candidate._replace(features={name: candidate.features[name] for name in names}) for candidate in candidates
        ]


def by_first_pass(text, tokens):
    choices = []
    for offset, reading in text.readings:
        for doubt in reading.doubts:
            column, evidence = next(iter(doubt.rivals.items()))
            if evidence["first_gain"] > 0:
                change = Change(offset + doubt.place, offset + doubt.place + 1, tokens[column])
                choices.append(Choice(change, math.exp(evidence["first"]), ()))
    return Judged(text.pair, choices)


def print_row(name, judged, fit, bars=BARS):
    f1 = max(scores.metrics[HEADLINE].f1 for scores in spelling_scores(judged[: len(fit.examples)], bars))
    scores = spelling_scores(judged[-len(fit.documents) :], bars, fit.recipe.particle_margin)
    fixed = [[s.metrics[HEADLINE].recall for s in scores if s.false_positive_rate <= most] for most in FALSE_ALARMS]
    print(f"| {name} | {100 * f1:.1f} | {' | '.join(f'{max(of):.1%}' if of else '' for of in fixed)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    parser.add_argument("--output", type=Path, default=Path("runs/additions"), help="where the passes are kept")
    given = parser.parse_args()
    changes = {"start": given.model, "carry_to": None, "examples": EXAMPLES, "documents": DOCUMENTS, "grammar": None}
    recipe = read_recipe(RECIPE).model_copy(update=changes)
    fit = Fit(recipe, given.data, given.output)
    print(f"{len(fit.examples)} examples, and {len(fit.documents)} sentences of documents")
    cases = fit.spelling_cases()
    print(f"| step | F1 | {' | '.join(f'fixed, at {most:.1%} changed' for most in FALSE_ALARMS)} |")
    print("| --- |" + " --: |" * (len(FALSE_ALARMS) + 1))
    plain = [by_first_pass(case.text, fit.model.vocabulary.output_tokens) for case in cases]
    print_row("The encoder's likeliest character", plain, fit, BARS[:1])
    print_row("A threshold", plain, fit)
    proposals = {id(reading): case.examiner.propose(reading) for case in cases for _, reading in case.text.readings}
    for name, hidden in {"A ranker": f"{COUNTS}|{SLIPS}", "Counts of words": SLIPS, "Counts of slips": "^$"}.items():
        unverified = [case._replace(examiner=Unverified(proposals, hidden)) for case in cases]
        print_row(name, fit_cascade(name, unverified, 0, recipe.trees, recipe.seed).judged, fit)
    print_row("Verification", fit_cascade("spelling", cases, recipe.worth, recipe.trees, recipe.seed).judged, fit)


if __name__ == "__main__":
    main()
