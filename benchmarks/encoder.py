"""What the encoder finds in raw manuscripts with no ranker: the table of docs/model-card.md.

python benchmarks/encoder.py DATA/manuscripts/test.jsonl.gz [--model FOLDER] [--keep FILE]

Each kind of error has one threshold: on the likeliest other character, on the tagger's chance of a deletion, or on its
chance of a gap. It is the lowest that gives no more than the stated number of findings near no label.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from jiaodui.checks.model.first_pass import first_pass
from jiaodui.checks.model.tags import Action, Gap
from jiaodui.runtime.folder import SHIPPED, ModelFolder
from jiaodui.runtime.session import Model
from jiaodui.runtime.workers import map_in_order
from jiaodui.scoring.manuscripts import is_other, read_manuscripts, score_manuscripts
from jiaodui.text.alignment import Change
from jiaodui.text.script import has_han
from jiaodui.text.sentences import split_sentences

LONGEST = 128
FAINTEST = 0.002
OTHERS = (2, 5, 15)
"""In 10,000 Han characters."""
ANY_CHARACTER = "某"
MEASURES = {"wrong": "fixed", "extra": "fixed", "missing": "noticed"}


def wrong_characters(model, sentence, first):
    vocabulary = model.vocabulary
    for token, row in zip(first.asked, np.exp(first.characters) * vocabulary.correctable, strict=True):
        at = first.tokens.offsets[token]
        row[vocabulary.columns[sentence[at]]] = 0
        yield row.max(), Change(at, at + 1, vocabulary.output_tokens[row.argmax()])


def extra_characters(model, sentence, first):
    """Each peak, with those of its neighbours that are at least half as likely."""
    chances = np.zeros(len(sentence) + 1)
    chances[[first.tokens.offsets[token] for token in first.asked]] = first.tagging.actions[first.asked, Action.DELETE]
    while (peak := chances.max()) >= FAINTEST:
        start = end = int(chances.argmax())
        while chances[start - 1] >= peak / 2:
            start -= 1
        while chances[end] >= peak / 2:
            end += 1
        chances[start:end] = 0
        yield peak, Change(start, end, "")


def missing_characters(model, sentence, first):
    words = [False, *[True] * (len(Gap) - 1), *map(has_han, model.network.tagger.insertions)]
    places = [*first.tokens.offsets[1:-1], len(sentence)]
    for at, chance in zip(places, first.tagging.gaps[1:, words].sum(axis=1), strict=True):
        yield chance, Change(at, at, ANY_CHARACTER)


def proposals(model, manuscript):
    """For each kind: (chance, start, end, replacement)."""
    found = {kind: [] for kind in MEASURES}
    for offset, sentence in split_sentences(manuscript.text, LONGEST):
        if first := first_pass(model, sentence):
            for kind, propose in zip(found, (wrong_characters, extra_characters, missing_characters), strict=True):
                found[kind] += [
                    (float(chance), offset + start, offset + end, new)
                    for chance, (start, end, new) in propose(model, sentence, first)
                    if chance >= FAINTEST
                ]
    return found


def shares(manuscripts, proposed, kind):
    """Of that kind's errors, at each number of other findings."""
    ranked = [[(chance, Change(*change)) for chance, *change in found[kind]] for found in proposed]
    others = [c for m, found in zip(manuscripts, ranked, strict=True) for c, change in found if is_other(m, change)]
    others = [*sorted(others, reverse=True), 0]
    characters = sum(len(manuscript.marked_form()) for manuscript in manuscripts)
    for allowed in OTHERS:
        threshold = others[min(allowed * characters // 10_000, len(others) - 1)]
        scores = score_manuscripts(manuscripts, [[change for c, change in found if c > threshold] for found in ranked])
        yield getattr(scores, MEASURES[kind])[kind], scores.errors[kind]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscripts", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    parser.add_argument("--keep", type=Path, help="a file to write the proposals to, or to read them from")
    given = parser.parse_args()
    manuscripts = read_manuscripts(given.manuscripts)
    if given.keep and given.keep.exists():
        proposed = json.loads(given.keep.read_bytes())
    else:
        model = Model(ModelFolder(given.model))
        proposed = list(map_in_order(lambda manuscript: proposals(model, manuscript), manuscripts))
    if given.keep:
        given.keep.write_text(json.dumps(proposed), encoding="utf-8")
    print("| | errors | " + " | ".join(f"at {allowed} others" for allowed in OTHERS) + " |")
    for kind, measure in MEASURES.items():
        found = list(shares(manuscripts, proposed, kind))
        cells = " | ".join(f"{100 * some / every:.1f}" for some, every in found)
        print(f"| {kind}, {measure} | {found[0][1]} | {cells} |")


if __name__ == "__main__":
    main()
