"""Proposes what makes a known word of a run that is one wrong, missing, extra or swapped character from it."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from jiaodui.checks.model.first_pass import FirstPass
from jiaodui.checks.model.grammar.rewordings import Rewording, Way
from jiaodui.checks.model.grammar.tags import Action, Gap
from jiaodui.checks.model.spelling.doubts import Doubt
from jiaodui.hanzi.similarity import slur
from jiaodui.lexicon.fields import Fields
from jiaodui.lexicon.terms import GAP
from jiaodui.lexicon.usage import LONGEST_WORD
from jiaodui.lexicon.words import REAL_WORD
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.text.alignment import Change
from jiaodui.text.script import HAN

_DOUBLED = re.compile(f"(?=([{HAN}]{{1,4}})\\1)")
# The least that the first pass must give a change, by the length of the word that it makes.
_LEAST_RESPELLING = {2: math.log(3e-4), 3: math.log(2e-5), 4: math.log(2e-6)}
_LEAST_TAG = {2: 0.01, 3: 2e-3, 4: 5e-4}
_LEAST_CHARACTER, _LEAST_WORD = -14.0, -20.0
_SHORTLIST, _KEPT_WORDS, _KEPT_INSERTIONS = 12, 4, 2


def sound_clue(syllables: Sequence[str]) -> str:
    return " ".join(map(slur, syllables))


class NearWords:
    def __init__(self, sentence: str, first: FirstPass, vocabulary: Vocabulary, fields: Fields) -> None:
        self._sentence, self._first, self._vocabulary, self._fields = sentence, first, vocabulary, fields
        offsets = enumerate(first.tokens.offsets)
        self._tokens = {at: token for token, at in offsets if at >= 0 and vocabulary.is_correctable(sentence[at])}
        self._rows = {first.tokens.offsets[token]: row for row, token in enumerate(first.asked)}
        spans = [(at, at + size) for size in (2, 3, 4) for at in range(len(sentence) - size + 1)]
        self._covered = [1] * len(sentence)
        """The length of the longest word over each character."""
        for (start, end), count in zip(spans, fields.usage.words.logs(sentence[a:b] for a, b in spans), strict=True):
            if count > REAL_WORD:
                self._covered[start:end] = [end - start] * (end - start)

    def chance(self, place: int, char: str) -> float:
        """The first pass's log-probability, down to a floor."""
        if place not in self._rows or char not in self._vocabulary.columns:
            return 0.0 if self._sentence[place] == char else _LEAST_CHARACTER
        return max(_LEAST_CHARACTER, float(self._first.characters[self._rows[place], self._vocabulary.columns[char]]))

    def suspects(self) -> dict[int, str]:
        """Characters to weigh though the first pass hardly doubts them."""
        suspects = {}
        for place in (place for place in self._rows if self._covered[place] == 1):
            fitting = [
                (self.chance(place, char) - _LEAST_RESPELLING[size], char)
                for size, chars in self._fillers(place, place + 1, 2)
                for char in chars[:_SHORTLIST]
                if char != self._sentence[place]
            ]
            if fitting and max(fitting)[0] > 0:
                suspects[place] = max(fitting)[1]
        return suspects

    def _fillers(self, start: int, end: int, shortest: int) -> list[tuple[int, list[str]]]:
        """The characters that make a word in place of this span, with the word's length."""
        before, after = self._sentence[max(0, start - LONGEST_WORD) : start], self._sentence[end : end + LONGEST_WORD]
        clues = [
            before[len(before) - lead :] + GAP + after[: size - 1 - lead]
            for size in range(shortest, LONGEST_WORD + 1)
            for lead in range(max(0, size - 1 - len(after)), min(size, len(before) + 1))
        ]
        answers = zip(clues, self._fields.terms.answer(clues), strict=True)
        return [(len(clue), chars) for clue, chars in answers if chars]

    def _rewording(self, way: Way, start: int, end: int, new: str, probability: float) -> Rewording:
        first = self._tokens.get(start) or self._tokens[start - 1] + 1
        return Rewording(way, first, first + end - start, Change(start, end, new), float(probability))

    def _is_han(self, start: int, end: int) -> bool:
        return all(place in self._tokens for place in range(start, end))

    def homophones(self, doubts: Sequence[Doubt]) -> Iterator[Rewording]:
        """An input method gets whole words wrong: 争取 for 正确."""
        sentence, vocabulary = self._sentence, self._vocabulary
        rivals = {d.place: [vocabulary.output_tokens[column] for column in [*d.rivals][:4]] for d in doubts}
        for start in sorted({place - back for place in rivals for back in (0, 1)}):
            if self._is_han(start, start + 2):
                typed = sentence[start : start + 2]
                [alike] = self._fields.terms.answer([sound_clue([vocabulary.glyphs[c].syllables[0] for c in typed])])
                paired = [a + b for a in rivals.get(start, ()) for b in rivals.get(start + 1, ())]
                known = zip(paired, self._fields.usage.words.logs(paired), strict=True)
                words = {*alike, *(word for word, count in known if count > REAL_WORD)}
                scored = [
                    (self.chance(start, word[0]) + self.chance(start + 1, word[1]), word)
                    for word in words
                    if len(word) == 2
                    and all(map(str.__ne__, word, typed))
                    and all(map(vocabulary.is_correctable, word))
                ]
                for score, word in sorted(scored, reverse=True)[:_KEPT_WORDS]:
                    if score > _LEAST_WORD:
                        yield self._rewording("replace", start, start + 2, word, math.exp(score / 2))

    def rewordings(self) -> Iterator[Rewording]:
        yield from self._doublings()
        yield from self._deletions()
        yield from self._swaps()
        yield from self._insertions()

    def _tagged(self, place: int, action: Action) -> float:
        assert self._first.tagging
        return float(self._first.tagging.actions[self._tokens[place], action])

    def _doublings(self) -> Iterator[Rewording]:
        for match in _DOUBLED.finditer(self._sentence):
            start, size = match.start(), len(match[1])
            if self._is_han(start, start + 2 * size):
                tagged = max(self._tagged(at, Action.DELETE) for at in range(start, start + 2 * size))
                yield self._rewording("delete", start + size, start + 2 * size, "", tagged)

    def _word_made(self, start: int, end: int, new: str) -> int:
        """The length of the longest word that holds all of `new`, or else runs over the join."""
        before, after = self._sentence[max(0, start - LONGEST_WORD) : start], self._sentence[end : end + LONGEST_WORD]
        least = 0 if new else 1
        texts = [
            before[len(before) - lead :] + new + after[:tail]
            for lead in range(least, len(before) + 1)
            for tail in range(least, min(len(after), LONGEST_WORD - lead - len(new)) + 1)
        ]
        counts = zip(texts, self._fields.usage.words.logs(texts), strict=True)
        return max((len(text) for text, count in counts if count > REAL_WORD), default=0)

    def _deletions(self) -> Iterator[Rewording]:
        for place in self._tokens:
            tagged = self._tagged(place, Action.DELETE)
            inside = tagged > _LEAST_TAG[3] and self._is_han(place - 1, place + 2)
            if inside and tagged > _LEAST_TAG.get(self._word_made(place, place + 1, ""), 1):
                yield self._rewording("delete", place, place + 1, "", tagged)

    def _swaps(self) -> Iterator[Rewording]:
        for one, other in pairwise(self._tokens):
            if other == one + 1 and self._sentence[one] != self._sentence[other]:
                tagged = math.sqrt(self._tagged(one, Action.MOVE_LATER) * self._tagged(other, Action.MOVE_EARLIER))
                new = self._sentence[other] + self._sentence[one]
                if tagged > _LEAST_TAG[3] and tagged > _LEAST_TAG.get(self._word_made(one, other + 1, new), 1):
                    yield self._rewording("swap", one, other + 1, new, tagged)

    def _insertions(self) -> Iterator[Rewording]:
        assert self._first.tagging
        lacking = 1 - self._first.tagging.gaps[:, Gap.NOTHING]
        for place in sorted({at + after for at in self._tokens if self._covered[at] == 1 for after in (0, 1)}):
            tagged = float(lacking[self._tokens.get(place) or self._tokens[place - 1] + 1])
            if tagged >= _LEAST_TAG[LONGEST_WORD]:
                for char in self._likeliest_insertions(place, min(n for n, bar in _LEAST_TAG.items() if tagged >= bar)):
                    yield self._rewording("insert", place, place, char, tagged)

    def _likeliest_insertions(self, place: int, shortest: int) -> list[str]:
        sizes = {char: size for size, chars in self._fillers(place, place, shortest) for char in chars[:_SHORTLIST]}
        if len(sizes) > _KEPT_INSERTIONS:
            before, after = self._sentence[max(0, place - 2) : place], self._sentence[place : place + 2]
            triples = (run for c in sizes for run in (before + c, before[-1:] + c + after[:1], c + after))
            counts = iter(self._fields.usage.runs.logs(triples))
            fit = {char: 3 * size + sum(islice(counts, 3)) for char, size in sizes.items()}
            sizes = dict.fromkeys(sorted(fit, key=fit.__getitem__, reverse=True)[:_KEPT_INSERTIONS], 0)
        return [*filter(self._vocabulary.is_correctable, sizes)]
