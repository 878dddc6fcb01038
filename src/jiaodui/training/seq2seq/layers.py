"""Transformer layers, with BERT-fused's second attention and drop-net (Zhu et al. 2020)."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from jiaodui.training.encoder import attention
from jiaodui.training.recipe import Seq2SeqNetwork

_BERT_SLOPE = 4.0
"""So steep that a token starts by reading only its own state."""


class Memory(NamedTuple):
    """What an attention looks at. Keys and values are [batch, heads, length, width]."""

    keys: Tensor
    values: Tensor
    mask: Tensor | None = None
    """Which places may be looked at, or what is added to their scores."""

    def favouring_near(self, slopes: Tensor) -> "Memory":
        """For queries that stand where the keys do. Each head's scores fall by its slope for each place between."""
        assert self.mask is not None
        places = torch.arange(self.keys.shape[2], device=self.keys.device)
        penalties = slopes.to(places.device)[:, None, None] * (places[:, None] - places).abs()
        return self._replace(mask=torch.where(self.mask, -penalties, -math.inf))

    def then(self, later: "Memory") -> "Memory":
        return Memory(torch.cat([self.keys, later.keys], dim=2), torch.cat([self.values, later.values], dim=2))

    def rows(self, chosen: Tensor) -> "Memory":
        return Memory(self.keys[chosen], self.values[chosen])


class Attention(nn.Module):
    def __init__(self, settings: Seq2SeqNetwork, memory_width: int) -> None:
        super().__init__()
        self.heads = settings.heads
        self.query = nn.Linear(settings.width, settings.width)
        self.key_value = nn.Linear(memory_width, 2 * settings.width)
        self.output = nn.Linear(settings.width, settings.width)

    def _split(self, states: Tensor) -> Tensor:
        return torch.unflatten(states, 2, (self.heads, -1)).transpose(1, 2)

    def remember(self, states: Tensor, present: Tensor | None = None) -> Memory:
        keys, values = map(self._split, self.key_value(states).chunk(2, dim=2))
        return Memory(keys, values, None if present is None else present[:, None, None, :])

    def forward(self, states: Tensor, memory: Memory, *, causal: bool = False) -> Tensor:
        # In a search, one sentence's memory serves its whole beam.
        queries = self.query(states).reshape(len(memory.keys), -1, states.shape[2])
        attended = attention(self._split(queries), memory.keys, memory.values, memory.mask, causal=causal)
        output: Tensor = self.output(attended.transpose(1, 2).reshape(states.shape))
        return output


class _Layer(nn.Module):
    def __init__(self, settings: Seq2SeqNetwork, bert_width: int, sublayers: int) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.own_attention = Attention(settings, width)
        self.bert_attention = Attention(settings, bert_width) if settings.architecture == "bert-fused" else None
        self.feed_forward = nn.Sequential(
            nn.Linear(width, settings.feed_forward), nn.ReLU(), nn.Linear(settings.feed_forward, width)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(sublayers))
        self.dropout = nn.Dropout(settings.dropout)

    def _residual(self, number: int, states: Tensor, sublayer: Callable[[Tensor], Tensor]) -> Tensor:
        norm = self.norms[number]
        if self.settings.norm_first:
            return torch.add(states, self.dropout(sublayer(norm(states))))
        output: Tensor = norm(states + self.dropout(sublayer(states)))
        return output

    def _fused(self, states: Tensor, usual: Callable[[Tensor], Tensor], bert: Memory | None) -> Tensor:
        """The mean of the two attentions; in training, at the drop-net rate, just one of them."""
        draw, rate = (torch.rand(()).item(), self.settings.drop_net) if self.training else (0.5, 0)
        if self.bert_attention is None or draw < rate / 2:
            return usual(states)
        from_bert: Tensor = self.bert_attention(states, bert)
        return from_bert if draw > 1 - rate / 2 else (usual(states) + from_bert) / 2


class EncoderLayer(_Layer):
    def __init__(self, settings: Seq2SeqNetwork, bert_width: int) -> None:
        super().__init__(settings, bert_width, sublayers=2)

    def forward(self, states: Tensor, present: Tensor, bert_states: Tensor | None) -> Tensor:
        local, heads = self.settings.local_attention, self.settings.heads

        def own(queries: Tensor) -> Tensor:
            memory = self.own_attention.remember(queries, present)
            if local:
                memory = memory.favouring_near(torch.logspace(1, -5, heads, base=2))
            attended: Tensor = self.own_attention(queries, memory)
            return attended

        bert = None
        if self.bert_attention and bert_states is not None:
            bert = self.bert_attention.remember(bert_states, present)
            bert = bert.favouring_near(torch.tensor([_BERT_SLOPE])) if local else bert
        states = self._residual(0, states, lambda queries: self._fused(queries, own, bert))
        return self._residual(1, states, self.feed_forward)


class Cache(NamedTuple):
    """One decoder layer's keys and values."""

    source: Memory
    bert: Memory | None
    written: Memory | None = None


class DecoderLayer(_Layer):
    def __init__(self, settings: Seq2SeqNetwork, bert_width: int) -> None:
        super().__init__(settings, bert_width, sublayers=3)
        self.source_attention = Attention(settings, settings.width)

    def begin(self, encoded: Tensor, present: Tensor, bert_states: Tensor | None) -> Cache:
        source = self.source_attention.remember(encoded, present)
        if self.bert_attention is None or bert_states is None:
            return Cache(source, None)
        return Cache(source, self.bert_attention.remember(bert_states, present))

    def forward(self, states: Tensor, cache: Cache) -> tuple[Tensor, Cache]:
        """Takes a whole target and a new cache, or one more token and the cache of those before it."""
        written = cache.written

        def own(queries: Tensor) -> Tensor:
            nonlocal written
            new = self.own_attention.remember(queries)
            written = written.then(new) if written else new
            attended: Tensor = self.own_attention(queries, written, causal=cache.written is None)
            return attended

        def source(queries: Tensor) -> Tensor:
            return self._fused(queries, lambda usual: self.source_attention(usual, cache.source), cache.bert)

        states = self._residual(1, self._residual(0, states, own), source)
        return self._residual(2, states, self.feed_forward), cache._replace(written=written)
