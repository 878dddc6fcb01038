"""Drops most proposals at a glance, since a triage's features cost a fortieth of a pass through the encoder."""

from collections.abc import Sequence

import numpy as np

from jiaodui.checks.model.edited.runs import sides
from jiaodui.checks.model.grammar.rewordings import BLANK
from jiaodui.lexicon.counts import Counts, hashed
from jiaodui.text.alignment import Change

# The weight of the counts beside the encoder's log-probability, and the sum that nine in ten real fixes reach.
_CHARACTER, _WORD, _DELETION, _INSERTION, _SWAP = (0.5, -4.2), (1.0, -5.6), (0.25, -3.7), (1.0, 0.7), (0.5, -2.5)
_ALWAYS = (0.0, -np.inf)


def _bar(text: str, change: Change) -> tuple[float, float]:
    old, new = text[change.start : change.end], change.new
    if BLANK in new or (not new and (text.endswith(old, 0, change.start) or text.startswith(old, change.end))):
        return _ALWAYS
    if not (old and new):
        return _DELETION if old else _INSERTION
    return _SWAP if sorted(old) == sorted(new) else _CHARACTER if len(new) == 1 else _WORD


def promising(text: str, chances: Sequence[tuple[Change, float]], tables: Sequence[Counts]) -> list[bool]:
    """For each change with its log-probability: by that, and by how much commoner it makes its pairs and triples."""
    if not chances:
        return []
    groups = []
    for change, _ in chances:
        before, after = sides(text, change, 2)
        for middle in (change.new, text[change.start : change.end]):
            window = before + middle + after
            groups += [[window[at : at + size] for at in range(3 - size, 2 + len(middle))] for size in (2, 3)]
    keys, sizes = hashed(run for group in groups for run in group), np.array([*map(len, groups)])
    logs = np.mean([table.logs_of(keys) for table in tables], axis=0)
    gains = (np.add.reduceat(logs, sizes.cumsum() - sizes) / sizes).reshape(-1, 4) @ [1, 1, -1, -1]
    bars = (_bar(text, change) for change, _ in chances)
    return [
        chance + weight * gain > least for (_, chance), gain, (weight, least) in zip(chances, gains, bars, strict=True)
    ]
