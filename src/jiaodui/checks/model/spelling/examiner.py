"""The spelling check's candidates, described for its rankers."""

from collections.abc import Collection, Hashable, Sequence

from jiaodui.checks.model.cascade import Candidate
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.spelling.evidence import Partners, Respelling, find_partners, unverified, verified
from jiaodui.checks.model.spelling.features import describe
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import Verification
from jiaodui.runtime.session import Model
from jiaodui.text.alignment import Change


class SpellingExaminer:
    def __init__(self, model: Model, usage: Usage, settings: Verification) -> None:
        self._model, self._usage, self._settings = model, usage, settings

    def propose(self, reading: Reading) -> list[Candidate]:
        return self._candidates(reading.sentence, self.respellings(reading))

    def respellings(self, reading: Reading) -> list[Respelling]:
        vocabulary, least = self._model.vocabulary, self._settings.doubt
        return unverified(reading.sentence, reading.doubts, self._partners(reading), vocabulary, least)

    def verify(self, reading: Reading, questions: Collection[Hashable] | None) -> list[Candidate]:
        sentence, partners = reading.sentence, self._partners(reading)
        doubts = [doubt for doubt in reading.doubts if questions is None or doubt.place in questions]
        return self._candidates(
            sentence, verified(self._model, sentence, reading.tokens, doubts, partners, self._settings)
        )

    def _partners(self, reading: Reading) -> Partners:
        return find_partners(reading.doubts, self._model.vocabulary, self._usage.words, self._settings.partner)

    def _candidates(self, sentence: str, respellings: Sequence[Respelling]) -> list[Candidate]:
        rows = describe(sentence, respellings, self._model.vocabulary, self._usage)
        return [
            Candidate(Change(c.offset, c.offset + 1, c.char), c.offset, row)
            for c, row in zip(respellings, rows, strict=True)
        ]
