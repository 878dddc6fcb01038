"""The table of readings, strokes and four-corner codes."""

import gzip
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("glyphs.tsv.gz")


class Glyph(NamedTuple):
    char: str
    readings: tuple[str, ...]
    """Pinyin with a tone digit (5 is neutral, v is ü), the usual reading first."""
    strokes: str
    """Stroke order in five classes, 1 to 5."""
    corners: str
    """The four-corner code, or empty."""

    @property
    def syllables(self) -> tuple[str, ...]:
        """The readings without their tones."""
        return tuple(dict.fromkeys(reading[:-1] for reading in self.readings))


def read_glyphs(path: Path) -> dict[str, Glyph]:
    rows = (line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
    return {char: Glyph(char, tuple(readings.split()), strokes, corners) for char, readings, strokes, corners in rows}


def write_glyphs(path: Path, glyphs: Iterable[Glyph]) -> None:
    lines = (f"{g.char}\t{' '.join(g.readings)}\t{g.strokes}\t{g.corners}\n" for g in glyphs)
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


@cache
def all_glyphs() -> dict[str, Glyph]:
    return read_glyphs(TABLE)
