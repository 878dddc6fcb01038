"""Reads the typos that were fixed in repositories of documents, and those repositories' prose."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.pairs import Pair
from jiaodui.text.files import read_lines
from jiaodui.text.script import to_simplified, traditional_lead


class Fix(NamedTuple):
    pair: Pair
    kind: str
    sure: bool
    repository: str


def read_fixes(path: Path) -> list[Fix]:
    rows = [line.rstrip("\r\n").split("\t") for line in read_lines(path) if line.strip()]
    if not rows or any(len(row) < 5 for row in rows):
        raise JiaoduiError(f"{path}: expected rows of a source, a target, a kind, a tier and a repository")
    return [
        Fix(Pair(source, target), kind, tier == "sure", repository)
        for source, target, kind, tier, repository, *_ in rows
    ]


def read_prose(path: Path) -> dict[str, list[str]]:
    """Each repository's sentences in order. Lines that name none are those of the file."""
    groups = defaultdict(list)
    for group, _, sentence in (line.strip().rpartition("\t") for line in read_lines(path)):
        if sentence:
            groups[group or path.name].append(sentence)
    return groups


def simplified(text: str) -> str:
    return to_simplified(text) if traditional_lead(text) > 0 else text
