"""Reads the tagger's probabilities as changes to a sentence."""

from collections.abc import Iterator

import numpy as np

from jiaodui.checks.model.candidate import BLANK, MARKS, Candidate
from jiaodui.checks.model.first_pass import Tagging
from jiaodui.checks.model.tags import Action, Gap
from jiaodui.runtime.folder import Tagger
from jiaodui.runtime.vocabulary import Tokens, Vocabulary
from jiaodui.text.alignment import Change
from jiaodui.text.script import joins_latin

_STOPS = "。？！"
_LEAST, _LEAST_REPLACEMENT = 0.05, 0.1
"""The tagger's probability at which a change is proposed."""
_LONGEST_DELETION, _LONGEST_REPLACED, _LONGEST_MOVED = 4, 2, 6


def _likely(probabilities: np.ndarray) -> list[int]:
    return [token for token in np.flatnonzero(probabilities >= _LEAST).tolist() if token]


class TagReader:
    def __init__(self, sentence: str, tokens: Tokens, tagging: Tagging, vocabulary: Vocabulary) -> None:
        self._sentence, self._tagging = sentence, tagging
        self._starts = [0, *tokens.offsets[1:-1], len(sentence)]
        self._chars = ["", *(sentence[at] for at in tokens.offsets[1:-1]), ""]
        self._han = [*map(vocabulary.is_correctable, self._chars)]
        self._unknown = [token == vocabulary.unknown for token in tokens.ids]

    def rewordings(self, tagger: Tagger) -> list[Candidate]:
        return [*self._deletions(), *self._replacements(tagger), *self._insertions(tagger), *self._swaps()]

    def _candidate(self, first: int, last: int, new: str, probability: float) -> Candidate:
        start = self._starts[first]
        return Candidate(Change(start, start + last - first, new), float(probability))

    def _runs(self, first: int, longest: int) -> Iterator[int]:
        """The ends of the unbroken runs of Han characters that start here: nothing else is ever changed."""
        for last in range(first + 1, first + longest + 1):
            if not self._han[last - 1] or self._starts[last - 1] - self._starts[first] != last - 1 - first:
                return
            yield last

    def _spans(self, action: int, longest: int, least: float) -> Iterator[tuple[int, int, float]]:
        probabilities = self._tagging.actions[:, action]
        for first in _likely(probabilities):
            for last in self._runs(first, longest):
                if (probability := probabilities[first:last].min()) >= least:
                    yield first, last, probability

    def _is_mark(self, token: int) -> bool:
        return bool(self._chars[token]) and self._chars[token] in MARKS

    def _deletions(self) -> Iterator[Candidate]:
        for first, last, probability in self._spans(Action.DELETE, _LONGEST_DELETION, _LEAST):
            if last - first < sum(self._han) and not joins_latin(self._chars[first - 1], self._chars[last]):
                yield self._candidate(first, last, "", probability)
        probabilities = self._tagging.actions[:, Action.DELETE]
        for token in filter(self._is_mark, _likely(probabilities)):
            mark, beside = self._chars[token], self._is_mark(token - 1) or self._is_mark(token + 1)
            # ！！ and 。。。 are meant, and the last mark is all that parts this sentence from the next.
            meant = mark in "？！" or mark * 3 in self._sentence
            last_stop = mark in _STOPS and not any(self._chars[token + side] in [*_STOPS] for side in (-1, 1))
            between_words = self._han[token - 1] and self._han[token + 1]
            if not meant and not last_stop and (beside or between_words):
                yield self._candidate(token, token + 1, "", probabilities[token])

    def _replacements(self, tagger: Tagger) -> Iterator[Candidate]:
        for blanks, action in enumerate((Action.REPLACE_WITH_ONE, Action.REPLACE_WITH_TWO), 1):
            for first, last, probability in self._spans(action, _LONGEST_REPLACED, _LEAST_REPLACEMENT):
                yield self._candidate(first, last, BLANK * blanks, probability)
        for column, mark in enumerate(tagger.marks, len(Action)):
            probabilities = self._tagging.actions[:, column]
            for token in filter(self._is_mark, _likely(probabilities)):
                # Whether a sentence should end where it does depends on the next, which the model has not seen;
                # and any statement can be meant as a question.
                if any(self._han[token:]) or (self._chars[token], mark) == ("。", "？"):
                    yield self._candidate(token, token + 1, mark, probabilities[token])

    def _insertions(self, tagger: Tagger) -> Iterator[Candidate]:
        texts = {Gap.ONE: BLANK, Gap.TWO: BLANK * 2} | dict(enumerate(tagger.insertions, len(Gap)))
        for token in _likely(1 - self._tagging.gaps[:, Gap.NOTHING]):
            place, sides = self._starts[token], (token - 1, token)
            # An unknown token may be code, a picture or a rare word, any of which fills the gap.
            if self._sentence[place - 1 : place].isspace() or any(self._unknown[side] for side in sides):
                continue
            for gap, text in texts.items():
                allowed = (all if text in MARKS else any)(self._han[side] for side in sides)
                if allowed and (probability := self._tagging.gaps[token, gap]) >= _LEAST:
                    yield self._candidate(token, token, text, probability)

    def _swaps(self) -> Iterator[Candidate]:
        later, earlier = (self._tagging.actions[:, action] for action in (Action.MOVE_LATER, Action.MOVE_EARLIER))
        staying = self._tagging.actions[:, Action.KEEP]
        for middle in _likely(np.sqrt(np.roll(later, 1) * earlier)):
            first, last = middle - 1, middle + 1
            # Each part grows while its next token is about as likely to move with it as to stay.
            while first > 1 and later[first - 1] > min(staying[first - 1], later[middle - 1] / 2):
                first -= 1
            while last < len(later) and earlier[last] > min(staying[last], earlier[middle] / 2):
                last += 1
            if last in self._runs(first, 2 * _LONGEST_MOVED):
                new = "".join(self._chars[middle:last] + self._chars[first:middle])
                yield self._candidate(first, last, new, np.sqrt(later[middle - 1] * earlier[middle]))
