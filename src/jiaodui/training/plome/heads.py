"""Our small heads on the encoder's states: the grammar tagger, and the screen of `fast` mode."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from jiaodui.checks.model.tags import Action, Gap
from jiaodui.runtime.folder import Network

_START_LOGIT = 4.0


class TokenHead(nn.Module):
    """Classifies each token from two layers' states, its own and its neighbours'. Class 0 means "nothing wrong"."""

    def __init__(self, encoder_width: int, width: int, classes: list[int]) -> None:
        super().__init__()
        self.classes = classes
        self.narrow = nn.Linear(2 * encoder_width, width)
        self.mix = nn.Linear(3 * width, width)
        self.decide = nn.Linear(width, sum(classes))
        # Starting sure that all is well spares the encoder a burst of large gradients.
        nn.init.zeros_(self.decide.weight)
        with torch.no_grad():
            for bias in self.decide.bias.split(classes):
                bias.fill_(-math.log(len(bias) - 1))
                bias[0] = _START_LOGIT

    def forward(self, earlier: Tensor, later: Tensor) -> Tensor:
        own = functional.gelu(self.narrow(torch.cat([earlier, later], dim=1)))
        padded = functional.pad(own, (0, 0, 1, 1))
        mixed = functional.gelu(self.mix(torch.cat([padded[:-2], own, padded[2:]], dim=1)))
        logits: Tensor = self.decide(own + mixed)
        return logits


class Heads(nn.Module):
    def __init__(self, encoder_width: int, network: Network) -> None:
        super().__init__()
        self.tagger = self.screen = None
        if tagger := network.tagger:
            classes = [len(Action) + len(tagger.marks), len(Gap) + len(tagger.insertions)]
            self.tagger = TokenHead(encoder_width, tagger.width, classes)
        if screen := network.screen:
            # Two yes-or-no questions: a wrong character here? A tag here?
            self.screen, self._screen_layers = TokenHead(encoder_width, screen.width, [2, 2]), screen.layers

    def forward(self, layers: list[Tensor]) -> tuple[Tensor | None, Tensor | None]:
        """The tagger's logits and the screen's."""
        # The last layer is given over to naming the character; syntax is plainer a third of the way down.
        tags = self.tagger(layers[2 * len(layers) // 3], layers[-1]) if self.tagger else None
        if not self.screen:
            return tags, None
        return tags, self.screen(layers[self._screen_layers - 1], layers[self._screen_layers])
