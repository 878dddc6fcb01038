"""The figures of docs/rules.md.

python benchmarks/rules.py SHARED [notice] [edited] [speed]
"""

import argparse
import csv
import gzip
import time
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

from jiaodui import Proofreader
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import extension_of, open_document
from jiaodui.proofreader import pipeline_of
from jiaodui.text.edit import in_short, is_note, splice
from jiaodui.text.script import han_of
from jiaodui.text.sentences import split_sentences

PLANTED = 68
AWKWARD = [
    "“",
    "）",
    "（甲",
    '"甲',
    "甲,",
    "1",
    "1-",
    "一",
    "一、\n",
    "。",
    "…",
    "2月30日",
    "5元，其中",
    "《甲》、",
    " ",
    "通过",
]


def opened(path):
    return open_document(path, extension_of(path), ReadOptions())


def differences(old, new):
    return [code[1:] for code in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if code[0] != "equal"]


def plant(text, wrong, right):
    """Where a row's error stands in the document, whose sentence may hold other rows' errors too."""
    sentences = [*split_sentences(text, len(text))]
    offset, sentence = max(sentences, key=lambda found: SequenceMatcher(None, wrong, found[1]).ratio())
    others = differences(wrong, sentence)

    def in_document(at):
        return offset + at + sum((d - c) - (b - a) for a, b, c, d in others if b <= at and a < at)

    own = differences(wrong, right)
    return in_document(own[0][0]), in_document(own[-1][1]), right[own[0][2] : own[-1][3]]


def notice(shared):
    """An error is found if it gets the expected correction or a note. Other findings are printed, to be read."""
    with (shared / "cases/editors-errors.tsv").open(encoding="utf-8") as file:
        rows = list(islice(csv.DictReader(file, delimiter="\t"), PLANTED))
    [part] = opened(shared / "cases/files/notice.docx").parts()
    report = Proofreader(profile="official").check(part.text)
    unexplained, found = {*report.edits, *report.notes}, 0
    for row in rows:
        start, end, new = plant(part.text, row["wrong"], row["right"])
        near = [edit for edit in (*report.edits, *report.notes) if edit.start <= end and start <= edit.end]
        expected = splice(part.text, [(start, end, new)])
        right = [e for e in near if is_note(e) or splice(part.text, [(e.start, e.end, e.replacement)]) == expected]
        unexplained -= {*right}
        found += bool(right)
        if not right:
            print(f"missed {row['class']} {in_short(part.text[start:end], new)}: {row['wrong']}")
    for edit in sorted(unexplained, key=lambda edit: edit.start):
        around = part.text[max(0, edit.start - 8) : edit.end + 8]
        print(f"other {edit.rule} {in_short(edit.original, edit.replacement)}: {around!r}")
    print(f"notice: {found} of {PLANTED} found; {len(unexplained)} other findings")


def edited(shared):
    """Prints every finding: only reading them tells which are real errors."""
    pipeline, characters, count = pipeline_of(Proofreader(checks=["rules"])), 0, 0
    for path in sorted((shared / "data/edited").glob("*/**/*.md")):
        characters += sum(len(han_of(part.text)) for part in opened(path).parts())
        for edit, place, *_ in find_in(opened(path), pipeline):
            count += 1
            change = in_short(edit.original, edit.replacement)
            print(f"{path.name}:{place.line} {edit.rule} {change}: {place.before}⟦{place.marked}⟧{place.after}")
    print(f"edited: {count} findings in {characters:,} Han characters")


def speed(shared):
    proofreader = Proofreader(checks=["rules"], profile="official")

    def seconds(texts):
        started = time.process_time()
        list(proofreader.check_many(texts))
        return time.process_time() - started

    lines = []
    for path in sorted((shared / "data/corpus").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            lines += [] if path.name.startswith("traditional") else islice(file, 2500)
    print(f"the first text, which loads the tables: {seconds(['他说：“走吧。”']):.2f} s")
    for step in (16, 4, 1):
        text = "".join(lines[::step])
        print(f"one text of {len(text):,} characters: {len(text) / seconds([text]):,.0f} a second")
    print(f"a sentence at a time: {sum(map(len, lines[::16])) / seconds(lines[::16]):,.0f} a second")
    for piece in AWKWARD:
        small, large = (seconds(["汉字" + piece * (size // len(piece))]) for size in (5_000, 20_000))
        print(f"{piece!r} repeated: {small:.2f} s for 5,000 characters, {large:.2f} s for 20,000")


def main():
    measures = {"notice": notice, "edited": edited, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(measures))
    given = parser.parse_args()
    for name in given.measures or measures:
        measures[name](given.shared)


if __name__ == "__main__":
    main()
