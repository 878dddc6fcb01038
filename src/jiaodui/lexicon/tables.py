"""All that a model with a ranker knows beside its encoder."""

from dataclasses import dataclass
from pathlib import Path

from safetensors.numpy import load_file, save

from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.idioms import Idioms
from jiaodui.lexicon.terms import Terms
from jiaodui.lexicon.typos import Typos
from jiaodui.lexicon.usage import TABLES, Usage
from jiaodui.runtime.folder import FIELD_COUNTS, FIELD_SLIPS, ModelFolder


@dataclass(frozen=True, eq=False)
class Tables:
    general: Usage
    """Of edited text, with learners' errors."""
    fields: Usage
    """Of technical documents and lists of terms, with native writers' errors. Its runs have up to four characters."""
    terms: Terms

    @classmethod
    def read(cls, folder: ModelFolder) -> "Tables":
        arrays = load_file(folder.file(FIELD_COUNTS))
        tables = {name: Counts(arrays[f"{name}.keys"], arrays[f"{name}.levels"]) for name in TABLES}
        fields = Usage(idioms=Idioms([]), typos=Typos.read(folder.file(FIELD_SLIPS)), **tables)
        return cls(Usage.read(folder), fields, Terms(arrays["terms.keys"], arrays["terms.answers"]))

    def write(self, folder: Path) -> None:
        self.general.write(folder)
        arrays = self.fields.arrays() | {"terms.keys": self.terms.keys, "terms.answers": self.terms.answers}
        (folder / FIELD_COUNTS).write_bytes(save(arrays))
        self.fields.typos.write(folder / FIELD_SLIPS)

    def familiar_slips(self, sentence: str) -> dict[int, str]:
        """Corrections worth verifying even where the encoder is at ease, by position."""
        general = self.general
        slips = self.fields.typos.suspects(sentence, general.runs) | general.typos.suspects(sentence, general.runs)
        return slips | general.idioms.suspects(sentence, general.words)
