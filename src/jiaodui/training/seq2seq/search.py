"""Beam search over one model or an ensemble, whose probabilities are averaged."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from jiaodui.training.seq2seq.data import END, PAD, START, UNKNOWN, Alphabet
from jiaodui.training.seq2seq.network import Seq2Seq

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
    def search(self, text: str, beam: int) -> Rewriting:
        """The rewriting with the best mean log-probability."""
        frozen = {id(model.bert): model.bert for model in self._models if model.bert}
        states = {key: bert([text]) for key, bert in frozen.items()}
        decodings = [model.begin([text], states.get(id(model.bert))) for model in self._models]
        written = torch.tensor([[START]], device=self._device)
        scores = torch.zeros(1, 0, device=self._device)
        finished: list[tuple[float, Rewriting]] = []
        longest = len(text) + _MOST_GROWTH
        for step in range(longest + 1):
            summed = torch.zeros(len(written), len(self.alphabet), device=self._device)
            for number, model in enumerate(self._models):
                predicted, decodings[number] = model.advance(decodings[number], self._to_own[number][written[:, -1:]])
                summed.index_add_(1, self._to_shared[number], predicted[:, 0].exp())
            following = (summed / len(self._models) + 1e-30).log()
            following[:, [PAD, START]] = -math.inf
            if step == longest:
                following[:, END + 1 :] = -math.inf
            totals, places = (scores.sum(1, keepdim=True) + following).flatten().topk(min(2 * beam, following.numel()))
            rows, ids = places // len(self.alphabet), places % len(self.alphabet)
            written = torch.cat([written[rows], ids[:, None]], dim=1)
            scores = torch.cat([scores[rows], following[rows, ids, None]], dim=1)
            for rank in (ids[:beam] == END).nonzero()[:, 0].tolist():
                rewriting = Rewriting(self.alphabet.decode(written[rank].tolist()), scores[rank].tolist())
                finished.append((totals[rank].item() / (step + 1), rewriting))
            going = ((ids != END) & totals.isfinite()).nonzero()[:beam, 0]
            # A confident model's runners-up may all end early, so the search ends only when its leader has.
            if not len(going) or (finished and max(finished)[0] >= totals[going[0]].item() / (step + 1)):
                break
            written, scores = written[going], scores[going]
            decodings = [decoding.rows(rows[going]) for decoding in decodings]
        return max(finished)[1]
