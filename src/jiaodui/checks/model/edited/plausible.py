"""Other errors nearby do not make a name, or wording that others use too, any less right."""

from itertools import product

from rapidfuzz.distance import Levenshtein

from jiaodui.checks.model.edited.examiner import Knowledge
from jiaodui.checks.model.edited.weighing import Alarm, is_particle
from jiaodui.checks.model.names import in_given_name
from jiaodui.checks.model.ranking import Features
from jiaodui.hanzi.glyphs import Glyph
from jiaodui.lexicon.words import REAL_WORD, Lexicon

_IN_USE = 1.5
"""The log count at which three characters around a word are taken for wording, and not for a common typo."""
_SUFFIXES = frozenset("员者家师器性化式型率度费类级版")
"""After any word, these make another that no dictionary needs to list."""


class Plausibility:
    def __init__(self, knowledge: Knowledge) -> None:
        self._general, self._technical = knowledge.usage, knowledge.fields.usage
        self._lexicon, self._glyphs = Lexicon(knowledge.usage), knowledge.model.vocabulary.glyphs

    def sway(self, alarm: Alarm, row: Features) -> float:
        """How far the text's faultiness may raise an alarm, from 0 to 1. `row` has its usage features."""
        if is_particle(alarm.old, alarm.change.new):
            return 1
        named = in_given_name(alarm.sentence, alarm.change, self._lexicon)
        if named or self._is_reduplication(alarm, row) or self._is_derived(alarm):
            return 0
        return 0.5 if self._is_attested(alarm, row) or self._is_another_word(alarm, row) else 1

    def _is_reduplication(self, alarm: Alarm, row: Features) -> bool:
        doubled = not alarm.change.new and alarm.old * 2 in alarm.sentence
        return doubled and self._general.words.logs([alarm.old * 2])[0] > 0 and row["term_long_gain"] <= 0

    def _is_derived(self, alarm: Alarm) -> bool:
        """Nothing is missing between a word and its suffix."""
        sentence, (start, end, _), _ = alarm
        suffixed = start == end and sentence[end : end + 1] in _SUFFIXES
        return suffixed and start > 1 and self._lexicon.is_word(sentence[start - 2 : start])

    def _is_attested(self, alarm: Alarm, row: Features) -> bool:
        technical = row["field_old_most_3"] > _IN_USE and self._is_technical(alarm)
        return bool(alarm.old and alarm.change.new) and (row["field_old_most_4"] > 0 or technical)

    def _is_technical(self, alarm: Alarm) -> bool:
        """Whether a pair of characters here is clearly commoner in technical documents than in other text."""
        pairs = [alarm.sentence[at : at + 2] for at in range(max(0, alarm.change.start - 1), alarm.change.end)]
        technical, general = (usage.runs.logs(pairs) for usage in (self._technical, self._general))
        return any(a > b + 1 for a, b in zip(technical, general, strict=True))

    def _is_another_word(self, alarm: Alarm, row: Features) -> bool:
        """An input method offers a whole wrong word only if its pinyin is the same, or a key away."""
        old, new = alarm.old, alarm.change.new
        if not old or len(old) != len(new) or sorted(old) == sorted(new) or row["term_old_2"] <= REAL_WORD:
            return False
        return not all(_sound_alike(self._glyphs.get(a), self._glyphs.get(b)) for a, b in zip(old, new, strict=True))


def _sound_alike(one: Glyph | None, other: Glyph | None) -> bool:
    pairs = product(one.syllables, other.syllables) if one and other else ()
    return any(Levenshtein.distance(*pair) <= 1 for pair in pairs)
