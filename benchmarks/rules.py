"""The figures of docs/rules.md and docs/self-checks.md.

python benchmarks/rules.py SHARED [notice] [fresh] [planted] [quiet] [edited] [corpus] [speed] [--checks rules]
"""

import argparse
import csv
import gzip
import json
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby, islice, product
from pathlib import Path

import docx

from jiaodui import Proofreader
from jiaodui.checks.model.checker import ModelChecker
from jiaodui.checks.registry import all_rules
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.proofreader import pipeline_of
from jiaodui.text.edit import in_short, splice
from jiaodui.text.script import han_of
from jiaodui.text.sentences import split_sentences

PLANTED = 68
BY_SENTENCE = ("number.total", "sentence.sides.condition")
"""Their note marks one of two parts that disagree, and the expected correction may change the other."""
FRESH = Path(__file__).with_name("rules_fresh.txt")
PLANTED_IN = sorted(Path(__file__).with_name("planted").glob("*.md"))
MISTAKE = re.compile("⟦(.*?)→(.*?)⟧")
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
    "部份",
    "们門",
    "⼈",
    "一张汽车",
    "山西省西安市",
    "周建华说，周建桦说，周建华说。",
    "5人占3%，",
    "支付总价的1%，",
    "见图1 ",
    "[1] 甲. 乙[M]. 2015.\n",
    "合计|1\n",
]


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


def mending(report, start, end, new):
    """The findings that give the expected text, or that put a note on the error."""
    expected = splice(report.text, [(start, end, new)])
    near = [edit for edit in report.edits if edit.start <= end and start <= edit.end]
    sentence = range(report.text.rfind("。", 0, start) + 1, end + 1)
    notes = {
        note for note in report.notes if note.start in sentence and (note.end >= start or note.rule in BY_SENTENCE)
    }
    if report.corrected == expected:
        return {*report.edits}
    return notes | {e for e in near if splice(report.text, [(e.start, e.end, e.replacement)]) == expected}


def show(label, text, edits):
    for edit in sorted(edits, key=lambda edit: edit.start):
        around = f"{text[max(0, edit.start - 16) : edit.start]}⟦{edit.original}⟧{text[edit.end : edit.end + 16]}"
        print(label, edit.rule, in_short(edit.original, edit.replacement), repr(around))


@cache
def official(*checks):
    return Proofreader(checks=checks, profile="official")


def notice(given):
    """Other findings are printed, to be read."""
    with (given.shared / "cases/editors-errors.tsv").open(encoding="utf-8") as file:
        rows = list(islice(csv.DictReader(file, delimiter="\t"), PLANTED))
    [part] = open_document(given.shared / "cases/files/notice.docx", "docx", ReadOptions()).parts()
    report = official(*given.checks).check(part.text)
    unexplained, found = {*report.edits, *report.notes}, 0
    for row in rows:
        start, end, new = plant(part.text, row["wrong"], row["right"])
        right = mending(report, start, end, new)
        unexplained -= right
        found += bool(right)
        if not right:
            print(f"missed {row['class']} {in_short(part.text[start:end], new)}: {row['wrong']}")
    show("other", part.text, unexplained)
    print(f"notice: {found} of {PLANTED} found; {len(unexplained)} other findings")


def fresh(given):
    """Each sentence is checked alone, with its error and without."""
    rows = [line.split(" ", 1) for line in FRESH.read_text("utf-8").splitlines() if not line.startswith("#")]
    found, alarms = Counter(), 0
    for kind, marked in rows:
        head, old, new, tail = re.split("[⟦→⟧]", marked.replace("⏎", "\n"))
        wrong, right = official(*given.checks).check_many([head + old + tail, head + new + tail])
        if mending(wrong, len(head), len(head + old), new):
            found[kind] += 1
        else:
            print("missed", kind, marked)
            show("  instead", wrong.text, wrong.edits + wrong.notes)
        show("on the right sentence:", right.text, right.edits + right.notes)
        alarms += bool(right.edits or right.notes)
    print(*(f"{kind} {found[kind]}/{count}" for kind, count in Counter(kind for kind, _ in rows).items()))
    print(f"fresh: {found.total()} of {len(rows)} found; {alarms} right sentences have a finding")


def edited(given, ignore=()):
    """Prints every finding: only reading them tells which are real errors."""
    pipeline = pipeline_of(Proofreader(checks=["rules"], profile=given.profile, ignore=ignore))
    characters = count = 0
    for path in sorted((given.shared / "data/edited").glob("*/**/*.md")):
        document = open_document(path, "md", ReadOptions())
        characters += sum(len(han_of(part.text)) for part in document.parts())
        for edit, place, *_ in find_in(document, pipeline):
            count += 1
            change = in_short(edit.original, edit.replacement)
            print(f"{path.name}:{place.line} {edit.rule} {change}: {place.before}⟦{place.marked}⟧{place.after}")
    print(f"edited: {count} findings in {characters:,} Han characters")


def as_word(markdown, path):
    document = docx.Document()
    for is_table, lines in groupby(markdown.splitlines(), lambda line: line.startswith("|")):
        if is_table:
            rows = [line.strip()[1:-1].split("|") for line in lines if line.strip("|-: ")]
            for row, cells in zip(rows, document.add_table(len(rows), len(rows[0])).rows, strict=True):
                for text, cell in zip(row, cells.cells, strict=False):
                    cell.text = text.strip()
        else:
            for line in filter(str.strip, lines):
                document.add_paragraph(line.lstrip("# "), "Heading 1" if line.startswith("#") else None)
    document.save(path)


def findings_as(form, markdown, pipeline):
    plain = re.sub(r"\*\*|</?\w+[^<>]*>|!\[[^\]]*\]\(.*\)", "", markdown)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"document.{form}")
        if form == "docx":
            as_word(plain, path)
        else:
            path.write_text(markdown if form == "md" else re.sub("(?m)^#+ ", "", plain), "utf-8")
        edits = [finding.edit for finding in find_in(open_document(path, form, ReadOptions()), pipeline)]
    return Counter((edit.rule, edit.original[:30], edit.message) for edit in edits)


def planted(given):
    """All mistakes stand at once. One is found if a finding goes away when it alone is put right."""
    pipeline = pipeline_of(Proofreader(checks=["rules"], profile="publishing"))
    for path, form in product(PLANTED_IN, given.forms):
        marked = path.read_text("utf-8")
        mistakes, found = [*MISTAKE.finditer(marked)], 0
        wrong, right = (findings_as(form, MISTAKE.sub(side, marked), pipeline) for side in (r"\1", r"\2"))
        for mistake in mistakes:
            mended = MISTAKE.sub(r"\1", marked[: mistake.start()] + mistake[2] + marked[mistake.end() :])
            gone = wrong - right - findings_as(form, mended, pipeline)
            found += bool(gone)
            if form == "md" or not gone:
                print(" ", mistake[0], *[f"{rule}: {message}" for rule, _, message in gone] or ["MISSED"])
        print(f"{path.stem}.{form}: {found} of {len(mistakes)} found; on the right text: {[*right]}")


def quiet(given):
    """The default rules of docs/self-checks.md, on text in which no mistakes were planted."""
    others = [name for name, rule in all_rules().items() if ".document." not in getattr(rule.find, "__module__", "")]
    pipeline = pipeline_of(Proofreader(checks=["rules"], ignore=others))
    for name in ("dev", "train", "cctc.dev"):
        with gzip.open(given.shared / f"data/manuscripts/{name}.jsonl.gz", "rt", encoding="utf-8") as file:
            reports = [*pipeline.check_many(json.loads(line)["text"] for line in file)]
        for report in reports:
            show(name, report.text, report.notes)
        count, characters = sum(len(r.notes) for r in reports), sum(len(han_of(r.text)) for r in reports)
        print(f"{name}: {count} findings in {characters:,} Han characters")
    edited(given, others)


def prose(shared):
    """Lists of sentences: one for each field of the corpus, and one for each repository of the training prose."""
    for path in sorted((shared / "data/corpus").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            yield file.read().splitlines()
    with gzip.open(shared / "data/fixes/train.prose.tsv.gz", "rt", encoding="utf-8") as file:
        for _, rows in groupby((line.rstrip("\n").split("\t") for line in file), key=lambda row: row[0]):
            yield [row[-1] for row in rows]


def corpus(given):
    """Prints a sample of each rule's findings. The sentences are shuffled, so a whole document's rules mean little."""
    others = [name for name in all_rules() if given.only and not name.startswith(tuple(given.only))]
    whole = pipeline_of(Proofreader(checks=given.checks, profile=given.profile, ignore=others))
    # The model is loaded only for the rules that ask its encoder.
    pipeline = replace(whole, checkers=[c for c in whole.checkers if not isinstance(c, ModelChecker)])
    pages = (lines[at : at + given.page] for lines in prose(given.shared) for at in range(0, len(lines), given.page))
    findings, characters = defaultdict(list), 0
    for report in pipeline.check_many(map("\n".join, islice(pages, given.first, None, given.every))):
        characters += len(han_of(report.text))
        for edit in (*report.edits, *report.notes):
            findings[edit.rule].append((report.text, edit))
    for rule, found in sorted(findings.items()):
        print(f"## {rule}: {len(found)}")
        for text, edit in random.Random(0).sample(found, min(len(found), given.sample)):
            show("", text, [edit])
    print(f"corpus: {sum(map(len, findings.values()))} findings in {characters:,} Han characters")


def speed(given):
    proofreader = Proofreader(checks=["rules"], profile="official")

    def seconds(texts):
        started = time.process_time()
        list(proofreader.check_many(texts))
        return time.process_time() - started

    lines = []
    for path in sorted((given.shared / "data/corpus").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            lines += [] if path.name.startswith("traditional") else islice(file, 2500)
    print(f"the first text, which loads most tables: {seconds(['他说：“走吧。”']):.2f} s")
    seconds(["".join(lines[1::32])])
    for step in (16, 4, 1):
        text = "".join(lines[::step])
        print(f"one text of {len(text):,} characters: {len(text) / seconds([text]):,.0f} a second")
    print(f"a sentence at a time: {sum(map(len, lines[::16])) / seconds(lines[::16]):,.0f} a second")
    for piece in AWKWARD:
        small, large = (seconds(["汉字" + piece * (size // len(piece))]) for size in (5_000, 20_000))
        print(f"{piece!r} repeated: {small:.2f} s for 5,000 characters, {large:.2f} s for 20,000")


def main():
    measures = {measure.__name__: measure for measure in (notice, fresh, planted, quiet, edited, corpus, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(measures))
    parser.add_argument("--checks", nargs="+", default=["spelling", "grammar", "rules"], help="but for edited, speed")
    parser.add_argument("--profile", default="general", help="for edited and corpus")
    parser.add_argument("--only", nargs="+", metavar="PREFIX", help="corpus: the rules to run")
    parser.add_argument("--page", type=int, default=60, metavar="N", help="corpus: sentences in one text")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="corpus: check every Nth page")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="corpus: the page to begin with")
    parser.add_argument("--sample", type=int, default=20, metavar="N", help="corpus: findings to print for a rule")
    parser.add_argument("--forms", nargs="+", default=["md", "docx", "txt"], help="planted: the formats to try")
    given = parser.parse_args()
    for name in given.measures or measures:
        measures[name](given)


if __name__ == "__main__":
    main()
