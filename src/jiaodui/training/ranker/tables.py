"""Counts the tables of a model folder, and a copy for each fold of the examples that knows nothing of that fold."""

from collections.abc import Iterable, Sequence, Set
from pathlib import Path

from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.idioms import Idioms
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.typos import Typos
from jiaodui.lexicon.usage import Usage
from jiaodui.scoring.pairs import Pair
from jiaodui.text.edit import splice
from jiaodui.training.fixes import read_prose, simplified
from jiaodui.training.ranker.counting import count_rewrites, count_runs, read_dictionary
from jiaodui.training.ranker.examples import FOLDS, Example, by_repository, fold_of
from jiaodui.training.ranker.fields import count_fields, read_terms
from jiaodui.training.recipe import Counted, Source
from jiaodui.training.sources import HeldOut, data_file, read_sources

_MOST_TYPOS = 4
"""A pair of equal length that differs in more places has words moved."""


def _errors(pairs: Iterable[tuple[Pair, int]], without: int) -> tuple[Typos, Counts]:
    kept = [pair for pair, fold in pairs if fold != without]
    return Typos.of(pair for pair in kept if pair.aligned and len(pair.errors) <= _MOST_TYPOS), count_rewrites(kept)


def count_tables(counted: Counted, data: Path, examples: Sequence[Example], known: Set[str]) -> list[Tables]:
    """One for each fold; and last, the whole. Its terms are of `known` characters."""
    own = {example: Pair(example.sentence, splice(example.sentence, example.changes)) for example in examples}
    held_out = HeldOut(own.values())

    def errors(sources: Sequence[Source], writer: str) -> Set[tuple[Pair, int]]:
        """Each with its fold. Those in no fold are in every table."""
        groups = (group for source in sources for group in by_repository(source, data, only_sure=True).items())
        pairs = {
            (Pair(*map(simplified, pair)), fold_of(repository) if repository else -1)
            for repository, pairs in groups
            for pair in held_out.remove_from(pairs)
        }
        real = (e for e in examples if e.changes and e.source.writer == writer and not e.source.made_up)
        return pairs | {(own[example], example.fold) for example in real}

    natives, learners = errors(counted.native_errors, "native"), errors(counted.learner_errors, "learner")
    words, idioms = read_dictionary()
    runs = count_runs(pair.target for pair in held_out.remove_from(read_sources(counted.corpus, data)))
    prose = read_prose(data_file(data, counted.prose)) if counted.prose else {}
    terms = read_terms(data_file(data, counted.terms), counted.term_fields) if counted.terms else {}
    return [
        Tables(
            Usage(words, runs, idioms, *_errors(learners, fold)),
            Usage(field_words, field_runs, Idioms([]), *_errors(natives, fold)),
            clues,
        )
        for fold, (field_words, field_runs, clues) in zip(
            range(FOLDS + 1), count_fields(prose, terms, known), strict=True
        )
    ]
