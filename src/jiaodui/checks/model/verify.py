"""A closer look at a candidate: the encoder reads its surroundings with the place masked, and with the change made."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from jiaodui.checks.model.candidate import BLANK, Candidate, Features
from jiaodui.checks.model.distributions import entropy, log_softmax
from jiaodui.checks.model.first_pass import Tagging
from jiaodui.checks.model.proposals.characters import respelling
from jiaodui.checks.model.reading import LEAST_CHANCE, Reading
from jiaodui.lexicon.counts import Counts
from jiaodui.runtime.session import Floats
from jiaodui.text.alignment import Change, swap_point

_REACH = 13
"""Tokens on each side."""
_SHORTLIST, _KEPT_FILLS = 8, 2
_PLAIN_SLIP = math.log(0.8)
_NOT_MASKED = dict.fromkeys(("masked_new", "masked_old", "masked_gain", "masked_lead", "masked_entropy"), 0.0)
_NOT_REREAD = dict.fromkeys(("left_here", "left_beside", "left_near", "left_misspelt"), 0.0)


class Verifier:
    def __init__(self, reading: Reading, runs: Counts) -> None:
        self._reading, self._vocabulary, self._runs = reading, reading.vocabulary, runs

    def verified(self, alike: Sequence[Candidate]) -> Iterator[tuple[Candidate, Features]]:
        """Candidates of one shape with their blanks filled, and any that fit there better, each with its evidence."""
        start, end, size = alike[0].shape
        old = self._reading.sentence[start:end]
        named = {candidate.change.new: candidate for candidate in alike if BLANK not in candidate.change.new}
        blank = next((candidate for candidate in alike if BLANK in candidate.change.new), None)
        masked = None
        if blank or any(all(map(self._vocabulary.is_correctable, new or old)) for new in named):
            masked = self._masked(start, end, size or len(old))
            fills = self._fills(blank, masked) if blank else []
            if len(old) == size == 1 and any(candidate.misspelt for candidate in alike):
                fills = [*self._respellings(start, masked[0]), *fills]
            for fill in fills:
                named.setdefault(fill.change.new, fill)
        for new, candidate in named.items():
            if new != old:
                rewords = len(new) != len(old) or swap_point(old, new) or masked is None
                left = self._left_after(candidate.change) if rewords else _NOT_REREAD
                yield candidate, self._masked_evidence(old, new, masked) | left

    def _window(self, start: int, end: int, middle: list[int]) -> tuple[list[int], int]:
        reading = self._reading
        ids = list(reading.first.tokens.ids)
        for place, rivals in reading.rivals.items():
            # A plain slip nearby would mislead the model.
            if not start - 1 <= place <= end and reading.chance(place, rivals[0]) > _PLAIN_SLIP:
                ids[reading.token_at(place)] = self._vocabulary.ids[rivals[0]]
        return self._vocabulary.window(ids, reading.token_at(start), reading.token_at(end), middle, _REACH)

    def _masked(self, start: int, end: int, size: int) -> Floats:
        """Log-probabilities for `size` characters in place of this span."""
        window, first = self._window(start, end, [self._vocabulary.mask] * size)
        return log_softmax(self._reading.model.run(window, range(first, first + size)).characters)

    def _respellings(self, place: int, masked: Floats) -> list[Candidate]:
        if (row := self._reading.rows.get(place)) is None:
            return []
        both = masked + self._reading.first.characters[row].clip(min=LEAST_CHANCE)
        return [respelling(self._reading, place, char) for char in self._reading.likeliest(both, _KEPT_FILLS)]

    def _fills(self, blank: Candidate, masked: Floats) -> list[Candidate]:
        old = self._reading.sentence[blank.change.start : blank.change.end]
        shortlists = (self._reading.likeliest(row, _SHORTLIST) for row in masked)
        texts = [text for text in map("".join, product(*shortlists)) if text != old]
        # Masks are filled each on its own, so two likely characters may still make no word.
        usual = (text for text, count in zip(texts, self._runs.logs(texts), strict=True) if count > 2 * len(text))
        best = sorted(usual, key=lambda text: -self._fit(text, masked))[:_KEPT_FILLS]
        return [blank._replace(change=blank.change._replace(new=text)) for text in best]

    def _fit(self, text: str, masked: Floats) -> float:
        columns = self._vocabulary.columns
        if len(text) != len(masked) or not all(char in columns for char in text):
            return 0.0
        return float(sum(row[columns[char]] for row, char in zip(masked, text, strict=True)))

    def _masked_evidence(self, old: str, new: str, masked: Floats | None) -> Features:
        if masked is None:
            return _NOT_MASKED
        as_typed, as_meant = self._fit(old, masked), self._fit(new, masked)
        return {
            "masked_new": as_meant,
            "masked_old": as_typed,
            "masked_gain": as_meant - as_typed,
            "masked_lead": (as_meant or as_typed) - float(masked.max(axis=1).sum()),
            "masked_entropy": sum(map(entropy, masked)),
        }

    def _left_after(self, change: Change) -> Features:
        """What the encoder still finds once the change is made."""
        model, vocabulary = self._reading.model, self._vocabulary
        window, first = self._window(change.start, change.end, vocabulary.encode(change.new).ids[1:-1])
        last = first + len(change.new)
        asked = [i for i in range(first - 1, last + 1) if vocabulary.is_correctable(vocabulary.tokens[window[i]])]
        logits = model.run(window, asked)
        trouble = Tagging.of(logits.tags, model.network.tagger, len(window)).trouble
        rows = log_softmax(logits.characters)
        kept = [row[vocabulary.columns[vocabulary.tokens[window[i]]]] for i, row in zip(asked, rows, strict=False)]
        left = {
            "left_here": trouble[first : max(last, first + 1)].max(),
            "left_beside": trouble[first - 1 : last + 1].max(),
            "left_near": trouble[max(0, first - 4) : last + 4].sum(),
            "left_misspelt": 1 - math.exp(min(kept, default=0)),
        }
        return {name: math.log(max(0, chance) + 1e-4) for name, chance in left.items()}
