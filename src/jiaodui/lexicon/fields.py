"""What a model folder knows of documents: the terms of their fields, and the typos that their writers fixed."""

from pathlib import Path
from typing import NamedTuple

from safetensors.numpy import load_file, save

from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.idioms import Idioms
from jiaodui.lexicon.terms import Terms
from jiaodui.lexicon.typos import Typos
from jiaodui.lexicon.usage import TABLES, Usage
from jiaodui.runtime.folder import FIELD_COUNTS, FIELD_SLIPS


class Fields(NamedTuple):
    usage: Usage
    """Its runs have up to four characters."""
    terms: Terms

    @classmethod
    def read(cls, folder: Path) -> "Fields":
        arrays = load_file(folder / FIELD_COUNTS)
        tables = {name: Counts(arrays[f"{name}.keys"], arrays[f"{name}.levels"]) for name in TABLES}
        usage = Usage(idioms=Idioms([]), typos=Typos.read(folder / FIELD_SLIPS), **tables)
        return cls(usage, Terms(arrays["terms.keys"], arrays["terms.answers"]))

    def write(self, folder: Path) -> None:
        arrays = self.usage.arrays() | {"terms.keys": self.terms.keys, "terms.answers": self.terms.answers}
        (folder / FIELD_COUNTS).write_bytes(save(arrays))
        self.usage.typos.write(folder / FIELD_SLIPS)
