"""How often words, character runs and known slips occur: hashed, so that the table opens at once."""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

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

    def logs(self, texts: Iterable[str]) -> list[float]:
        """log(1 + count) for each text."""
        keys = _keys(texts)
        found = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        logs: list[float] = (self.levels[found] * (self.keys[found] == keys) / _LEVELS_PER_UNIT).tolist()
        return logs


def write_counts(path: Path, tables: Mapping[str, Counts]) -> None:
    arrays = {f"{name}.{part}": getattr(t, part) for name, t in tables.items() for part in ("keys", "levels")}
    path.write_bytes(save(arrays))


def read_counts(path: Path) -> dict[str, Counts]:
    arrays = load_file(path)
    names = {key.partition(".")[0] for key in arrays}
    return {name: Counts(arrays[f"{name}.keys"], arrays[f"{name}.levels"]) for name in names}
