"""Which words stand together in clean text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

import rjieba

from jiaodui.text.alignment import Change
from jiaodui.text.edit import splice
from jiaodui.text.script import has_han

_OF_CHANCE = 0.5
"""Two words are a usual pair if they meet at least this share as often as chance would have them."""
_LONGEST_MIDDLE = 2


class Phrases:
    def __init__(self, clean: Iterable[str]) -> None:
        self.words = Counter[str]()
        self._pairs = Counter[tuple[str, str]]()
        self._middles: dict[tuple[str, str], list[str]] = defaultdict(list)
        for line in clean:
            words = ["", *rjieba.cut(line, False), ""]
            self.words.update(words)
            self._pairs.update(pairwise(words))
            for before, middle, after in zip(words, words[1:], words[2:], strict=False):
                if len(middle) <= _LONGEST_MIDDLE and has_han(middle):
                    self._middles[before, after].append(middle)
        self._total = self.words.total()

    def between(self, before: str, after: str) -> Mapping[str, int]:
        return Counter(self._middles.get((before, after), ()))

    def is_usual(self, text: str, change: Change) -> bool:
        """Whether the words that the change brings together are all usual pairs."""
        changed, start, end = splice(text, [change]), change.start, change.start + len(change.new)
        words = [("", -1, 0), *rjieba.tokenize(changed, hmm=False), ("", len(changed), len(changed) + 1)]
        met = ((one, other) for (one, first, _), (other, _, last) in pairwise(words) if first < end and last > start)
        return all(
            self._pairs[a, b] >= max(1, _OF_CHANCE * self.words[a] * self.words[b] / self._total) for a, b in met
        )
