"""Reads the data that a recipe names, and keeps held-out text out of training."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.manuscripts import read_manuscripts
from jiaodui.scoring.pairs import Pair, read_pairs
from jiaodui.text.files import read_lines
from jiaodui.text.script import has_han
from jiaodui.training.fixes import read_fixes, read_prose, simplified
from jiaodui.training.recipe import Source

_SHARED_RUN = 12
_LONGEST_SENTENCE = 128


def content_place(text: str) -> float:
    """From 0 to 1. A text keeps its side of a split when its file is reordered or repeats it."""
    return zlib.crc32(text.encode()) / 2**32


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


def _part_of(path: Path, source: Source) -> list[Pair]:
    low, high = source.part
    if source.layout != "manuscripts":
        return [pair for pair in _pairs_in(path, source.layout) if low <= content_place(pair.target) < high]
    # A passage stays whole, so that what is left out can be read as a text.
    passages = (passage for passage in read_manuscripts(path) if low <= content_place(passage.text) < high)
    return [pair for passage in passages for pair in passage.pairs(_LONGEST_SENTENCE) if all(map(has_han, pair))]


def read_source(source: Source, data: Path) -> list[Pair]:
    """Only pairs of equal length, unless they are grammar pairs. A line of clean text is a pair with itself."""
    path = data_file(data, source.path)
    pairs = [Pair(pair.target, pair.target) if source.corrected else pair for pair in _part_of(path, source)]
    chosen = [pair for pair in pairs if pair.aligned or source.grammar]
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
