"""Takes the model through a text, a sentence at a time, and decides which of its scores become edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, Protocol

from jiaodui.checks.checker import Passage
from jiaodui.checks.model.cache import SentenceCache, digest
from jiaodui.checks.model.candidate import Effort, Score
from jiaodui.checks.model.context import Finding, care_term, lowered, usage_terms
from jiaodui.checks.model.reasons import edit_of, with_word
from jiaodui.checks.model.rules import RULES, TASTE, rule_of
from jiaodui.checks.model.taste import taste_rule
from jiaodui.checks.model.traditional import in_own_script
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule, Tally
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.lexicon.words import Lexicon
from jiaodui.runtime.folder import Thresholds
from jiaodui.runtime.workers import map_in_order
from jiaodui.text.edit import Edit, Verdict, shifted
from jiaodui.text.script import follows_hong_kong, is_chinese, to_simplified, traditional_lead
from jiaodui.text.sentences import split_sentences


class Scorer(Protocol):
    longest: int
    simplified_only: bool
    thresholds: Thresholds
    weighs_context: bool
    """The papers' models go by the sentence alone."""

    def scores(self, sentence: str, effort: Effort) -> list[Score]:
        """They may overlap, and no threshold has been applied."""


class _Sentence(NamedTuple):
    offset: int
    written: str
    read: str
    """In the script that the model reads."""
    traditional: bool


class _Decision(NamedTuple):
    score: Score
    confidence: float
    safe: bool
    rule: str
    """That of a matter of taste; for an error, nothing."""


class ModelChecker:
    rules: Sequence[Rule] = RULES

    def __init__(self, scorer: Scorer, lexicon: Lexicon, corpus: tuple[str, ...]) -> None:
        self._scorer, self._lexicon, self._corpus = scorer, lexicon, corpus
        self.cache = SentenceCache(list[Score])

    @cached_property
    def _corpus_usage(self) -> OwnUsage:
        return OwnUsage(self._corpus)

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        return ()

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        if not any(rule.name in preferences.rules for rule in self.rules):
            yield from (Verdict([], []) for _ in passages)
            return
        # Matters of taste are what teachers correct in learners' text, so they are scored as a learner's.
        learner = preferences.sensitivity == "high" or not TASTE.isdisjoint(preferences.rules)
        effort = Effort(preferences.sensitivity in ("thorough", "high"), learner)
        # None ends a passage.
        jobs = (
            (passage, sentence) for passage in passages for sentence in chain(self._sentences(passage.text), [None])
        )
        found: list[tuple[_Sentence, Score]] = []
        characters = 0
        for passage, sentence, scores in map_in_order(lambda job: (*job, self._scores(job[1], effort)), jobs):
            passage.reach(sentence.offset if sentence else len(passage.text))
            if sentence:
                found += [(sentence, score) for score in scores]
                characters += len(sentence.read)
            else:
                yield Verdict([*self._edits(passage.text, found, characters, preferences)], [])
                found, characters = [], 0

    def _sentences(self, text: str) -> Iterator[_Sentence]:
        overall = traditional_lead(text)
        for offset, sentence in split_sentences(text, self._scorer.longest):
            if is_chinese(sentence):
                traditional = (traditional_lead(sentence) or overall) > 0
                read = to_simplified(sentence) if traditional and self._scorer.simplified_only else sentence
                yield _Sentence(offset, sentence, read, traditional)

    def _scores(self, sentence: _Sentence | None, effort: Effort) -> list[Score]:
        if not sentence:
            return []
        return self.cache.get(digest(sentence.read, *effort), partial(self._scorer.scores, sentence.read, effort))

    def _edits(
        self, text: str, found: Sequence[tuple[_Sentence, Score]], characters: int, preferences: Preferences
    ) -> Iterator[Edit]:
        findings = [Finding(sentence.read, score) for sentence, score in found]
        usage, care = [0.0] * len(found), 0.0
        if found and self._scorer.weighs_context:
            usage = usage_terms(findings, OwnUsage([text], self._corpus_usage), self._lexicon)
            care = care_term(findings, characters)
        rivals: dict[tuple[_Sentence, int, int], list[_Decision]] = defaultdict(list)
        for (sentence, score), finding, excuse in zip(found, findings, usage, strict=True):
            rivals[sentence, *score.change[:2]].append(self._decided(finding, excuse, care, preferences.sensitivity))
        hong_kong = any(sentence.traditional for sentence, _ in found) and follows_hong_kong(text)
        for (sentence, _, _), decisions in rivals.items():
            best, *others = sorted(decisions, key=lambda decision: -decision.confidence)
            least = getattr(self._scorer.thresholds, preferences.sensitivity)
            if best.confidence >= (min(least, self._scorer.thresholds.high) if best.rule else least):
                yield from self._placed(sentence, best, others, hong_kong, preferences)

    def _decided(self, finding: Finding, usage: float, care: float, sensitivity: str) -> _Decision:
        score, thresholds = finding.score, self._scorer.thresholds
        at_normal = lowered(score.native, usage + care)
        safe = at_normal >= thresholds.low
        as_native = lowered(score.native, usage) if sensitivity == "thorough" else at_normal
        as_learner, taste = lowered(score.learner, usage), taste_rule(finding.sentence, score.change)
        is_error = as_native >= getattr(thresholds, "normal" if sensitivity == "high" else sensitivity)
        if not self._scorer.weighs_context:
            return _Decision(score, as_native, safe, taste)
        if sensitivity == "high" or (taste and not is_error):
            confidence = max(as_learner, as_native * is_error)
            return _Decision(score, confidence, safe, "" if is_error else taste)
        return _Decision(score, as_native, safe, "")

    def _placed(
        self,
        sentence: _Sentence,
        best: _Decision,
        others: Sequence[_Decision],
        hong_kong: bool,
        preferences: Preferences,
    ) -> Iterator[Edit]:
        """The edit as users see it, unless the sentence's own script has it already."""
        offered = dict.fromkeys(other.score.change.new for other in others if other.confidence)
        alternatives = tuple(new for new in offered if new and new != best.score.change.new)
        edit = edit_of(sentence.read, best.score, preferences.language)
        edit = replace(edit, confidence=best.confidence, alternatives=alternatives, rule=best.rule, safe=best.safe)
        converted = sentence.traditional and self._scorer.simplified_only
        if own := (in_own_script(edit, sentence.written, sentence.read, hong_kong=hong_kong) if converted else edit):
            own = with_word(sentence.written, own, self._lexicon, preferences.language)
            yield shifted(replace(own, rule=own.rule or rule_of(own)), sentence.offset)
