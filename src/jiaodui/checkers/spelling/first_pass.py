"""One pass of the model over a sentence."""

from typing import NamedTuple

import numpy as np

from jiaodui.checkers.spelling.distributions import Floats, log_softmax, prior_cells, pronunciation_scores
from jiaodui.runtime.session import SpellingModel
from jiaodui.runtime.vocabulary import Tokens


class FirstPass(NamedTuple):
    tokens: Tokens
    asked: list[int]
    """The tokens that may be corrected. Each array has a row for each, and a column for each output."""
    characters: Floats
    """Log-probabilities, with the prior."""
    priors: Floats
    pronunciations: Floats


def first_pass(model: SpellingModel, sentence: str) -> FirstPass | None:
    """None if the sentence holds no character that the model knows."""
    vocabulary = model.vocabulary
    tokens = vocabulary.encode(sentence)
    asked = [i for i, at in enumerate(tokens.offsets) if at >= 0 and vocabulary.is_correctable(sentence[at])]
    if not asked:
        return None
    logits = model.run(tokens.ids, asked)
    priors = pronunciations = np.zeros_like(logits.characters)
    if model.prior is not None:
        priors = model.prior[prior_cells(vocabulary, [sentence[tokens.offsets[i]] for i in asked])]
    if logits.pronunciations is not None:
        pronunciations = pronunciation_scores(vocabulary, logits.pronunciations)
    return FirstPass(tokens, asked, log_softmax(logits.characters + priors), priors, pronunciations)
