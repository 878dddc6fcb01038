"""What a model folder knows of real writing, beside its encoder."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save

from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.idioms import Idioms
from jiaodui.lexicon.typos import Typos
from jiaodui.runtime.folder import COUNTS, IDIOMS, SLIPS, ModelFolder

LONGEST_WORD = 4
_LOG_WORD_TOTAL = math.log(60e6)
TABLES = ("words", "runs", "rewrites")


class Usage(NamedTuple):
    words: Counts
    runs: Counts
    """Of one to three characters in edited text."""
    idioms: Idioms
    typos: Typos
    rewrites: Counts = Counts.of({})
    """The grammar corrections in the training data."""

    @classmethod
    def empty(cls) -> "Usage":
        return cls(Counts.of({}), Counts.of({}), Idioms([]), Typos({}))

    @classmethod
    def read(cls, folder: ModelFolder) -> "Usage":
        """Empty for a model without a ranker."""
        if not folder.manifest.spelling_ranker:
            return cls.empty()
        arrays = load_file(folder.path / COUNTS)
        tables = {n: Counts(arrays[f"{n}.keys"], arrays[f"{n}.levels"]) for n in TABLES if f"{n}.keys" in arrays}
        idioms = Idioms((folder.path / IDIOMS).read_text(encoding="utf-8").split())
        return cls(idioms=idioms, typos=Typos.read(folder.path / SLIPS), **tables)

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"{name}.{part}": getattr(getattr(self, name), part) for name in TABLES for part in ("keys", "levels")}

    def write(self, folder: Path) -> None:
        (folder / COUNTS).write_bytes(save(self.arrays()))
        (folder / IDIOMS).write_text(" ".join(self.idioms.idioms), encoding="utf-8")
        self.typos.write(folder / SLIPS)

    def suspects(self, sentence: str) -> dict[int, str]:
        """Corrections worth verifying even where the model is at ease, by position."""
        return self.typos.suspects(sentence, self.runs) | self.idioms.suspects(sentence, self.words)

    def style(self, sentence: str) -> dict[str, float]:
        """Learners write short, plain and personal sentences, and err far more often than editors."""
        return {
            "length": len(sentence),
            "commonness": sum(self.runs.logs(sentence)) / len(sentence),
            "personal": sum(map(sentence.count, "我你您他她")) / len(sentence),
        }

    def segment(self, text: str) -> tuple[float, dict[tuple[int, int], float]]:
        """The log-probability of the likeliest split into words, and the log count of every span as a word."""
        spans = [(a, b) for b in range(1, len(text) + 1) for a in range(max(0, b - LONGEST_WORD), b)]
        words = dict(zip(spans, self.words.logs(text[a:b] for a, b in spans), strict=True))
        best = [0.0] + [-math.inf] * len(text)
        for (start, end), count in words.items():
            if count or end - start == 1:
                best[end] = max(best[end], best[start] + count - _LOG_WORD_TOTAL)
        return best[-1], words
