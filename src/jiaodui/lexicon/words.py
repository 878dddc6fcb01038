"""What is ordinary Chinese, by a model's word list and counts of character runs."""

from collections.abc import Iterable
from itertools import pairwise

from jiaodui.lexicon.usage import LONGEST_WORD, Usage
from jiaodui.text.edit import Edit
from jiaodui.text.script import to_simplified

# The word list has a long tail of noise, typos among it; log(1 + count) above this is a real word.
REAL_WORD = 2.0


class Lexicon:
    def __init__(self, usage: Usage) -> None:
        self._usage, self._words, self._runs = usage, usage.words, usage.runs
        self.is_empty = len(usage.words.keys) == 1

    def is_word(self, text: str) -> bool:
        return self._words.logs([to_simplified(text)])[0] > REAL_WORD

    def log_counts(self, words: Iterable[str]) -> list[float]:
        """log(1 + count) of each as a word; give simplified script."""
        return self._words.logs(words)

    def run_count(self, run: str) -> float:
        """log(1 + count) in edited text; give simplified script."""
        return self._runs.logs([run])[0]

    def is_usual(self, run: str) -> bool:
        """Whether edited text has these two or three characters in a row."""
        return self.run_count(to_simplified(run)) > 0

    def words_over(self, text: str, offset: int) -> list[tuple[int, int]]:
        """The spans of the words that hold `text[offset]`: the longest first, then the commonest."""
        spans = [
            (start, end)
            for start in range(max(0, offset - LONGEST_WORD + 1), offset + 1)
            for end in range(max(start + 2, offset + 1), min(start + LONGEST_WORD, len(text)) + 1)
        ]
        counts = dict(zip(spans, self._words.logs(to_simplified(text[a:b]) for a, b in spans), strict=True))
        words = (span for span in spans if counts[span] > REAL_WORD)
        return sorted(words, key=lambda span: (span[0] - span[1], -counts[span]))

    def rest_of_word(self, text: str, edit: Edit) -> tuple[str, str]:
        """What stands before and after the replacement in its word, by the likeliest split of the corrected text."""
        before, after = text[max(0, edit.start - LONGEST_WORD) : edit.start], text[edit.end : edit.end + LONGEST_WORD]
        meant, offset = before + edit.replacement + after, len(before)
        simplified, split = to_simplified(meant), self._usage.segment

        def likelihood(span: tuple[int, int]) -> float:
            return sum(split(simplified[a:b])[0] for a, b in pairwise((0, *span, len(meant))))

        start, end = max([*self.words_over(meant, offset), (offset, offset + 1)], key=likelihood)
        return before[start:], meant[offset + len(edit.replacement) : end]

    def is_noun_or_verb(self, word: str) -> bool:
        return any(self._words.logs(kind + to_simplified(word) for kind in ("noun", "verb")))
