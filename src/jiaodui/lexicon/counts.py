"""How often words and runs of characters occur: hashed, so that the table opens at once."""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

_LEVELS_PER_UNIT = 8


def _keys(texts: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter((zlib.crc32(text.encode(errors="replace")) for text in texts), dtype=np.uint32)


class Counts:
    def __init__(self, keys: NDArray[np.uint32], levels: NDArray[np.uint8]) -> None:
        self.keys, self.levels = keys, levels

    @classmethod
    def of(cls, counts: Mapping[str, int]) -> "Counts":
        # The empty text, at zero, keeps the table from being empty.
        keys = _keys(["", *counts])
        levels = np.round(np.log1p([0, *counts.values()]) * _LEVELS_PER_UNIT).astype(np.uint8)
        order = np.argsort(keys, kind="stable")
        return cls(keys[order], levels[order])

    def plus(self, other: "Counts", weight: float) -> "Counts":
        keys, places = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        own, added = (np.expm1(table.levels / _LEVELS_PER_UNIT) for table in (self, other))
        sums = np.bincount(places, np.concatenate([own, weight * added]))
        return Counts(keys, np.round(np.log1p(sums) * _LEVELS_PER_UNIT).astype(np.uint8))

    def logs(self, texts: Iterable[str]) -> list[float]:
        """log(1 + count) for each text."""
        keys = _keys(texts)
        found = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        logs: list[float] = (self.levels[found] * (self.keys[found] == keys) / _LEVELS_PER_UNIT).tolist()
        return logs
