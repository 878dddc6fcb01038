"""Progress and notes, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_LOG_EVERY_SECONDS = 60


def say(message: str) -> None:
    print(f"jiaodui: {message}", file=sys.stderr, flush=True)


@contextmanager
def progress_bar(
    name: str, total: int, *, done: int = 0, shown: bool = True, logged: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yields a function that advances it. Without a terminal, `logged` writes a line a minute instead."""
    console = Console(stderr=True)
    drawn = shown and console.is_terminal
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=not drawn, redirect_stdout=False) as bar:
        task = bar.add_task(name, total=total, completed=done)
        last_logged = time.monotonic()

        def advance(amount: int) -> None:
            nonlocal done, last_logged
            done += amount
            bar.advance(task, amount)
            if logged and shown and not drawn and time.monotonic() - last_logged > _LOG_EVERY_SECONDS:
                last_logged = time.monotonic()
                say(f"{name}: {done} of {total}")

        yield advance
