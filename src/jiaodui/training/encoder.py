"""BERT's encoder, with optional low-rank deltas. A batch's sentences stand end to end, without padding."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from jiaodui.runtime.folder import EncoderShape

NORM_EPSILON = 1e-12


def attention(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, dropout: float = 0, *, causal: bool = False
) -> Tensor:
    if torch.is_autocast_enabled("cpu"):
        # In bfloat16 on a CPU, plain products train several times as fast as the fused kernel.
        scores = query / math.sqrt(query.shape[-1]) @ key.transpose(-1, -2)
        if causal:
            mask = torch.ones(scores.shape[-2:], dtype=torch.bool).tril()
        if mask is not None:
            scores = scores + mask if mask.is_floating_point() else torch.where(mask, scores, -1e4)
        return functional.dropout(scores.softmax(-1), dropout) @ value
    return functional.scaled_dot_product_attention(query, key, value, mask, dropout, is_causal=causal)


class Dense(nn.Linear):
    """A linear layer that can be frozen and given a trainable low-rank delta (LoRA)."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.scale = 0.0
        self.frozen_product: Callable[[Tensor], Tensor] | None = None

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.02)
        nn.init.zeros_(self.bias)

    def add_delta(self, rank: int, scale: float) -> None:
        self.scale = scale
        self.down = nn.Parameter(torch.randn(rank, self.in_features) / math.sqrt(3 * self.in_features))
        self.up = nn.Parameter(torch.zeros(self.out_features, rank))

    def forward(self, input: Tensor) -> Tensor:
        if torch.is_autocast_enabled(input.device.type):
            input = input.bfloat16()
        output = self.frozen_product(input) if self.frozen_product and self.training else super().forward(input)
        if not self.scale:
            return output
        return torch.addmm(output, input @ self.down.T, self.up.T, alpha=self.scale)


class Packing(NamedTuple):
    """Attention costs the square of a row's length, so short sentences share rows as long as the longest."""

    slots: Tensor
    """Where each token stands in the rows, flattened."""
    mask: Tensor
    """[rows, 1, longest, longest]: whether two slots hold the same sentence."""


def pack_rows(present: Tensor) -> Packing:
    lengths, longest = present.sum(1).tolist(), present.shape[1]
    starts, filled = [0] * len(lengths), [0] * len(lengths)
    for sentence in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        row = next(row for row, used in enumerate(filled) if used + lengths[sentence] <= longest)
        starts[sentence] = row * longest + filled[row]
        filled[row] += lengths[sentence]
    sentences, places = present.nonzero().T
    slots = places + places.new_tensor(starts)[sentences]
    owners = places.new_zeros(sum(map(bool, filled)) * longest).index_copy_(0, slots, sentences + 1).view(-1, longest)
    return Packing(slots, owners[:, None, :, None] == owners[:, None, None, :])


class Layer(nn.Module):
    def __init__(self, shape: EncoderShape, dropout: float) -> None:
        super().__init__()
        width = shape.hidden_size
        self.heads = shape.num_attention_heads
        self.attention_in = Dense(width, 3 * width)
        self.attention_out = Dense(width, width)
        self.attention_norm = nn.LayerNorm(width, eps=NORM_EPSILON)
        self.expand = Dense(width, shape.intermediate_size)
        self.contract = Dense(shape.intermediate_size, width)
        self.output_norm = nn.LayerNorm(width, eps=NORM_EPSILON)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, packing: Packing | None) -> Tensor:
        attended = self._attend(self.attention_in(states), packing)
        states = self.attention_norm(states + self.dropout(self.attention_out(attended)))
        change = self.contract(functional.gelu(self.expand(states)))
        output: Tensor = self.output_norm(states + self.dropout(change))
        return output

    def _attend(self, projected: Tensor, packing: Packing | None) -> Tensor:
        if packing is None:
            padded, mask = projected[None], None
        else:
            slots, mask = packing
            padded = projected.new_zeros(len(mask) * mask.shape[2], projected.shape[1]).index_copy_(0, slots, projected)
            padded = padded.unflatten(0, (len(mask), -1))
        query, key, value = (part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in padded.chunk(3, dim=2))
        attended = attention(query, key, value, mask, self.dropout.p if self.training else 0.0)
        rows = attended.transpose(1, 2).flatten(2).flatten(0, 1)
        return rows if packing is None else rows.index_select(0, packing.slots)


class Encoder(nn.Module):
    def __init__(self, shape: EncoderShape, dropout: float = 0.0) -> None:
        super().__init__()
        self.positions = nn.Embedding(shape.max_position_embeddings, shape.hidden_size)
        nn.init.normal_(self.positions.weight, std=0.02)
        self.norm = nn.LayerNorm(shape.hidden_size, eps=NORM_EPSILON)
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(Layer(shape, dropout) for _ in range(shape.num_hidden_layers))
        self._run_in_training: Callable[[Layer, Tensor, Packing | None], Tensor] = Layer.__call__

    def freeze(self, layers: int) -> None:
        """The lowest ones. If the embeddings are frozen too, no gradient needs to pass through them."""
        for part in (self.positions, self.norm, self.layers[:layers]):
            part.requires_grad_(False)

    def compile_for_training(self) -> None:
        """Fuses the many small steps between products. The layers are alike, so one compilation serves them all."""
        self._run_in_training = torch.compile(Layer.forward, dynamic=True)

    def forward(self, embedded: Tensor, present: Tensor | None = None) -> list[Tensor]:
        """[tokens, width] to [tokens, width] after each layer, with the normalised input first.

        `embedded` holds the sentences of a batch end to end, and `present`, [sentences, longest], marks
        where they would stand if padded. Without it, `embedded` is one sentence.
        """
        places, packing = torch.arange(embedded.shape[0], device=embedded.device), None
        if present is not None:
            places, packing = present.nonzero()[:, 1], pack_rows(present)
        states: list[Tensor] = [self.dropout(self.norm(embedded + self.positions(places)))]
        run: Callable[..., Tensor] = self._run_in_training if self.training else Layer.__call__
        for layer in self.layers:
            states.append(run(layer, states[-1], packing))
        return states
