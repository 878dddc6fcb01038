"""Confusion-set masking and the packing of sentences, for pre-training (sections 3.1 and 4.1)."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from jiaodui.hanzi.confusion import ConfusionSet

CHOSEN = 0.15
WAYS = {"sound": 0.60, "shape": 0.15, "unchanged": 0.15, "random": 0.10}


def pack(sentences: Iterable[str], limit: int) -> Iterator[str]:
    """Joins consecutive sentences into fragments of at most `limit` characters."""
    fragment = ""
    for sentence in sentences:
        if fragment and len(fragment) + len(sentence) > limit:
            yield fragment
            fragment = ""
        fragment += sentence
        while len(fragment) > limit:
            yield fragment[:limit]
            fragment = fragment[limit:]
    if fragment:
        yield fragment


class ConfusionMasker:
    def __init__(self, confusion: ConfusionSet, characters: Sequence[str]) -> None:
        self._alikes = {"sound": confusion.sound_alikes, "shape": confusion.look_alikes}
        self._characters = characters
        self._maskable = set(characters)

    def mask(self, text: str, random: Random) -> tuple[str, list[int]]:
        """The masked text and the positions chosen, which include those left unchanged."""
        places = [i for i, char in enumerate(text) if char in self._maskable]
        count = min(len(places), max(1, int(len(places) * CHOSEN + random.random())))
        chosen = sorted(random.sample(places, count))
        masked = list(text)
        for place, way in zip(chosen, random.choices([*WAYS], [*WAYS.values()], k=count), strict=True):
            if way != "unchanged":
                masked[place] = random.choice(self._alikes.get(way, {}).get(text[place]) or self._characters)
        return "".join(masked), chosen
