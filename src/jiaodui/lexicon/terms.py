"""Finds the known words that a run of characters nearly is."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from jiaodui.hanzi.similarity import slur
from jiaodui.lexicon.counts import hashed

GAP = "_"


def sound_clue(syllables: Iterable[str]) -> str:
    return " ".join(map(slur, syllables))


class Terms:
    """From a clue to the one or two characters that answer it: `枚_` to 举, or `shi jian` to 时间 and 实践."""

    def __init__(self, keys: NDArray[np.uint32], answers: NDArray[np.uint32]) -> None:
        self.keys, self.answers = keys, answers

    @classmethod
    def of(cls, clues: Sequence[tuple[str, str]]) -> "Terms":
        """A clue's answers keep their order."""
        keys = hashed(clue for clue, _ in clues)
        answers = np.frombuffer("".join(answer.ljust(2) for _, answer in clues).encode("utf-16-le"), dtype="<u4")
        order = np.argsort(keys, kind="stable")
        return cls(keys[order], answers[order])

    def answer(self, clues: Iterable[str]) -> list[list[str]]:
        keys = hashed(clues)
        firsts, lasts = (np.searchsorted(self.keys, keys, side).tolist() for side in ("left", "right"))
        texts = (
            self.answers[a:b].tobytes().decode("utf-16-le") if a < b else "" for a, b in zip(firsts, lasts, strict=True)
        )
        return [[text[at : at + 2].rstrip() for at in range(0, len(text), 2)] for text in texts]
