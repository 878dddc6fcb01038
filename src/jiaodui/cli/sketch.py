"""A few bytes by which a baseline knows a file under another name: a one-permutation MinHash of its prose.

Baselines store it, so it must not change.
"""

from collections.abc import Iterable
from zlib import crc32

_BINS = 32
_SHINGLE = 3
_EMPTY = "--"


def sketch_of(passages: Iterable[str]) -> str:
    least: dict[int, int] = {}
    for passage in passages:
        text = "".join(passage.split())
        for start in range(max(len(text) - _SHINGLE, 0) + 1):
            rank, place = divmod(crc32(text[start : start + _SHINGLE].encode(errors="replace")), _BINS)
            least[place] = min(rank, least.get(place, rank))
    return "".join(f"{least[place] % 256:02x}" if place in least else _EMPTY for place in range(_BINS))


def likeness(one: str, other: str) -> float:
    """About the share of the two texts' wording that is in both."""
    pairs = [(one[at : at + 2], other[at : at + 2]) for at in range(0, 2 * _BINS, 2)]
    agreeing = [a == b for a, b in pairs if (a, b) != (_EMPTY, _EMPTY)]
    return sum(agreeing) / max(len(agreeing), 1)
