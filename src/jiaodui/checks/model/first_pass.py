"""The encoder's one pass over a whole sentence."""

from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.distributions import log_softmax, prior_cells
from jiaodui.checks.model.tags import Action, Gap
from jiaodui.runtime.folder import Tagger
from jiaodui.runtime.session import Floats, Logits, Model
from jiaodui.runtime.vocabulary import Tokens

# The screen's log-odds, for spelling and for grammar, at which a token is looked at: by default, and in `fast` mode.
_WORTH_ASKING, _WORTH_FINISHING = (-4.7, -4.7), (-1.8, -1.0)
_FAST_REACH = 6


class Tagging(NamedTuple):
    """Probabilities, with a row for each token."""

    actions: Floats
    gaps: Floats

    @classmethod
    def of(cls, logits: Floats | None, tagger: Tagger | None, tokens: int) -> "Tagging":
        """A model without a tagger finds nothing wrong."""
        if logits is None or not tagger:
            return cls(*(np.eye(len(tags), dtype=np.float32)[[0] * tokens] for tags in (Action, Gap)))
        cut = len(Action) + len(tagger.marks)
        return cls(np.exp(log_softmax(logits[:, :cut])), np.exp(log_softmax(logits[:, cut:])))

    @property
    def trouble(self) -> Floats:
        """The probability of any tag at each token. [CLS] was never taught one."""
        trouble: Floats = 1 - self.actions[:, Action.KEEP] * self.gaps[:, Gap.NOTHING]
        trouble[0] = 0
        return trouble


class FirstPass(NamedTuple):
    tokens: Tokens
    asked: list[int]
    """The tokens that may be respelt. The next two arrays have a row for each."""
    characters: Floats
    """Log-probabilities, with the prior."""
    pronunciations: Floats | None
    """Logits."""
    tagging: Tagging
    suspicion: Floats | None
    """[tokens, 2]: the screen's log-odds of a wrong character, and of a grammar error."""


def first_pass(model: Model, sentence: str, *, screened: bool = False, fast: bool = False) -> FirstPass | None:
    """None if there is nothing to look at. Unless it is `screened`, every Han character is asked about."""
    vocabulary = model.vocabulary
    tokens = vocabulary.encode(sentence)
    asked = [i for i, at in enumerate(tokens.offsets) if at >= 0 and vocabulary.is_correctable(sentence[at])]
    if not asked:
        return None
    suspicion = None
    if screened and model.network.screen:
        states, suspicion = model.screen(tokens.ids)
        suspected = suspicion >= (_WORTH_FINISHING if fast else _WORTH_ASKING)
        suspected[0] = False
        if not suspected.any():
            return None
        beside = _widened(suspected[:, 0], 1)
        asked = [i for i in asked if beside[i]]
        logits = _finish_around(model, states, suspected.max(axis=1), asked) if fast else model.finish(states, asked)
    else:
        logits = model.run(tokens.ids, asked)
    characters = logits.characters[: len(asked)]
    if model.prior is not None:
        characters += model.prior[prior_cells(vocabulary, [sentence[tokens.offsets[i]] for i in asked])]
    tagging = Tagging.of(logits.tags, model.network.tagger, len(tokens.ids))
    return FirstPass(tokens, asked, log_softmax(characters), logits.pronunciations, tagging, suspicion)


def _widened(marked: np.ndarray, reach: int) -> np.ndarray:
    return np.convolve(marked, np.ones(2 * reach + 1))[reach:-reach] > 0


def _finish_around(model: Model, states: Floats, suspected: np.ndarray, asked: list[int]) -> Logits:
    """The first layers have already carried some of the rest of the sentence into these tokens."""
    kept = _widened(suspected, _FAST_REACH)
    kept[[0, -1]] = True
    rows = np.flatnonzero(kept)
    logits = model.finish(states[rows], np.searchsorted(rows, asked).tolist())
    if logits.tags is None or not model.network.tagger:
        return logits
    tags = np.full((len(states), logits.tags.shape[1]), -20, dtype=np.float32)
    tags[:, [0, len(Action) + len(model.network.tagger.marks)]] = 0
    # A tag at the edge of a stretch would only be about the cut.
    inner = _widened(suspected, _FAST_REACH // 2)[rows]
    tags[rows[inner]] = logits.tags[inner]
    return logits._replace(tags=tags)
