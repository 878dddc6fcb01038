"""Reads the data that a recipe names, and keeps held-out text out of training."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.pairs import Pair, read_pairs
from jiaodui.text.files import read_lines
from jiaodui.training.fixes import read_fixes, read_prose, simplified
from jiaodui.training.recipe import Source

_SHARED_RUN = 12


def content_place(pair: Pair) -> float:
    """From 0 to 1. A sentence keeps its side of a split when its file is reordered or repeats it."""
    return zlib.crc32(pair.target.encode()) / 2**32


def data_file(data: Path, name: Path) -> Path:
    path = data / name
    if not path.is_file():
        raise JiaoduiError(f"{path}: no such file; --data names the folder that a recipe's data paths start from")
    return path


def _pairs_in(path: Path, layout: str) -> list[Pair]:
    if layout == "fixes":
        return [Pair(*map(simplified, fix.pair)) for fix in read_fixes(path) if fix.sure]
    if layout == "prose":
        return [Pair(text, text) for texts in read_prose(path).values() for text in map(simplified, texts)]
    if {".tsv", ".sgml"} & {*path.suffixes}:
        return read_pairs(path)
    return [Pair(line, line) for line in map(str.strip, read_lines(path)) if line]


def read_source(source: Source, data: Path) -> list[Pair]:
    """Only pairs of equal length, unless they are grammar pairs. A line of clean text is a pair with itself."""
    path = data_file(data, source.path)
    pairs = _pairs_in(path, source.layout)
    if source.corrected:
        pairs = [Pair(pair.target, pair.target) for pair in pairs]
    low, high = source.part
    chosen = [pair for pair in pairs if (pair.aligned or source.grammar) and low <= content_place(pair) < high]
    if not chosen:
        raise JiaoduiError(f"{path}: no sentence pair of equal length in part {list(source.part)}")
    return chosen


def read_sources(sources: Iterable[Source], data: Path) -> list[Pair]:
    return [pair for source in sources for pair in read_source(source, data)]


def _runs(text: str) -> Iterator[str]:
    return (text[i : i + _SHARED_RUN] for i in range(max(1, len(text) - _SHARED_RUN + 1)))


class HeldOut:
    """Public sets reuse each other's essays, so an equal sentence is not the only leak."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._runs = {run for pair in pairs for run in _runs(pair.target)}

    def remove_from(self, pairs: Iterable[Pair]) -> list[Pair]:
        return [pair for pair in pairs if self._runs.isdisjoint(_runs(pair.target))]
