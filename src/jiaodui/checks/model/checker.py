"""Takes the model through a text, a sentence at a time, and decides which of its edits stand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from jiaodui.checks.checker import Passage
from jiaodui.checks.model.cache import SentenceCache, digest
from jiaodui.checks.model.edited.rankers import EditedRankers
from jiaodui.checks.model.edited.weighing import Alarm
from jiaodui.checks.model.loading import SentenceChecker
from jiaodui.checks.model.names import without_names
from jiaodui.checks.model.own_terms import without_own_terms
from jiaodui.checks.model.ranked import RankedChecker
from jiaodui.checks.model.rules import RULES, TASTE, rule_of
from jiaodui.checks.model.spelling.words import joined, with_word
from jiaodui.checks.model.taste import is_taiwanese, taste_rule
from jiaodui.checks.model.traditional import in_own_script
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule, Tally
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.lexicon.words import Lexicon
from jiaodui.runtime.workers import map_in_order
from jiaodui.text.alignment import Change
from jiaodui.text.edit import Edit, Verdict, shifted
from jiaodui.text.script import follows_hong_kong, is_chinese, to_simplified, traditional_lead
from jiaodui.text.sentences import split_sentences


class Opinions(NamedTuple):
    """What each set of rankers makes of a sentence alone. No threshold has been applied."""

    learners: list[Edit]
    edited: list[Edit]


class _Sentence(NamedTuple):
    offset: int
    written: str
    read: str
    """In the script that the model reads."""
    traditional: bool


def _change(edit: Edit) -> Change:
    return Change(edit.start, edit.end, edit.replacement)


class ModelChecker:
    rules: Sequence[Rule] = RULES

    def __init__(
        self, checker: SentenceChecker, edited: EditedRankers | None, lexicon: Lexicon, corpus: tuple[str, ...]
    ) -> None:
        self._checker, self._edited, self._lexicon, self._corpus = checker, edited, lexicon, corpus
        self.cache = SentenceCache(Opinions)

    @cached_property
    def _corpus_usage(self) -> OwnUsage:
        return OwnUsage(self._corpus)

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        return ()

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        if not any(rule.name in preferences.rules for rule in self.rules):
            yield from (Verdict([], []) for _ in passages)
            return
        # None ends a passage.
        jobs = (
            (passage, sentence) for passage in passages for sentence in chain(self._sentences(passage.text), [None])
        )
        found: list[tuple[_Sentence, Opinions]] = []
        characters = 0
        for passage, sentence, opinions in map_in_order(lambda job: (*job, self._opinions(job[1], preferences)), jobs):
            passage.reach(sentence.offset if sentence else len(passage.text))
            if sentence:
                found += [(sentence, opinions)] if any(opinions) else []
                characters += len(sentence.read)
            else:
                yield Verdict(self._standing(passage.text, found, characters, preferences), [])
                found, characters = [], 0

    def _sentences(self, text: str) -> Iterator[_Sentence]:
        overall = traditional_lead(text)
        for offset, sentence in split_sentences(text, self._checker.longest):
            if is_chinese(sentence):
                traditional = (traditional_lead(sentence) or overall) > 0
                read = to_simplified(sentence) if traditional and self._checker.simplified_only else sentence
                yield _Sentence(offset, sentence, read, traditional)

    def _opinions(self, sentence: _Sentence | None, preferences: Preferences) -> Opinions:
        if not sentence:
            return Opinions([], [])
        high = preferences.sensitivity == "high"
        for_learners = high or not self._edited or not TASTE.isdisjoint(preferences.rules)
        key = digest(sentence.read, preferences.language, high and self._checker.works_harder_at_high, for_learners)
        return self.cache.get(key, partial(self._examine, sentence.read, preferences, for_learners))

    def _examine(self, sentence: str, preferences: Preferences, for_learners: bool) -> Opinions:
        checker, language, sensitivity = self._checker, preferences.language, preferences.sensitivity
        if not self._edited:
            return Opinions(checker.check(sentence, language, sensitivity), [])
        assert isinstance(checker, RankedChecker)
        first = checker.first_pass(sentence)
        learners = checker.check_after(first, sentence, language, sensitivity) if for_learners else []
        return Opinions(learners, self._edited.check(sentence, first, language))

    def _standing(
        self, text: str, found: Sequence[tuple[_Sentence, Opinions]], characters: int, preferences: Preferences
    ) -> list[Edit]:
        hong_kong = any(sentence.traditional for sentence, _ in found) and follows_hong_kong(text)

        def placed(edits: Iterable[tuple[_Sentence, Edit]]) -> list[Edit]:
            return [each for pair in edits for each in self._placed(*pair, hong_kong, preferences)]

        learners = placed(
            (s, edit) for s, opinions in found for edit in self._accepted(s, opinions.learners, preferences)
        )
        if not self._lexicon.is_empty:
            learners = without_names(text, without_own_terms(text, learners, self._lexicon), self._lexicon)
        unweighed = [(sentence, edit) for sentence, opinions in found for edit in opinions.edited]
        edited = placed(self._weighed(text, unweighed, characters, preferences.sensitivity))
        # The surer of two rivals stands, and half of a word is always surer than the whole.
        words = {at for e in learners if e.kind == "spelling" and len(e.original) > 1 for at in range(e.start, e.end)}
        return learners + [edit for edit in edited if len(edit.original) != 1 or edit.start not in words]

    def _accepted(self, sentence: _Sentence, edits: Sequence[Edit], preferences: Preferences) -> list[Edit]:
        """Where there are rankers for edited text, those for learners add only matters of taste below `high`."""
        only_taste = self._edited and preferences.sensitivity != "high"
        accepted = [
            edit
            for edit in edits
            if self._checker.accepts(edit, preferences.sensitivity)
            and (sentence.traditional or not is_taiwanese(sentence.read, _change(edit)))
        ]
        words = joined(sentence.read, accepted, self._lexicon, preferences.language)
        named = (replace(edit, rule=taste_rule(sentence.read, _change(edit))) for edit in words)
        kept = (edit for edit in named if edit.rule or not only_taste)
        return [replace(edit, safe=not self._edited and self._checker.accepts(edit, "low")) for edit in kept]

    def _weighed(
        self, text: str, edits: Sequence[tuple[_Sentence, Edit]], characters: int, sensitivity: str
    ) -> Iterator[tuple[_Sentence, Edit]]:
        if self._edited and edits:
            alarms = [Alarm(sentence.read, _change(edit), edit.confidence) for sentence, edit in edits]
            weights = self._edited.weigh(alarms, OwnUsage([text], self._corpus_usage), characters)
            for (sentence, edit), alarm, weight in zip(edits, alarms, weights, strict=True):
                if self._edited.accepts(alarm, weight, sensitivity):
                    sure = self._edited.accepts(alarm, weight, "low")
                    yield sentence, replace(edit, confidence=weight.confidence, safe=sure)

    def _placed(self, sentence: _Sentence, edit: Edit, hong_kong: bool, preferences: Preferences) -> Iterator[Edit]:
        """The edit as users see it, unless the sentence's own script has it already."""
        converted = sentence.traditional and self._checker.simplified_only
        own = in_own_script(edit, sentence.written, sentence.read, hong_kong=hong_kong) if converted else edit
        if own:
            own = with_word(sentence.written, own, self._lexicon, preferences.language)
            yield shifted(replace(own, rule=own.rule or rule_of(own)), sentence.offset)
