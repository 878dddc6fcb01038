"""Text that is nearly a protected term: a like character, the same sound, a character too many or too few."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import islice, product
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation
from rapidfuzz.distance import OSA, Postfix, Prefix

from jiaodui.hanzi.glyphs import all_glyphs
from jiaodui.hanzi.similarity import LOOK_ALIKE, shape_likeness, slur
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.script import is_all_han

_LONG = 4
"""From this length, a term is known with a character added or two swapped; with one more, though one is dropped."""
_MOST_READINGS = 8
_PARTS_A_TERM = "的地得之与和及或等在是了某各该这那其有为从到对向于"


class NearMiss(NamedTuple):
    start: int
    typed: str
    term: str

    @property
    def change(self) -> tuple[int, int, str]:
        """Only the characters that differ."""
        head = Prefix.similarity(self.typed, self.term)
        tail = Postfix.similarity(self.typed[head:], self.term[head:])
        return self.start + head, self.start + len(self.typed) - tail, self.term[head : len(self.term) - tail]


@cache
def _sounds() -> dict[str, str]:
    """For each slurred syllable, a character of private use."""
    syllables = sorted({slur(syllable) for glyph in all_glyphs().values() for syllable in glyph.syllables})
    return {syllable: chr(0xE000 + number) for number, syllable in enumerate(syllables)}


@cache
def _usual_sounds() -> dict[int, str]:
    return {ord(char): _sounds()[slur(glyph.syllables[0])] for char, glyph in all_glyphs().items()}


class NearMisses:
    def __init__(self, terms: Collection[str]) -> None:
        # Two people may well be 张伟 and 张薇.
        self._terms = [term for term in terms if len(term) > 1 + (term[0] in SURNAMES) and not term.isascii()]
        # With one slip, either a term's first half or its second is whole, unless a swap straddles them.
        self._by_half: dict[str, list[str]] = defaultdict(list)
        for term in self._terms:
            cut = len(term) // 2
            for half in {term[:cut], term[cut:], *[term[: cut - 1] + term[cut]] * (len(term) >= _LONG)}:
                self._by_half[half].append(term)
        self._halves = AhoCorasick(self._by_half, implementation=Implementation.ContiguousNFA)

    @cached_property
    def _by_sound(self) -> tuple[dict[str, str], AhoCorasick]:
        terms = {
            "".join(sounds): term
            for term in self._terms
            if len(term) > 2 and all(char in all_glyphs() for char in term)
            for choices in [[[_sounds()[slur(s)] for s in all_glyphs()[char].syllables] for char in term]]
            for sounds in islice(product(*choices), _MOST_READINGS)
        }
        return terms, AhoCorasick(terms, implementation=Implementation.ContiguousNFA)

    def find(self, text: str, lexicon: Lexicon) -> list[NearMiss]:
        """The leftmost first, and then the longest."""
        found = {*self._one_slip_away(text), *self._sounding_alike(text)} if self._terms else ()
        odd = (miss for miss in found if not _is_ordinary(text, miss, lexicon))
        return sorted(odd, key=lambda miss: (miss.start, -len(miss.term), -len(miss.typed), miss.term))

    def _one_slip_away(self, text: str) -> Iterator[NearMiss]:
        for _, left, right in self._halves.find_matches_as_indexes(text, overlapping=True):
            for term in self._by_half[text[left:right]]:
                for size in range(len(term) - 1, len(term) + 2):
                    for start in left, right - size:
                        typed = text[max(start, 0) : start + size]
                        if len(typed) == size and OSA.distance(typed, term) == 1:
                            yield from filter(_is_a_slip, [NearMiss(start, typed, term)])

    def _sounding_alike(self, text: str) -> Iterator[NearMiss]:
        terms, matcher = self._by_sound
        sounds = text.translate(_usual_sounds())
        for _, start, end in matcher.find_matches_as_indexes(sounds, overlapping=True):
            typed, term = text[start:end], terms[sounds[start:end]]
            # Of three characters the first must be right, as a surname is.
            if typed != term and is_all_han(typed) and (len(term) >= _LONG or typed[0] == term[0]):
                yield NearMiss(start, typed, term)


def _is_a_slip(miss: NearMiss) -> bool:
    (start, end, new), typed, term = miss.change, miss.typed, miss.term
    old = typed[start - miss.start : end - miss.start]
    if len(old) == len(new):
        return _are_alike(old, new, strictly=len(term) == 2) if len(old) == 1 else len(term) >= _LONG
    if term in typed or typed in term or not is_all_han(old + new):
        return False
    if new:
        return len(term) > _LONG
    return (old * 2 in typed and len(term) > 2) or (len(term) >= _LONG and old not in _PARTS_A_TERM)


def _are_alike(typed: str, meant: str, *, strictly: bool) -> bool:
    glyphs = all_glyphs()
    if typed not in glyphs or meant not in glyphs:
        return False
    one, other = glyphs[typed], glyphs[meant]
    if strictly:
        return one.readings[0][:-1] == other.readings[0][:-1] or shape_likeness(one, other) >= LOOK_ALIKE + 0.1
    return bool({*map(slur, one.syllables)} & {*map(slur, other.syllables)}) or shape_likeness(one, other) >= LOOK_ALIKE


def _is_ordinary(text: str, miss: NearMiss, lexicon: Lexicon) -> bool:
    """Whether the text reads well as it stands: protecting 衣见钟情 must not spoil 一见钟情."""
    (first, last, _), start, end = miss.change, miss.start, miss.start + len(miss.typed)
    words = (word for offset in {first, max(first, last - 1)} for word in lexicon.words_over(text, offset))
    if lexicon.is_word(miss.typed) or any(a < start or b > end for a, b in words):
        return True
    size = min(3, end - start)
    runs = (text[i : i + size] for i in range(max(start, first - size + 1), min(max(first, last - 1), end - size) + 1))
    return all(is_all_han(run) and lexicon.is_usual(run) for run in runs)
