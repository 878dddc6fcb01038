"""From PLOME's logits to its character and joint distributions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jiaodui.runtime.session import Floats
from jiaodui.runtime.vocabulary import Vocabulary

_EVERY = slice(None)


def log_softmax(logits: Floats) -> Floats:
    shifted: Floats = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def entropy(log_probabilities: Floats) -> float:
    return float(-(np.exp(log_probabilities) * log_probabilities).sum())


def likeliest(scores: Floats, count: int) -> list[int]:
    """The columns of the highest scores, in order."""
    best = np.sort(np.argpartition(-scores, min(count, len(scores)) - 1)[:count])
    columns: list[int] = best[np.argsort(-scores[best], kind="stable")].tolist()
    return columns


def prior_cells(vocabulary: Vocabulary, typed: Sequence[str]) -> NDArray[np.intp]:
    """[typed, outputs]: where each pair of characters stands in the flattened table of the prior."""
    cells = np.zeros((len(typed), len(vocabulary.outputs)), dtype=np.intp)
    for row, char in enumerate(typed):
        cells[row] = vocabulary.similarity.compare(vocabulary.glyphs[char]).cell
    return cells


def pronunciation_scores(vocabulary: Vocabulary, logits: Floats, columns: list[int] | slice = _EVERY) -> Floats:
    """[positions, columns]: the log-probability of each character's pronunciation (equation 7).

    A character with several readings takes its likeliest, so that it gains nothing by having many.
    """
    first, *others = vocabulary.pronunciations[:, columns]
    syllables = log_softmax(logits)
    scores = syllables[:, first]
    for readings in others:
        held = np.flatnonzero(readings)
        scores[:, held] = np.maximum(scores[:, held], syllables[:, readings[held]])
    return scores
