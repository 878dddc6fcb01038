"""Asks the encoder about a word, where a pattern alone would over-fire."""

from collections.abc import Sequence

from jiaodui.checks.rule import Context
from jiaodui.checks.rules.surroundings import sentence_after, sentence_before

_LEAST_LOG_PROBABILITY = -1.0
_LEAST_LOG_ODDS = 6.0


def confirmed(context: Context, start: int, end: int, options: Sequence[str]) -> str | None:
    """The option that the encoder expects in this span, if it finds what is written far less likely."""
    text = context.text
    assert context.encoder
    written, *scores = context.encoder.log_probabilities(
        sentence_before(text, start), [text[start:end], *options], sentence_after(text, end) + "。"
    )
    score, option = max(zip(scores, options, strict=True))
    return option if score > max(_LEAST_LOG_PROBABILITY, written + _LEAST_LOG_ODDS) else None
