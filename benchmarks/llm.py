"""What a second reading by an LLM adds, on 50,000 Han characters of CCTC's articles.

    python benchmarks/llm.py requests.jsonl                  # writes the product's requests, without labels
    python benchmarks/llm.py requests.jsonl replies.jsonl    # replays a model's replies through the product

A line of either file has an `id`. A request has `messages`, and a reply its `content`. Neither may be committed, since
they quote the data set.
"""

import json
import random
import sys
from collections import Counter
from itertools import product
from pathlib import Path

from jiaodui import Proofreader, Report
from jiaodui.checks.outside.corrections import entries_in
from jiaodui.pipeline import Pipeline
from jiaodui.proofreader import pipeline_of
from jiaodui.text.edit import splice

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
sys.path += [str(ROOT / "tests"), str(SHARED)]

from llm_server import MockLlm  # noqa: E402
from score_manuscripts import han, read, score  # noqa: E402

CHARACTERS = 50_000


def sample() -> list[dict]:
    passages, chosen, characters = read(SHARED / "data/manuscripts/cctc.dev.jsonl.gz"), [], 0
    random.Random(0).shuffle(passages)
    while characters < CHARACTERS:
        chosen.append(passages.pop())
        characters += len(han(chosen[-1]["text"]))
    return chosen


def lines_of(path: str) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def write_requests(texts: list[str], path: str) -> None:
    with MockLlm() as mock:
        list(Proofreader(checks=[], language="zh", llm=mock.url, llm_model="recorded").check_many(texts))
    requests = sorted((request["messages"] for request in mock.requests), key=lambda messages: messages[-1]["content"])
    lines = (json.dumps({"id": n, "messages": messages}, ensure_ascii=False) for n, messages in enumerate(requests))
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")


def fate(report: Report, piece: str, original: str, corrected: str) -> str:
    """Judged by the text that the findings give, and not by the code that placed them."""
    if piece.count(original) != 1:
        return "quotation absent or ambiguous"
    start = report.text.index(piece) + piece.index(original)
    end = start + len(original)
    is_noted = any(note.start < end and start < note.end for note in report.notes)
    if original == corrected:
        return "remark, in place" if is_noted else "remark, lost"
    near = [edit for edit in report.edits if edit.start <= end and start <= edit.end]
    options = [
        [(edit.start, edit.end, new) for new in (edit.original, edit.replacement, *edit.alternatives)] for edit in near
    ]
    if splice(report.text, [(start, end, corrected)]) in (splice(report.text, taken) for taken in product(*options)):
        return "correction, as edits in place"
    return "correction, as a note in place" if is_noted else "correction, lost"


def replay(passages: list[dict], requests: list[dict], replies: list[dict]) -> None:
    contents = {reply["id"]: reply["content"] for reply in replies}
    answers = {request["messages"][-1]["content"]: contents[request["id"]] for request in requests}
    texts = [passage["text"] for passage in passages]

    def scored(name: str, reader: Proofreader | Pipeline) -> list[Report]:
        reports = list(reader.check_many(texts))
        assert not any(report.unread for report in reports), "the product's requests are no longer those recorded"
        edits = [[(edit.start, edit.end, edit.replacement) for edit in report.edits] for report in reports]
        print(name, json.dumps(score(passages, edits)), flush=True)
        return reports

    with MockLlm(answers.get) as mock:
        llm = {"llm": mock.url, "llm_model": "recorded", "language": "zh"}
        scored("the LLM alone", Proofreader(checks=[], **llm))
        reports = scored("both", proofreader := Proofreader(**llm))
    scored("jiaodui alone", pipeline_of(proofreader))
    fates = Counter(
        fate(next(report for report in reports if piece in report.text), piece, entry["original"], entry["corrected"])
        for piece, content in answers.items()
        for entry in entries_in(content) or ()
    )
    for name, count in sorted(fates.items()):
        print(f"{count:5}  {name}")


if __name__ == "__main__":
    if len(sys.argv) == 2:
        write_requests([passage["text"] for passage in sample()], sys.argv[1])
    else:
        replay(sample(), lines_of(sys.argv[1]), lines_of(sys.argv[2]))
