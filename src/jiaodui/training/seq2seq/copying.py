"""Which symbols would copy the source, for each hypothesis of a search."""

from typing import NamedTuple

import torch
from torch import Tensor

from jiaodui.training.seq2seq.data import PAD


class Copying(NamedTuple):
    source: Tensor
    """[rows, places]: each hypothesis's source, from its first character to its end."""
    distances: Tensor
    """The edit distance between what is written and the source before each place."""

    @classmethod
    def of(cls, source: Tensor) -> "Copying":
        return cls(source, torch.arange(source.shape[1], device=source.device).expand_as(source))

    def favoured(self, following: Tensor, bias: float) -> Tensor:
        """Adds `bias` to the log-odds of the symbols that make no further edit."""
        if not bias:
            return following
        is_next = self.distances == self.distances.amin(dim=1, keepdim=True)
        biases = torch.zeros_like(following).scatter(1, self.source.where(is_next, PAD), bias)
        return (following + biases).log_softmax(dim=1)

    def after(self, rows: Tensor, symbols: Tensor) -> "Copying":
        """For the hypotheses that go on from `rows` with `symbols`."""
        source, before = self.source[rows], self.distances[rows]
        distances = before + 1
        distances[:, 1:] = distances[:, 1:].minimum(before[:, :-1] + (source[:, :-1] != symbols[:, None]))
        # Each character of the source that is skipped costs one more.
        places = torch.arange(source.shape[1], device=source.device)
        return Copying(source, (distances - places).cummin(dim=1).values + places)
