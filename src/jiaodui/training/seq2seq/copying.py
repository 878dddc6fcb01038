"""Where in the source each rewriting has got to, by the edit distance of what it has written."""

from typing import NamedTuple

import torch
from torch import Tensor

from jiaodui.training.seq2seq.data import PAD

_NEVER = 10_000


class Copying(NamedTuple):
    source: Tensor
    """[rows, places]: each rewriting's source."""
    distances: Tensor
    """The edit distance between what is written and the source before each place."""

    @classmethod
    def of(cls, source: Tensor) -> "Copying":
        return cls(source, torch.arange(source.shape[1], device=source.device).expand_as(source))

    def detours(self) -> Tensor:
        """For each place, how many further edits it takes to copy on from there."""
        distances = self.distances.masked_fill(self.source == PAD, _NEVER)
        return distances - distances.amin(dim=1, keepdim=True)

    def favoured(self, following: Tensor, bias: float) -> Tensor:
        """Adds `bias` to the log-odds of the symbols that make no further edit."""
        if not bias:
            return following
        biases = torch.zeros_like(following).scatter(1, self.source.where(self.detours() == 0, PAD), bias)
        return (following + biases).log_softmax(dim=1)

    def rows(self, chosen: Tensor) -> "Copying":
        return Copying(self.source[chosen], self.distances[chosen])

    def after(self, symbols: Tensor) -> "Copying":
        source, before = self
        distances = before + 1
        distances[:, 1:] = distances[:, 1:].minimum(before[:, :-1] + (source[:, :-1] != symbols[:, None]))
        # Each character of the source that is skipped costs one more.
        places = torch.arange(source.shape[1], device=source.device)
        return Copying(source, (distances - places).cummin(dim=1).values + places)
