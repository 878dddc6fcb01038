"""A model that remembers its passes, so that a killed or altered fit goes on at little cost."""

from collections.abc import Sequence
from pathlib import Path

from jiaodui.checks.model.first_pass import Focus
from jiaodui.checks.model.reading import Reading, read
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import ModelFolder, Verification
from jiaodui.runtime.session import Logits, Model
from jiaodui.training.store import Store

# Raise this when a reading changes its form.
_VERSION = 1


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
