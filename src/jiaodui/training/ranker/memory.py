"""A model that keeps its results on disk, so that a killed or altered fit runs the encoder on nothing twice."""

import hashlib
import pickle
import sqlite3
import threading
from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from jiaodui.checkers.first_pass import Focus
from jiaodui.checkers.reading import Reading, read
from jiaodui.checkers.spelling.usage import Usage
from jiaodui.runtime.folder import ModelFolder, Verification
from jiaodui.runtime.session import Logits, Model

Result = TypeVar("Result")

# Raise this when a reading changes its form.
_VERSION = 1
_SHARED = ("vocabulary", "network", "longest", "prior")


class RememberingModel(Model):
    def __init__(self, folder: ModelFolder, work: Path) -> None:
        # A first pass is kept as its reading, which is a hundredth the size of its logits.
        self._plain = Model(folder)
        self.vocabulary, self.network, self.longest, self.prior = attrgetter(*_SHARED)(self._plain)
        work.mkdir(parents=True, exist_ok=True)
        path = work / f"passes-{folder.manifest.encoder_hash[:16]}-v{_VERSION}.sqlite"
        self._store = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self._store.executescript(
            "pragma journal_mode=wal; pragma synchronous=off;"
            "create table if not exists results (question blob primary key, result blob)"
        )
        self._lock = threading.Lock()

    def run(self, ids: Sequence[int], asked: Sequence[int]) -> Logits:
        return self._remembered((list(ids), list(asked)), lambda: self._plain.run(ids, asked))

    def read(self, sentence: str, usage: Usage, settings: Verification) -> Reading | None:
        question = sentence, sorted(usage.suspects(sentence).items()), settings.doubt, settings.suspicion
        focus = Focus(settings.suspicion)
        return self._remembered(question, lambda: read(self._plain, sentence, usage, settings.doubt, focus))

    def _remembered(self, question: object, compute: Callable[[], Result]) -> Result:
        key = hashlib.sha256(ascii(question).encode()).digest()
        with self._lock:
            row = self._store.execute("select result from results where question = ?", [key]).fetchone()
        result: Result = pickle.loads(row[0]) if row else compute()
        if not row:
            with self._lock:
                self._store.execute("replace into results values (?, ?)", [key, pickle.dumps(result)])
        return result
