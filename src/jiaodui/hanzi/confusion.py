"""Confusion sets: for each character, those that are mistaken for it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from jiaodui.hanzi.glyphs import Glyph
from jiaodui.hanzi.similarity import LOOK_ALIKE, Similarity, Sound

_MOST_LOOK_ALIKES = 20


@dataclass(frozen=True)
class ConfusionSet:
    sound_alikes: dict[str, str]
    look_alikes: dict[str, str]

    @classmethod
    def from_glyphs(cls, glyphs: Sequence[Glyph]) -> "ConfusionSet":
        similarity = Similarity(glyphs)
        chars = np.array([glyph.char for glyph in glyphs])
        confusion = cls({}, {})
        for glyph in glyphs:
            sound, shape, _ = similarity.compare(glyph)
            other = sound != Sound.SAME_CHARACTER
            confusion.sound_alikes[glyph.char] = "".join(chars[other & (sound <= Sound.SLURRED)])
            alike = np.flatnonzero(other & (shape >= LOOK_ALIKE))
            nearest = alike[np.argsort(-shape[alike], kind="stable")[:_MOST_LOOK_ALIKES]]
            confusion.look_alikes[glyph.char] = "".join(chars[nearest])
        return confusion

    @classmethod
    def from_sighan(cls, sound_table: str, shape_table: str, known: Collection[str]) -> "ConfusionSet":
        """Parses the two tables of SIGHAN 2013, keeping the characters in `known`.

        The fifth column of the sound table (same radical and stroke count) is about shape.
        """

        def rows(table: str) -> dict[str, list[str]]:
            cells = (re.split("[\t,]", line) for line in table.splitlines())
            merged: dict[str, list[str]] = {}
            # Simplifying the tables left some characters with several rows.
            for char, *columns in cells:
                if char in known:
                    earlier = merged.get(char, [""] * 5)
                    merged[char] = [a + b for a, b in zip(earlier, columns + [""] * 5, strict=False)]
            return merged

        def keep(char: str, columns: Iterable[str]) -> str:
            return "".join(c for c in dict.fromkeys("".join(columns)) if c != char and c in known)

        sounds, shapes = rows(sound_table), rows(shape_table)
        return cls(
            {char: keep(char, columns[:4]) for char, columns in sounds.items()},
            {char: keep(char, shapes.get(char, []) + sounds.get(char, [])[4:]) for char in shapes | sounds},
        )
