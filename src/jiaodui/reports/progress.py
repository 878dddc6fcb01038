"""Progress and notes, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

_DRAW_AFTER_SECONDS = 1
_LOG_EVERY_SECONDS = 60


def say(message: str) -> None:
    print(f"jiaodui: {message}", file=sys.stderr, flush=True)


@contextmanager
def progress_bar(
    name: str, total: float, *, done: float = 0, shown: bool = True, logged: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yields a function that advances it. Without a terminal, `logged` writes a line a minute instead."""
    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(escape(name), total=total, completed=int(done))
    since = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, since
        done += amount
        bar.advance(task, amount)
        waited = time.monotonic() - since
        if shown and console.is_terminal and waited > _DRAW_AFTER_SECONDS:
            bar.start()
        elif shown and logged and waited > _LOG_EVERY_SECONDS:
            since = time.monotonic()
            say(f"{name}: {done:.0f} of {total:.0f}")

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
