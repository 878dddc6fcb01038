"""BERT over character tokens, for an encoder-decoder to read."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from jiaodui.runtime.folder import EncoderShape
from jiaodui.runtime.vocabulary import fold
from jiaodui.runtime.weights import Weights
from jiaodui.training.encoder import Dense, Encoder
from jiaodui.training.store import Store


class Bert(nn.Module):
    def __init__(self, tokens: Sequence[str], shape: EncoderShape, dropout: float) -> None:
        super().__init__()
        self.tokens, self.shape = tokens, shape
        self._ids = {token: number for number, token in enumerate(tokens)}
        self.characters = nn.Embedding(len(tokens), shape.hidden_size)
        self.encoder = Encoder(shape, dropout)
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

    def _states(self, texts: Sequence[str]) -> list[Tensor]:
        unknown, device = self._ids["[UNK]"], self.characters.weight.device
        ids = [self._ids.get(token, unknown) for text in texts for token in ("[CLS]", *map(fold, text), "[SEP]")]
        lengths = [len(text) + 2 for text in texts]
        present = torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]
        return list(self.encoder(self.characters(torch.tensor(ids, device=device)), present)[-1].split(lengths))
