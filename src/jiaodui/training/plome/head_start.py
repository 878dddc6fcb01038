"""Fits PLOME's new parts by themselves, so that they do not unsettle the encoder while they learn."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

from jiaodui.training.loop import rate_factor
from jiaodui.training.plome.batches import Batch
from jiaodui.training.plome.network import Plome

_ROWS = 256
_HEAD_EPOCHS, _HEAD_RATE, _GRU_RATE = 6, 1e-2, 2e-3


def fit_pronunciation_head(model: Plome, batches: Iterable[Batch]) -> None:
    """On the states of the encoder as it is, which are computed once."""
    head = model.eval().pronunciation_head
    with torch.no_grad():
        seen = [(model.states(b.ids, b.present, b.asked)[1], b.pronunciations) for b in batches]
    states, labels = map(torch.cat, zip(*seen, strict=True))

    def loss(rows: Tensor) -> Tensor:
        return functional.cross_entropy(head(states[rows]), labels[rows])

    _fit([*head.parameters()], loss, len(labels), _HEAD_EPOCHS * len(labels) // _ROWS + 1, _HEAD_RATE)


def fit_grus(model: Plome, steps: int) -> None:
    """To what sound and shape tell of a character's embedding, so that each starts nearer to its alikes."""
    ids = model.outputs[torch.from_numpy(model.vocabulary.standard)]
    embeddings = model.characters(ids).detach()
    targets = embeddings - embeddings.mean(dim=0)

    def loss(rows: Tensor) -> Tensor:
        return functional.mse_loss(model.phonic(ids[rows]) + model.shape(ids[rows]), targets[rows], reduction="sum")

    _fit([*model.phonic.parameters(), *model.shape.parameters()], loss, len(ids), steps, _GRU_RATE)


def _fit(parameters: list[nn.Parameter], loss: Callable[[Tensor], Tensor], rows: int, steps: int, rate: float) -> None:
    optimizer = torch.optim.Adam(parameters, fused=True)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = rate * rate_factor(step, steps, 0.1)
        torch.autograd.backward(loss(torch.randint(rows, (_ROWS,))))
        optimizer.step()
        optimizer.zero_grad()
