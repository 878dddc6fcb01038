"""Remembers what the model made of each sentence."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cached_property, partial
from typing import Generic, TypeVar

from pydantic import ConfigDict, TypeAdapter

from jiaodui.checks.model.disk import DiskCache
from jiaodui.checks.rule import Encoder

Value = TypeVar("Value")

_REMEMBERED_SENTENCES = 20_000


def digest(*parts: object) -> bytes:
    """A key from which the sentence cannot be read back."""
    return hashlib.blake2b(ascii(parts).encode()).digest()


def encoded(codec: TypeAdapter[Value], value: Value) -> bytes:
    """A NumPy number is stored as the plain one that it equals."""
    return codec.dump_json(value, warnings=False, fallback=float)


class SentenceCache(Generic[Value]):
    """One may serve many threads."""

    def __init__(self, form: type[Value]) -> None:
        """`form` is the values' type, by which they are stored as JSON. They must not hold their sentence."""
        self.disk: DiskCache | None = None
        self._form = form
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
            self._fulfil(key, pending, partial(self._from_disk, key, compute))
        return known.result() if isinstance(known, Future) else known

    @cached_property
    def _codec(self) -> TypeAdapter[Value]:
        return TypeAdapter(self._form, config=ConfigDict(ser_json_inf_nan="constants"))

    def _from_disk(self, key: bytes, compute: Callable[[], Value]) -> Value:
        if not self.disk:
            return compute()
        if (stored := self.disk.get(key)) is not None:
            return self._codec.validate_json(stored)
        value = compute()
        self.disk.put(key, encoded(self._codec, value))
        return value

    def _fulfil(self, key: bytes, pending: Future[Value], compute: Callable[[], Value]) -> None:
        try:
            pending.set_result(compute())
        except BaseException as error:
            pending.set_exception(error)
        with self._lock:
            if self._remembered.pop(key, None) is not None and not pending.exception():
                self._remembered[key] = pending.result()


class CachedEncoder:
    """Remembers the encoder's answers to the rules."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.cache = encoder, SentenceCache(list[float])

    def log_probabilities(self, before: str, options: Sequence[str], after: str) -> list[float]:
        ask = partial(self._encoder.log_probabilities, before, options, after)
        return list(self.cache.get(digest("gap", before, tuple(options), after), ask))
