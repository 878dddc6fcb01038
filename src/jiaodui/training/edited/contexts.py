"""Gives each training finding a text around it, as users' findings have: none, a file, or a whole project."""

from collections.abc import Mapping, Sequence
from random import Random

from jiaodui.checks.model.edited.weighing import Alarm
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.training.edited.examples import Example

# In sentences.
_SIZES = (0, 60, 400, 6000)
_REPEATED_SHARE = 0.2
_REPEATS = (1, 1, 1, 1, 1, 2, 2, 3, 4, 7)


class Contexts:
    def __init__(self, prose: Mapping[str, Sequence[str]], seed: int) -> None:
        self._prose, self._random = prose, Random(seed)
        self._stretches: dict[tuple[str, int, int], OwnUsage] = {}

    def around(self, example: Example, alarm: Alarm, right: bool) -> list[OwnUsage]:
        """One of each size. A fix has no place in today's prose, so every stretch is drawn at random."""
        contexts = []
        for size in _SIZES:
            repeated = size and right and example.origin != "prose" and self._random.random() < _REPEATED_SHARE
            texts = [alarm.sentence, *(self._repeats(alarm) if repeated else ())]
            contexts.append(OwnUsage(texts, self._stretch(example.group, size) if size else None))
        return contexts

    def _stretch(self, group: str, size: int) -> OwnUsage:
        sentences = self._prose.get(group, ())
        start = size * self._random.randrange(max(1, min(20, len(sentences) // size)))
        if (key := (group, start, size)) not in self._stretches:
            self._stretches[key] = OwnUsage(sentences[start : start + size])
        return self._stretches[key]

    def _repeats(self, alarm: Alarm) -> list[str]:
        """A typo that was fixed is gone from the prose, though its writer may well have made it again."""
        sentence, (start, end, _), _ = alarm
        reaches = (
            (self._random.choice((1, 1, 1, 2)), self._random.choice((1, 1, 1, 2)))
            for _ in range(self._random.choice(_REPEATS))
        )
        return [f"{n} {sentence[max(0, start - back) : end + on]}" for n, (back, on) in enumerate(reaches)]
