"""Verdicts on findings in public text, which are kept by digest and offset so that no sentence is copied."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from jiaodui.errors import JiaoduiError
from jiaodui.text.alignment import Change
from jiaodui.text.edit import splice
from jiaodui.text.files import read_lines

Verdict = Literal["real", "style", "false"]

HEADING = "# jiaodui verdicts 1"


class Found(NamedTuple):
    sentence: str
    change: Change
    confidence: float


def digest(sentence: str) -> str:
    return hashlib.sha256(sentence.strip().encode(errors="replace")).hexdigest()[:12]


def verdict_line(sentence: str, change: Change, verdict: str) -> str:
    indent = len(sentence) - len(sentence.lstrip())
    return f"{digest(sentence)}\t{change.start - indent}\t{change.end - indent}\t{change.new}\t{verdict}"


def shown(sentence: str, change: Change) -> str:
    start, end, new = change
    return f"{sentence[:start]}⟦{sentence[start:end]}→{new}⟧{sentence[end:]}".strip().replace("\t", " ")


class Verdicts:
    def __init__(self, path: Path | None) -> None:
        self._by_sentence: dict[str, dict[Change, Verdict]] = defaultdict(dict)
        heading, *lines = [line.rstrip("\r\n") for line in (read_lines(path) if path else [HEADING])] or [""]
        if not heading.startswith(HEADING):
            raise JiaoduiError(f"{path}: the first line should be {HEADING!r}")
        for number, cells in enumerate((line.split("\t") for line in lines), 2):
            if len(cells) != 5 or not (cells[1] + cells[2]).isdecimal() or cells[4] not in get_args(Verdict):
                raise JiaoduiError(f"{path}:{number}: expected a digest, two offsets, a replacement and a verdict")
            self._by_sentence[cells[0]][Change(int(cells[1]), int(cells[2]), cells[3])] = cast(Verdict, cells[4])

    def on(self, sentence: str) -> dict[Change, Verdict]:
        indent = len(sentence) - len(sentence.lstrip())
        judged = self._by_sentence.get(digest(sentence), {})
        return {Change(start + indent, end + indent, new): verdict for (start, end, new), verdict in judged.items()}

    def of(self, sentence: str, change: Change) -> Verdict | None:
        """That of any change with the same result."""
        made = splice(sentence, [change])
        return next(
            (verdict for other, verdict in self.on(sentence).items() if splice(sentence, [other]) == made), None
        )

    def write_unjudged(self, findings: Iterable[Found], path: Path) -> None:
        """The likeliest first. A line becomes one of the verdicts once its last cell is replaced with a verdict."""
        unjudged = (each for each in sorted(findings, key=lambda each: -each[2]) if not self.of(*each[:2]))
        lines = (verdict_line(text, change, shown(text, change)) for text, change, _ in unjudged)
        path.write_text("".join(f"{line}\n" for line in dict.fromkeys(lines)), encoding="utf-8")
