"""Spelling and grammar by a model with rankers, on one shared pass through its encoder."""

import math
from collections.abc import Collection

from jiaodui.checks.model.cascade import Cascade, Choice, Examiner
from jiaodui.checks.model.first_pass import Focus
from jiaodui.checks.model.grammar.examiner import GrammarExaminer
from jiaodui.checks.model.grammar.idioms import complete_idioms
from jiaodui.checks.model.grammar.reasons import grammar_edit
from jiaodui.checks.model.ranking import StoredRanker
from jiaodui.checks.model.reading import read
from jiaodui.checks.model.second_round import found_after
from jiaodui.checks.model.spelling.examiner import SpellingExaminer
from jiaodui.checks.model.spelling.reasons import explain
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import RANKER_FILES, ModelFolder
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
        self._cascades, self._fast = {}, fast
        for check in filter(checks.__contains__, self._records):
            record, (ranker, triage) = self._records[check], RANKER_FILES[check]
            kind = SpellingExaminer if check == "spelling" else GrammarExaminer
            examiner: Examiner = kind(model, usage, record.verification)
            self._cascades[check] = Cascade(
                examiner,
                StoredRanker(folder.path / triage, record.triage.features) if record.triage else None,
                StoredRanker(folder.path / ranker, record.features),
            )

    def _worth(self, check: str, sensitivity: str) -> float:
        triage = self._records[check].triage
        if triage is None:
            return 0
        return max(triage.worth, triage.worth_when_fast * self._fast, triage.worth_below_high * (sensitivity != "high"))

    def accepts(self, edit: Edit, sensitivity: str) -> bool:
        thresholds = self._records["spelling" if edit.kind == "spelling" else "grammar"].thresholds
        return edit.confidence >= thresholds.required(sensitivity, edit.original, edit.replacement)

    def check(self, sentence: str, language: Language, sensitivity: str) -> list[Edit]:
        edits = self._round(sentence, language, sensitivity, 0)
        if sensitivity != "high":
            return edits

        def again(mended: str) -> list[Edit]:
            fits = len(mended) <= self._model.longest
            return self._round(mended, language, sensitivity, _SECOND_ROUND_MARGIN) if fits else []

        return edits + found_after(sentence, edits, again)

    def _round(self, sentence: str, language: Language, sensitivity: str, margin: float) -> list[Edit]:
        reading = read(self._model, sentence, self._usage, self._doubt, self._focus)
        if reading is None:
            return []
        found = {check: c.choices(reading, self._worth(check, sensitivity)) for check, c in self._cascades.items()}
        if "grammar" in found:
            found["grammar"] += complete_idioms(self._model, reading, self._usage)
        return [
            (self._spelling_edit if check == "spelling" else grammar_edit)(sentence, choice, language)
            for check, choices in found.items()
            for choice in choices
            if choice.confidence >= self._records[check].thresholds.high + margin
        ]

    def _spelling_edit(self, sentence: str, choice: Choice, language: Language) -> Edit:
        (start, end, meant), glyphs = choice.change, self._model.vocabulary.glyphs
        reason = explain(glyphs[sentence[start]], glyphs[meant], language)
        return Edit(start, end, sentence[start], meant, "spelling", choice.confidence, choice.alternatives, reason)
