"""How usual a change makes its place, by any counts of character runs."""

import math
from collections.abc import Callable, Sequence

from jiaodui.checks.model.ranking import Features
from jiaodui.lexicon.own_usage import LONGEST_RUN
from jiaodui.text.alignment import Change

Logs = Callable[[Sequence[str]], Sequence[float]]
"""log(1 + count) for each run."""

_REACH = LONGEST_RUN - 1
_LOG_TOTAL = math.log(1e7)
_BACKING_OFF = 1.2


def sides(text: str, change: Change, reach: int = _REACH) -> tuple[str, str]:
    before, after = text[max(0, change.start - reach) : change.start], text[change.end : change.end + reach]
    return before.rjust(reach, "\n"), after.ljust(reach, "\n")


def run_features(name: str, text: str, change: Change, logs: Logs, longest: int = LONGEST_RUN) -> Features:
    before, after = sides(text, change)
    old, new = (_fit(before, middle, after, logs, longest) for middle in (text[change.start : change.end], change.new))
    features: Features = {}
    for key in old:
        features |= {
            f"{name}_old_{key}": old[key],
            f"{name}_new_{key}": new[key],
            f"{name}_{key}_gain": new[key] - old[key],
        }
    return features


def _fit(before: str, middle: str, after: str, logs: Logs, longest: int) -> Features:
    """Of the runs that hold some of `middle` or, if it is empty, the join."""
    window, start, end = before + middle + after, len(before), len(before + middle)
    spans = [(at, at + size) for size in range(1, longest + 1) for at in range(len(window) - size + 1)]
    counts = dict(zip(spans, logs([window[a:b] for a, b in spans]), strict=True))
    features = {"fluency": sum(_log_chance(counts, last, longest) for last in range(start + 1, len(window) + 1))}
    for size in range(2, longest + 1):
        over = [counts[at, at + size] for at in range(start - size + 1, end)]
        features |= {f"most_{size}": max(over), f"sum_{size}": sum(over) / len(over)}
        if size == 2:
            features |= {"left": over[0], "right": over[-1], "least_2": min(over)}
    return features


def _log_chance(counts: dict[tuple[int, int], float], last: int, longest: int) -> float:
    """Of the character that ends at `last`, after the longest run that was seen with it."""
    for size in range(longest, 1, -1):
        if count := counts[last - size, last]:
            return min(0, count - counts[last - size, last - 1]) - _BACKING_OFF * (longest - size)
    return counts[last - 1, last] - _LOG_TOTAL - _BACKING_OFF * (longest - 1)
