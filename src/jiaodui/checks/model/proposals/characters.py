"""Proposes other characters for one or two that were mistyped."""

import math
from collections.abc import Iterator
from itertools import product

from jiaodui.checks.model.candidate import Candidate
from jiaodui.checks.model.reading import Reading
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.terms import sound_clue
from jiaodui.lexicon.words import REAL_WORD
from jiaodui.text.alignment import Change

# The log-probabilities that the first pass must give: a character; a pair that is a word; a pair that is none.
_LEAST_CHARACTER, _LEAST_WORD, _LEAST_PAIR = math.log(0.018), -8.5, math.log(0.05)
_KEPT_CHARACTERS, _KEPT_WORDS = 3, 2


def respelling(reading: Reading, place: int, new: str) -> Candidate:
    chance = sum(reading.chance(at, char) for at, char in enumerate(new, place)) / len(new)
    return Candidate(Change(place, place + len(new), new), math.exp(chance), misspelt=True)


def respellings(reading: Reading, tables: Tables) -> Iterator[Candidate]:
    for place, rivals in reading.rivals.items():
        likely = (char for char in rivals[:_KEPT_CHARACTERS] if reading.chance(place, char) >= _LEAST_CHARACTER)
        yield from (respelling(reading, place, char) for char in likely)
    for place, char in tables.familiar_slips(reading.sentence).items():
        if reading.is_han(place, place + 1) and reading.vocabulary.is_correctable(char):
            yield respelling(reading, place, char)
    for start in sorted({place - back for place in reading.rivals for back in (0, 1)}):
        if reading.is_han(start, start + 2) and {start, start + 1} <= reading.rows.keys():
            yield from (respelling(reading, start, word) for word in _other_words(reading, start, tables))


def _other_words(reading: Reading, start: int, tables: Tables) -> list[str]:
    """An input method gets whole words wrong (争取 for 正确), and neither half looks right until the other is."""
    typed, vocabulary = reading.sentence[start : start + 2], reading.vocabulary
    [alike] = tables.terms.answer([sound_clue(vocabulary.glyphs[char].syllables[0] for char in typed)])
    paired = map("".join, product(reading.rivals.get(start, ()), reading.rivals.get(start + 1, ())))
    chances = {
        word: chance
        for word in (*alike, *paired)
        if len(word) == 2 and word[0] != typed[0] and word[1] != typed[1] and word != typed[::-1]
        if (chance := reading.chance(start, word[0]) + reading.chance(start + 1, word[1])) > _LEAST_WORD
    }
    counts = zip(chances, tables.fields.words.logs(chances), strict=True) if chances else ()
    kept = (word for word, count in counts if count > REAL_WORD or chances[word] > _LEAST_PAIR)
    return sorted(kept, key=lambda word: -chances[word])[:_KEPT_WORDS]
