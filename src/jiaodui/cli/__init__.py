"""The command line. Each command imports its work when it runs, so that `--help` loads no model code."""

import gc
import io
import os
import sys
import warnings

from jiaodui.cli.commands import app
from jiaodui.errors import JiaoduiError

FAILURE = 2


def main() -> None:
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
        print(f"jiaodui: {error}", file=sys.stderr)
        sys.exit(FAILURE)
