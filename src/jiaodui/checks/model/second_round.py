"""Scores a learner's sentence again once it is mended, since one error can hide the next."""

from collections.abc import Callable, Sequence

from jiaodui.checks.model.candidate import Score
from jiaodui.text.alignment import Change
from jiaodui.text.edit import splice

_DISCOUNT = 0.85
"""Without it, the second round would mostly let in what had just missed the threshold."""


def _apart(one: Change, other: Change) -> bool:
    return one.end < other.start or other.end < one.start


def found_after(
    sentence: str, scores: Sequence[Score], least: float, again: Callable[[str], list[Score]]
) -> list[Score]:
    """What is found with the likely changes made, placed in `sentence`. It touches none of them, so it stands alone."""
    made: list[Change] = []
    for score in sorted(scores, key=lambda score: -score.learner):
        if score.learner >= least and all(_apart(score.change, other) for other in made):
            made.append(score.change)
    found = []
    for score in again(splice(sentence, sorted(made))) if made else ():
        start, end, new = score.change
        for earlier in sorted(made):
            if start > earlier.start + len(earlier.new):
                growth = len(earlier.new) - (earlier.end - earlier.start)
                start, end = start - growth, end - growth
            elif end >= earlier.start:
                break
        else:
            found.append(Score(Change(start, end, new), score.misspelt, 0, score.learner * _DISCOUNT))
    return found
