"""Keeps what a frozen encoder computes on disk, so that a killed or repeated run computes nothing twice."""

import hashlib
import pickle
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")


def _key(question: object) -> bytes:
    return hashlib.sha256(ascii(question).encode()).digest()


class Store:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, check_same_thread=False, isolation_level=None, timeout=60)
        self._database.executescript(
            "pragma journal_mode=wal; pragma synchronous=off;"
            "create table if not exists results (question blob primary key, result blob)"
        )
        self._lock = threading.Lock()

    def find(self, question: object) -> list[Any]:
        """The result, or nothing."""
        with self._lock:
            rows = self._database.execute("select result from results where question = ?", [_key(question)]).fetchall()
        return [pickle.loads(row[0]) for row in rows]

    def keep(self, question: object, result: Result) -> Result:
        with self._lock:
            self._database.execute("replace into results values (?, ?)", [_key(question), pickle.dumps(result)])
        return result

    def remembered(self, question: object, compute: Callable[[], Result]) -> Result:
        found: list[Result] = self.find(question)
        return found[0] if found else self.keep(question, compute())
