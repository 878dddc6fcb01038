"""The sentences that the rankers for edited text learn from, each with the corrections that it needs."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Literal, NamedTuple

import rjieba

from jiaodui.checks.model.ranked import LONGEST_SENTENCE
from jiaodui.runtime.folder import ModelFolder
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change, align
from jiaodui.text.edit import splice
from jiaodui.text.script import is_all_han, is_chinese, to_simplified, traditional_lead
from jiaodui.text.sentences import split_sentences
from jiaodui.training.fixes import Fix, simplified
from jiaodui.training.grammar.slips import Slipper
from jiaodui.training.plome.typist import well_read_typist
from jiaodui.training.ranker.cascade import FOLDS

Origin = Literal["sure", "seen", "likely", "made up", "prose"]

_LONGEST_MADE_UP = 44
_MISSPELT_SHARE = 0.65


class Example(NamedTuple):
    sentence: str
    """Simplified, as the encoder reads it."""
    changes: tuple[Change, ...]
    origin: Origin
    group: str
    """Its repository or file."""
    fold: int


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def fold_of(group: str) -> int:
    """By repository, so that no ranker is judged on the habits of writers whom it has read."""
    return _hash(group) % FOLDS


def sample(sentences: Iterable[str], count: int) -> list[str]:
    """A larger sample holds every smaller one, so verdicts keep their use."""
    return sorted({*sentences}, key=lambda sentence: (_hash(sentence), sentence))[:count]


def examples_of(pair: Pair, origin: Origin, group: str, fold: int) -> Iterator[Example]:
    convert = to_simplified if traditional_lead(pair.source) > 0 else str
    source = convert(pair.source)
    changes = align(source, convert(pair.target))
    for at, sentence in split_sentences(source, LONGEST_SENTENCE):
        inside = tuple(Change(a - at, b - at, new) for a, b, new in changes if at <= a and b <= at + len(sentence))
        if is_chinese(sentence):
            yield Example(sentence, inside, origin, group, fold)


def made_up_pairs(folder: ModelFolder, clean: Sequence[str], fixes: Sequence[Fix], count: int, seed: int) -> list[Pair]:
    """Nearly all real fixes are technical. Without errors in other fields, a ranker would take those to have none."""
    random, real = Random(seed), [Pair(*map(simplified, fix.pair)) for fix in fixes if fix.sure]
    short = [text for text in clean if len(text) <= _LONGEST_MADE_UP and traditional_lead(text) <= 0]
    typist, slipper = well_read_typist(folder, clean, [pair for pair in real if pair.aligned]), Slipper(clean, [])
    pairs = (
        typist.mistype(Pair(text, text), 1.2, random)
        if random.random() < _MISSPELT_SHARE
        else slipper.slip(text, 1.2, random)
        for text in random.sample(short, len(short))
    )
    faulty = (pair for pair in pairs if len(align(*pair)) == 1)
    return [pair for pair, _ in zip(faulty, range(count), strict=False)]


def with_a_character_dropped(clean: Sequence[str], count: int, seed: int) -> list[Pair]:
    """In a history, a missing character is hard to tell from a rewording, so the fixes have too few of them."""
    random = Random(seed)
    pairs: list[Pair] = []
    for text in (text for text in map(simplified, clean) if len(text) <= _LONGEST_MADE_UP):
        words = [range(a, b) for word, a, b in rjieba.tokenize(text, hmm=False) if b - a > 1 and is_all_han(word)]
        if len(pairs) == count:
            break
        if len(words) > 2:
            place = random.choice(random.choice(words))
            pairs.append(Pair(splice(text, [(place, place + 1, "")]), text))
    return pairs
