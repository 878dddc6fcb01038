"""A sentence after the first pass, as the later steps ask about it."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from jiaodui.checks.model.distributions import likeliest
from jiaodui.checks.model.first_pass import FirstPass
from jiaodui.checks.model.tags import Action, Gap
from jiaodui.runtime.session import Floats, Model

LEAST_CHANCE = -14.0
"""No log-probability is lower: below this, the int8 build gives noise."""
_DOUBTED = 0.002
_RIVALS = 4


class Reading:
    def __init__(self, model: Model, sentence: str, first: FirstPass) -> None:
        self.model, self.vocabulary, self.sentence, self.first = model, model.vocabulary, sentence, first
        self.rows = {first.tokens.offsets[token]: row for row, token in enumerate(first.asked)}
        """For each place that was asked about, its row in the first pass."""
        typed = [self.vocabulary.columns[sentence[place]] for place in self.rows]
        self._doubts: Floats = 1 - np.exp(first.characters[range(len(typed)), typed])

    def token_at(self, place: int) -> int:
        """The first token that starts here or later."""
        offsets = self.first.tokens.offsets
        return bisect_left(offsets, place, 1, len(offsets) - 1)

    def is_han(self, start: int, end: int) -> bool:
        """Only characters that the model knows are ever changed."""
        inside = start >= 0 and end <= len(self.sentence)
        return inside and all(map(self.vocabulary.is_correctable, self.sentence[start:end]))

    def chance(self, place: int, char: str) -> float:
        """The log-probability that this character was meant here."""
        if place not in self.rows or char not in self.vocabulary.columns:
            return 0.0 if self.sentence[place] == char else LEAST_CHANCE
        return max(LEAST_CHANCE, float(self.first.characters[self.rows[place], self.vocabulary.columns[char]]))

    def likeliest(self, row: Floats, count: int) -> list[str]:
        """Of the characters that may be suggested, those with the highest scores in a row of the character head."""
        vocabulary = self.vocabulary
        offered = vocabulary.standard if self.model.network.outputs == "simplified" else vocabulary.correctable
        columns = likeliest(np.where(offered, row, -np.inf), count)
        return [vocabulary.output_tokens[column] for column in columns if offered[column]]

    @cached_property
    def rivals(self) -> dict[int, list[str]]:
        """At each doubted place, the likeliest other characters in order."""
        doubted = ((place, row) for place, row in self.rows.items() if self._doubts[row] >= _DOUBTED)
        ranked = {place: self.likeliest(self.first.characters[row], _RIVALS + 1) for place, row in doubted}
        return {place: [c for c in chars if c != self.sentence[place]][:_RIVALS] for place, chars in ranked.items()}

    @cached_property
    def alarms(self) -> dict[str, list[float]]:
        """What each head has against each token, as log-probabilities."""
        (actions, gaps), suspicion = self.first.tagging, self.first.suspicion
        misspelt = np.zeros(len(actions))
        misspelt[self.first.asked] = self._doubts
        screened = (misspelt, self.first.tagging.trouble) if suspicion is None else 1 / (1 + np.exp(-suspicion.T))
        chances = {
            "misspelt": misspelt,
            "delete": actions[:, Action.DELETE],
            "replace": actions[:, Action.REPLACE_WITH_ONE : Action.MOVE_LATER].sum(axis=1),
            "move": actions[:, Action.MOVE_LATER] + actions[:, Action.MOVE_EARLIER],
            "gap": 1 - gaps[:, Gap.NOTHING],
            "screen_spelling": screened[0],
            "screen_grammar": screened[1],
        }
        table = np.array([*chances.values()]).clip(min=0)
        table[:, 0] = 0
        return dict(zip(chances, np.log(table + 1e-4).tolist(), strict=True))
