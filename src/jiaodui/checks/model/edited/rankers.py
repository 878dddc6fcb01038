"""Runs a model folder's rankers for edited text: on a sentence, and then on all of a text's findings."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from jiaodui.checks.model.cascade import Cascade, Choice
from jiaodui.checks.model.edited.examiner import Knowledge, Sentence
from jiaodui.checks.model.edited.weighing import faultiness, in_such_a_text, is_particle, usage_features
from jiaodui.checks.model.first_pass import FirstPass
from jiaodui.checks.model.grammar.idioms import complete_idioms
from jiaodui.checks.model.grammar.reasons import grammar_edit
from jiaodui.checks.model.names import in_given_name
from jiaodui.checks.model.ranking import Features, StoredRanker, log_odds
from jiaodui.checks.model.spelling.reasons import spelling_edit
from jiaodui.checks.model.taste import before_a_verbal_noun
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.lexicon.words import REAL_WORD, Lexicon
from jiaodui.runtime.folder import EDITED_RANKERS, USAGE_RANKER, ModelFolder
from jiaodui.text.alignment import Change, swap_point
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

WORTH_WEIGHING = 0.03
_IN_USE = 1.5
"""The log count at which three characters around a word are taken for wording, and not for a common typo."""
_FAST = 4
"""How many times as likely a candidate must be for `fast` to verify it."""


class Alarm(NamedTuple):
    """A finding as its sentence alone has it."""

    sentence: str
    """Simplified."""
    change: Change
    confidence: float

    @property
    def old(self) -> str:
        return self.sentence[self.change.start : self.change.end]


class Weight(NamedTuple):
    confidence: float
    if_ordinary: float
    """What it would be if the text were as faulty as an ordinary document."""


class EditedRankers:
    def __init__(self, folder: ModelFolder, knowledge: Knowledge, checks: Collection[str], *, fast: bool) -> None:
        assert folder.manifest.edited
        self._record, self._knowledge, self._checks, self._fast = folder.manifest.edited, knowledge, checks, fast
        self._rankers = {name: StoredRanker(folder.path / name, names) for name, names in self._record.features.items()}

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
        weights = (Weight(in_such_a_text(each, degrees), each / (1 + each)) for each in odds)
        # Other errors nearby do not make a name, or wording that others use too, any less right.
        return [
            weight._replace(confidence=min(weight)) if self._is_plausible(alarm, row) else weight
            for alarm, row, weight in zip(alarms, rows, weights, strict=True)
        ]

    def _is_plausible(self, alarm: Alarm, row: Features) -> bool:
        (sentence, change, _), words = alarm, self._knowledge.usage.words
        if is_particle(alarm.old, change.new):
            return False
        doubled = not change.new and alarm.old * 2 in sentence and words.logs([alarm.old * 2])[0] > 0
        doubled = doubled and row["term_long_gain"] <= 0
        technical = row["field_old_most_3"] > _IN_USE and self._is_technical(sentence, change)
        attested = bool(alarm.old and change.new) and (row["field_old_most_4"] > 0 or technical)
        return doubled or attested or in_given_name(sentence, change, Lexicon(self._knowledge.usage))

    def _is_technical(self, sentence: str, change: Change) -> bool:
        """Whether a pair of characters here is clearly commoner in technical documents than in other text."""
        pairs = [sentence[at : at + 2] for at in range(max(0, change.start - 1), change.end)]
        own, general = (usage.runs.logs(pairs) for usage in (self._knowledge.fields.usage, self._knowledge.usage))
        return any(a > b + 1 for a, b in zip(own, general, strict=True))

    def accepts(self, alarm: Alarm, weight: Weight, sensitivity: str) -> bool:
        """`low` is applied unseen, to short records too, so it does not rest on the guess that a text is a draft."""
        particle = is_particle(alarm.old, alarm.change.new)
        bars = self._record.particle_thresholds if particle else self._record.thresholds
        if sensitivity == "low":
            return weight.confidence >= bars.low and weight.if_ordinary >= self._record.thresholds.normal
        return weight.confidence >= bars.normal


def independent(alarms: Sequence[Alarm], odds: Sequence[float]) -> list[float]:
    """The odds that tell how faulty a text is. A habit counts once, as do rival corrections; 的 for 地 tells little."""
    counted: list[float] = []
    habits: set[tuple[str, str]] = set()
    places: set[tuple[str, int]] = set()
    for each, alarm in sorted(zip(odds, alarms, strict=True), reverse=True):
        sentence, (start, end, new), _ = alarm
        habit, near = (alarm.old, new), {(sentence, at) for at in range(start, end + 1)}
        if not is_particle(*habit) and habit not in habits and places.isdisjoint(near):
            counted.append(each)
            habits.add(habit)
            places |= near
    return counted
