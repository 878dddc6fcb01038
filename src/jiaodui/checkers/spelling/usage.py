"""What a model folder knows of real writing, beside its encoder."""

from pathlib import Path
from typing import NamedTuple

from safetensors.numpy import load_file, save

from jiaodui.checkers.spelling.counts import Counts
from jiaodui.checkers.spelling.idioms import Idioms
from jiaodui.checkers.spelling.slips import Slips
from jiaodui.runtime.folder import COUNTS, IDIOMS, SLIPS, ModelFolder

_TABLES = ("words", "runs")


class Usage(NamedTuple):
    words: Counts
    runs: Counts
    """Of one to three characters in edited text."""
    idioms: Idioms
    slips: Slips

    @classmethod
    def read(cls, folder: ModelFolder) -> "Usage":
        """Empty for a model without a ranker."""
        if not folder.manifest.spelling_ranker:
            return cls(Counts.of({}), Counts.of({}), Idioms([]), Slips({}))
        arrays = load_file(folder.path / COUNTS)
        words, runs = (Counts(arrays[f"{name}.keys"], arrays[f"{name}.levels"]) for name in _TABLES)
        idioms = Idioms((folder.path / IDIOMS).read_text(encoding="utf-8").split())
        return cls(words, runs, idioms, Slips.read(folder.path / SLIPS))

    def write(self, folder: Path) -> None:
        tables = dict(zip(_TABLES, (self.words, self.runs), strict=True))
        arrays = {f"{name}.{part}": getattr(t, part) for name, t in tables.items() for part in ("keys", "levels")}
        (folder / COUNTS).write_bytes(save(arrays))
        (folder / IDIOMS).write_text(" ".join(self.idioms.idioms), encoding="utf-8")
        self.slips.write(folder / SLIPS)

    def suspects(self, sentence: str) -> dict[int, str]:
        """Corrections worth verifying even where the model is at ease, by position."""
        return self.slips.suspects(sentence, self.runs) | self.idioms.suspects(sentence, self.words)
