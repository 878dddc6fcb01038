"""PLOME's embeddings and heads around the encoder (sections 3.2 to 3.4 of the paper)."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence

from jiaodui.runtime.folder import EncoderShape, Network
from jiaodui.runtime.vocabulary import LETTERS, STROKES, Vocabulary
from jiaodui.training.encoder import NORM_EPSILON, Dense, Encoder
from jiaodui.training.plome.heads import Heads

SIGN_WIDTH = 32
# Where the prior starts: log P(typed | meant) for each class of Sound, and for each grade of shape.
_SOUND_PRIOR = (0.0, 0.0, -0.5, -2.0, -2.5, -4.5, -4.5, -6.5, -7.0, -8.0)
_SHAPE_PRIOR = (-9.0, -7.0, -5.5, -4.0, -3.0)


class SequenceEmbedding(nn.Module):
    """Embeds a token as the last state of a GRU that reads its pinyin letters or its strokes."""

    sequences: Tensor

    def __init__(self, sequences: NDArray[np.int64], alphabet: str, width: int) -> None:
        super().__init__()
        self.register_buffer("sequences", torch.from_numpy(sequences), persistent=False)
        self.signs = nn.Embedding(len(alphabet) + 1, SIGN_WIDTH)
        self.gru = nn.GRU(SIGN_WIDTH, width, batch_first=True)
        with torch.no_grad():
            # With its candidate state at zero the GRU outputs zero, so an untrained PLOME is BERT.
            for parameter in self.gru.parameters():
                parameter[2 * width :] = 0

    def forward(self, ids: Tensor) -> Tensor:
        tokens, inverse = ids.unique(return_inverse=True)
        distinct = self.sequences[tokens]
        lengths = (distinct > 0).sum(dim=1)
        packed = pack_padded_sequence(
            self.signs(distinct), lengths.clamp(min=1).cpu(), batch_first=True, enforce_sorted=False
        )
        # A GPU would run it in float16, which the gradient of a summed loss can overflow.
        with torch.autocast("cuda", enabled=False):
            states: Tensor = self.gru(packed)[1][0] * (lengths > 0)[:, None]
        return states.index_select(0, inverse)


class Transform(nn.Module):
    """The layer that BERT's own head puts before its output matrix."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dense = Dense(width, width)
        self.norm = nn.LayerNorm(width, eps=NORM_EPSILON)

    def forward(self, states: Tensor) -> Tensor:
        output: Tensor = self.norm(functional.gelu(self.dense(states)))
        return output


class Outputs(NamedTuple):
    characters: Tensor
    """For the asked tokens, without the prior."""
    pronunciations: Tensor | None
    tags: Tensor | None
    """For every token, as is `suspicion`."""
    suspicion: Tensor | None
    prior: Tensor | None
    """Its table, flattened. Processes share only the gradients of what `forward` uses."""


class Plome(nn.Module):
    outputs: Tensor

    def __init__(self, vocabulary: Vocabulary, shape: EncoderShape, settings: Network, dropout: float = 0.0) -> None:
        super().__init__()
        self.vocabulary, self.encoder_shape, self.settings = vocabulary, shape, settings
        width = shape.hidden_size
        self.register_buffer("outputs", torch.from_numpy(vocabulary.outputs), persistent=False)
        # Not a buffer, which processes would send to each other at every step.
        self._folded: Tensor | None = None
        self.characters = nn.Embedding(len(vocabulary.tokens), width)
        nn.init.normal_(self.characters.weight, std=0.02)
        self.encoder = Encoder(shape, dropout)
        self.transform = Transform(width)
        self.character_bias = nn.Parameter(torch.zeros(len(vocabulary.tokens)))
        if settings.lora_rank:
            self._freeze_base()
        if settings.variant == "plome":
            self.phonic = SequenceEmbedding(vocabulary.letter_sequences(), LETTERS, width)
            self.shape = SequenceEmbedding(vocabulary.stroke_sequences(), STROKES, width)
            # Zeros make every pronunciation equally likely, so the joint prediction starts as BERT's.
            self.pronunciation_head = nn.Linear(width, len(vocabulary.syllables))
            nn.init.zeros_(self.pronunciation_head.weight)
            nn.init.zeros_(self.pronunciation_head.bias)
        if settings.prior:
            self.prior = nn.Parameter(torch.tensor(_SOUND_PRIOR)[:, None].logaddexp(torch.tensor(_SHAPE_PRIOR)))
        self.heads = Heads(width, settings)

    def _freeze_base(self) -> None:
        for module in list(self.modules()):
            if isinstance(module, Dense | nn.Embedding):
                module.requires_grad_(False)
            if isinstance(module, Dense):
                module.add_delta(self.settings.lora_rank, self.settings.lora_scale)

    def freeze_grus(self) -> None:
        """Stops training the GRUs, and computes their outputs once instead of at every step."""
        self.phonic.requires_grad_(False)
        self.shape.requires_grad_(False)
        ids = torch.arange(len(self.vocabulary.tokens), device=self.outputs.device)
        self._folded = torch.cat([self.phonic(part) + self.shape(part) for part in ids.split(2048)])

    def embed(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.characters(ids)
        if self._folded is not None:
            return embedded + self._folded[ids]
        if self.settings.variant == "plome":
            embedded = embedded + self.phonic(ids) + self.shape(ids)
        return embedded

    def states(self, ids: Tensor, present: Tensor | None, asked: Tensor) -> tuple[list[Tensor], Tensor]:
        """Every layer's, and those that the character and pronunciation heads read."""
        layers = self.encoder(self.embed(ids), present)
        return layers, self.transform(layers[-1].index_select(0, asked))

    def forward(self, ids: Tensor, present: Tensor | None, asked: Tensor) -> Outputs:
        layers, states = self.states(ids, present, asked)
        characters = functional.linear(states, self.characters(self.outputs), self.character_bias[self.outputs])
        pronunciations = self.pronunciation_head(states) if self.settings.variant == "plome" else None
        tags, suspicion = self.heads(layers)
        prior = self.prior.flatten() if self.settings.prior else None
        return Outputs(characters, pronunciations, tags, suspicion, prior)
