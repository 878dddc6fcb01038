"""Spreads the prior's small table over every pair of a typed and a meant character."""

import torch
from torch import Tensor
from torch.nn import functional

from jiaodui.checks.model.distributions import prior_cells
from jiaodui.runtime.vocabulary import Vocabulary


class Priors:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._cells: dict[int, Tensor] = {}

    def __call__(self, table: Tensor, typed: Tensor) -> Tensor:
        """[typed, outputs]: log P(typed | meant). `table` is flattened, and `typed` holds token ids."""
        distinct, inverse = typed.unique(return_inverse=True)
        cells = torch.stack([self._cells_of(token, table) for token in distinct.tolist()]).long()
        # With a copy of the table for each row, a GPU's threads do not all add their gradients in one place.
        rows = functional.pad(table, (0, 1)).expand(len(cells), -1)
        return rows.gather(1, cells).index_select(0, inverse)

    def _cells_of(self, token: int, table: Tensor) -> Tensor:
        if token not in self._cells:
            vocabulary, char = self._vocabulary, self._vocabulary.tokens[token]
            # A zero after the table serves [MASK] and the other tokens that have no sound or shape.
            cells = prior_cells(vocabulary, [char])[0] if char in vocabulary.glyphs else [table.numel()]
            self._cells[token] = torch.tensor(cells).to(table.device, torch.uint8).expand(len(vocabulary.outputs))
        return self._cells[token]
