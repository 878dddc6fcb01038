"""Idioms that have lost a character. Each is too rare for the tagger to have learned, so a list finds them."""

import math
from collections.abc import Iterator

from jiaodui.checks.model.cascade import Choice
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.spelling.distributions import log_softmax
from jiaodui.lexicon.idioms import IDIOM_LENGTH
from jiaodui.lexicon.usage import LONGEST_WORD, Usage
from jiaodui.runtime.session import Model
from jiaodui.text.alignment import Change

_LEFT = IDIOM_LENGTH - 1
_LEAST_GAIN = 6.0
"""In log-probability: how much better the text must split into words once the idiom is whole."""
_REACH = 12
# No ranker has weighed these, so they stay below what is applied unseen.
_MOST_CONFIDENCE = 0.8


def shortened_idioms(sentence: str, usage: Usage) -> Iterator[Change]:
    for start in range(len(sentence) - _LEFT + 1):
        end = start + _LEFT
        before, typed, after = sentence[max(0, start - LONGEST_WORD) : start], sentence[start:end], sentence[end:]
        around = before + typed + after[:LONGEST_WORD]
        for idiom, place in usage.idioms.lacking_one(typed):
            whole = before + idiom + after[:LONGEST_WORD]
            # Three characters that edited text has without the idiom are a phrase of their own.
            is_phrase = usage.words.logs([typed])[0] > 2 or usage.runs.logs([typed])[0] > usage.words.logs([idiom])[0]
            if (
                idiom not in around
                and not is_phrase
                and usage.segment(whole)[0] - usage.segment(around)[0] > _LEAST_GAIN
            ):
                yield Change(start + place, start + place, idiom[place])


def complete_idioms(model: Model, reading: Reading, usage: Usage) -> Iterator[Choice]:
    """Each is verified by masked prediction. A wrong character is the likelier story wherever spelling has a doubt."""
    vocabulary, (ids, offsets) = model.vocabulary, reading.tokens
    doubted = [d.place for d in reading.doubts if next(iter(d.rivals.values()))["first"] > math.log(0.1)]
    for change in dict.fromkeys(shortened_idioms(reading.sentence, usage)):
        if vocabulary.is_correctable(change.new) and all(abs(place - change.start) > 1 for place in doubted):
            token = 1 + sum(0 <= offset < change.start for offset in offsets)
            window, place = vocabulary.window(ids, token, token, [vocabulary.mask], _REACH)
            filled = log_softmax(model.run(window, [place]).characters[0])[vocabulary.columns[change.new]]
            yield Choice(change, _MOST_CONFIDENCE * math.exp(filled), ())
