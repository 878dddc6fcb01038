"""The spelling check of a model without a ranker: the paper's own prediction."""

import numpy as np

from jiaodui.checks.model.cascade import WORTH_OFFERING
from jiaodui.checks.model.first_pass import Focus, first_pass
from jiaodui.checks.model.spelling.distributions import likeliest, log_softmax, pronunciation_scores
from jiaodui.checks.model.spelling.reasons import explain
from jiaodui.runtime.folder import Thresholds
from jiaodui.runtime.session import Model
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

_LONGEST_SENTENCE = 180
_CHOICES = 3
PLAIN_THRESHOLDS = Thresholds(low=0.9, normal=0, high=0)
"""The papers take the likeliest output, however slight its lead."""


class PlainChecker:
    works_harder_at_high = False

    def __init__(self, model: Model) -> None:
        self._model = model
        self.simplified_only = model.network.outputs == "simplified"
        self.longest = min(model.longest, _LONGEST_SENTENCE)

    def accepts(self, edit: Edit, sensitivity: str) -> bool:
        return edit.confidence >= PLAIN_THRESHOLDS.required(sensitivity, edit.original, edit.replacement)

    def check(self, sentence: str, language: Language, sensitivity: str) -> list[Edit]:
        first, vocabulary = first_pass(self._model, sentence, Focus()), self._model.vocabulary
        if first is None:
            return []
        scores = first.characters
        if self._model.network.predicts_jointly and first.pronunciations is not None:
            scores = log_softmax(scores + pronunciation_scores(vocabulary, first.pronunciations))
        edits = []
        for token, row in zip(first.asked, scores, strict=True):
            offset, best = first.tokens.offsets[token], row.argmax()
            typed, meant = sentence[offset], vocabulary.output_tokens[best]
            if meant != typed and vocabulary.correctable[best]:
                likely = [c for c in likeliest(row, _CHOICES)[1:] if np.exp(row[c]) >= WORTH_OFFERING]
                others = (vocabulary.output_tokens[column] for column in likely if vocabulary.correctable[column])
                offered = tuple(other for other in others if other != typed)
                reason = explain(vocabulary.glyphs[typed], vocabulary.glyphs[meant], language)
                confidence = float(np.exp(row[best]))
                edits.append(Edit(offset, offset + 1, typed, meant, "spelling", confidence, offered, reason))
        return edits
