"""A change that may mend a sentence, before and after it is scored."""

from typing import NamedTuple

from jiaodui.text.alignment import Change

BLANK = "\ue000"
"""Stands for a character that verification will fill in."""
MARKS = "，。、；：？！"

Features = dict[str, float]


class Candidate(NamedTuple):
    change: Change
    chance: float
    """By the first pass alone."""
    misspelt: bool = False
    """Whether it belongs to the spelling check."""

    @property
    def shape(self) -> tuple[int, int, int]:
        """Candidates of one shape are verified by the same pass."""
        return self.change.start, self.change.end, len(self.change.new)


class Score(NamedTuple):
    change: Change
    misspelt: bool
    native: float
    """The probability that it is right, by the sentence alone."""
    learner: float
    """The same if a learner wrote the sentence."""


class Effort(NamedTuple):
    """All that a sentence's scores depend on, of what a caller may choose."""

    deep: bool = False
    """Verify the unlikely candidates too."""
    learner: bool = False
