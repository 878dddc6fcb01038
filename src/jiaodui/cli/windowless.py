"""Started from Windows' Start menu, a program has no console, so a failure is shown in a box."""

import ctypes
import io
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from jiaodui.messages import tr

_ERROR_IN_FRONT = 0x10 | 0x10000


def show_failure(title: str, text: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, title, _ERROR_IN_FRONT)


@contextmanager
def failing_visibly() -> Iterator[None]:
    if sys.stderr:
        yield
        return
    said = io.StringIO()
    try:
        with redirect_stdout(said), redirect_stderr(said):
            yield
    except SystemExit as stopped:
        if stopped.code:
            show_failure(tr("jiaodui could not start"), said.getvalue().rpartition("jiaodui: ")[2].strip())
        raise
    except Exception as error:
        advice = tr("Some of its files may be damaged, or blocked by an antivirus program. Install it again.")
        cause = traceback.format_exception_only(error)[-1].strip()
        show_failure(tr("jiaodui could not start"), f"{advice}\n\n{cause}")
        raise
