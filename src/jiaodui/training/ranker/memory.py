"""A model that remembers its passes, so that a killed or altered fit goes on at little cost."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jiaodui.checks.model.first_pass import FirstPass, Focus, Tagging, first_pass
from jiaodui.checks.model.reading import Reading, read
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import ModelFolder, Verification
from jiaodui.runtime.session import Logits, Model
from jiaodui.training.store import Store

# Raise this when a reading changes its form.
_VERSION = 1
_KEPT_COLUMNS, _FLOOR = 64, -25.0


class RememberingModel(Model):
    def __init__(self, folder: ModelFolder, work: Path) -> None:
        super().__init__(folder)
        # A first pass is kept as its reading, a hundredth the size of its logits, so it takes the plain way.
        self._plain = Model(folder)
        self._store = Store(work / f"passes-{folder.manifest.encoder_hash[:16]}-v{_VERSION}.sqlite")

    def run(self, ids: Sequence[int], asked: Sequence[int]) -> Logits:
        return self._store.remembered((list(ids), list(asked)), lambda: self._plain.run(ids, asked))

    def read(self, sentence: str, usage: Usage, settings: Verification) -> Reading | None:
        question = sentence, sorted(usage.suspects(sentence).items()), settings.doubt, settings.suspicion
        focus = Focus(settings.suspicion)
        return self._store.remembered(question, lambda: read(self._plain, sentence, usage, settings.doubt, focus))

    def first_pass(self, sentence: str, focus: Focus, suspects: Collection[int]) -> FirstPass | None:
        """Only the likeliest characters keep their probabilities. Ask with one focus, and the folder's own suspects."""
        kept = self._store.remembered(sentence, lambda: self._thinned(sentence, focus, suspects))
        if kept is None:
            return None
        asked, columns, chances, pronunciations, actions, gaps, suspicion = kept
        characters = np.full((len(asked), len(self.vocabulary.outputs)), _FLOOR, dtype=np.float32)
        np.put_along_axis(characters, columns.astype(np.intp), chances, axis=1)
        spoken = None if pronunciations is None else pronunciations.astype(np.float32)
        tagging = Tagging(actions, gaps.astype(np.float32))
        return FirstPass(self.vocabulary.encode(sentence), asked, characters, spoken, tagging, suspicion)

    def _thinned(self, sentence: str, focus: Focus, suspects: Collection[int]) -> tuple[Any, ...] | None:
        first = first_pass(self._plain, sentence, focus, suspects)
        if first is None:
            return None
        assert first.tagging
        typed = [self.vocabulary.columns[sentence[first.tokens.offsets[token]]] for token in first.asked]
        kept = min(_KEPT_COLUMNS, first.characters.shape[1])
        likeliest = np.argpartition(-first.characters, kept - 1, axis=1)[:, :kept]
        columns = np.column_stack([likeliest, typed]).astype(np.uint16)
        chances = np.take_along_axis(first.characters, columns.astype(np.intp), axis=1).astype(np.float16)
        spoken = None if first.pronunciations is None else first.pronunciations.astype(np.float16)
        return first.asked, columns, chances, spoken, *first.tagging, first.suspicion
