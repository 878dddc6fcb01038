"""Counts the words and the runs of characters that the ranker's features look up."""

from collections import Counter
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from jiaodui.checks.model.wording import rewrite_keys
from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.idioms import IDIOM_LENGTH, Idioms
from jiaodui.lexicon.usage import LONGEST_WORD, WORD_CLASSES
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import align

# Rarer runs would triple the table's size.
_FEWEST = {1: 1, 2: 2, 3: 3}
_FEWEST_IDIOM = 8
_FEWEST_CLASSED = 6
_IDIOM_TAGS = ("i", "l")


def dictionary_rows() -> list[tuple[int, str, str]]:
    """The count, text and tag of each of jieba's words, the rarest first."""
    path = Path(str(distribution("jieba").locate_file("jieba/dict.txt")))
    lines = map(str.split, path.read_text(encoding="utf-8").splitlines())
    return sorted((int(count), word, tag) for word, count, tag in lines if len(word) <= LONGEST_WORD)


def read_dictionary() -> tuple[Counts, Idioms]:
    rows = dictionary_rows()
    idioms = [w for count, w, tag in rows if len(w) == IDIOM_LENGTH and count >= _FEWEST_IDIOM and tag in _IDIOM_TAGS]
    words = {word: count for count, word, _ in rows}
    classes = {tag: name for name, tags in WORD_CLASSES.items() for tag in tags.split()}
    words |= {classes[tag] + word: count for count, word, tag in rows if tag in classes and count >= _FEWEST_CLASSED}
    return Counts.of(words), Idioms(idioms)


def count_runs(sentences: Iterable[str], at_least: int | None = None) -> Counts:
    text = " ".join(sentences)
    kept: dict[str, int] = {}
    for size, fewest in _FEWEST.items():
        runs = Counter(map("".join, zip(*(text[start:] for start in range(size)), strict=False)))
        kept |= {run: count for run, count in runs.items() if count >= (at_least or fewest)}
    return Counts.of(kept)


def count_rewrites(pairs: Iterable[Pair]) -> Counts:
    keys = (rewrite_keys(pair.source, change) for pair in pairs for change in align(*pair))
    return Counts.of(Counter(key for named in keys for key in named.values()))
