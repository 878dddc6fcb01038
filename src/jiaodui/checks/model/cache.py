"""Remembers what the model made of each sentence."""

import hashlib
import threading
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Generic, TypeVar

from cachetools import LRUCache, cachedmethod
from pydantic import ConfigDict, TypeAdapter

from jiaodui.checks.model.disk import DiskCache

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
        self._form, self._computed = form, threading.Condition()
        self._remembered = LRUCache[bytes, Value](_REMEMBERED_SENTENCES)

    @cached_property
    def _codec(self) -> TypeAdapter[Value]:
        return TypeAdapter(self._form, config=ConfigDict(ser_json_inf_nan="constants"))

    @cachedmethod(attrgetter("_remembered"), lambda _, key, compute: key, condition=attrgetter("_computed"))
    def get(self, key: bytes, compute: Callable[[], Value]) -> Value:
        """Threads that ask for the same key meanwhile wait for the first. A failure is not remembered."""
        if not self.disk:
            return compute()
        if (stored := self.disk.get(key)) is not None:
            return self._codec.validate_json(stored)
        value = compute()
        self.disk.put(key, encoded(self._codec, value))
        return value
