"""Runs a stored ranker."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jiaodui.runtime.devices import open_session

Features = dict[str, float]


def feature_matrix(rows: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    return np.array([[row[name] for name in names] for row in rows], dtype=np.float32).reshape(-1, len(names))


class StoredRanker:
    def __init__(self, path: Path, names: Sequence[str]) -> None:
        self._session, self._names = open_session(path), names

    def __call__(self, rows: Sequence[Features]) -> list[float]:
        """The probability that each candidate is right."""
        if not rows:
            return []
        [confidence] = self._session.run(["confidence"], {"features": feature_matrix(rows, self._names)})
        probabilities: list[float] = confidence[:, 0].tolist()
        return probabilities


def log_odds(probability: float) -> float:
    return math.log((probability + 1e-5) / (1 - probability + 1e-5))
