"""Near-misses of four-character idioms. BERT has read the popular ones (迫不急待) often enough to pass them."""

from collections import defaultdict
from collections.abc import Sequence

from jiaodui.lexicon.counts import Counts

IDIOM_LENGTH = 4
# In logs of counts: a word list also holds popular misspellings, but at a far lower count.
_LEAD = 1.5


class Idioms:
    def __init__(self, idioms: Sequence[str]) -> None:
        """The commonest last."""
        self.idioms = idioms
        # A near-miss shares one half with its idiom.
        self._by_start: dict[str, list[str]] = defaultdict(list)
        self._by_end: dict[str, list[str]] = defaultdict(list)
        for idiom in idioms:
            self._by_start[idiom[:2]].append(idiom)
            self._by_end[idiom[2:]].append(idiom)

    def __contains__(self, text: str) -> bool:
        return text in self._by_start.get(text[:2], ())

    def lacking_one(self, typed: str) -> list[tuple[str, int]]:
        """The idioms that give these three characters if one is dropped, with its place."""
        near = self._by_start.get(typed[:2], []) + self._by_end.get(typed[1:], [])
        return [(idiom, at) for idiom in near for at in range(IDIOM_LENGTH) if idiom[:at] + idiom[at + 1 :] == typed]

    def suspects(self, sentence: str, words: Counts) -> dict[int, str]:
        suspects = {}
        for start in range(len(sentence) - IDIOM_LENGTH + 1):
            typed, commonest = sentence[start : start + IDIOM_LENGTH], {}
            for idiom in self._by_end.get(typed[2:], []) + self._by_start.get(typed[:2], []):
                if len(blanks := [at for at in range(IDIOM_LENGTH) if idiom[at] != typed[at]]) == 1:
                    commonest[blanks[0]] = idiom
            for blank, idiom in commonest.items():
                meant_count, typed_count = words.logs([idiom, typed])
                if meant_count > typed_count + _LEAD:
                    suspects[start + blank] = idiom[blank]
        return suspects
