"""The command line. Each command imports its work when it runs, so that `--help` loads no model code."""

import errno
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

from jiaodui.cli.windowless import failing_visibly
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import speaking, spoken, tr

FAILURE = 2
INTERRUPTED = 130
_WRITE_FILES = ("check", "fix", "batch")
"""The other commands have nothing to tidy, or stop in their own way."""


def main() -> None:
    arguments = sys.argv[1:]
    stops = ("SIGINT", "SIGTERM", "SIGHUP") if any(word in _WRITE_FILES for word in arguments[:1]) else ()
    with speaking(_named_language(arguments)), failing_visibly(), _tidily_stopped_by(stops):
        try:
            _run()
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except (JiaoduiError, OSError) as error:
            if _reader_has_left(error):
                # Python would complain again when it flushes at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            else:
                name = getattr(error, "filename", None)
                print(f"jiaodui: {f'{name}: ' if name else ''}{describe(error)}", file=sys.stderr)
            sys.exit(FAILURE)


def _reader_has_left(error: Exception) -> bool:
    """As `head` does. Windows calls a write to a closed pipe an invalid argument."""
    is_invalid_write = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid_write)


def _named_language(arguments: list[str]) -> str:
    """Read ahead of the parser, whose own complaints should be in it."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    return next((value for flag, value in pairwise(words) if flag == "--language"), "auto")


@contextmanager
def _tidily_stopped_by(names: tuple[str, ...]) -> Iterator[None]:
    """Each signal unwinds the work as Ctrl+C does, so that no draft is left. The status is 128 plus its number."""
    caught: list[int] = []

    def stop(number: int, _: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            raise KeyboardInterrupt
        # Asked twice, it does not wait.
        os._exit(128 + number)

    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    # A signal that the caller ignores, as nohup does, stays ignored.
    before = {n: signal.signal(n, stop) for n in numbers if signal.getsignal(n) not in (signal.SIG_IGN, None)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        # Whatever is on its way out: a library that is interrupted as it loads raises an error of its own.
        if caught:
            print("jiaodui:", tr("interrupted"), file=sys.stderr)
            sys.exit(128 + caught[0])


def _run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe or a file its ANSI code page, which may have no Chinese.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Loading makes a million objects that all stay, and the collector would walk them again and again.
    gc.set_threshold(200_000)
    warnings.formatwarning = lambda message, *_, **__: f"jiaodui: {message}\n"
    from jiaodui.cli.commands import app
    from jiaodui.cli.help import use_our_help
    from jiaodui.cli.usage import run_with_our_complaints
    from jiaodui.cli.windows import from_home

    use_our_help(app)
    run = partial(app, [*map(from_home, sys.argv[1:])], prog_name="jiaodui", windows_expand_args=False)
    output = sys.stdout
    try:
        if spoken() == "zh":
            run_with_our_complaints(run)
        run()
    except SystemExit as stopped:
        # Typer ends a broken pipe with status 1, which here means findings.
        if isinstance(stopped.__context__, BrokenPipeError):
            raise stopped.__context__ from None
        if output:
            output.flush()
        raise
