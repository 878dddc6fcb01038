"""Builds the coming batches in worker processes, since one core makes examples more slowly than a GPU eats them."""

import gc
import multiprocessing
import pickle
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, Generic, TypeVar

Batch = TypeVar("Batch")

_AHEAD_PER_WORKER = 2
_inherited: list[Callable[[Sequence[int]], Any]] = []


def _inherit(build: Callable[[Sequence[int]], Any]) -> None:
    _inherited.append(build)
    # Or each full collection would walk the corpus, and so copy it.
    gc.freeze()


def _build(numbers: Sequence[int]) -> bytes:
    # The pool's own pickler would share each tensor's memory, and so wait on a busy worker to hand it over.
    return pickle.dumps(_inherited[0](numbers))


class Prefetcher(Generic[Batch]):
    """`build` must depend on the numbers alone. Each step asks for those of the step before, plus `stride`."""

    def __init__(self, build: Callable[[Sequence[int]], Batch], stride: int, workers: int) -> None:
        self._build, self._stride, self._ahead = build, stride, _AHEAD_PER_WORKER * workers
        self._coming: dict[tuple[int, ...], Future[bytes]] = {}
        self._pool = None
        # Forked workers inherit the corpus and the typist, which would take as long to send as to make.
        if workers and "fork" in multiprocessing.get_all_start_methods():
            self._pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _inherit, (build,))

    def batch(self, numbers: Sequence[int]) -> Batch:
        if not self._pool:
            return self._build(numbers)
        for step in range(self._ahead + 1):
            if (coming := tuple(number + step * self._stride for number in numbers)) not in self._coming:
                self._coming[coming] = self._pool.submit(_build, coming)
        batch: Batch = pickle.loads(self._coming.pop(tuple(numbers)).result())
        return batch

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
