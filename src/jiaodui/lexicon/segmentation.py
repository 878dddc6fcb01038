"""Where words begin and end, by jieba's dictionary. It takes a fifth of a second to open, so ask only on suspicion."""

from functools import cache
from typing import Any, NamedTuple

_REACH = 8


class Word(NamedTuple):
    start: int
    end: int
    text: str
    tag: str
    """Its usual part of speech, in jieba's notation: `n…` for nouns, `v…` for verbs, `a…` for adjectives."""


@cache
def _jieba() -> Any:
    import rjieba

    return rjieba


def is_listed(word: str) -> bool:
    return bool(_jieba().has_word(word))


def words_of(text: str, offset: int = 0) -> list[Word]:
    words = []
    for word, tag in _jieba().tag(text, False):
        words.append(Word(offset, offset + len(word), word, tag))
        offset += len(word)
    return words


def words_over(text: str, start: int, end: int) -> list[Word]:
    """Those that have a character of this span."""
    left = max(0, start - _REACH)
    return [word for word in words_of(text[left : end + _REACH], left) if word.end > start and word.start < end]


def is_boundary(text: str, offset: int) -> bool:
    return not words_over(text, offset, offset)


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether no word runs across either end: 人材 does not in 个人材料."""
    return all(start <= word.start and word.end <= end for word in words_over(text, start, end))
