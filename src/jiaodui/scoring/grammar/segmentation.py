"""Cuts a system's raw output into the gold's kind of words.

Any other segmenter disagrees with the gold's, and each disagreement would count as an edit. So the source's
boundaries are kept, and only what changed is cut anew.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

import rjieba

from jiaodui.scoring.grammar.references import Tokens, squeezed
from jiaodui.text.alignment import differences

_HALF_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
_LONGEST_SPLIT = 3


def folding(sources: str, corrections: str) -> dict[int, str]:
    """To half width, for the signs that the gold writes so and leaves so: NLPCC's has ( ) : ; but ，？！."""
    return {
        ord(full): half
        for full, half in _HALF_WIDTH.items()
        if half in sources and full not in sources and corrections.count(half) > corrections.count(full)
    }


class Segmenter:
    def __init__(self, sources: Sequence[Tokens]) -> None:
        """It learns from the gold's source sentences, never from its edits."""
        self._splits: dict[str, Counter[Tokens]] = defaultdict(Counter)
        for tokens in sources:
            for size in range(1, _LONGEST_SPLIT + 1):
                for run in zip(*(tokens[start:] for start in range(size)), strict=False):
                    self._splits["".join(run)][run] += 1

    def segment(self, source: Tokens, output: str) -> Tokens:
        text, output = "".join(source), squeezed(output)
        changes, cuts, intact = differences(text, output), {0, len(output)}, set()
        joins, growth = [], 0
        for start, end, new in changes:
            joins.append((start + growth, start + growth + len(new)))
            growth += len(new) - (end - start)
        for start, end in pairwise([0, *accumulate(map(len, source))]):
            if not any(start < change.end and change.start < end for change in changes):
                shift = sum(len(new) - (b - a) for a, b, new in changes if b <= start)
                cuts |= {start + shift, end + shift}
                intact |= {*range(start + shift + 1, end + shift)}
        for word, start, end in rjieba.tokenize(output, hmm=False):
            touches = any(start < b and a < end for a, b in joins)
            # A word may swallow whole neighbours (学 + 习), but not cut one.
            if touches and intact.isdisjoint((start, end)):
                cuts -= {*range(start + 1, end)}
                cuts |= self._cuts_of(word, start)
        for start, end in pairwise(sorted(cuts)):
            if intact.isdisjoint(range(start, end)) and output[start:end] not in self._splits:
                for word, offset, _ in rjieba.tokenize(output[start:end], hmm=False):
                    cuts |= self._cuts_of(word, start + offset)
        return tuple(output[start:end] for start, end in pairwise(sorted(cuts)))

    def _cuts_of(self, word: str, start: int) -> set[int]:
        parts = self._splits[word].most_common(1)[0][0] if word in self._splits else (word,)
        return {*accumulate(map(len, parts), initial=start)}
