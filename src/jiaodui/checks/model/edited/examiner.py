"""The candidates in one sentence of edited text: the two checks' own, and those of the word lists."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from jiaodui.checks.model.cascade import Candidate, Cascade, Examiner, Rank
from jiaodui.checks.model.edited.features import change_features
from jiaodui.checks.model.edited.near_words import NearWords
from jiaodui.checks.model.edited.promise import promising
from jiaodui.checks.model.first_pass import FirstPass
from jiaodui.checks.model.grammar.examiner import GrammarExaminer
from jiaodui.checks.model.grammar.rewordings import BLANK, Rewording, distinct
from jiaodui.checks.model.ranking import Features, log_odds
from jiaodui.checks.model.reading import Reading, reading_of
from jiaodui.checks.model.spelling.distributions import entropy, log_softmax
from jiaodui.checks.model.spelling.evidence import Respelling
from jiaodui.checks.model.spelling.examiner import SpellingExaminer
from jiaodui.checks.model.taste import is_disputed, is_punctuation, is_taiwanese
from jiaodui.lexicon.fields import Fields
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import Verification
from jiaodui.runtime.session import Model
from jiaodui.text.alignment import Change

_MASKED = Verification(doubt=0.004, reach=16, partner=0.25)
_TAGGED = Verification(doubt=0.015, reach=12, candidates=2)
# What else the tagger is less sure of is a learner's error, or taste.
_LEAST_TAGGED = {"delete": 0.0, "swap": 0.0, "insert": 0.05, "replace": 0.2}
_MOST = 12
_NOT_MASKED = {"old_masked": 0.0, "old_masked_lead": 0.0, "old_masked_entropy": 0.0}


class Knowledge(NamedTuple):
    model: Model
    usage: Usage
    fields: Fields
    learners: Mapping[str, Cascade]
    """Each check's cascade for learners' text, whose opinions are features here."""


class Sentence:
    def __init__(self, knowledge: Knowledge, text: str, first: FirstPass, checks: Collection[str]) -> None:
        self.knowledge, self.text, self.checks = knowledge, text, checks
        self.near = NearWords(text, first, knowledge.model.vocabulary, knowledge.fields)
        fields = knowledge.fields.usage
        self.known = fields.typos.suspects(text, fields.runs) | knowledge.usage.suspects(text)
        """Familiar typos, by position."""
        self.reading = reading_of(knowledge.model, text, first, _MASKED.doubt, self.near.suspects() | self.known)

    def examiner(self, check: str) -> Examiner:
        """That of grammar can verify any change, so it takes misspelt words of two characters too."""
        examiner = _Characters(self) if check == "spelling" else _Rewordings(self)
        return _Enriched(self, examiner, self.knowledge.learners[check])

    def promising(self, chances: Sequence[tuple[Change, float]]) -> list[bool]:
        return promising(self.text, chances, [self.knowledge.usage.runs, self.knowledge.fields.usage.runs])


class _Characters(SpellingExaminer):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence.knowledge.model, sentence.knowledge.usage, _MASKED)
        self._sentence = sentence

    def respellings(self, reading: Reading) -> list[Respelling]:
        found = super().respellings(reading)
        kept = self._sentence.promising([(Change(c.offset, c.offset + 1, c.char), c.evidence["first"]) for c in found])
        return [c for c, keep in zip(found, kept, strict=True) if keep or self._sentence.known.get(c.offset) == c.char]


class _Rewordings(GrammarExaminer):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence.knowledge.model, sentence.knowledge.usage, _TAGGED)
        self._sentence = sentence

    def rewordings(self, reading: Reading) -> list[Rewording]:
        return self._found

    @cached_property
    def _found(self) -> list[Rewording]:
        sentence = self._sentence
        found: list[Rewording] = []
        if "spelling" in sentence.checks:
            found += sentence.near.homophones(sentence.reading.doubts)
        if "grammar" in sentence.checks:
            tagged = super().rewordings(sentence.reading)
            found += [p for p in tagged if p.probability >= _LEAST_TAGGED[p.way]]
            found += sentence.near.rewordings()
        found = distinct(sentence.text, (p for p in found if not is_punctuation(sentence.text, p.change)))
        kept = sentence.promising([(p.change, math.log(p.probability + 1e-9)) for p in found])
        return [*compress(found, kept)][:_MOST]


class _Enriched:
    def __init__(self, sentence: Sentence, examiner: Examiner, learners: Cascade) -> None:
        self._sentence, self._examiner, self._learners = sentence, examiner, learners

    def propose(self, reading: Reading) -> list[Candidate]:
        return self._described(self._examiner.propose(reading), self._learners.triage)

    def verify(self, reading: Reading, questions: Collection[Hashable] | None) -> list[Candidate]:
        candidates = self._described(self._examiner.verify(reading, questions), self._learners.rank)
        return [
            candidate._replace(features=candidate.features | self._as_written(candidate.change))
            for candidate in candidates
        ]

    def _described(self, candidates: Sequence[Candidate], learners: Rank | None) -> list[Candidate]:
        text, (_, usage, fields, _) = self._sentence.text, self._sentence.knowledge
        candidates = [o for o in candidates if not is_disputed(text, o.change) and not is_taiwanese(text, o.change)]
        opinions = learners([candidate.features for candidate in candidates]) if learners else [0.5] * len(candidates)
        described = []
        for candidate, opinion in zip(candidates, opinions, strict=True):
            added = change_features(text, candidate.change, usage, fields) | self._respelling(candidate.change)
            described.append(
                candidate._replace(features=candidate.features | added | {"for_learners": log_odds(opinion)})
            )
        return described

    def _respelling(self, change: Change) -> Features:
        (start, end, new), sentence = change, self._sentence
        respelt = end - start == len(new) and BLANK not in new
        meant = [sentence.near.chance(place, char) for place, char in enumerate(new, start) if respelt] or [-math.inf]
        typed = [sentence.near.chance(at, sentence.text[at]) for at in range(start, end)] or [0.0]
        return {"meant_least": max(-20, min(meant)), "meant_most": max(-20, *meant), "typed_most": max(typed)}

    def _as_written(self, change: Change) -> Features:
        """Verifying a deletion reads only the shortened text. This asks whether the longer one was fine too."""
        if change.new:
            return _NOT_MASKED
        model, (ids, offsets) = self._sentence.knowledge.model, self._sentence.reading.tokens
        vocabulary, first = model.vocabulary, offsets.index(change.start)
        old = self._sentence.text[change.start : change.end]
        window, start = vocabulary.window(ids, first, first + len(old), [vocabulary.mask] * len(old), _TAGGED.reach)
        filled = log_softmax(model.run(window, range(start, start + len(old))).characters)
        chance = float(sum(row[vocabulary.columns[char]] for row, char in zip(filled, old, strict=True)))
        return {
            "old_masked": chance,
            "old_masked_lead": chance - float(filled.max(axis=1).sum()),
            "old_masked_entropy": sum(map(entropy, filled)),
        }
