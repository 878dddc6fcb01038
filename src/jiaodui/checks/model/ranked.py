"""Spelling and grammar by the rankers for learners' text, on one shared pass through the encoder."""

import math
from collections.abc import Collection

from jiaodui.checks.model.first_pass import FirstPass, Focus, first_pass
from jiaodui.checks.model.grammar.idioms import complete_idioms
from jiaodui.checks.model.grammar.reasons import grammar_edit
from jiaodui.checks.model.learners import cascades_of
from jiaodui.checks.model.reading import reading_of
from jiaodui.checks.model.second_round import found_after
from jiaodui.checks.model.spelling.reasons import spelling_edit
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import ModelFolder
from jiaodui.runtime.session import Model
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

LONGEST_SENTENCE = 126
_FAST_DOUBT = 0.3
"""For a model without a screen, whose only way to go faster is to verify less."""
_SECOND_ROUND_MARGIN = 0.1
"""Without it, the second round would mostly let in what had just missed the threshold."""


class RankedChecker:
    works_harder_at_high = True

    def __init__(self, folder: ModelFolder, model: Model, usage: Usage, checks: Collection[str], *, fast: bool) -> None:
        self._model, self._usage, self._records = model, usage, folder.manifest.rankers
        self.simplified_only = model.network.outputs == "simplified"
        self.longest = min(model.longest, LONGEST_SENTENCE)
        settings = self._records["spelling"].verification
        self._doubt = _FAST_DOUBT if fast and not model.network.screen else settings.doubt
        self._focus = Focus(settings.suspicion)
        if fast and model.network.screen:
            bars = {check: record.suspicion_when_fast for check, record in self._records.items() if check in checks}
            self._focus = Focus(bars.get("spelling", math.inf), bars.get("grammar", math.inf), narrow=True)
        self.cascades, self._checks, self._fast = cascades_of(folder, model, usage), checks, fast

    def first_pass(self, sentence: str) -> FirstPass | None:
        return first_pass(self._model, sentence, self._focus, self._usage.suspects(sentence))

    def _worth(self, check: str, sensitivity: str) -> float:
        triage = self._records[check].triage
        if triage is None:
            return 0
        return max(triage.worth, triage.worth_when_fast * self._fast, triage.worth_below_high * (sensitivity != "high"))

    def accepts(self, edit: Edit, sensitivity: str) -> bool:
        thresholds = self._records["spelling" if edit.kind == "spelling" else "grammar"].thresholds
        return edit.confidence >= thresholds.required(sensitivity, edit.original, edit.replacement)

    def check(self, sentence: str, language: Language, sensitivity: str) -> list[Edit]:
        return self.check_after(self.first_pass(sentence), sentence, language, sensitivity)

    def check_after(self, first: FirstPass | None, sentence: str, language: Language, sensitivity: str) -> list[Edit]:
        edits = self._round(first, sentence, language, sensitivity, 0)
        if sensitivity != "high":
            return edits

        def again(mended: str) -> list[Edit]:
            second = self.first_pass(mended) if len(mended) <= self._model.longest else None
            return self._round(second, mended, language, sensitivity, _SECOND_ROUND_MARGIN)

        return edits + found_after(sentence, edits, again)

    def _round(
        self, first: FirstPass | None, sentence: str, language: Language, sensitivity: str, margin: float
    ) -> list[Edit]:
        if first is None:
            return []
        reading = reading_of(self._model, sentence, first, self._doubt, self._usage.suspects(sentence))
        checks = filter(self._checks.__contains__, self.cascades)
        found = {check: self.cascades[check].choices(reading, self._worth(check, sensitivity)) for check in checks}
        if "grammar" in found:
            found["grammar"] += complete_idioms(self._model, reading, self._usage)
        return [
            (spelling_edit if check == "spelling" else grammar_edit)(sentence, choice, language)
            for check, choices in found.items()
            for choice in choices
            if choice.confidence >= self._records[check].thresholds.high + margin
        ]
