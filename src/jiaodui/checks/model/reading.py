"""A sentence after the first pass, cut down to what the two checks go on with."""

from typing import NamedTuple

from jiaodui.checks.model.first_pass import Focus, Tagging, first_pass
from jiaodui.checks.model.spelling.doubts import Doubt, find_doubts
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.session import Floats, Model
from jiaodui.runtime.vocabulary import Tokens


class Reading(NamedTuple):
    sentence: str
    tokens: Tokens
    doubts: list[Doubt]
    tagging: Tagging | None
    suspicion: Floats | None


def read(model: Model, sentence: str, usage: Usage, doubt: float, focus: Focus) -> Reading | None:
    suspects = usage.suspects(sentence)
    first = first_pass(model, sentence, focus, suspects)
    if first is None:
        return None
    doubts = find_doubts(model, sentence, first, doubt, suspects)
    return Reading(sentence, first.tokens, doubts, first.tagging, first.suspicion)
