"""Proposes what makes a known word or idiom of a run that is one wrong, missing, extra or swapped character from it.

Most words are too rare for the encoder to have seen them mistyped, so a faint doubt is enough here.
"""

import math
import re
from collections.abc import Iterator

import numpy as np

from jiaodui.checks.model.candidate import Candidate
from jiaodui.checks.model.proposals.characters import respelling
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.tags import Action, Gap
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.terms import GAP
from jiaodui.lexicon.usage import LONGEST_WORD
from jiaodui.lexicon.words import REAL_WORD
from jiaodui.text.alignment import Change
from jiaodui.text.script import HAN

_DOUBLED = re.compile(f"(?=([{HAN}]{{1,4}})\\1)")
# The least that the first pass must give a change, by the length of the word that it makes.
_LEAST_RESPELLING = {2: math.log(3e-3), 3: math.log(1e-4), 4: math.log(5e-6)}
_LEAST_TAG = {2: 0.025, 3: 0.02, 4: 0.006}
_SHORTLIST = 12


class NearWords:
    def __init__(self, reading: Reading, tables: Tables) -> None:
        self._reading, self._sentence, self._tables = reading, reading.sentence, tables
        self._actions, self._gaps = reading.first.tagging
        self._places = [*reading.first.tokens.offsets[:-1], len(self._sentence)]
        spans = [(at, at + size) for size in (2, 3, 4) for at in range(len(self._sentence) - size + 1)]
        counts = zip(spans, tables.fields.words.logs(self._sentence[a:b] for a, b in spans), strict=True)
        self._in_words = {place for span, count in counts if count > REAL_WORD for place in range(*span)}

    def respellings(self) -> Iterator[Candidate]:
        for place in sorted(self._reading.rows.keys() - self._in_words):
            fitting = [
                (self._reading.chance(place, char) - _LEAST_RESPELLING[size], char)
                for size, char in self._fillers(place, place + 1, 2)
                if char != self._sentence[place]
            ]
            if fitting and max(fitting)[0] > 0:
                yield respelling(self._reading, place, max(fitting)[1])

    def rewordings(self) -> list[Candidate]:
        return [*self._doublings(), *self._deletions(), *self._swaps(), *self._insertions()]

    def _sides(self, start: int, end: int) -> tuple[str, str]:
        return self._sentence[max(0, start - LONGEST_WORD) : start], self._sentence[end : end + LONGEST_WORD]

    def _fillers(self, start: int, end: int, shortest: int) -> list[tuple[int, str]]:
        """Each character that makes a word in place of this span, after the word's length."""
        before, after = self._sides(start, end)
        clues = [
            before[len(before) - lead :] + GAP + after[: size - 1 - lead]
            for size in range(shortest, LONGEST_WORD + 1)
            for lead in range(max(0, size - 1 - len(after)), min(size, len(before) + 1))
        ]
        answers = zip(clues, self._tables.terms.answer(clues), strict=True)
        known = self._reading.vocabulary.is_correctable
        return [(len(clue), char) for clue, chars in answers for char in chars[:_SHORTLIST] if known(char)]

    def _makes_a_word(self, candidate: Candidate) -> bool:
        """One that holds all of the new text or else runs over the join, and is long enough for so slight a chance."""
        (start, end, new), chance, _ = candidate
        (before, after), least = self._sides(start, end), 0 if new else 1
        texts = [
            before[len(before) - lead :] + new + after[:tail]
            for lead in range(least, len(before) + 1)
            for tail in range(least, min(len(after), LONGEST_WORD - lead - len(new)) + 1)
        ]
        counts = zip(texts, self._tables.fields.words.logs(texts), strict=True)
        return any(count > REAL_WORD and chance > _LEAST_TAG[len(text)] for text, count in counts)

    def _tagged(self, chances: np.ndarray) -> list[tuple[int, float]]:
        tokens = np.flatnonzero(chances > _LEAST_TAG[LONGEST_WORD]).tolist()
        return [(self._places[token], float(chances[token])) for token in tokens if token]

    def _doublings(self) -> Iterator[Candidate]:
        for match in _DOUBLED.finditer(self._sentence):
            start, size = match.start(), len(match[1])
            if self._reading.is_han(start, start + 2 * size):
                first = self._reading.token_at(start)
                chance = float(self._actions[first : first + 2 * size, Action.DELETE].max())
                yield Candidate(Change(start + size, start + 2 * size, ""), chance)

    def _deletions(self) -> Iterator[Candidate]:
        for place, chance in self._tagged(self._actions[:, Action.DELETE]):
            if self._reading.is_han(place - 1, place + 2):
                yield from filter(self._makes_a_word, [Candidate(Change(place, place + 1, ""), chance)])

    def _swaps(self) -> Iterator[Candidate]:
        later, earlier = self._actions[:-1, Action.MOVE_LATER], self._actions[1:, Action.MOVE_EARLIER]
        for place, chance in self._tagged(np.sqrt(later * earlier)):
            if self._reading.is_han(place, place + 2):
                swapped = Change(place, place + 2, self._sentence[place : place + 2][::-1])
                yield from filter(self._makes_a_word, [Candidate(swapped, chance)])

    def _insertions(self) -> Iterator[Candidate]:
        """Into words of three or four characters. For a shorter one, masked prediction knows better than a list."""
        lacking = 1 - self._gaps[:, Gap.NOTHING]
        for place, chance in self._tagged(lacking):
            lone = (at for at in (place - 1, place) if at not in self._in_words and self._reading.is_han(at, at + 1))
            if any(True for _ in lone) and (fillers := self._fillers(place, place, 3)):
                size, char = max(fillers, key=lambda filler: filler[0])
                yield from [Candidate(Change(place, place, char), chance)] * (chance > _LEAST_TAG[size])
        for place, char in self._tables.general.shortened_idioms(self._sentence):
            if self._reading.vocabulary.is_correctable(char):
                yield Candidate(Change(place, place, char), float(lacking[self._reading.token_at(place)]))
