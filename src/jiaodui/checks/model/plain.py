"""A model without a ranker: the paper's own prediction, and the likeliest tags if it has a tagger."""

from collections.abc import Collection, Iterator

import numpy as np

from jiaodui.checks.model.candidate import BLANK, Effort, Score
from jiaodui.checks.model.distributions import likeliest, log_softmax, pronunciation_scores
from jiaodui.checks.model.first_pass import FirstPass, first_pass
from jiaodui.checks.model.proposals.tags import TagReader
from jiaodui.runtime.folder import Thresholds
from jiaodui.runtime.session import Model
from jiaodui.text.alignment import Change

_LONGEST_SENTENCE = 180
_CHOICES = 3
_LEAST_TAG = 0.3
"""Under a half, since a tagger shares its probability between changes that give the same text."""
_WORTH_OFFERING = 0.02
PLAIN_THRESHOLDS = Thresholds(low=0.9, normal=0, thorough=0, high=0)
"""The papers take the likeliest output, however slight its lead."""


class PlainScorer:
    thresholds = PLAIN_THRESHOLDS
    weighs_context = False

    def __init__(self, model: Model, checks: Collection[str]) -> None:
        self._model, self._checks = model, checks
        self.simplified_only = model.network.outputs == "simplified"
        self.longest = min(model.longest, _LONGEST_SENTENCE)

    def scores(self, sentence: str, effort: Effort) -> list[Score]:
        if not (first := first_pass(self._model, sentence)):
            return []
        scores = [*self._respellings(sentence, first)] if "spelling" in self._checks else []
        if "grammar" in self._checks and (tagger := self._model.network.tagger):
            tagged = TagReader(sentence, first.tokens, first.tagging, self._model.vocabulary).rewordings(tagger)
            scores += [
                Score(change, False, p, p) for change, p, _ in tagged if p > _LEAST_TAG and BLANK not in change.new
            ]
        return scores

    def _respellings(self, sentence: str, first: FirstPass) -> Iterator[Score]:
        rows, vocabulary = first.characters, self._model.vocabulary
        if self._model.network.predicts_jointly and first.pronunciations is not None:
            rows = log_softmax(rows + pronunciation_scores(vocabulary, first.pronunciations))
        for token, row in zip(first.asked, np.exp(rows), strict=True):
            place, best = first.tokens.offsets[token], row.argmax()
            if vocabulary.output_tokens[best] != sentence[place] and vocabulary.correctable[best]:
                for column in likeliest(row, _CHOICES):
                    meant, chance = vocabulary.output_tokens[column], float(row[column])
                    offered = column == best or (chance >= _WORTH_OFFERING and vocabulary.correctable[column])
                    if offered and meant != sentence[place]:
                        yield Score(Change(place, place + 1, meant), True, chance, chance)
