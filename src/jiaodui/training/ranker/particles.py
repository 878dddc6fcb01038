"""Examples of 的 written for 地 or 得, made from edited text.

The labelled sets leave about half of these slips unmarked, so alone they teach a ranker only to shrug.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from random import Random

import rjieba

from jiaodui.hanzi.particles import PARTICLES
from jiaodui.scoring.pairs import Pair

_CLAUSES = re.compile("[^，。！？；：]+.?")
_SHORTEST, _LONGEST = 9, 26


def particle_examples(clean: Sequence[Pair], count: int, random: Random) -> list[Pair]:
    """`count` clauses with such a slip, and as many where 的 is right though a verb follows it."""
    slipped: list[Pair] = []
    right: list[Pair] = []
    for _, sentence in random.sample(clean, len(clean)):
        if len(slipped) >= count <= len(right):
            break
        for clause in _CLAUSES.findall(sentence):
            if _SHORTEST <= len(clause) <= _LONGEST and PARTICLES.intersection(clause):
                words = rjieba.tag(clause, False)
                offset = 0
                for (word, _), (_, next_tag) in pairwise(words):
                    if word in ("地", "得") and offset and next_tag[0] in "vadpilz":
                        slipped.append(Pair(f"{clause[:offset]}的{clause[offset + 1 :]}", clause))
                        break
                    if word == "的" and next_tag in ("v", "d") and len(right) <= len(slipped):
                        right.append(Pair(clause, clause))
                        break
                    offset += len(word)
    return slipped[:count] + right[:count]
