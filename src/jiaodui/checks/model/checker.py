"""Takes the model through a text, a sentence at a time, and decides which of its edits stand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from jiaodui.checks.checker import Passage
from jiaodui.checks.model.cache import SentenceCache, digest
from jiaodui.checks.model.loading import SentenceChecker
from jiaodui.checks.model.names import without_names
from jiaodui.checks.model.own_terms import without_own_terms
from jiaodui.checks.model.rules import RULES, rule_of
from jiaodui.checks.model.traditional import check_as_simplified
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule, Tally
from jiaodui.lexicon.words import Lexicon
from jiaodui.runtime.workers import map_in_order
from jiaodui.text.edit import Edit, Verdict, shifted
from jiaodui.text.script import is_chinese, traditional_lead
from jiaodui.text.sentences import split_sentences


class _Job(NamedTuple):
    """A sentence to check or, with `sentence` empty, the end of the passage."""

    passage: Passage
    offset: int
    sentence: str = ""
    traditional: bool = False


class ModelChecker:
    rules: Sequence[Rule] = RULES

    def __init__(self, checker: SentenceChecker, lexicon: Lexicon, corpus: tuple[str, ...]) -> None:
        self._checker, self._lexicon, self._corpus = checker, lexicon, corpus
        self.cache = SentenceCache(list[Edit])

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        return ()

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        if not any(rule.name in preferences.rules for rule in self.rules):
            yield from (Verdict([], []) for _ in passages)
            return
        jobs = (job for passage in passages for job in self._jobs(passage))
        edits: list[Edit] = []
        for job, found in map_in_order(lambda job: (job, self._check_sentence(job, preferences)), jobs):
            edits += [shifted(edit, job.offset) for edit in found]
            job.passage.reach(job.offset)
            if not job.sentence:
                yield Verdict(self._believed(job.passage.text, edits), [])
                edits = []

    def _jobs(self, passage: Passage) -> Iterator[_Job]:
        overall = traditional_lead(passage.text)
        for offset, sentence in split_sentences(passage.text, self._checker.longest):
            if is_chinese(sentence):
                yield _Job(passage, offset, sentence, (traditional_lead(sentence) or overall) > 0)
        yield _Job(passage, len(passage.text))

    def _check_sentence(self, job: _Job, preferences: Preferences) -> list[Edit]:
        if not job.sentence:
            return []
        check = partial(self._checker.check, language=preferences.language, sensitivity=preferences.sensitivity)
        if job.traditional and self._checker.simplified_only:
            check = partial(check_as_simplified, check)
        harder = self._checker.works_harder_at_high and preferences.sensitivity == "high"
        key = digest(job.sentence, job.traditional, preferences.language, harder)
        edits = self.cache.get(key, partial(check, job.sentence))
        accepted = (edit for edit in edits if self._checker.accepts(edit, preferences.sensitivity))
        return [replace(edit, rule=edit.rule or rule_of(edit)) for edit in accepted]

    def _believed(self, text: str, edits: list[Edit]) -> list[Edit]:
        if self._lexicon.is_empty:
            return edits
        return without_names(text, without_own_terms(text, edits, self._lexicon), self._lexicon)
