"""A model that remembers its passes, so that a killed or altered fit goes on at little cost."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jiaodui.checks.model.first_pass import FirstPass, first_pass
from jiaodui.runtime.folder import ModelFolder
from jiaodui.runtime.session import Logits, Model
from jiaodui.training.store import Store

# Raise this when a pass changes its form.
_VERSION = 2
_KEPT_COLUMNS, _FLOOR = 96, -25.0


class RememberingModel(Model):
    def __init__(self, folder: ModelFolder, work: Path) -> None:
        super().__init__(folder)
        self._store = Store(work / f"passes-{folder.manifest.encoder_hash[:16]}-v{_VERSION}.sqlite")

    def run(self, ids: Sequence[int], asked: Sequence[int]) -> Logits:
        return self._store.remembered((list(ids), list(asked)), lambda: Model.run(self, ids, asked))

    def first_pass(self, sentence: str) -> FirstPass | None:
        """Only the likeliest characters keep their probabilities, which makes a pass a fiftieth of the size."""
        if not (kept := self._store.remembered(sentence, lambda: self._thinned(sentence))):
            return None
        first, columns = kept
        characters = np.full((len(first.asked), len(self.vocabulary.outputs)), _FLOOR, dtype=np.float32)
        np.put_along_axis(characters, columns.astype(np.intp), first.characters, axis=1)
        return first._replace(characters=characters)

    def _thinned(self, sentence: str) -> tuple[FirstPass, np.ndarray] | None:
        if not (first := first_pass(self, sentence, screened=True)):
            return None
        count = min(_KEPT_COLUMNS, first.characters.shape[1])
        columns = np.argpartition(-first.characters, count - 1, axis=1)[:, :count]
        kept = np.take_along_axis(first.characters, columns, axis=1)
        return first._replace(characters=kept), columns.astype(np.uint16)
