"""Asks the encoder about a word, where a pattern alone would over-fire."""

from collections.abc import Sequence

from jiaodui.checks.rule import Context, Encoder
from jiaodui.checks.rules.surroundings import sentence_after, sentence_before
from jiaodui.text.script import to_simplified

_LEAST_LOG_PROBABILITY = -1.0
_LEAST_LOG_ODDS = 6.0


def odds_in(encoder: Encoder, text: str, start: int, end: int, options: Sequence[str]) -> list[float]:
    """The log-probability of what is written in this span, and then of each option. It reads simplified script."""
    lead, rest = sentence_before(text, start), sentence_after(text, end) + "。"
    choices = [to_simplified(choice) for choice in (text[start:end], *options)]
    return encoder.log_probabilities(to_simplified(lead), choices, to_simplified(rest))


def confirmed(context: Context, start: int, end: int, options: Sequence[str]) -> str | None:
    """The option that the encoder expects in this span, if it finds what is written far less likely."""
    assert context.encoder
    written, *scores = odds_in(context.encoder, context.text, start, end, options)
    score, option = max(zip(scores, options, strict=True))
    return option if score > max(_LEAST_LOG_PROBABILITY, written + _LEAST_LOG_ODDS) else None
