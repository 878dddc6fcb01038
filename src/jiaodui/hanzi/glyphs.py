"""The table of readings, strokes and four-corner codes."""

import gzip
import re
import unicodedata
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


def with_tone_mark(reading: str) -> str:
    """`jian4` as `jiàn`."""
    syllable, tone = reading[:-1].replace("v", "ü"), int(reading[-1])
    # The mark goes on a or e, on the o of ou, and otherwise on the last vowel.
    vowel = re.search("[ae]|o(?=u)|[iouü](?![aeiouü])|$", syllable)
    at = vowel.end() if vowel else len(syllable)
    return unicodedata.normalize("NFC", syllable[:at] + "\u0304\u0301\u030c\u0300"[tone - 1 : tone] + syllable[at:])


def pinyin_of(text: str) -> str:
    """Every reading of each Han character, as in `dì/de`."""
    glyphs = all_glyphs()
    return " ".join("/".join(map(with_tone_mark, glyphs[char].readings)) for char in text if char in glyphs)


def read_glyphs(path: Path) -> dict[str, Glyph]:
    rows = (line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
    return {char: Glyph(char, tuple(readings.split()), strokes, corners) for char, readings, strokes, corners in rows}


def write_glyphs(path: Path, glyphs: Iterable[Glyph]) -> None:
    lines = (f"{g.char}\t{' '.join(g.readings)}\t{g.strokes}\t{g.corners}\n" for g in glyphs)
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


@cache
def all_glyphs() -> dict[str, Glyph]:
    return read_glyphs(TABLE)
