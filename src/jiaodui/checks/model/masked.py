"""Lets a rule ask the encoder what fits a gap."""

import math
from collections.abc import Sequence
from functools import partial

from jiaodui.checks.model.cache import SentenceCache, digest
from jiaodui.checks.model.distributions import log_softmax
from jiaodui.runtime.session import Model

_REACH = 24


class MaskedEncoder:
    def __init__(self, model: Model) -> None:
        self._model, self.cache = model, SentenceCache(list[float])

    def log_probabilities(self, before: str, options: Sequence[str], after: str) -> list[float]:
        """An option with a character that the model lacks gets -inf."""
        ask = partial(self._asked, before, options, after)
        return list(self.cache.get(digest("gap", before, tuple(options), after), ask))

    def _asked(self, before: str, options: Sequence[str], after: str) -> list[float]:
        vocabulary, scores = self._model.vocabulary, {"": 0.0}
        for length in {len(option) for option in options} - {0}:
            reach = min(_REACH, (self._model.longest - length) // 2)
            left, right = vocabulary.encode(before[-reach:]).ids[:-1], vocabulary.encode(after[:reach]).ids[1:]
            logits = self._model.run([*left, *[vocabulary.mask] * length, *right], range(len(left), len(left) + length))
            rows = log_softmax(logits.characters)
            for option in options:
                if len(option) == length and all(char in vocabulary.columns for char in option):
                    scores[option] = sum(float(rows[i, vocabulary.columns[char]]) for i, char in enumerate(option))
        return [scores.get(option, -math.inf) for option in options]
