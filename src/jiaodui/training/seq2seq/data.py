"""The paper's data preparation (section 4.1), and its character tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from random import Random

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.pairs import Pair, cells_of, read_rows
from jiaodui.text.files import read_lines
from jiaodui.training.recipe import Filters, Seq2SeqRecipe
from jiaodui.training.sources import data_file

PAD, START, END, UNKNOWN = range(4)
UNKNOWN_CHARACTER = "\ufffd"
_SPECIAL = ("", "", "", UNKNOWN_CHARACTER)


def read_corrections(path: Path) -> list[Pair]:
    """A pair for each correction, from TSV or from NLPCC's `data.train`: index, count, sentence, corrections."""
    lines = [(number, cells) for number, line in enumerate(read_lines(path), 1) if (cells := cells_of(line))]
    if not any(len(cells) > 2 and (cells[0] + cells[1]).isdecimal() for _, cells in lines[:6]):
        return [Pair(source, target) for source, *targets in read_rows(path) for target in targets]
    pairs, begun = [], False
    for number, cells in lines:
        if len(cells) > 1 and (cells[0] + cells[1]).isdecimal():
            begun = True
            pairs += [Pair(cells[2], target) for target in cells[3:] or cells[2:]]
        elif begun:
            raise JiaoduiError(f"{path}:{number}: expected an index, a count, a sentence and its corrections")
    return pairs


def filtered(pairs: Iterable[Pair], filters: Filters) -> list[Pair]:
    return [
        pair
        for pair in pairs
        if (filters.keep_identical or pair.source != pair.target)
        and max(map(len, pair)) <= filters.longest
        and Levenshtein.distance(*pair) <= filters.farthest
    ]


def split_off(pairs: Sequence[Pair], count: int, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The training and the development set. A sentence's corrections stay together."""
    sources = sorted({pair.source for pair in pairs})
    if count >= len(sources):
        raise JiaoduiError(f"dev_sentences is {count}, but only {len(sources)} sentences pass the filters")
    held = set(Random(seed).sample(sources, count))
    return [pair for pair in pairs if pair.source not in held], [pair for pair in pairs if pair.source in held]


def training_and_dev(recipe: Seq2SeqRecipe, data: Path) -> tuple[list[Pair], list[Pair]]:
    read = (pair for path in recipe.train for pair in read_corrections(data_file(data, path)))
    return split_off(filtered(read, recipe.filters), recipe.dev_sentences, recipe.split_seed)


def batched_by_length(pairs: Sequence[Pair], size: int, random: Random) -> list[Pair]:
    """Each run of `size` pairs is of like length, which halves the padding. A last, partial batch is left out."""
    ordered = sorted(pairs[: len(pairs) // size * size or None], key=lambda pair: len(pair.source))
    starts = range(0, len(ordered), size)
    return [pair for start in random.sample(starts, len(starts)) for pair in ordered[start : start + size]]


class Alphabet:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self.symbols = [*_SPECIAL, *characters]
        self._ids = {char: number for number, char in enumerate(characters, len(_SPECIAL))}

    @classmethod
    def of(cls, texts: Iterable[str], fewest: int) -> "Alphabet":
        counts = Counter("".join(texts))
        kept = (char for char, count in counts.items() if count >= fewest and char != UNKNOWN_CHARACTER)
        return cls("".join(sorted(kept)))

    def __len__(self) -> int:
        return len(self.symbols)

    def encode(self, text: str) -> list[int]:
        return [START, *(self._ids.get(char, UNKNOWN) for char in text), END]

    def padded(self, texts: Iterable[str]) -> Tensor:
        columns = zip_longest(*map(self.encode, texts), fillvalue=PAD)
        return torch.from_numpy(np.array([*columns]).T.copy())

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.symbols[number] for number in ids)
