"""Whether a wrong form is there by chance, as 人材 is in 个人材料.

A segmenter alone cannot say, since it would cut a real slip apart too. So two readings are weighed: the words as
they are written, and the words with the right form put in.
"""

import math

from jiaodui.lexicon.usage import LONGEST_WORD
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.script import is_all_han, to_simplified

_REACH = 2 * LONGEST_WORD
_LOG_ALL_WORDS = math.log(60e6)
_LEAST_LOG_COUNT = math.log(1000)
"""A form that the user took the trouble to list is not rare in their texts."""
_LOG_ODDS_AGAINST_A_SLIP = math.log(10)


Words = dict[tuple[int, int], float]
"""The log count of each span that is a word."""


def inside_latin_word(text: str, start: int, end: int) -> bool:
    edges = (text[max(0, start - 1) : start + 1], text[end - 1 : end + 1])
    return any(len(edge) == 2 and edge.isascii() and edge.isalnum() for edge in edges)


def cuts_a_word(text: str, start: int, end: int, right: str, lexicon: Lexicon) -> bool:
    if end - start < 2:
        return False
    pieces = (text[max(0, start - _REACH) : start], text[start:end], right, text[end : end + _REACH])
    before, form, right, after = map(to_simplified, pieces)
    start, end = len(before), len(before + form)
    # A longer word that holds the whole form says nothing: its own parts decide.
    written = {(a, b): n for (a, b), n in _words(before + form + after, lexicon).items() if not a <= start < end <= b}
    apart = {(a, b): n for (a, b), n in written.items() if not (a < start < b or a < end < b)}
    if len(apart) == len(written) or (as_written := _likelihood(written)) <= _likelihood(apart):
        return False
    meant, span = _words(before + right + after, lexicon), (start, start + len(right))
    if right:
        meant[span] = max(meant.get(span, 0), _LEAST_LOG_COUNT)
    return as_written > _likelihood(meant) - _LOG_ODDS_AGAINST_A_SLIP


def _words(text: str, lexicon: Lexicon) -> Words:
    spans = [(a, b) for b in range(1, len(text) + 1) for a in range(max(0, b - LONGEST_WORD), b)]
    counts = zip(spans, lexicon.log_counts(text[a:b] for a, b in spans), strict=True)
    return {(a, b): count for (a, b), count in counts if b - a == 1 or (count and is_all_han(text[a:b]))}


def _likelihood(words: Words) -> float:
    """Of the best way to cover a text with these words."""
    best = [0.0] + [-math.inf] * max((end for _, end in words), default=0)
    for (start, end), count in sorted(words.items()):
        best[end] = max(best[end], best[start] + count - _LOG_ALL_WORDS)
    return best[-1]
