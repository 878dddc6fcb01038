"""Plants in clean text two kinds of error of which the labelled sets have too few."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from random import Random

import rjieba

from jiaodui.lexicon.idioms import IDIOM_LENGTH
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change
from jiaodui.text.edit import splice


def _particle(at: int, word: str, tag: str, next_tag: str) -> Change | None:
    """的 for 地 or 得. The labelled sets leave about half of these unmarked."""
    return Change(at, at + 1, "的") if word in ("地", "得") and at and next_tag[0] in "vadpilz" else None


def _idiom(at: int, word: str, tag: str, next_tag: str) -> Change | None:
    """An idiom that has lost a character."""
    if tag != "i" or len(word) != IDIOM_LENGTH:
        return None
    place = at + Random(f"{at}{word}").randrange(IDIOM_LENGTH)
    return Change(place, place + 1, "")


_KINDS: dict[str, Callable[[int, str, str, str], Change | None]] = {"particle": _particle, "idiom": _idiom}


def with_planted(kind: str, clean: Iterable[Pair]) -> Iterator[Pair]:
    """Only the sentences that have a place for such an error."""
    for _, sentence in clean:
        at = 0
        for (word, tag), (_, next_tag) in pairwise(rjieba.tag(sentence, False)):
            if change := _KINDS[kind](at, word, tag, next_tag):
                yield Pair(splice(sentence, [change]), sentence)
                break
            at += len(word)
