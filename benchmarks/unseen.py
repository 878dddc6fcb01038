"""How often an edit that plain `fix` writes is wrong: the figure in docs/safety.md.

python benchmarks/unseen.py DATA [--model FOLDER] [--sample CHARACTERS] [--test]

The rules read all of edited/, fixes/dev.prose and manuscripts/dev, and the model a fixed sample of each. For enough
edits, the rules also read a quarter of fixes/train.prose. The verdicts are in unseen.tsv, beside this file, by digest
so that no sentence is copied. An edit that has none counts as wrong, and is written to unjudged.tsv in the current
folder: put a verdict in place of a line's text, and add the line to the rest.

With --test, the rules and the model read all of manuscripts/test, and nothing else.
"""

import argparse
import gzip
import hashlib
import math
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from jiaodui import Proofreader
from jiaodui.checks.model.rules import RULES
from jiaodui.checks.registry import all_rules
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.proofreader import pipeline_of, remember_on_disk
from jiaodui.scoring.manuscripts import read_manuscripts
from jiaodui.text.script import han_of

VERDICTS = ("right", "needless", "wrong")
"""`needless` if careful writers use both forms."""
SENTENCES_IN_A_FILE = 80
SHARES = {"edited": 0.1, "prose": 0.4, "manuscripts": 0.5, "more prose": 0}
"""Of the model's sample. Raw text has the most to correct."""


def prose(path, first=0, step=1):
    """Files of each repository's sentences: from the `first`, every `step`th."""
    by_repository = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as rows:
        for repository, _, sentence in (row.partition("\t") for row in rows):
            by_repository[repository].append(sentence)
    return [
        ("".join(sentences[at : at + SENTENCES_IN_A_FILE]), "txt")
        for sentences in by_repository.values()
        for at in range(first * SENTENCES_IN_A_FILE, len(sentences), step * SENTENCES_IN_A_FILE)
    ]


def manuscripts(path):
    return [(manuscript.text, "txt") for manuscript in read_manuscripts(path)]


def documents(data):
    """For each set, its texts with their formats."""
    return {
        "edited": [(path.read_text("utf-8"), "md") for path in sorted((data / "edited").glob("*/**/*.md"))],
        "prose": prose(data / "fixes/dev.prose.tsv.gz"),
        "manuscripts": manuscripts(data / "manuscripts/dev.jsonl.gz"),
        "more prose": prose(data / "fixes/train.prose.tsv.gz", 1, 4),
    }


def findings(pipeline, sets, sample):
    pipeline = pipeline.varied(ignore=[rule.name for rule in all_rules().values() if not rule.safe])
    without_model = pipeline.varied(ignore=[rule.name for rule in RULES])
    for name, texts in sets.items():
        left = sample * SHARES[name]
        for text, extension in Random(0).sample(texts, len(texts)):
            document = open_document(text.encode(), extension, ReadOptions())
            yield from find_in(document, pipeline if left > 0 else without_model)
            left -= len(han_of(text))


def shown(finding):
    before, old, after = finding.sentence
    return f"{before}⟦{old}→{finding.edit.replacement}⟧{after}".replace("\t", " ")


def digest(finding):
    return hashlib.sha256(shown(finding).encode()).hexdigest()[:12]


def report(written):
    lines = Path(__file__).with_name("unseen.tsv").read_text("utf-8").splitlines()
    verdicts = dict(line.split("\t") for line in lines if not line.startswith("#"))
    counts = defaultdict(Counter)
    for finding in written:
        for row in finding.edit.rule, "all":
            counts[row][verdicts.get(digest(finding), "wrong")] += 1
    print("| rule | edits |", " | ".join(VERDICTS), "|")
    for row, count in sorted(counts.items(), key=lambda pair: pair[1].total()):
        print(f"| {row} | {count.total()} |", " | ".join(str(count[verdict]) for verdict in VERDICTS), "|")
    by_rule = sorted(written, key=lambda finding: finding.edit.rule)
    if unjudged := {digest(finding): shown(finding) for finding in by_rule if digest(finding) not in verdicts}:
        Path("unjudged.tsv").write_text("".join(f"{key}\t{text}\n" for key, text in unjudged.items()), "utf-8")
        print(f"{len(unjudged)} edits have no verdict: see unjudged.tsv")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sample", type=int, default=200_000, help="how many Han characters the model reads")
    parser.add_argument("--test", action="store_true")
    given = parser.parse_args()
    sets, sample = documents(given.data), given.sample
    if given.test:
        sets, sample = {"manuscripts": manuscripts(given.data / "manuscripts/test.jsonl.gz")}, math.inf
    proofreader = Proofreader(model=given.model, llm="")
    disk = remember_on_disk(proofreader)
    found = findings(pipeline_of(proofreader), sets, sample)
    report([finding for finding in found if finding.edit.safe and finding.writable])
    disk.flush()


if __name__ == "__main__":
    main()
