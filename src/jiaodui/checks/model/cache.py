"""Remembers what the model made of each sentence."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Value = TypeVar("Value")

_REMEMBERED_SENTENCES = 20_000


def digest(*parts: object) -> bytes:
    """A key from which the sentence cannot be read back."""
    return hashlib.blake2b(ascii(parts).encode()).digest()


class SentenceCache(Generic[Value]):
    """One may serve many threads."""

    def __init__(self) -> None:
        self._remembered: OrderedDict[bytes, Future[Value] | Value] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: bytes, compute: Callable[[], Value]) -> Value:
        """Threads that ask for the same key meanwhile wait for the first. A failure is not remembered."""
        pending: Future[Value] = Future()
        with self._lock:
            known = self._remembered[key] = self._remembered.pop(key, pending)
            if len(self._remembered) > _REMEMBERED_SENTENCES:
                self._remembered.popitem(last=False)
        if known is pending:
            self._fulfil(key, pending, compute)
        return known.result() if isinstance(known, Future) else known

    def _fulfil(self, key: bytes, pending: Future[Value], compute: Callable[[], Value]) -> None:
        try:
            pending.set_result(compute())
        except BaseException as error:
            pending.set_exception(error)
        with self._lock:
            if self._remembered.pop(key, None) is not None and not pending.exception():
                self._remembered[key] = pending.result()
