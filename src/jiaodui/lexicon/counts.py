"""How often words and runs of characters occur: hashed, so that the table opens at once."""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

_LEVELS_PER_UNIT = 8


def hashed(texts: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(text.encode("utf-8", "replace")) for text in texts], dtype=np.uint32)


class Counts:
    def __init__(self, keys: NDArray[np.uint32], levels: NDArray[np.uint8]) -> None:
        self.keys, self.levels = keys, levels
        self._inner = keys[:-1]
        """A search in these never runs past the last key."""

    @classmethod
    def of(cls, counts: Mapping[str, float]) -> "Counts":
        # The empty text, at zero, keeps the table from being empty.
        keys = hashed(["", *counts])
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
        logs: list[float] = self.logs_of(hashed(texts)).tolist()
        return logs

    def logs_of(self, keys: NDArray[np.uint32]) -> NDArray[np.float64]:
        found = self._inner.searchsorted(keys)
        logs: NDArray[np.float64] = self.levels[found] * (self.keys[found] == keys) / _LEVELS_PER_UNIT
        return logs
