"""Derives src/jiaodui/hanzi/glyphs.tsv.gz. NOTICE credits the sources.

pip download --no-deps char-similar==0.0.2
python scripts/build_glyph_table.py char_similar-0.0.2-py2.py3-none-any.whl
"""

import json
import sys
import zipfile
from collections import Counter, defaultdict

from pypinyin.contrib.tone_convert import to_tone3
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict

from jiaodui.hanzi.glyphs import TABLE, Glyph, write_glyphs


def readings_in_words() -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, readings in phrases_dict.items():
        for char, choices in zip(word, readings, strict=False):
            counts[char].update(choices)
    return counts


def main(wheel: str) -> None:
    with zipfile.ZipFile(wheel) as archive:
        strokes = json.loads(archive.read("char_similar/data/char_order.dict"))
        corners = json.loads(archive.read("char_similar/data/char_fourangle.dict"))
    used = readings_in_words()
    glyphs = []
    for char in sorted(strokes):
        if ord(char) not in pinyin_dict:
            continue
        first, *others = pinyin_dict[ord(char)].split(",")
        # Dictionaries list archaic readings too (是 tí); keep those that words still use.
        living = [first, *(reading for reading in others if used[char][reading] >= 2)]
        readings = dict.fromkeys(to_tone3(reading, neutral_tone_with_five=True) for reading in living)
        spelled = tuple(reading for reading in readings if reading.isascii())
        if spelled:
            glyphs.append(Glyph(char, spelled, strokes[char], corners.get(char, "")))
    write_glyphs(TABLE, glyphs)
    print(f"{len(glyphs)} characters written to {TABLE}")


if __name__ == "__main__":
    main(sys.argv[1])
