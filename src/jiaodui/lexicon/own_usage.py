"""How often the user's own texts have a run of characters."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from jiaodui.text.script import to_simplified
from jiaodui.text.sentences import split_sentences

LONGEST_RUN = 4
_BITS = 16
_SIMPLIFIED = np.zeros(1 << _BITS, dtype=np.uint64)
"""Filled as characters are met: converting a whole corpus by its words would take seconds."""


def _codes(text: str) -> NDArray[np.uint64]:
    """Characters past the basic plane share a code. Both scripts count as one, character for character."""
    codes = np.minimum(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4"), 0xFFFF)
    unseen = np.unique(codes[_SIMPLIFIED[codes] == 0]).tolist()
    _SIMPLIFIED[unseen] = [min(ord(to_simplified(chr(code))), 0xFFFF) for code in unseen]
    simplified: NDArray[np.uint64] = _SIMPLIFIED[codes]
    return simplified


def _packed(codes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One number for the run that starts at each place, which sorts as the run does."""
    runs = np.zeros(max(0, len(codes) - LONGEST_RUN + 1), dtype=np.uint64)
    for place in range(LONGEST_RUN):
        runs = runs << np.uint64(_BITS) | codes[place : place + len(runs)]
    return runs


class OwnUsage:
    """A sentence counts once however often it stands: a copy is no second opinion, and a corpus may hold the text."""

    def __init__(self, texts: Iterable[str] = (), beside: "OwnUsage | None" = None) -> None:
        parts = (sentence.strip() for text in texts for _, sentence in split_sentences(text, len(text)))
        sentences = {hash(sentence): sentence for sentence in parts}
        known = beside._sentences if beside else set()
        joined = "\n".join(sentence for key, sentence in sentences.items() if key not in known)
        self._sentences: set[int] = {*sentences}
        self._tables: list[NDArray[np.uint64]] = [np.sort(_packed(_codes(joined + "\n" * LONGEST_RUN)))]
        self._tables += beside._tables if beside else []
        self.size: int = len(joined) + (beside.size if beside else 0)

    def counts(self, runs: Sequence[str]) -> NDArray[np.int64]:
        lowest, highest = (
            _packed(_codes("".join(run.ljust(LONGEST_RUN, padding) for run in runs)))[::LONGEST_RUN]
            for padding in ("\0", "\uffff")
        )
        found = [np.searchsorted(table, highest, "right") - np.searchsorted(table, lowest) for table in self._tables]
        counts: NDArray[np.int64] = np.sum(found, axis=0)
        return counts
