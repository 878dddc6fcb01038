"""The changes that turn one text into another."""

from typing import NamedTuple

from rapidfuzz.distance import Indel

_FARTHEST_MOVE = 8


class Change(NamedTuple):
    start: int
    end: int
    new: str


def differences(source: str, target: str) -> list[Change]:
    """The stretches between the characters that both share. Of a doubled character, the later is the extra one."""
    changes, in_source, in_target = [], 0, 0
    for block in Indel.opcodes(source, target).as_matching_blocks():
        if (block.a, block.b) != (in_source, in_target):
            changes.append(Change(in_source, block.a, target[in_target : block.b]))
        in_source, in_target = block.a + block.size, block.b + block.size
    limits = [*(change.start - 1 for change in changes[1:]), len(source)]
    return [_slid_right(source, change, limit) for change, limit in zip(changes, limits, strict=False)]


def _slid_right(source: str, change: Change, limit: int) -> Change:
    start, end, new = change
    while end < limit and (start == end or not new) and (new or source[start])[0] == source[end]:
        start, end, new = start + 1, end + 1, new[1:] + new[:1]
    return Change(start, end, new)


def swap_point(old: str, new: str) -> int | None:
    """Where to cut `old` so that its two parts, exchanged, give `new`."""
    if len(old) != len(new) or old == new:
        return None
    return next((cut for cut in range(1, len(old)) if old[cut:] + old[:cut] == new), None)


def align(source: str, target: str) -> list[Change]:
    """As `differences`, but words that are taken out and put back nearby make one change."""
    changes: list[Change] = []
    for change in differences(source, target):
        if changes and change.start - changes[-1].end <= _FARTHEST_MOVE:
            last = changes[-1]
            joined = Change(last.start, change.end, last.new + source[last.end : change.start] + change.new)
            if sorted(source[joined.start : joined.end]) == sorted(joined.new):
                changes[-1] = joined
                continue
        changes.append(change)
    return changes
