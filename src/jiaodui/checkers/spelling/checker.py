"""The spelling check, by a model with a ranker or by the paper's plain prediction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from jiaodui.checkers.spelling.distributions import log_softmax
from jiaodui.checkers.spelling.evidence import Candidate, gather_evidence
from jiaodui.checkers.spelling.features import Features, describe
from jiaodui.checkers.spelling.first_pass import first_pass
from jiaodui.checkers.spelling.reasons import explain
from jiaodui.checkers.spelling.usage import Usage
from jiaodui.runtime.folder import RANKER, ModelFolder, Thresholds
from jiaodui.runtime.session import SpellingModel, open_session
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

Choices = dict[int, list[tuple[float, str]]]
"""For each position, the probability of each replacement, best first."""

LONGEST_SENTENCE = 126
_PAPER_LONGEST_SENTENCE = 180
_WORTH_OFFERING = 0.02
_PAPER_CHOICES = 3
_FAST_DOUBT = 0.3


def feature_matrix(rows: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    return np.array([[row[name] for name in names] for row in rows], dtype=np.float32).reshape(-1, len(names))


def rank(candidates: Iterable[Candidate], probabilities: Iterable[float]) -> Choices:
    choices: Choices = defaultdict(list)
    for candidate, probability in zip(candidates, probabilities, strict=True):
        choices[candidate.offset].append((probability, candidate.char))
    return {offset: sorted(choices[offset], reverse=True) for offset in sorted(choices)}


class SpellingChecker:
    def __init__(self, folder: ModelFolder, usage: Usage, *, fast: bool) -> None:
        self._model, self._usage, self._fast = SpellingModel(folder), usage, fast
        self._record = folder.manifest.spelling_ranker
        self.simplified_only = self._model.network.outputs == "simplified"
        self.longest = min(self._model.longest, LONGEST_SENTENCE if self._record else _PAPER_LONGEST_SENTENCE)
        # The paper takes the likeliest character, however slight its lead.
        self.thresholds = Thresholds(low=0.9, normal=0, high=0)
        if self._record:
            self._ranker = open_session(folder.path / RANKER)
            self.thresholds = self._record.thresholds

    def check(self, sentence: str, language: Language) -> list[Edit]:
        """The edits of the highest sensitivity; the others are these with a higher threshold."""
        glyphs = self._model.vocabulary.glyphs
        edits = []
        for offset, ((confidence, meant), *others) in self._choose(sentence).items():
            if confidence >= self.thresholds.high:
                typed = sentence[offset]
                offered = tuple(char for probability, char in others if probability >= _WORTH_OFFERING)
                reason = explain(glyphs[typed], glyphs[meant], language)
                edits.append(Edit(offset, offset + 1, typed, meant, "spelling", confidence, offered, reason))
        return edits

    def _choose(self, sentence: str) -> Choices:
        if not self._record:
            return self._choose_as_the_paper(sentence)
        settings = self._record.verification
        if self._fast:
            settings = settings.model_copy(update={"doubt": _FAST_DOUBT})
        candidates = gather_evidence(self._model, sentence, settings, self._usage.suspects(sentence))
        if not candidates:
            return {}
        rows = describe(sentence, candidates, self._model.vocabulary, self._usage)
        inputs = {"features": feature_matrix(rows, self._record.features)}
        return rank(candidates, self._ranker.run(["confidence"], inputs)[0][:, 0].tolist())

    def _choose_as_the_paper(self, sentence: str) -> Choices:
        first, vocabulary = first_pass(self._model, sentence), self._model.vocabulary
        if first is None:
            return {}
        jointly = self._model.network.predicts_jointly
        scores = log_softmax(first.characters + first.pronunciations) if jointly else first.characters
        choices = {}
        for token, row in zip(first.asked, scores, strict=True):
            offset = first.tokens.offsets[token]
            typed, best = vocabulary.columns[sentence[offset]], row.argmax()
            if best != typed and vocabulary.correctable[best]:
                choices[offset] = [
                    (float(np.exp(row[column])), vocabulary.output_tokens[column])
                    for column in np.argsort(-row, kind="stable")[:_PAPER_CHOICES]
                    if column != typed and vocabulary.correctable[column]
                ]
        return choices
