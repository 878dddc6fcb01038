"""The slips that people made in the training data."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from jiaodui.lexicon.counts import Counts

# A pair of characters is suspect if it was a slip this often for each time that edited text has it.
_SUSPECT_RATE = 0.05
_SMOOTHING = 10


def slip_keys(typed: str, meant: str, offset: int, text: str) -> dict[str, str]:
    """Typed and meant text, side by side; `*` is any character."""
    before, after = text[max(0, offset - 1) : offset] or " ", text[offset + 1 : offset + 2] or " "
    return {
        "pair": typed + meant,
        "typed": f"{typed}*",
        "meant": f"*{meant}",
        "with_before": before + typed + before + meant,
        "with_after": typed + after + meant + after,
    }


class Typos:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._mended: dict[str, list[str]] = defaultdict(list)
        for _, key in sorted((count, key) for key, count in counts.items() if len(key) == 4):
            self._mended[key[:2]].append(key[2:])

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Typos":
        return cls(
            Counter(
                key
                for source, target in pairs
                for offset, (typed, meant) in enumerate(zip(source, target, strict=True))
                if typed != meant
                for key in slip_keys(typed, meant, offset, target).values()
            )
        )

    @classmethod
    def read(cls, path: Path) -> "Typos":
        return cls(json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self._counts, ensure_ascii=False, sort_keys=True), encoding="utf-8")

    def pairs(self) -> list[tuple[str, str]]:
        """The typed and the meant character, once for each time that it happened."""
        return [
            (key[0], key[1]) for key, n in self._counts.items() if len(key) == 2 and "*" not in key for _ in range(n)
        ]

    def log_count(self, key: str) -> float:
        return math.log1p(self._counts.get(key, 0))

    def suspects(self, sentence: str, runs: Counts) -> dict[int, str]:
        """Slips that are familiar in their context, as 惟一 is."""
        suspects = {}
        for start in range(len(sentence) - 1):
            typed = sentence[start : start + 2]
            for meant in self._mended.get(typed, ()):
                if self._counts[typed + meant] > _SUSPECT_RATE * (math.exp(runs.logs([typed])[0]) + _SMOOTHING):
                    second = typed[0] == meant[0]
                    suspects[start + second] = meant[second]
        return suspects
