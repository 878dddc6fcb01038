"""Scores stored edits of NLPCC 2018's test sentences, by words. It needs no model.

python benchmarks/grammar_outputs.py DATA FILE...

A line of a file is an edit: the sentence's number from 0, start, end and replacement, with tabs between.
"""

import argparse
from pathlib import Path

from jiaodui.scoring.grammar.scores import total_of
from jiaodui.scoring.grammar.testset import GrammarSet
from jiaodui.text.alignment import align
from jiaodui.text.edit import splice


def nlpcc(data):
    return GrammarSet(data / "grammar/official/nlpcc18.gold.01.m2", "m2")


def write_edits(path, sentences, rewritten):
    changes = enumerate(map(align, sentences, rewritten))
    lines = (f"{number}\t{start}\t{end}\t{new}\n" for number, made in changes for start, end, new in made)
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def score_of(path, gold):
    edits = [[] for _ in gold.sentences]
    for line in path.read_text(encoding="utf-8").splitlines():
        number, start, end, new = line.split("\t")
        edits[int(number)].append((int(start), int(end), new))
    return total_of(gold.score([*map(splice, gold.sentences, edits)]))


def cells_of(score):
    return [f"{100 * figure:.2f}" for figure in (score.precision, score.recall, score.f_half)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    given = parser.parse_args()
    gold = nlpcc(given.data)
    print("| edits | precision | recall | F0.5 |\n| --- | --: | --: | --: |")
    for path in given.files:
        print(f"| {' | '.join([path.stem, *cells_of(score_of(path, gold))])} |")


if __name__ == "__main__":
    main()
