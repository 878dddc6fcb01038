"""One pass of the model over a sentence, which the spelling and the grammar check share."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.grammar.tags import Action
from jiaodui.checks.model.ranking import Features
from jiaodui.checks.model.spelling.distributions import log_softmax, prior_cells
from jiaodui.runtime.folder import Tagger
from jiaodui.runtime.session import Floats, Logits, Model
from jiaodui.runtime.vocabulary import Tokens

_FOCUS_REACH = 6


class Tagging(NamedTuple):
    """Probabilities, with a row for each token."""

    actions: Floats
    gaps: Floats

    @classmethod
    def of(cls, logits: Floats, tagger: Tagger) -> "Tagging":
        return cls(*(np.exp(log_softmax(part)) for part in np.split(logits, [len(Action) + len(tagger.marks)], axis=1)))

    @property
    def trouble(self) -> Floats:
        """The probability of any tag at each token. [CLS] was never taught one."""
        trouble: Floats = 1 - self.actions[:, 0] * self.gaps[:, 0]
        trouble[0] = 0
        return trouble


class Focus(NamedTuple):
    """The screen's log-odds at which a token is looked at."""

    spelling: float = -np.inf
    grammar: float = -np.inf
    narrow: bool = False
    """Whether the layers after the screen see only the surroundings of those tokens."""


class FirstPass(NamedTuple):
    tokens: Tokens
    asked: list[int]
    """The tokens that may be respelt. The next two arrays have a row for each."""
    characters: Floats
    """Log-probabilities, with the prior."""
    pronunciations: Floats | None
    """Logits."""
    tagging: Tagging | None
    suspicion: Floats | None


def first_pass(model: Model, sentence: str, focus: Focus, suspects: Collection[int] = ()) -> FirstPass | None:
    """None if there is nothing to look at. The positions in `suspects` are asked about unless the focus is narrow."""
    vocabulary = model.vocabulary
    tokens = vocabulary.encode(sentence)
    asked = [i for i, at in enumerate(tokens.offsets) if at >= 0 and vocabulary.is_correctable(sentence[at])]
    if not asked:
        return None
    suspicion = None
    if model.network.screen:
        states, suspicion = model.screen(tokens.ids)
        suspected = suspicion >= (focus.spelling, focus.grammar)
        suspected[0] = False
        beside = _widened(suspected[:, 0], 1)
        asked = [i for i in asked if beside[i] or (tokens.offsets[i] in suspects and not focus.narrow)]
        if focus.narrow and not suspected.any():
            return None
        logits = _finish_around(model, states, suspected, asked) if focus.narrow else model.finish(states, asked)
    else:
        logits = model.run(tokens.ids, asked)
    characters = logits.characters[: len(asked)]
    if model.prior is not None:
        characters += model.prior[prior_cells(vocabulary, [sentence[tokens.offsets[i]] for i in asked])]
    tagger = model.network.tagger
    tagging = Tagging.of(logits.tags, tagger) if tagger and logits.tags is not None else None
    return FirstPass(tokens, asked, log_softmax(characters), logits.pronunciations, tagging, suspicion)


def _widened(marked: np.ndarray, reach: int) -> np.ndarray:
    return np.convolve(marked, np.ones(2 * reach + 1))[reach:-reach] > 0


def _finish_around(model: Model, states: Floats, suspected: np.ndarray, asked: list[int]) -> Logits:
    """The first layers have already carried some of the rest of the sentence into these tokens."""
    kept = _widened(suspected.max(axis=1), _FOCUS_REACH)
    kept[[0, -1]] = True
    rows = np.flatnonzero(kept)
    logits = model.finish(states[rows], np.searchsorted(rows, asked).tolist())
    if logits.tags is None or not model.network.tagger:
        return logits
    tags = np.full((len(states), logits.tags.shape[1]), -20, dtype=np.float32)
    tags[:, [0, len(Action) + len(model.network.tagger.marks)]] = 0
    # A tag at the edge of a stretch would only be about the cut.
    inner = _widened(suspected.max(axis=1), _FOCUS_REACH // 2)[rows]
    tags[rows[inner]] = logits.tags[inner]
    return logits._replace(tags=tags)


def head_evidence(tagging: Tagging | None, suspicion: Floats | None, start: int, end: int) -> Features:
    """What the tagger and the screen make of these tokens, and of the sentence around them."""
    evidence: Features = {}
    near = slice(max(1, start - 2), end + 2)
    if tagging:
        trouble = np.log(tagging.trouble + 1e-4)
        evidence |= {"trouble_here": trouble[start:end].max(), "trouble_near": trouble[near].max()}
    if suspicion is not None:
        # The screen sees every token, even in `fast` mode, so it is the judge of how carefully a text was written.
        rest = np.delete(suspicion, [0, *range(len(suspicion))[near]], axis=0)
        for name, column in (("spelling", 0), ("grammar", 1)):
            evidence[f"{name}_suspicion"] = suspicion[start:end, column].max()
            evidence[f"{name}_suspicion_near"] = suspicion[near, column].max()
            evidence[f"{name}_suspicion_typical"] = rest[:, column].mean() if len(rest) else -6.0
    return {name: float(value) for name, value in evidence.items()}
