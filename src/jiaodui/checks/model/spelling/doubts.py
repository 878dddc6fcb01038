"""What the first pass says against each character: the little of it that later steps need."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.first_pass import FirstPass, head_evidence
from jiaodui.checks.model.ranking import Features
from jiaodui.checks.model.spelling.distributions import entropy, likeliest, pronunciation_scores
from jiaodui.runtime.session import Floats, Model

_SHORTLIST = 24
_NO_DOUBT = -20.0


class Doubt(NamedTuple):
    token: int
    place: int
    evidence: Features
    rivals: dict[int, Features]
    """By column of the character head, the likeliest first."""
    suspect: int | None
    """A column to weigh whatever the model makes of it."""


def priors_of(model: Model, typed: str) -> Floats:
    vocabulary = model.vocabulary
    if model.prior is None:
        return np.zeros(len(vocabulary.outputs), dtype=np.float32)
    return model.prior[vocabulary.similarity.compare(vocabulary.glyphs[typed]).cell]


def find_doubts(
    model: Model, sentence: str, first: FirstPass, least: float, suspects: Mapping[int, str]
) -> list[Doubt]:
    """The positions where another character has a probability of `least`, and the suspects; the gravest first."""
    vocabulary = model.vocabulary
    places = [first.tokens.offsets[token] for token in first.asked]
    typed = [vocabulary.columns[sentence[place]] for place in places]
    offered = vocabulary.standard if model.network.outputs == "simplified" else vocabulary.correctable
    others = np.where(offered, first.characters, -np.inf)
    others[range(len(typed)), typed] = -np.inf
    gravity = dict(zip(places, others.max(axis=1).tolist(), strict=True))
    suspected = {place: vocabulary.columns[char] for place, char in suspects.items() if vocabulary.is_correctable(char)}

    doubts = []
    for row, (token, place) in enumerate(zip(first.asked, places, strict=True)):
        if gravity[place] < np.log(least) and place not in suspected:
            continue
        characters, priors, own = first.characters[row], priors_of(model, sentence[place]), typed[row]
        spoken = np.zeros_like(characters)
        if first.pronunciations is not None:
            [spoken] = pronunciation_scores(vocabulary, first.pronunciations[row : row + 1])
        columns = [c for c in likeliest(others[row], _SHORTLIST) if offered[c] and c != own]
        rivals = {
            column: {
                "first": float(characters[column]),
                "first_gain": float(characters[column] - characters[own]),
                "pronunciation_gain": float(spoken[column] - spoken[own]),
                "prior": float(priors[column] - priors[own]),
            }
            for column in [*columns, suspected.get(place, columns[0])]
        }
        evidence = {"first_typed": float(characters[own]), "first_entropy": entropy(characters)}
        evidence |= _sentence_evidence(gravity, place) | head_evidence(first.tagging, first.suspicion, token, token + 1)
        if first.suspicion is not None:
            # A screen decides which characters are asked about, so their mean would say little.
            del evidence["doubt_typical"]
        doubts.append(Doubt(token, place, evidence, rivals, suspected.get(place)))
    return sorted(doubts, key=lambda doubt: -gravity[doubt.place])


def _sentence_evidence(gravity: Mapping[int, float], place: int) -> Features:
    def worst(*distances: int) -> float:
        return max(gravity.get(place + distance, _NO_DOUBT) for distance in distances)

    elsewhere = [doubt for other, doubt in gravity.items() if abs(other - place) > 2]
    return {
        "doubt_before": worst(-1),
        "doubt_after": worst(1),
        "doubt_two_away": worst(-2, 2),
        "doubt_elsewhere": max(elsewhere, default=_NO_DOUBT),
        "doubt_typical": float(np.mean(elsewhere or [_NO_DOUBT])),
    }
