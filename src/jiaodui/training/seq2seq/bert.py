"""BERT over character tokens, for an encoder-decoder to read."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from jiaodui.runtime.folder import EncoderShape, ModelFolder
from jiaodui.runtime.vocabulary import fold
from jiaodui.runtime.weights import Weights, inference_weights, stored_weights
from jiaodui.training.encoder import Dense, Encoder
from jiaodui.training.plome.network import Transform
from jiaodui.training.store import Store

_LEAST_READING = -15.0


def tuned_weights(folder: ModelFolder) -> Weights:
    """A spelling model's encoder as a plain BERT."""
    merged = inference_weights(folder)
    bias = stored_weights(folder)["character_bias"]
    return merged | {"characters.weight": merged["table.weight"], "character_bias": bias}


class Bert(nn.Module):
    def __init__(self, tokens: Sequence[str], shape: EncoderShape, dropout: float, *, with_head: bool) -> None:
        super().__init__()
        self.tokens, self.shape = tokens, shape
        self._ids = {token: number for number, token in enumerate(tokens)}
        self.characters = nn.Embedding(len(tokens), shape.hidden_size)
        self.encoder = Encoder(shape, dropout)
        if with_head:
            self.transform = Transform(shape.hidden_size)
            self.character_bias = nn.Parameter(torch.zeros(len(tokens)))
        self.store: Store | None = None
        """Where a frozen BERT keeps its states."""

    def start_from(self, weights: Weights) -> None:
        own = self.state_dict()
        self.load_state_dict({name: torch.from_numpy(weights[name]) for name in own if name in weights}, strict=False)

    def freeze(self, lora_rank: int) -> None:
        self.requires_grad_(False)
        for module in list(self.modules()) if lora_rank else []:
            if isinstance(module, Dense):
                module.add_delta(lora_rank, 2.0)

    def forward(self, texts: Sequence[str]) -> list[Tensor]:
        """The last layer's states for each text: a row for each character, between those of [CLS] and [SEP]."""
        if self.store is None:
            return self._states(texts)
        known = {text: states for text in texts for states in self.store.find(text)}
        if missing := [text for text in texts if text not in known]:
            for text, states in zip(missing, self._states(missing), strict=True):
                known[text] = self.store.keep(text, states.half().cpu().numpy())
        return [torch.from_numpy(known[text]) for text in texts]

    def ids_of(self, tokens: Iterable[str]) -> Tensor:
        unknown = self._ids["[UNK]"]
        return torch.tensor([self._ids.get(token, unknown) for token in tokens], device=self.characters.weight.device)

    def readings(self, states: Tensor, ids: Tensor) -> Tensor:
        """For each of `states`, the log-probability that BERT's own head gives to each of `ids`."""
        transformed = self.transform(states.flatten(0, 1))
        logits = functional.linear(transformed, self.characters(ids), self.character_bias[ids])
        return logits.log_softmax(dim=1).clamp(min=_LEAST_READING).view(*states.shape[:2], -1)

    def _states(self, texts: Sequence[str]) -> list[Tensor]:
        ids = self.ids_of(token for text in texts for token in ("[CLS]", *map(fold, text), "[SEP]"))
        device = ids.device
        lengths = [len(text) + 2 for text in texts]
        present = torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]
        return list(self.encoder(self.characters(ids), present)[-1].split(lengths))
