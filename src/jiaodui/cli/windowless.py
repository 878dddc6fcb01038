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
    except (SystemExit, Exception) as error:
        if not isinstance(error, SystemExit) or error.code:
            show_failure(tr("jiaodui could not start"), _explained(error, said.getvalue()))
        raise


def _explained(error: BaseException, said: str) -> str:
    """A command's own last words, unless a part of the program is missing: its advice on pip is no use here."""
    cause = error
    while cause.__context__:
        cause = cause.__context__
    if isinstance(error, SystemExit) and not isinstance(cause, ImportError):
        return said.rpartition("jiaodui: ")[2].strip()
    advice = tr("Some of its files may be damaged, or blocked by an antivirus program. Install it again.")
    return f"{advice}\n\n{traceback.format_exception_only(cause)[-1].strip()}"
