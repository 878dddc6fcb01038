"""The three architectures (section 3.2), as settings of one network."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from jiaodui.runtime.vocabulary import fold
from jiaodui.training.recipe import Seq2SeqNetwork
from jiaodui.training.seq2seq.bert import Bert
from jiaodui.training.seq2seq.copying import Copying
from jiaodui.training.seq2seq.data import PAD, Alphabet
from jiaodui.training.seq2seq.layers import Cache, DecoderLayer, EncoderLayer

_DETOUR_COST, _LONGEST_DETOUR = 2.0, 4
"""What the pointer's log-odds lose for each edit, and where that ends so that words can still be moved."""


class Decoding(NamedTuple):
    """All that the next step of the decoder needs."""

    source: Tensor
    encoded: Tensor
    copy_keys: Tensor | None
    readings: Tensor | None
    caches: list[Cache]
    position: int = 0
    copying: Copying | None = None

    def rows(self, chosen: Tensor) -> "Decoding":
        """In a search, which has a run of rows for each sentence: the hypotheses that go on."""
        caches = [cache._replace(written=cache.written and cache.written.rows(chosen)) for cache in self.caches]
        return self._replace(caches=caches, copying=self.copying and self.copying.rows(chosen))

    def followed(self, ids: Tensor) -> tuple[Tensor, "Decoding"]:
        """The detours to each place of the source after each of `ids`: [rows, tokens, places]."""
        copying = self.copying or Copying.of(self.source.repeat_interleave(len(ids) // len(self.source), dim=0))
        detours = []
        for symbols in ids.T:
            copying = copying.after(symbols)
            detours.append(copying.detours())
        return torch.stack(detours, dim=1), self._replace(copying=copying)


def _sinusoids(start: int, count: int, width: int, device: torch.device) -> Tensor:
    rates = torch.exp(torch.arange(width // 2, device=device) * (-math.log(10_000) / (width // 2)))
    angles = torch.arange(start, start + count, device=device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=1)


def _read(pointer: Tensor, values: Tensor) -> Tensor:
    """The sum of a sentence's `values`, weighed by the pointer of each of its rows."""
    return (pointer.reshape(len(values), -1, pointer.shape[2]) @ values).reshape(*pointer.shape[:2], -1)


class Seq2Seq(nn.Module):
    _bert_ids: Tensor

    def __init__(self, settings: Seq2SeqNetwork, alphabet: Alphabet, bert: Bert | None) -> None:
        super().__init__()
        self.settings, self.alphabet, self.bert, width = settings, alphabet, bert, settings.width
        bert_width = bert.shape.hidden_size if bert else 0
        self.embedding = nn.Embedding(len(alphabet), width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.dropout = nn.Dropout(settings.dropout)
        from_bert = settings.architecture == "bert-encoder"
        own_layers = 0 if from_bert else settings.encoder_layers
        self.encoder = nn.ModuleList(EncoderLayer(settings, bert_width) for _ in range(own_layers))
        self.bridge = nn.Linear(bert_width, width) if from_bert and bert_width != width else nn.Identity()
        self.decoder = nn.ModuleList(DecoderLayer(settings, bert_width) for _ in range(settings.decoder_layers))
        self.last_norms = nn.ModuleList(nn.LayerNorm(width) if settings.norm_first else nn.Identity() for _ in range(2))
        if settings.copy_attention:
            self.copy_query, self.copy_key = nn.Linear(width, width), nn.Linear(2 * width, width)
            self.copy_gate = nn.Linear(width, 1)
        if settings.copy_context:
            self.upcoming = nn.Linear(width, width)
            self.copy_context = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
        if bert and settings.bert_head:
            self.reading_gate = nn.Linear(width, 1)
            ids = bert.ids_of(symbol and fold(symbol) for symbol in alphabet.symbols)
            self.register_buffer("_bert_ids", ids, persistent=False)

    def padded(self, texts: Sequence[str]) -> Tensor:
        return self.alphabet.padded(texts).to(self.embedding.weight.device)

    def _embed(self, ids: Tensor, start: int = 0) -> Tensor:
        width = self.settings.width
        embedded = self.embedding(ids) * math.sqrt(width) + _sinusoids(start, ids.shape[1], width, ids.device)
        dropped: Tensor = self.dropout(embedded)
        return dropped

    def begin(self, texts: Sequence[str], known_states: list[Tensor] | None = None) -> Decoding:
        """`known_states` spares a shared BERT its pass."""
        source, bert_states, readings = self.padded(texts), None, None
        present, embedded = source != PAD, self._embed(source)
        if self.bert:
            rows = torch.cat([states.to(embedded) for states in known_states or self.bert(texts)])
            bert_states = rows.new_zeros(*present.shape, rows.shape[1]).index_put((present,), rows)
            if self.settings.bert_head:
                readings = self.bert.readings(bert_states, self._bert_ids)
        states = embedded
        if self.settings.architecture == "bert-encoder":
            # BERT's last layer has all but forgotten where each token stands, and copying needs to know.
            states = self.bridge(bert_states) + (embedded if self.settings.copy_attention else 0)
        elif bert_states is not None and self.settings.local_attention:
            bert_states = bert_states + _sinusoids(0, source.shape[1], bert_states.shape[2], source.device)
        for layer in self.encoder:
            states = layer(states, present, bert_states)
        states = self.last_norms[0](states)
        keys = None
        if self.settings.copy_attention:
            # With its predecessor in its key, "the character after the one just written" is one lookup.
            keys = self.copy_key(torch.cat([states, states.roll(1, dims=1)], dim=2))
        layers = (layer for layer in self.decoder if isinstance(layer, DecoderLayer))
        caches = [layer.begin(states, present, bert_states) for layer in layers]
        return Decoding(source, states, keys, readings, caches)

    def advance(self, decoding: Decoding, ids: Tensor, wanted: Tensor | None = None) -> tuple[Tensor, Decoding]:
        """The log-probabilities of what follows each of `ids`, [rows, tokens]: of every symbol, or just `wanted`."""
        states, caches, detours = self._embed(ids, decoding.position), [], None
        if self.settings.copy_context:
            # A small decoder that must find its own place loses it wherever a character occurs twice.
            detours, decoding = decoding.followed(ids)
            is_next = (detours == 0).to(states)
            states = states + self.upcoming(_read(is_next / is_next.sum(dim=2, keepdim=True), decoding.encoded))
        for layer, cache in zip(self.decoder, decoding.caches, strict=True):
            states, cache = layer(states, cache)
            caches.append(cache)
        states = self.last_norms[1](states)
        pointer = self._pointer(decoding, states, detours)
        if pointer is not None and self.settings.copy_context:
            states = states + self.dropout(self.copy_context(torch.cat([states, _read(pointer, decoding.encoded)], 2)))
        logits = functional.linear(states, self.embedding.weight)
        if pointer is not None and decoding.readings is not None:
            logits = logits + _read(self.reading_gate(states).sigmoid() * pointer, decoding.readings)
        predicted = logits.float().log_softmax(dim=2)
        if wanted is not None:
            predicted = predicted.gather(2, wanted[..., None])
        if pointer is not None:
            source = decoding.source.repeat_interleave(len(states) // len(decoding.source), dim=0)
            gate = self.copy_gate(states).float().sigmoid()
            copied = gate * pointer
            mixed = predicted.exp() * (1 - gate)
            if wanted is None:
                mixed = mixed.scatter_add(2, source[:, None].expand_as(copied), copied)
            else:
                mixed = mixed + (copied * (source[:, None] == wanted[..., None])).sum(dim=2, keepdim=True)
            predicted = (mixed + 1e-12).log()
        return predicted, decoding._replace(caches=caches, position=decoding.position + ids.shape[1])

    def _pointer(self, decoding: Decoding, states: Tensor, detours: Tensor | None) -> Tensor | None:
        """Copy attention: for each of `states`, a probability for each place in the source."""
        if decoding.copy_keys is None:
            return None
        queries = self.copy_query(states).reshape(len(decoding.source), -1, self.settings.width)
        scores: Tensor = (queries @ decoding.copy_keys.mT).float() / math.sqrt(self.settings.width)
        if detours is not None:
            scores = scores - _DETOUR_COST * detours.clamp(max=_LONGEST_DETOUR).view_as(scores)
        pointer = scores.masked_fill(decoding.source[:, None] == PAD, -math.inf).softmax(dim=2)
        return pointer.reshape(*states.shape[:2], -1)

    def forward(self, texts: Sequence[str], target: Tensor, wanted: Tensor | None = None) -> Tensor:
        return self.advance(self.begin(texts), target, wanted)[0]
