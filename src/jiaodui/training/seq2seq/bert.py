"""BERT over character tokens, for an encoder-decoder to read."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from jiaodui.runtime.folder import EncoderShape
from jiaodui.runtime.vocabulary import fold
from jiaodui.runtime.weights import Weights
from jiaodui.training.encoder import Dense, Encoder


class Bert(nn.Module):
    def __init__(self, tokens: Sequence[str], shape: EncoderShape, dropout: float) -> None:
        super().__init__()
        self.tokens, self.shape = tokens, shape
        self._ids = {token: number for number, token in enumerate(tokens)}
        self.characters = nn.Embedding(len(tokens), shape.hidden_size)
        self.encoder = Encoder(shape, dropout)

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
        unknown, device = self._ids["[UNK]"], self.characters.weight.device
        ids = [self._ids.get(token, unknown) for text in texts for token in ("[CLS]", *map(fold, text), "[SEP]")]
        lengths = [len(text) + 2 for text in texts]
        present = torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]
        return list(self.encoder(self.characters(torch.tensor(ids, device=device)), present)[-1].split(lengths))
