"""Counts the runs and the terms of technical documents and of lists of terms."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from pathlib import Path

from jiaodui.hanzi.glyphs import all_glyphs
from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.own_usage import LONGEST_RUN
from jiaodui.lexicon.terms import GAP, Terms, sound_clue
from jiaodui.lexicon.usage import LONGEST_WORD
from jiaodui.text.files import read_lines
from jiaodui.text.script import HAN, is_all_han
from jiaodui.training.fixes import simplified
from jiaodui.training.ranker.counting import dictionary_rows
from jiaodui.training.ranker.examples import FOLDS, fold_of

_STRETCH = re.compile(f"[{HAN}，。、：]+")
# By the length of a run. Rarer ones would triple the table's size.
_FEWEST = {1: 1, 2: 1.4, 3: 2, 4: 3}
_TERM_WEIGHT = 2
_RUN_AS_WORD = 8
"""jieba's dictionary was counted on so many times as much text."""
_FEWEST_PROPOSED = 25


def read_terms(path: Path, fields: Collection[str]) -> dict[str, int]:
    """Each term of these fields, with the number of documents that have it."""
    rows = (line.rstrip("\r\n").split("\t") for line in read_lines(path))
    return {row[0]: int(row[1]) for row in rows if len(row) == 3 and row[2] in fields and row[1].isdecimal()}


def _runs(text: str) -> Counter[str]:
    stretches = _STRETCH.findall(text)
    return Counter(
        stretch[at : at + size]
        for size in range(1, LONGEST_RUN + 1)
        for stretch in stretches
        for at in range(len(stretch) - size + 1)
    )


def _clues(words: Mapping[str, float]) -> Terms:
    glyphs, clues = all_glyphs(), []
    for word in sorted(words, key=lambda word: -words[word]):
        if (
            len(word) > 1
            and words[word] >= _FEWEST_PROPOSED
            and all(char in glyphs and char < "\uffff" for char in word)
        ):
            clues += [(word[:at] + GAP + word[at + 1 :], char) for at, char in enumerate(word)]
            if len(word) == 2:
                clues.append((sound_clue([glyphs[char].syllables[0] for char in word]), word))
    return Terms.of(clues)


def count_fields(
    prose: Mapping[str, Sequence[str]], terms: Mapping[str, int], known: Set[str]
) -> Iterator[tuple[Counts, Counts, Terms]]:
    """Words, runs and clues: for each fold, without its own repositories; and last, of the whole."""
    by_fold: list[dict[str, float]] = [{} for _ in range(FOLDS + 1)]
    for repository, sentences in prose.items():
        counts = by_fold[fold_of(repository)]
        # A root keeps one project's habit, or its typo, from passing for usage.
        for run, count in _runs("\n".join(map(simplified, {*sentences}))).items():
            counts[run] = counts.get(run, 0) + count**0.7
    by_fold[FOLDS] = {
        run: _TERM_WEIGHT * count**0.7 for run, count in _runs("\n".join(t for t in terms if terms[t] > 2)).items()
    }
    whole: dict[str, float] = {}
    for counts in by_fold:
        for run, share in counts.items():
            whole[run] = whole.get(run, 0) + share
    whole = {run: count for run, count in whole.items() if count >= _FEWEST[len(run)]}
    listed = Counter({word: count for count, word, _ in dictionary_rows() if known >= {*word}})
    listed += Counter(
        {t: 5 + int(4 * math.sqrt(n)) for t, n in terms.items() if len(t) <= LONGEST_WORD and is_all_han(t)}
    )

    for fold in range(FOLDS + 1):
        own = by_fold[fold] if fold < FOLDS else {}
        runs = {run: rest for run, count in whole.items() if (rest := count - own.get(run, 0)) >= _FEWEST[len(run)]}
        words = {
            word: count + _RUN_AS_WORD * runs.get(word, 0) * (count > 4) for word, count in listed.items() if count > 3
        }
        yield Counts.of(words), Counts.of(runs), _clues(words)
