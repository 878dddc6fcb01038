"""A sentence after the first pass, cut down to what the two checks go on with."""

from collections.abc import Mapping
from typing import NamedTuple

from jiaodui.checks.model.first_pass import FirstPass, Focus, Tagging, first_pass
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
    return first and reading_of(model, sentence, first, doubt, suspects)


def reading_of(model: Model, sentence: str, first: FirstPass, doubt: float, suspects: Mapping[int, str]) -> Reading:
    doubts = find_doubts(model, sentence, first, doubt, suspects)
    return Reading(sentence, first.tokens, doubts, first.tagging, first.suspicion)
