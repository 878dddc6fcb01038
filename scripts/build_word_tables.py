"""Derives three tables of src/jiaodui/lexicon/tables from public lists. NOTICE credits them.

python scripts/build_word_tables.py FOLDER

The folder holds variant-words.gf1001.txt, standard-characters.json and divisions.csv.
"""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import opencc

from jiaodui.lexicon.lists import TABLES


def variant_words(lists: Path) -> Iterator[list[str]]:
    for line in (lists / "variant-words.gf1001.txt").read_text("utf-8-sig").splitlines():
        if line and not line.startswith(("#", "推荐词形")):
            word, variants, *_ = line.split("\t")
            # The transcription has one mistyped row, whose variant is a character too long.
            if kept := [variant for variant in variants.split("、") if len(variant) == len(word)]:
                yield [word, *kept]


def characters(lists: Path) -> Iterator[list[str]]:
    table = json.loads((lists / "standard-characters.json").read_text("utf-8"))
    standard = set(table["tgscc_list"])
    traditional = {char: forms[0] for char, forms in table["traditional_to_simplified"].items()}
    variant = {char: forms[0] for char, forms in table["variant_to_simplified"].items()}
    # The standard files much of Taiwan's and Hong Kong's everyday script (眾, 裡) under variants, or omits it (為).
    converter = opencc.OpenCC("tw2s")
    for char in map(chr, range(0x4E00, 0xA000)):
        if (simplified := converter.convert(char)) != char and simplified in standard and char.encode("big5", "ignore"):
            traditional.setdefault(char, simplified)
    for kind, forms in (("traditional", traditional), ("variant", variant)):
        odd = (char for char in forms if char not in standard and (kind == "traditional" or char not in traditional))
        yield [kind, *(char + forms[char] for char in sorted(odd) if len(char + forms[char]) == 2)]


def divisions(lists: Path) -> Iterator[list[str]]:
    names: dict[tuple[str, str], set[str]] = defaultdict(set)
    with (lists / "divisions.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            standing = "former" if row["状态"] != "在用" else "city" if row["级别"] == "地级" else "county"
            if row["级别"] != "省级":
                names[row["一级行政区"], standing].add(row["名称"])
    for (province, standing), members in names.items():
        yield [province, standing, *sorted(members)]


def write(name: str, heading: str, rows: Iterable[list[str]]) -> None:
    lines = [f"# {heading}", "# Made by scripts/build_word_tables.py.", *map(" ".join, rows)]
    (TABLES / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write("variant_words", "第一批异形词整理表: a word, then its variants.", variant_words(folder))
    write("characters", "Characters outside 通用规范汉字表, each joined to its standard form.", characters(folder))
    write("divisions", "A province, a standing, then its divisions of that standing, 1981 to 2024.", divisions(folder))
