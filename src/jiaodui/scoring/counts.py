"""Precision, recall and their means, from three counts."""

from typing import NamedTuple


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class Score(NamedTuple):
    correct: int
    proposed: int
    gold: int

    @property
    def precision(self) -> float:
        return ratio(self.correct, self.proposed)

    @property
    def recall(self) -> float:
        return ratio(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return ratio(2 * self.correct, self.proposed + self.gold)

    @property
    def f_half(self) -> float:
        """F0.5, which weighs precision above recall. With nothing proposed and nothing to find, it is 1."""
        return ratio(1.25 * self.correct, self.proposed + 0.25 * self.gold) if self.proposed or self.gold else 1.0

    def plus(self, other: "Score") -> "Score":
        return Score(*map(int.__add__, self, other))
