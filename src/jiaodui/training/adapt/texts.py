"""Reads a user's files as training pairs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from jiaodui.checks.model.score import LONGEST_SENTENCE
from jiaodui.documents.discovery import find_documents
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import extension_of, open_document
from jiaodui.errors import JiaoduiError
from jiaodui.scoring.pairs import Pair, cells_of
from jiaodui.text.files import read_lines
from jiaodui.text.script import han_of, is_chinese, to_simplified, traditional_lead
from jiaodui.text.sentences import split_sentences
from jiaodui.training.sources import HeldOut, content_place

_FEWEST_SENTENCES = 50
_FEWEST_CHARACTERS = 5
_HELD_SHARE = 0.1
_PAIR_LIKENESS = 0.75
_TWIN_SHARE = 0.15


class FieldText(NamedTuple):
    train: list[Pair]
    held_out: list[Pair]


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.exists():
            raise JiaoduiError(f"{path}: no such file or folder")
        yield from find_documents(path, _refuse) if path.is_dir() else [path]


def _refuse(path: Path, error: OSError) -> None:
    raise JiaoduiError(f"{path}: {error.strerror}")


def _alike(one: str, other: str) -> bool:
    return Indel.normalized_similarity(one.strip(), other.strip()) >= _PAIR_LIKENESS


def _pairs_in(path: Path, encoding: str | None) -> list[Pair]:
    if extension_of(path) == "tsv":
        rows = [cells for line in read_lines(path, encoding) if (cells := cells_of(line))]
        if 2 * len(pairs := [Pair(*row[:2]) for row in rows if len(row) > 1 and _alike(*row[:2])]) > len(rows):
            return pairs
    try:
        parts = open_document(path, extension_of(path), ReadOptions(encoding)).parts()
        sentences = [sentence for part in parts for _, sentence in split_sentences(part.text, LONGEST_SENTENCE)]
    except JiaoduiError as error:
        raise JiaoduiError(f"{path}: {error}") from None
    twins = sum(
        a.strip() != b.strip() and _alike(han_of(a), han_of(b)) for a, b in pairwise(filter(is_chinese, sentences))
    )
    if twins > _TWIN_SHARE * len(sentences) + 2:
        raise JiaoduiError(f"{path}: seems to hold sentences beside their corrections; save such pairs as .tsv")
    return [Pair(sentence, sentence) for sentence in sentences]


def read_field(paths: Sequence[Path], encoding: str | None, most_held: int) -> FieldText:
    pairs: dict[Pair, None] = {}
    for pair in (pair for path in _files(paths) for pair in _pairs_in(path, encoding)):
        if is_chinese(pair.target) and len(han_of(pair.target)) >= _FEWEST_CHARACTERS:
            script = to_simplified if traditional_lead(pair.target) > 0 else str
            pairs[Pair(*(script(" ".join(side.split())) for side in pair))] = None
    if len(pairs) < _FEWEST_SENTENCES:
        raise JiaoduiError(f"found {len(pairs)} Chinese sentences; adapting needs at least {_FEWEST_SENTENCES}")
    ordered = sorted(pairs, key=lambda pair: content_place(pair.target))
    count = min(most_held, round(len(ordered) * _HELD_SHARE))
    train = HeldOut(ordered[:count]).remove_from(ordered[count:])
    if not train:
        raise JiaoduiError("the sentences are so alike that none can be held out from the rest")
    return FieldText(train, ordered[:count])
