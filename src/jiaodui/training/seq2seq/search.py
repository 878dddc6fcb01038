"""Beam search over one model or an ensemble, whose probabilities are averaged."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from jiaodui.training.seq2seq.copying import Copying
from jiaodui.training.seq2seq.data import END, PAD, START, UNKNOWN, Alphabet
from jiaodui.training.seq2seq.network import Decoding, Seq2Seq

_MOST_GROWTH = 15


class Rewriting(NamedTuple):
    text: str
    log_probabilities: list[float]
    """Of each character, and last of the end."""


class Ensemble:
    def __init__(self, models: Sequence[Seq2Seq]) -> None:
        """The models may know different characters; one gives no probability to those that it lacks."""
        self._models, self._device = models, models[0].embedding.weight.device
        self.alphabet = Alphabet("".join(sorted({char for model in models for char in model.alphabet.characters})))

        def mapping(source: Alphabet, target: Alphabet) -> Tensor:
            known = target.encode(source.characters)[1:-1]
            return torch.tensor([PAD, START, END, UNKNOWN, *known], device=self._device)

        self._to_shared = [mapping(model.alphabet, self.alphabet) for model in models]
        self._to_own = [mapping(self.alphabet, model.alphabet) for model in models]

    @torch.inference_mode()
    def search(self, texts: Sequence[str], beam: int, copy_bias: float = 0) -> list[Rewriting]:
        """For each text, the rewriting with the best mean log-probability. A negative bias makes more edits."""
        shared = {id(model.bert): model.bert for model in self._models if model.bert}
        states = {key: bert(texts) for key, bert in shared.items()}
        decodings = [model.begin(texts, states.get(id(model.bert))) for model in self._models]
        count, symbols, device = len(texts), len(self.alphabet), self._device
        written = torch.full((count * beam, 1), START, device=device)
        scores = torch.zeros(count * beam, 0, device=device)
        totals = torch.tensor([0] + [-math.inf] * (beam - 1), device=device).repeat(count, 1)
        longest = torch.tensor([len(text) + _MOST_GROWTH for text in texts], device=device)
        copying = Copying.of(self.alphabet.padded(texts)[:, 1:].to(device).repeat_interleave(beam, dim=0))
        best = [(-math.inf, Rewriting("", []))] * count
        while totals.isfinite().any():
            following = copying.favoured(self._following(decodings, written), copy_bias)
            following, length = following.view(count, beam, symbols), written.shape[1]
            following[longest < length, :, END + 1 :] = -math.inf
            totals, places = (totals[..., None] + following).flatten(1).topk(2 * beam)
            rows, ids = places // symbols + beam * torch.arange(count, device=device)[:, None], places % symbols
            written = torch.cat([written[rows], ids[..., None]], dim=2)
            scores = torch.cat([scores[rows], following.flatten(1).gather(1, places)[..., None]], dim=2)
            for text, rank in (ids[:, :beam] == END).nonzero().tolist():
                if (mean := totals[text, rank].item() / length) > best[text][0]:
                    rewritten = self.alphabet.decode(written[text, rank].tolist())
                    best[text] = mean, Rewriting(rewritten, scores[text, rank].tolist())
            totals, going = totals.masked_fill(ids == END, -math.inf).topk(beam)
            # A confident model's runners-up may all end early, so a search ends only when its leader has.
            totals[totals.new_tensor([mean for mean, _ in best]) >= totals[:, 0] / length] = -math.inf
            kept = torch.arange(count, device=device)[:, None], going
            written, scores = written[kept].flatten(0, 1), scores[kept].flatten(0, 1)
            rows = rows[kept].flatten()
            decodings = [decoding.rows(rows) for decoding in decodings]
            copying = copying.rows(rows).after(written[:, -1])
        return [rewriting for _, rewriting in best]

    def _following(self, decodings: list[Decoding], written: Tensor) -> Tensor:
        """The log-probabilities of each row's next symbol. Advances `decodings` in place."""
        summed = torch.zeros(len(written), len(self.alphabet), device=self._device)
        for number, model in enumerate(self._models):
            predicted, decodings[number] = model.advance(decodings[number], self._to_own[number][written[:, -1:]])
            summed.index_add_(1, self._to_shared[number], predicted[:, 0].exp())
        following = (summed / len(self._models) + 1e-30).log()
        following[:, [PAD, START]] = -math.inf
        return following
