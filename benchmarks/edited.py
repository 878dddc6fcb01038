"""The figures for edited text in docs/model-card.md, with the model's two checks.

python benchmarks/edited.py DATA [MEASURE...] [--split dev] [--model FOLDER]

Whether a finding is a real error is read from verdicts.tsv, beside this file. A finding that has no verdict counts as
false, and is written to unjudged.tsv in the current folder.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from jiaodui import Proofreader
from jiaodui.checks.model.checker import ModelChecker
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import extension_of, open_document
from jiaodui.proofreader import pipeline_of
from jiaodui.scoring.pairs import read_pairs
from jiaodui.text.alignment import Change
from jiaodui.text.script import han_of
from jiaodui.training.fixes import read_fixes, read_prose
from jiaodui.training.ranker.reliability import write_reliability
from jiaodui.training.ranker.thresholds import as_files, in_sentences
from jiaodui.training.ranker.verdicts import Found, Verdicts

AS_ONE = str.maketrans("地得", "的的")
SAMPLED = 200
CORPUS_CHARACTERS = 2_000_000


class Bench:
    def __init__(self, data, split, model):
        self.data, self.split, self.model = data, split, model
        self.verdicts = Verdicts(Path(__file__).with_name("verdicts.tsv"))
        self.seen, self.outcomes, self.remembered = [], {}, None

    def pipeline(self, corpus=None, sensitivity="normal"):
        """All share one memory of sentences, which holds nothing that depends on the corpus."""
        given = {"model": self.model, "corpus": corpus, "sensitivity": sensitivity}
        pipeline = pipeline_of(Proofreader(checks=["spelling", "grammar"], **given))
        [checker] = (checker for checker in pipeline.checkers if isinstance(checker, ModelChecker))
        checker.cache = self.remembered = self.remembered or checker.cache
        return pipeline

    def judged(self, found):
        self.seen += found
        return [(confidence, self.verdicts.of(sentence, change) == "real") for sentence, change, confidence in found]

    def prose(self):
        return read_prose(self.data / f"fixes/{self.split}.prose.tsv.gz")


def is_fixed(fix, output):
    return output == fix.pair.target if fix.kind == "particle" else alike(output, fix.pair.target)


def alike(one, other):
    return one.translate(AS_ONE) == other.translate(AS_ONE)


def print_fixed(name, outputs):
    rows, fixed = Counter(), Counter()
    for fix, output in outputs:
        for kind in {fix.kind, "particle" if fix.kind == "particle" else "all but particles"}:
            rows[kind] += 1
            fixed[kind] += is_fixed(fix, output)
    print(f"{name}:", "; ".join(f"{kind} {fixed[kind] / n:.1%} of {n}" for kind, n in rows.most_common()), flush=True)


def fixes(bench):
    """Each sentence alone; then with its repository's prose as the corpus; then in the middle of a file of that."""
    sure = [fix for fix in read_fixes(bench.data / f"fixes/{bench.split}.tsv") if fix.sure]

    def corrected(pipeline, rows):
        reports = pipeline.check_many(fix.pair.source for fix in rows)
        return [(fix, report.corrected) for fix, report in zip(rows, reports, strict=True)]

    for sensitivity in ("normal", "low"):
        print_fixed(f"fixes, {sensitivity}", corrected(bench.pipeline(sensitivity=sensitivity), sure))
    prose, groups = bench.prose(), defaultdict(list)
    for fix in sure:
        groups[fix.repository if fix.repository in prose else None].append(fix)
    outputs = [pair for name, rows in groups.items() for pair in corrected(bench.pipeline(prose.get(name)), rows)]
    print_fixed("fixes, normal, with a corpus", outputs)

    pipeline, outputs = bench.pipeline(), []
    for name in filter(None, groups):
        file = as_files(prose[name])[0]
        reports = pipeline.check_many(f"{file}\n{fix.pair.source}" for fix in groups[name])
        outputs += [(fix, r.corrected.rpartition("\n")[2]) for fix, r in zip(groups[name], reports, strict=True)]
    print_fixed("fixes, normal, after 80 sentences of the prose", outputs)


def opened(path):
    return open_document(path, extension_of(path), ReadOptions())


def in_file(path, pipeline):
    for finding in find_in(opened(path), pipeline):
        (before, old, after), edit = finding.sentence, finding.edit
        yield Found(before + old + after, Change(len(before), len(before + old), edit.replacement), edit.confidence)


def edited(bench):
    """With a corpus, that of a file is its whole project."""
    projects = [sorted(folder.rglob("*.md")) for folder in sorted((bench.data / "edited").iterdir()) if folder.is_dir()]
    texts = [[part.text for path in paths for part in opened(path).parts()] for paths in projects]
    size = sum(len(han_of(text)) for own in texts for text in own)
    for sensitivity, with_corpus in ("normal", False), ("normal", True), ("low", False):
        found = []
        for paths, own in zip(projects, texts, strict=True):
            pipeline = bench.pipeline(own if with_corpus else None, sensitivity)
            found += [each for path in paths for each in in_file(path, pipeline)]
        judged = bench.judged(found)
        bench.outcomes.setdefault("well-edited projects", judged)
        real = sum(right for _, right in judged)
        print(
            f"edited, {sensitivity}{', with a corpus' * with_corpus}: {real} real and {len(found) - real} others"
            f" in {size:,} Han characters; {1e4 * (len(found) - real) / size:.2f} others in 10,000",
            flush=True,
        )


def prose(bench):
    """Files of 80 sentences are drawn at random until they have enough findings."""
    files, found, size = [file for sentences in bench.prose().values() for file in as_files(sentences)], [], 0
    for report in bench.pipeline().check_many(Random(0).sample(files, len(files))):
        found += [
            each for each in in_sentences(report) if not alike(each.sentence[slice(*each.change[:2])], each.change.new)
        ]
        size += len(han_of(report.text))
        if len(found) >= SAMPLED:
            break
    bench.outcomes["ordinary documents"] = judged = bench.judged(found[:SAMPLED])
    print(f"prose: {sum(right for _, right in judged)} of {len(judged)} findings are real, in {size:,} Han characters")


def native(bench):
    for name in ("c2ec", "midu"):
        pairs = read_pairs(bench.data / f"spelling/{name}.dev.tsv")
        outputs = [report.corrected for report in bench.pipeline().check_many(pair.source for pair in pairs)]
        faulty = sum(not alike(*pair) for pair in pairs)
        changed = [
            (pair, output) for pair, output in zip(pairs, outputs, strict=True) if not alike(pair.source, output)
        ]
        right = sum(alike(pair.target, output) for pair, output in changed)
        f1 = 2 * right / (faulty + len(changed))
        print(f"{name}: P {right / len(changed):.1%}, R {right / faulty:.1%}, F1 {f1:.1%}", flush=True)


def corpus_time(bench):
    """What a corpus adds to a check. Run it on an idle machine."""
    texts, size = [], 0
    for sentences in read_prose(bench.data / "fixes/train.prose.tsv.gz").values():
        if size < CORPUS_CHARACTERS:
            texts += as_files(sentences)
            size += sum(map(len, sentences))
    seconds = []
    for corpus in None, None, texts:
        start = time.perf_counter()
        Proofreader(model=bench.model, corpus=corpus).check("祝你身体建康！")
        seconds.append(time.perf_counter() - start)
    print(f"a corpus of {size:,} characters adds {seconds[2] - seconds[1]:.1f} seconds")


def main():
    measures = {"fixes": fixes, "edited": edited, "prose": prose, "native": native, "corpus": corpus_time}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(measures))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--picture", type=Path, help="where to draw how often each confidence was right")
    given = parser.parse_args()
    bench = Bench(given.data, given.split, given.model)
    for name in given.measures or measures:
        measures[name](bench)
    if not all(bench.verdicts.of(sentence, change) for sentence, change, _ in bench.seen):
        bench.verdicts.write_unjudged(bench.seen, Path("unjudged.tsv"))
        print("some findings have no verdict: see unjudged.tsv")
    if given.picture:
        write_reliability(bench.outcomes, given.picture)


if __name__ == "__main__":
    main()
