"""What is ordinary Chinese, by a model's word list and counts of character runs."""

from collections.abc import Iterable

from jiaodui.lexicon.usage import LONGEST_WORD, Usage
from jiaodui.text.script import to_simplified

# The word list has a long tail of noise, typos among it; log(1 + count) above this is a real word.
_REAL_WORD = 2.0


class Lexicon:
    def __init__(self, usage: Usage) -> None:
        self._words, self._runs = usage.words, usage.runs
        self.is_empty = len(usage.words.keys) == 1

    def is_word(self, text: str) -> bool:
        return self._words.logs([to_simplified(text)])[0] > _REAL_WORD

    def log_counts(self, words: Iterable[str]) -> list[float]:
        """log(1 + count) of each as a word; give simplified script."""
        return self._words.logs(words)

    def is_usual(self, run: str) -> bool:
        """Whether edited text has these two or three characters in a row."""
        return self._runs.logs([to_simplified(run)])[0] > 0

    def words_over(self, text: str, offset: int) -> list[tuple[int, int]]:
        """The spans of the words that hold `text[offset]`: the longest first, then the commonest."""
        spans = [
            (start, end)
            for start in range(max(0, offset - LONGEST_WORD + 1), offset + 1)
            for end in range(max(start + 2, offset + 1), min(start + LONGEST_WORD, len(text)) + 1)
        ]
        counts = dict(zip(spans, self._words.logs(to_simplified(text[a:b]) for a, b in spans), strict=True))
        words = (span for span in spans if counts[span] > _REAL_WORD)
        return sorted(words, key=lambda span: (span[0] - span[1], -counts[span]))
