"""Proposes corrections in one pass, then verifies each doubtful position with its character masked."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from jiaodui.checkers.spelling.distributions import Floats, log_softmax
from jiaodui.checkers.spelling.first_pass import FirstPass, first_pass
from jiaodui.runtime.folder import Verification
from jiaodui.runtime.session import SpellingModel

_TRUSTED = np.log(0.5)
# Garbled text is doubtful everywhere; this bounds its cost.
_MOST_VERIFIED = 10


class Candidate(NamedTuple):
    offset: int
    char: str
    context: str
    """The sentence, with the likelier corrections at other positions already made."""
    evidence: dict[str, float]


def _entropy(log_probabilities: Floats) -> float:
    return float(-(np.exp(log_probabilities) * log_probabilities).sum())


def gather_evidence(
    model: SpellingModel, sentence: str, settings: Verification, suspects: Mapping[int, str]
) -> list[Candidate]:
    """`suspects` are corrections to weigh whatever the first pass makes of them."""
    first = first_pass(model, sentence)
    if first is None:
        return []
    vocabulary, (ids, offsets) = model.vocabulary, first.tokens
    places = [offsets[token] for token in first.asked]
    typed = [vocabulary.columns[sentence[place]] for place in places]
    offered = vocabulary.standard if model.network.outputs == "simplified" else vocabulary.correctable
    rivals = np.where(offered, first.characters, -np.inf)
    rivals[range(len(typed)), typed] = -np.inf
    doubts = dict(zip(places, rivals.max(axis=1).tolist(), strict=True))

    candidates = []
    ids, context = list(ids), sentence
    suspected = {place: vocabulary.columns[char] for place, char in suspects.items() if vocabulary.is_correctable(char)}
    doubtful = [
        row for row, place in enumerate(places) if doubts[place] >= np.log(settings.doubt) or place in suspected
    ]
    for row in sorted(doubtful, key=lambda row: -doubts[places[row]])[:_MOST_VERIFIED]:
        token, place = first.asked[row], places[row]
        before, after = ids[max(1, token - settings.reach) : token], ids[token + 1 : -1][: settings.reach]
        window = [vocabulary.cls, *before, vocabulary.mask, *after, vocabulary.sep]
        masked = log_softmax(model.run(window, [1 + len(before)]).characters[0])
        shared = _position_evidence(first, row, typed[row], masked) | _sentence_evidence(doubts, place)
        both = rivals[row] + 0.5 * (masked + first.priors[row])
        columns = np.argsort(-both, kind="stable")[: settings.candidates].tolist()
        for column in dict.fromkeys([*columns, suspected.get(place, columns[0])]):
            evidence = shared | _candidate_evidence(first, row, typed[row], column, masked)
            candidates.append(Candidate(place, vocabulary.output_tokens[column], context, evidence))
        # A slip nearby misleads the model, so later positions are verified with this one mended.
        best = both.argmax()
        if rivals[row, best] > _TRUSTED and masked[best] > masked[typed[row]]:
            ids[token] = int(vocabulary.outputs[best])
            context = context[:place] + vocabulary.output_tokens[best] + context[place + 1 :]
    return candidates


def _position_evidence(first: FirstPass, row: int, typed: int, masked: Floats) -> dict[str, float]:
    return {
        "first_typed": float(first.characters[row, typed]),
        "first_entropy": _entropy(first.characters[row]),
        "masked_typed": float(masked[typed]),
        "masked_typed_rank": int((masked > masked[typed]).sum()),
        "masked_best": float(masked.max()),
        "masked_entropy": _entropy(masked),
    }


def _sentence_evidence(doubts: Mapping[int, float], place: int) -> dict[str, float]:
    def worst(*distances: int) -> float:
        return max(doubts.get(place + distance, -20.0) for distance in distances)

    elsewhere = [doubt for other, doubt in doubts.items() if abs(other - place) > 2]
    return {
        "doubt_before": worst(-1),
        "doubt_after": worst(1),
        "doubt_two_away": worst(-2, 2),
        "doubt_elsewhere": max(elsewhere, default=-20.0),
        "doubt_typical": float(np.mean(elsewhere or [-20.0])),
    }


def _candidate_evidence(first: FirstPass, row: int, typed: int, column: int, masked: Floats) -> dict[str, float]:
    characters, priors, pronunciations = first.characters[row], first.priors[row], first.pronunciations[row]
    return {
        "first": float(characters[column]),
        "first_gain": float(characters[column] - characters[typed]),
        "pronunciation_gain": float(pronunciations[column] - pronunciations[typed]),
        "prior": float(priors[column] - priors[typed]),
        "masked": float(masked[column]),
        "masked_rank": int((masked > masked[column]).sum()),
        "masked_gain": float(masked[column] - masked[typed]),
        "masked_with_prior": float(log_softmax(masked + priors)[column]),
    }
