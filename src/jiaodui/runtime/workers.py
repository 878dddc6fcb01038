"""One thread a core, fed a little ahead of the reader."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from loky import cpu_count

from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD_PER_CORE = 4


@cache
def usable_cores() -> int:
    """Within the process's affinity, a container's CPU quota, and JIAODUI_THREADS."""
    threads = os.environ.get("JIAODUI_THREADS")
    if threads and not (threads.isdecimal() and int(threads)):
        raise JiaoduiError(tr("JIAODUI_THREADS must be a whole number above 0, not {value!r}", value=threads))
    return int(threads or cpu_count())


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="jiaodui")


def map_in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Each caller queues only a few items, so a long text cannot starve another caller's short one."""
    pool, ahead = _pool(os.getpid()), _AHEAD_PER_CORE * usable_cores()
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, work, item))
            while pending and (len(pending) >= ahead or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
