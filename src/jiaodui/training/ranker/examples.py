"""The sentences that the ranker learns from, each with the corrections that it needs."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from jiaodui.checks.model.candidate import Candidate
from jiaodui.checks.model.score import LONGEST_SENTENCE
from jiaodui.runtime.folder import ModelFolder
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change, align
from jiaodui.text.edit import splice
from jiaodui.text.script import is_chinese, to_simplified, traditional_lead
from jiaodui.text.sentences import split_sentences
from jiaodui.training.fixes import read_fixes, read_prose, simplified
from jiaodui.training.grammar.labels import matcher
from jiaodui.training.grammar.slips import Slipper
from jiaodui.training.plome.typist import well_read_typist
from jiaodui.training.ranker.planted import with_planted
from jiaodui.training.ranker.verdicts import Verdicts
from jiaodui.training.recipe import ExampleSource, Source
from jiaodui.training.sources import content_place, data_file, read_source

FOLDS = 5


def fold_of(group: str) -> int:
    return zlib.crc32(group.encode()) % FOLDS


class Example(NamedTuple):
    sentence: str
    """Simplified, as the encoder reads it."""
    changes: tuple[Change, ...]
    fold: int
    """Its features come from tables that were counted without this fold."""
    source: ExampleSource

    def teaches(self, candidate: Candidate) -> bool:
        """Not about a kind of error that its source leaves unmarked."""
        (start, end, new), source = candidate.change, self.source
        unmarked = len(new) == end - start and {*self.sentence[start:end], *new} <= {*source.unmarked}
        return not unmarked and (candidate.misspelt or source.teaches_tagger)

    def judge(self, verdicts: Verdicts) -> Callable[[Change], bool]:
        """A verdict overrules the fix that was made, which may have been a rewording."""
        real = [change for change, verdict in verdicts.on(self.sentence).items() if verdict == "real"]
        real += [change for change in self.changes if not verdicts.of(self.sentence, change)]
        matchers = [matcher(Pair(self.sentence, splice(self.sentence, [change]))) for change in real]
        return lambda change: any(matches(change) for matches in matchers)


def by_repository(source: Source, data: Path, *, only_sure: bool = False) -> dict[str, list[Pair]]:
    """The pairs of a source that names no repositories stand under the empty name."""
    (low, high), groups = source.part, defaultdict(list)
    if source.layout == "fixes":
        for fix in read_fixes(data_file(data, source.path)):
            if low <= content_place(simplified(fix.pair.target)) < high and (fix.sure or not only_sure):
                groups[fix.repository].append(fix.pair)
    elif source.layout == "prose":
        for repository, sentences in read_prose(data_file(data, source.path)).items():
            groups[repository] = [Pair(text, text) for text in sentences if low <= content_place(text) < high]
    else:
        groups[""] = read_source(source, data)
    return groups


def _lowest(pairs: Sequence[Pair], count: int | None) -> list[Pair]:
    """A larger sample holds every smaller one, so verdicts keep their use."""
    return sorted({*pairs}, key=lambda pair: (content_place(pair.target), pair))[:count]


def _sentences_of(pair: Pair, fold: int, source: ExampleSource) -> Iterator[Example]:
    convert = to_simplified if traditional_lead(pair.source) > 0 else str
    typed = convert(pair.source)
    changes = align(typed, convert(pair.target))
    for at, sentence in split_sentences(typed, LONGEST_SENTENCE):
        inside = tuple(Change(a - at, b - at, new) for a, b, new in changes if at <= a and b <= at + len(sentence))
        if is_chinese(sentence):
            yield Example(sentence, inside, fold, source)


def read_examples(sources: Sequence[ExampleSource], data: Path, start: ModelFolder, seed: int) -> list[Example]:
    """A repository is in one fold, so that no sentence is described by counts of its own writers' habits."""
    groups = [
        (source, repository, _lowest(pairs, source.take))
        for source in sources
        for repository, pairs in by_repository(source, data).items()
    ]
    if clean := [pair.target for source, _, pairs in groups if source.typos or source.slips for pair in pairs]:
        typist, slipper = well_read_typist(start, clean, []), Slipper(clean, [])
    examples, random = list[Example](), Random(seed)
    for source, repository, pairs in groups:
        for pair in with_planted(source.planted, pairs) if source.planted else pairs:
            fold = fold_of(repository or pair.target)
            if source.slips and random.random() < source.slips / (source.slips + source.typos):
                pair = slipper.slip(pair.target, source.slips + source.typos, random)
            elif source.typos:
                pair = typist.mistype(pair, source.slips + source.typos, random)
            examples += _sentences_of(pair, fold, source)
    return examples
