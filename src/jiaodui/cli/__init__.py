"""The command line. Each command imports its work when it runs, so that `--help` loads no model code."""

import gc
import io
import os
import sys
import warnings
from itertools import pairwise

from jiaodui.cli.commands import app
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import speaking

FAILURE = 2


def _named_language(arguments: list[str]) -> str:
    """Read ahead of the parser, whose own complaints should be in it."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    return next((value for flag, value in pairwise(words) if flag == "--language"), "auto")


def main() -> None:
    with speaking(_named_language(sys.argv[1:])):
        _run()


def _run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Loading makes a million objects that all stay, and the collector would walk them again and again.
    gc.set_threshold(200_000)
    warnings.formatwarning = lambda message, *_, **__: f"jiaodui: {message}\n"
    try:
        app(prog_name="jiaodui")
    except BrokenPipeError:
        # The reader has left, as `head` does; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(FAILURE)
    except (JiaoduiError, OSError) as error:
        name = getattr(error, "filename", None)
        print(f"jiaodui: {f'{name}: ' if name else ''}{describe(error)}", file=sys.stderr)
        sys.exit(FAILURE)
