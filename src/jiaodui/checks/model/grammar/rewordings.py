"""Reads the tagger's probabilities as changes to a sentence."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from jiaodui.checks.model.first_pass import Tagging
from jiaodui.checks.model.grammar.tags import Action, Gap
from jiaodui.runtime.folder import Tagger
from jiaodui.runtime.vocabulary import Tokens, Vocabulary
from jiaodui.text.alignment import Change
from jiaodui.text.script import joins_latin

Way = Literal["delete", "replace", "insert", "swap"]

BLANK = "\ue000"
"""Stands for a character that masked prediction will fill in."""
MARKS = "，。、；：？！"
_STOPS = "。？！"
_LONGEST_DELETION, _LONGEST_REPLACED, _LONGEST_MOVED = 4, 2, 6
# Garbled text is doubtful everywhere; this bounds its cost.
_MOST = 12


class Rewording(NamedTuple):
    way: Way
    first: int
    last: int
    """Tokens, the last excluded."""
    change: Change
    probability: float


def distinct(sentence: str, rewordings: Iterable[Rewording]) -> list[Rewording]:
    """The likeliest first; of those that give the same sentence, only one."""
    by_result: dict[str, Rewording] = {}
    for rewording in sorted(rewordings, key=lambda rewording: -rewording.probability):
        start, end, new = rewording.change
        by_result.setdefault(sentence[:start] + new + sentence[end:], rewording)
    by_result.pop(sentence, None)
    return [*by_result.values()]


class Proposer:
    def __init__(self, sentence: str, tokens: Tokens, tagging: Tagging, vocabulary: Vocabulary, least: float) -> None:
        self._sentence, self._tagging, self._least = sentence, tagging, least
        self._starts = [0, *tokens.offsets[1:-1], len(sentence)]
        self._chars = ["", *(sentence[at] for at in tokens.offsets[1:-1]), ""]
        self._han = [*map(vocabulary.is_correctable, self._chars)]
        self._unknown = [token == vocabulary.unknown for token in tokens.ids]

    def rewordings(self, tagger: Tagger) -> list[Rewording]:
        found = [*self._deletions(), *self._replacements(tagger), *self._insertions(tagger), *self._swaps()]
        return distinct(self._sentence, found)[:_MOST]

    def _rewording(self, way: Way, first: int, last: int, new: str, probability: float) -> Rewording:
        start = self._starts[first]
        return Rewording(way, first, last, Change(start, start + last - first, new), float(probability))

    def _likely(self, probabilities: np.ndarray) -> list[int]:
        return [token for token in np.flatnonzero(probabilities >= self._least).tolist() if token]

    def _runs(self, first: int, longest: int) -> Iterator[int]:
        """The ends of the unbroken runs of Han characters that start here: nothing else is ever changed."""
        for last in range(first + 1, first + longest + 1):
            if not self._han[last - 1] or self._starts[last - 1] - self._starts[first] != last - 1 - first:
                return
            yield last

    def _spans(self, action: int, longest: int) -> Iterator[tuple[int, int, float]]:
        probabilities = self._tagging.actions[:, action]
        for first in self._likely(probabilities):
            for last in self._runs(first, longest):
                if (probability := probabilities[first:last].min()) >= self._least:
                    yield first, last, probability

    def _is_mark(self, token: int) -> bool:
        return bool(self._chars[token]) and self._chars[token] in MARKS

    def _ends_sentence(self, token: int) -> bool:
        return not any(self._han[token:])

    def _deletions(self) -> Iterator[Rewording]:
        for first, last, probability in self._spans(Action.DELETE, _LONGEST_DELETION):
            if last - first < sum(self._han) and not joins_latin(self._chars[first - 1], self._chars[last]):
                yield self._rewording("delete", first, last, "", probability)
        probabilities = self._tagging.actions[:, Action.DELETE]
        for token in filter(self._is_mark, self._likely(probabilities)):
            mark, beside = self._chars[token], self._is_mark(token - 1) or self._is_mark(token + 1)
            # ！！ and 。。。 are meant, and the last mark is all that parts this sentence from the next.
            meant = mark in "？！" or mark * 3 in self._sentence
            last_stop = mark in _STOPS and not any(self._chars[token + side] in [*_STOPS] for side in (-1, 1))
            between_words = self._han[token - 1] and self._han[token + 1]
            if not meant and not last_stop and (beside or between_words):
                yield self._rewording("delete", token, token + 1, "", probabilities[token])

    def _replacements(self, tagger: Tagger) -> Iterator[Rewording]:
        for blanks, action in enumerate((Action.REPLACE_WITH_ONE, Action.REPLACE_WITH_TWO), 1):
            for first, last, probability in self._spans(action, _LONGEST_REPLACED):
                yield self._rewording("replace", first, last, BLANK * blanks, probability)
        for column, mark in enumerate(tagger.marks, len(Action)):
            probabilities = self._tagging.actions[:, column]
            for token in filter(self._is_mark, self._likely(probabilities)):
                # Whether a sentence should end where it does depends on the next, which the model has not seen;
                # and any statement can be meant as a question.
                if not self._ends_sentence(token) or (self._chars[token], mark) == ("。", "？"):
                    yield self._rewording("replace", token, token + 1, mark, probabilities[token])

    def _insertions(self, tagger: Tagger) -> Iterator[Rewording]:
        texts = {Gap.ONE: BLANK, Gap.TWO: BLANK * 2} | dict(enumerate(tagger.insertions, len(Gap)))
        for token in self._likely(1 - self._tagging.gaps[:, Gap.NOTHING]):
            place, sides = self._starts[token], (token - 1, token)
            # An unknown token may be code, a picture or a rare word, any of which fills the gap.
            if self._sentence[place - 1 : place].isspace() or any(self._unknown[side] for side in sides):
                continue
            for gap, text in texts.items():
                allowed = (all if text in MARKS else any)(self._han[side] for side in sides)
                if allowed and (probability := self._tagging.gaps[token, gap]) >= self._least:
                    yield self._rewording("insert", token, token, text, probability)

    def _swaps(self) -> Iterator[Rewording]:
        later, earlier = (self._tagging.actions[:, action] for action in (Action.MOVE_LATER, Action.MOVE_EARLIER))
        staying = self._tagging.actions[:, Action.KEEP]
        for middle in self._likely(np.sqrt(np.roll(later, 1) * earlier)):
            first, last = middle - 1, middle + 1
            # Each part grows while its next token is about as likely to move with it as to stay.
            while first > 1 and later[first - 1] > min(staying[first - 1], later[middle - 1] / 2):
                first -= 1
            while last < len(later) and earlier[last] > min(staying[last], earlier[middle] / 2):
                last += 1
            if last in self._runs(first, 2 * _LONGEST_MOVED):
                new = "".join(self._chars[middle:last] + self._chars[first:middle])
                yield self._rewording("swap", first, last, new, np.sqrt(later[middle - 1] * earlier[middle]))
