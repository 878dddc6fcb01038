"""What a model folder knows of real writing, beside its encoder."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save

from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.idioms import IDIOM_LENGTH, Idioms
from jiaodui.lexicon.typos import Typos
from jiaodui.runtime.folder import COUNTS, IDIOMS, SLIPS, ModelFolder

LONGEST_WORD = 4
_LOG_WORD_TOTAL = math.log(60e6)
TABLES = ("words", "runs", "rewrites")
WORD_CLASSES = {"verb": "v", "action": "vn", "noun": "n nr ns nt nz", "modifier": "a ad z i l", "adverb": "d p"}
"""With jieba's tags. The word counts hold a word again under its class's name."""
_LEAST_IDIOM_GAIN = 6.0
"""In log-probability: how much better a text must split into words once its idiom is whole."""

Span = tuple[int, int]


def likeliest_split(words: Mapping[Span, float]) -> float:
    """The log-probability of a text's likeliest split, given the log count of each span as a word, by their ends."""
    best = {0: 0.0}
    for (start, end), count in words.items():
        if count or end - start == 1:
            best[end] = max(best.get(end, -math.inf), best[start] + count - _LOG_WORD_TOTAL)
    return best[len(best) - 1]


class Usage(NamedTuple):
    words: Counts
    runs: Counts
    """Of one to three characters in edited text."""
    idioms: Idioms
    typos: Typos
    rewrites: Counts = Counts.of({})
    """The grammar corrections in the training data."""

    @classmethod
    def empty(cls) -> "Usage":
        return cls(Counts.of({}), Counts.of({}), Idioms([]), Typos({}))

    @classmethod
    def read(cls, folder: ModelFolder) -> "Usage":
        """Empty for a model without a ranker."""
        if COUNTS not in folder.manifest.files:
            return cls.empty()
        arrays = load_file(folder.path / COUNTS)
        tables = {n: Counts(arrays[f"{n}.keys"], arrays[f"{n}.levels"]) for n in TABLES if f"{n}.keys" in arrays}
        idioms = Idioms((folder.path / IDIOMS).read_text(encoding="utf-8").split())
        return cls(idioms=idioms, typos=Typos.read(folder.path / SLIPS), **tables)

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"{name}.{part}": getattr(getattr(self, name), part) for name in TABLES for part in ("keys", "levels")}

    def write(self, folder: Path) -> None:
        (folder / COUNTS).write_bytes(save(self.arrays()))
        (folder / IDIOMS).write_text(" ".join(self.idioms.idioms), encoding="utf-8")
        self.typos.write(folder / SLIPS)

    def segment(self, text: str) -> tuple[float, dict[Span, float]]:
        """The log-probability of the likeliest split into words, and the log count of every span as a word."""
        spans = [(a, b) for b in range(1, len(text) + 1) for a in range(max(0, b - LONGEST_WORD), b)]
        words = dict(zip(spans, self.words.logs(text[a:b] for a, b in spans), strict=True))
        return likeliest_split(words), words

    def shortened_idioms(self, sentence: str) -> Iterator[tuple[int, str]]:
        """Where an idiom seems to have lost a character, and which."""
        for start in range(len(sentence) - IDIOM_LENGTH + 2):
            end = start + IDIOM_LENGTH - 1
            typed = sentence[start:end]
            for idiom, place in self.idioms.lacking_one(typed):
                before, after = sentence[max(0, start - LONGEST_WORD) : start], sentence[end : end + LONGEST_WORD]
                as_word, whole = self.words.logs([typed, idiom])
                # Three characters that edited text has without the idiom are a phrase of their own.
                if idiom not in before + typed + after and as_word <= 2 and self.runs.logs([typed])[0] <= whole:
                    gain = self.segment(before + idiom + after)[0] - self.segment(before + typed + after)[0]
                    yield from [(start + place, idiom[place])] * (gain > _LEAST_IDIOM_GAIN)
