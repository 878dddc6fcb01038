"""How alike two characters sound and look."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from jiaodui.hanzi.glyphs import Glyph, all_glyphs


class Sound(IntEnum):
    """Nearest first. Stored priors and rankers are indexed by these numbers."""

    SAME_CHARACTER = 0
    SAME_TONE = 1
    SAME_SYLLABLE = 2
    OTHER_READING = 3
    SLURRED = 4
    ONE_LETTER = 5
    NEAR_OTHER_READING = 6
    SAME_INITIAL = 7
    SAME_FINAL = 8
    UNRELATED = 9


SHAPE_GRADES = (0.5, 0.6, 0.7, 0.8)
"""Likeness at which each grade of shape begins; grade 0 is unlike."""
LOOK_ALIKE = 0.7

# Five stroke classes make unlike characters match (士 and 工); the rest of the weight is on their corners.
_STROKE_WEIGHT = 0.72
_INITIAL = re.compile("[zcs]h|[^aeiouv]?")
_SLURS = {"zh": "z", "ch": "c", "sh": "s", "n": "l", "r": "l", "f": "h"}


@cache
def split_syllable(syllable: str) -> tuple[str, str]:
    """A toneless syllable's initial and final."""
    final = _INITIAL.sub("", syllable, count=1)
    return syllable.removesuffix(final), final


@cache
def slur(syllable: str) -> str:
    """The syllable without the contrasts that accents and input methods blur (zh/z, n/l, ng/n)."""
    initial, final = split_syllable(syllable)
    return _SLURS.get(initial, initial) + final.removesuffix("g").replace("v", "u")


def shape_likeness(one: Glyph, other: Glyph) -> float:
    """From 0 to 1, as `Similarity` has it for many at once."""
    corners = sum(map(str.__eq__, one.corners[:4], other.corners)) / 4
    return _STROKE_WEIGHT * Indel.normalized_similarity(one.strokes, other.strokes) + (1 - _STROKE_WEIGHT) * corners


class Likeness(NamedTuple):
    """One character against each of a list."""

    sound: NDArray[np.uint8]
    shape: NDArray[np.float16]
    """From 0 to 1."""
    cell: NDArray[np.uint8]
    """The place of each pair in a flattened table of sound classes by shape grades."""


class Similarity:
    """Compares any character with a fixed list of them, all at once."""

    def __init__(self, glyphs: Sequence[Glyph]) -> None:
        self._chars = np.array([glyph.char for glyph in glyphs])
        self._first_readings = np.array([glyph.readings[0] for glyph in glyphs])
        self._syllables = sorted({syllable for glyph in glyphs for syllable in glyph.syllables})
        number = {syllable: index for index, syllable in enumerate(self._syllables)}
        widest = max(len(glyph.syllables) for glyph in glyphs)
        # Copied so that each row is contiguous, which makes a reduction over the rows several times as fast.
        self._syllable_ids = np.array(
            [[number[syllable] for syllable in (glyph.syllables * widest)[:widest]] for glyph in glyphs]
        ).T.copy()
        self._strokes = [glyph.strokes for glyph in glyphs]
        self._corners = np.array([list(glyph.corners.ljust(5, "-").encode()) for glyph in glyphs]).T.copy()
        self.compare = lru_cache(maxsize=3072)(self._compare)
        self._against_syllables = lru_cache(maxsize=None)(self._grade_syllables)

    def _compare(self, glyph: Glyph) -> Likeness:
        sound, shape = self._sound(glyph), self._shape(glyph)
        cell = sound * (len(SHAPE_GRADES) + 1) + np.digitize(shape, SHAPE_GRADES)
        return Likeness(sound, shape, cell.astype(np.uint8))

    def _grade_syllables(self, syllable: str) -> NDArray[np.uint8]:
        slurred, (initial, final) = slur(syllable), split_syllable(syllable)

        def grade(other: str) -> Sound:
            if other == syllable:
                return Sound.SAME_SYLLABLE
            if slur(other) == slurred:
                return Sound.SLURRED
            if Levenshtein.distance(other, syllable) == 1:
                return Sound.ONE_LETTER
            other_initial, other_final = split_syllable(other)
            if other_initial == initial:
                return Sound.SAME_INITIAL
            return Sound.SAME_FINAL if other_final == final else Sound.UNRELATED

        return np.array([grade(other) for other in self._syllables], dtype=np.uint8)

    def _sound(self, glyph: Glyph) -> NDArray[np.uint8]:
        grades = np.stack([self._against_syllables(s).take(self._syllable_ids) for s in glyph.syllables])
        sound: NDArray[np.uint8] = grades[0, 0].copy()
        nearest = grades.min(axis=(0, 1))
        sound[(nearest == Sound.SLURRED) & (sound > Sound.ONE_LETTER)] = Sound.NEAR_OTHER_READING
        sound[(nearest == Sound.SAME_SYLLABLE) & (sound > Sound.SAME_SYLLABLE)] = Sound.OTHER_READING
        sound[self._first_readings == glyph.readings[0]] = Sound.SAME_TONE
        sound[self._chars == glyph.char] = Sound.SAME_CHARACTER
        return sound

    def _shape(self, glyph: Glyph) -> NDArray[np.float16]:
        strokes = cdist([glyph.strokes], self._strokes, scorer=Indel.normalized_similarity)[0]
        own_corners = np.array(list(glyph.corners.ljust(5, "?").encode()))[:4, None]
        corners = (self._corners[:4] == own_corners).mean(axis=0)
        shape: NDArray[np.float16] = (_STROKE_WEIGHT * strokes + (1 - _STROKE_WEIGHT) * corners).astype(np.float16)
        return shape


@lru_cache(maxsize=1 << 14)
def is_slip_for(typed: str, meant: str) -> bool:
    """Whether each character that differs sounds or looks like the one that was meant."""
    glyphs = all_glyphs()
    if len(typed) != len(meant) or not all(char in glyphs for char in typed + meant):
        return False
    likenesses = (Similarity([glyphs[b]]).compare(glyphs[a]) for a, b in zip(typed, meant, strict=True))
    return all(sound[0] <= Sound.NEAR_OTHER_READING or shape[0] >= LOOK_ALIKE for sound, shape, _ in likenesses)
