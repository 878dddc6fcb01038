"""Turns doubts into candidates: as the first pass has them, or verified with their character masked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jiaodui.checks.model.ranking import Features
from jiaodui.checks.model.spelling.distributions import entropy, log_softmax
from jiaodui.checks.model.spelling.doubts import Doubt, priors_of
from jiaodui.lexicon.counts import Counts
from jiaodui.runtime.folder import Verification
from jiaodui.runtime.session import Model
from jiaodui.runtime.vocabulary import Tokens, Vocabulary

_TRUSTED = np.log(0.5)
# Garbled text is doubtful everywhere; this bounds its cost.
_MOST_VERIFIED = 10

Partners = Mapping[int, tuple[Doubt, str]]
"""For a position, a neighbour whose correction goes with its own."""


class Respelling(NamedTuple):
    offset: int
    char: str
    context: str
    """The sentence, with the likelier corrections at other positions already made."""
    evidence: Features


def _with(text: str, place: int, char: str) -> str:
    return text[:place] + char + text[place + 1 :]


def find_partners(doubts: Sequence[Doubt], vocabulary: Vocabulary, words: Counts, least: float) -> Partners:
    """An input method gets whole words wrong (抑制 for 一直), and neither half looks right until the other is."""
    best = {doubt.place: (doubt, *next(iter(doubt.rivals.items()))) for doubt in doubts}
    likely = {
        place: (doubt, vocabulary.output_tokens[column])
        for place, (doubt, column, evidence) in best.items()
        if evidence["first"] > np.log(least)
    }
    partners: dict[int, tuple[Doubt, str]] = {}
    for place, (_, char) in likely.items():
        if place + 1 in likely and words.logs([char + likely[place + 1][1]])[0]:
            partners |= {place: likely[place + 1], place + 1: likely[place]}
    return partners


def unverified(
    sentence: str, doubts: Sequence[Doubt], partners: Partners, vocabulary: Vocabulary, least: float
) -> list[Respelling]:
    respellings = []
    for doubt in doubts:
        context = sentence
        if partner := partners.get(doubt.place):
            context = _with(sentence, partner[0].place, partner[1])
        for rank, (column, evidence) in enumerate(doubt.rivals.items()):
            if column == doubt.suspect or (rank < 3 and evidence["first"] >= np.log(least)):
                char = vocabulary.output_tokens[column]
                respellings.append(Respelling(doubt.place, char, context, doubt.evidence | evidence))
    return respellings


def verified(
    model: Model, sentence: str, tokens: Tokens, doubts: Sequence[Doubt], partners: Partners, settings: Verification
) -> list[Respelling]:
    vocabulary, respellings = model.vocabulary, []
    mended: dict[int, tuple[int, str]] = {}
    for token, place, shared, rivals, suspect in doubts[:_MOST_VERIFIED]:
        ids, context = list(tokens.ids), sentence
        assumed = {partner[0].token: (partner[0].place, partner[1])} if (partner := partners.get(place)) else {}
        for other, (at, char) in (assumed | mended).items():
            ids[other], context = vocabulary.ids[char], _with(context, at, char)
        window, start = vocabulary.window(ids, token, token + 1, [vocabulary.mask], settings.reach)
        masked = log_softmax(model.run(window, [start]).characters[0])
        typed, with_prior = vocabulary.columns[sentence[place]], log_softmax(masked + priors_of(model, sentence[place]))
        position = shared | {
            "masked_typed": float(masked[typed]),
            "masked_typed_rank": int((masked > masked[typed]).sum()),
            "masked_best": float(masked.max()),
            "masked_entropy": entropy(masked),
        }
        ranked = sorted(rivals, key=lambda column: -rivals[column]["first"] - 0.5 * with_prior[column])
        for column in dict.fromkeys([*ranked[: settings.candidates], ranked[0] if suspect is None else suspect]):
            evidence = {
                "masked": float(masked[column]),
                "masked_rank": int((masked > masked[column]).sum()),
                "masked_gain": float(masked[column] - masked[typed]),
                "masked_with_prior": float(with_prior[column]),
            }
            char = vocabulary.output_tokens[column]
            respellings.append(Respelling(place, char, context, position | rivals[column] | evidence))
        # A slip nearby misleads the model, so later positions are verified with this one mended.
        if rivals[ranked[0]]["first"] > _TRUSTED and masked[ranked[0]] > masked[typed]:
            mended[token] = place, vocabulary.output_tokens[ranked[0]]
    return respellings
