"""Runs a model folder's rankers for edited text: on a sentence, and then on all of a text's findings."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from jiaodui.checks.model.cascade import Cascade, Choice
from jiaodui.checks.model.edited.examiner import Knowledge, Sentence
from jiaodui.checks.model.edited.plausible import Plausibility
from jiaodui.checks.model.edited.weighing import Alarm, faultiness, in_such_a_text, independent, usage_features
from jiaodui.checks.model.first_pass import FirstPass
from jiaodui.checks.model.grammar.idioms import complete_idioms
from jiaodui.checks.model.grammar.reasons import grammar_edit
from jiaodui.checks.model.ranking import StoredRanker, log_odds
from jiaodui.checks.model.spelling.reasons import spelling_edit
from jiaodui.checks.model.taste import before_a_verbal_noun
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.lexicon.words import REAL_WORD
from jiaodui.runtime.folder import EDITED_RANKERS, USAGE_RANKER, Bars, ModelFolder
from jiaodui.text.alignment import Change, swap_point
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

WORTH_WEIGHING = 0.03
_FAST = 4
"""How many times as likely a candidate must be for `fast` to verify it."""


class Weight(NamedTuple):
    confidence: float
    if_ordinary: float
    """What it would be if the text were as faulty as an ordinary document."""


class EditedRankers:
    def __init__(self, folder: ModelFolder, knowledge: Knowledge, checks: Collection[str], *, fast: bool) -> None:
        assert folder.manifest.edited
        self._record, self._knowledge, self._checks, self._fast = folder.manifest.edited, knowledge, checks, fast
        self._rankers = {name: StoredRanker(folder.path / name, names) for name, names in self._record.features.items()}
        self._plausibility = Plausibility(knowledge)

    def check(self, text: str, first: FirstPass | None, language: Language) -> list[Edit]:
        """Edits that have yet to be weighed."""
        edits = []
        for choice in self._choices(text, first) if first else ():
            start, end, new = choice.change
            if "spelling" in self._checks and end - start == len(new) and not swap_point(text[start:end], new):
                edits.append(spelling_edit(text, choice, language))
            elif "grammar" in self._checks:
                edits.append(grammar_edit(text, choice, language))
        return edits

    def _choices(self, text: str, first: FirstPass) -> list[Choice]:
        sentence, choices = Sentence(self._knowledge, text, first, self._checks), []
        for check in {*self._checks, "grammar"} & EDITED_RANKERS.keys():
            rank, triage = (self._rankers[name] for name in EDITED_RANKERS[check])
            worth = self._record.worth * (_FAST if self._fast else 1)
            choices += Cascade(sentence.examiner(check), triage, rank).choices(sentence.reading, worth)
        if "grammar" in self._checks:
            choices += complete_idioms(self._knowledge.model, sentence.reading, self._knowledge.usage)
        return sorted(c for c in choices if c.confidence >= WORTH_WEIGHING and not self._is_no_cure(text, c.change))

    def _is_no_cure(self, text: str, change: Change) -> bool:
        start, end, new = change
        doubles = end - start == len(new) == 1 and new in (text[start - 1 : start], text[end : end + 1])
        return (doubles and self._knowledge.usage.words.logs([new * 2])[0] < REAL_WORD) or before_a_verbal_noun(
            text, change
        )

    def weigh(self, alarms: Sequence[Alarm], own: OwnUsage, characters: int) -> list[Weight]:
        """For each of a text's alarms. `own` holds the text, of which `characters` were read."""
        record = self._record
        rows = [usage_features(*alarm, own, self._knowledge.fields) for alarm in alarms]
        odds = [math.exp(record.slope * log_odds(p) + record.shift) for p in self._rankers[USAGE_RANKER](rows)]
        degrees = faultiness(independent(alarms, odds), record.error_rate * characters, record.faulty_share)
        return [
            Weight(in_such_a_text(each, degrees, self._plausibility.sway(alarm, row)), each / (1 + each))
            for alarm, row, each in zip(alarms, rows, odds, strict=True)
        ]

    def accepts(self, alarm: Alarm, weight: Weight, sensitivity: str) -> bool:
        """`low` is applied unseen, to short records too, so it does not rest on the guess that a text is a draft."""
        bars: Bars = getattr(self._record, alarm.bars) or self._record.thresholds
        if sensitivity == "low":
            return weight.confidence >= bars.low and weight.if_ordinary >= self._record.thresholds.normal
        return weight.confidence >= bars.normal / (3 if sensitivity == "thorough" else 1)
