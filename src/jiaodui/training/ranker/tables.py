"""Counts the words and the runs of characters that the ranker's features look up."""

from collections import Counter
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from jiaodui.checkers.spelling.counts import Counts
from jiaodui.checkers.spelling.features import LONGEST_WORD

# Rarer runs would triple the table's size.
_FEWEST = {1: 1, 2: 2, 3: 3}


def count_words() -> Counts:
    """From jieba's dictionary."""
    path = Path(str(distribution("jieba").locate_file("jieba/dict.txt")))
    rows = map(str.split, path.read_text(encoding="utf-8").splitlines())
    return Counts.of({word: int(count) for word, count, _ in rows if len(word) <= LONGEST_WORD})


def count_runs(sentences: Iterable[str]) -> Counts:
    text = " ".join(sentences)
    kept: dict[str, int] = {}
    for size, fewest in _FEWEST.items():
        runs = Counter(map("".join, zip(*(text[start:] for start in range(size)), strict=False)))
        kept |= {run: count for run, count in runs.items() if count >= fewest}
    return Counts.of(kept)
