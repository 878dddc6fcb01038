"""A sentence's candidates, described for the triage and then for the ranker. Fitting and scoring share this."""

from collections.abc import Collection, Iterable
from functools import cache

from jiaodui.checks.model.candidate import Candidate, Features
from jiaodui.checks.model.features import Describer
from jiaodui.checks.model.proposals.characters import respellings
from jiaodui.checks.model.proposals.tags import TagReader
from jiaodui.checks.model.proposals.words import NearWords
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.taste import is_only_for_learners
from jiaodui.checks.model.verify import Verifier
from jiaodui.lexicon.tables import Tables
from jiaodui.text.edit import splice

Described = list[tuple[Candidate, Features]]

# Garbled text is doubtful everywhere; this bounds its cost.
_MOST_CANDIDATES = 24


class Examination:
    def __init__(self, reading: Reading, tables: Tables, checks: Collection[str], *, learner: bool) -> None:
        self._reading, self._tables = reading, tables
        self._describe = cache(Describer(reading, tables).features)
        found = self._distinct(self._proposals(checks))
        for_anyone = [c for c in found if not is_only_for_learners(reading.sentence, c.change)]
        for_learners = [c for c in found if learner and c not in for_anyone]
        self._candidates = for_anyone[:_MOST_CANDIDATES] + for_learners[:_MOST_CANDIDATES]

    def _proposals(self, checks: Collection[str]) -> list[Candidate]:
        reading, near, found = self._reading, NearWords(self._reading, self._tables), []
        if "spelling" in checks:
            found += [*respellings(reading, self._tables), *near.respellings()]
        if "grammar" in checks and (tagger := reading.model.network.tagger):
            tags = TagReader(reading.sentence, reading.first.tokens, reading.first.tagging, reading.vocabulary)
            found += [*tags.rewordings(tagger), *near.rewordings()]
        return found

    def _distinct(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """The likeliest first; of those that give the same sentence, only one."""
        sentence = self._reading.sentence
        by_result: dict[str, Candidate] = {}
        for candidate in sorted(candidates, key=lambda candidate: -candidate.chance):
            by_result.setdefault(splice(sentence, [candidate.change]), candidate)
        by_result.pop(sentence, None)
        return [*by_result.values()]

    def proposed(self) -> Described:
        return [(candidate, self._describe(candidate)) for candidate in self._candidates]

    def verified(self, shapes: Collection[tuple[int, int, int]]) -> Described:
        verifier = Verifier(self._reading, self._tables.general.runs)
        groups = ([candidate for candidate in self._candidates if candidate.shape == shape] for shape in sorted(shapes))
        return [
            (each, self._describe(each) | evidence) for alike in groups for each, evidence in verifier.verified(alike)
        ]
