"""Near-misses of four-character idioms. BERT has read the popular ones (迫不急待) often enough to pass them."""

from collections.abc import Iterator, Sequence

from jiaodui.checkers.spelling.counts import Counts

IDIOM_LENGTH = 4
# In logs of counts: a word list also holds popular misspellings, but at a far lower count.
_LEAD = 1.5


def _blanked(text: str) -> Iterator[tuple[int, tuple[str, str]]]:
    return ((blank, (text[:blank], text[blank + 1 :])) for blank in range(IDIOM_LENGTH))


class Idioms:
    def __init__(self, idioms: Sequence[str]) -> None:
        """The commonest last."""
        self.idioms = idioms
        self._by_rest = {rest: idiom for idiom in idioms for _, rest in _blanked(idiom)}

    def suspects(self, sentence: str, words: Counts) -> dict[int, str]:
        suspects = {}
        for start in range(len(sentence) - IDIOM_LENGTH + 1):
            typed = sentence[start : start + IDIOM_LENGTH]
            for blank, rest in _blanked(typed):
                if (idiom := self._by_rest.get(rest, typed)) != typed:
                    meant_count, typed_count = words.logs([idiom, typed])
                    if meant_count > typed_count + _LEAD:
                        suspects[start + blank] = idiom[blank]
        return suspects
