"""Progress and notes, on standard error."""

import sys
import time
from typing import Self

from rich.console import Console
from rich.progress import Progress

from jiaodui.messages import tr

_DRAW_AFTER_SECONDS = 1
_LOG_EVERY_SECONDS = 60


def say(message: str) -> None:
    print(f"jiaodui: {message}", file=sys.stderr, flush=True)


class ProgressBar:
    """Drawn once work has lasted a second. Without a terminal, `logged` writes a line a minute instead."""

    def __init__(self, name: str, total: float, *, done: int = 0, shown: bool = True, logged: bool = False) -> None:
        console = Console(stderr=True)
        self._drawn, self._logged = shown and console.is_terminal, shown and logged and not console.is_terminal
        self._bar = Progress(console=console, transient=True, redirect_stdout=False)
        self._bar.add_task(name, total=total, completed=done)
        self._since = time.monotonic()

    def advance(self, amount: float, total: float | None = None) -> None:
        [task] = self._bar.tasks
        self._bar.update(task.id, advance=amount, total=total)
        waited = time.monotonic() - self._since
        if self._drawn and waited > _DRAW_AFTER_SECONDS:
            self._bar.start()
        elif self._logged and waited > _LOG_EVERY_SECONDS:
            self._since = time.monotonic()
            say(tr("{task}: {done:.0f} of {total:.0f}", task=task.description, done=task.completed, total=task.total))

    def hide(self) -> None:
        """Clears the line for results, until the next advance."""
        if self._bar.live.is_started:
            self._bar.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.hide()
