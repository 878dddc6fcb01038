"""The one exception that callers need to know, and words for the failures of libraries and of the system."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from jiaodui.messages import spoken, tr

if TYPE_CHECKING:
    from pydantic import ValidationError
    from pydantic_core import ErrorDetails


class JiaoduiError(Exception):
    """A failure that the user can mend; the message says how."""

    def __init__(self, *args: object, hint: str = "") -> None:
        """`hint` is further advice that names a flag, and so is of use only on the command line."""
        super().__init__(*args)
        self._hint = hint

    @property
    def plain(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return tr("{problem}; {hint}", problem=self.plain, hint=self._hint) if self._hint else self.plain


def describe(error: BaseException) -> str:
    """Why something failed, without the file's name. The system gives its own reasons only in English."""
    if not isinstance(error, OSError):
        return str(error)
    reasons = {
        errno.ENOENT: tr("No such file or directory"),
        errno.EACCES: tr("Permission denied"),
        errno.EPERM: tr("Operation not permitted"),
        errno.EISDIR: tr("Is a directory"),
        errno.ENOTDIR: tr("Not a directory"),
        errno.EEXIST: tr("File exists"),
        errno.ELOOP: tr("Too many levels of symbolic links"),
        errno.ENAMETOOLONG: tr("File name too long"),
        errno.ENOSPC: tr("No space left on device"),
        errno.EFBIG: tr("File too large"),
        errno.EROFS: tr("Read-only file system"),
        errno.EIO: tr("Input/output error"),
        errno.EADDRINUSE: tr("Address already in use"),
    }
    if spoken() == "zh" and error.errno in reasons and (os.name == "nt" or error.strerror == os.strerror(error.errno)):
        return reasons[error.errno]
    return error.strerror or str(error)


def with_detail(message: str, english: object) -> str:
    """A library's own words are added only to a message in English."""
    return f"{message}: {english}" if english and spoken() == "en" else message


def describe_problem(found: "ErrorDetails") -> str:
    kind = found["type"]
    if kind == "extra_forbidden":
        return tr("unknown key")
    if spoken() == "en":
        return found["msg"]
    if kind == "literal_error":
        return tr("should be one of {choices}", choices=found.get("ctx", {})["expected"].replace(" or ", ", "))
    if kind == "missing":
        return tr("is required")
    if kind.endswith(("_type", "_parsing")):
        return tr("should be of type {type}", type=kind.rpartition("_")[0])
    limits = found.get("ctx", {})
    if (most := limits.get("max_length", limits.get("le"))) is not None:
        return tr("is over the limit of {limit}", limit=most)
    return tr("is not valid")


def describe_invalid(error: "ValidationError") -> str:
    """Pydantic's findings on one line, each with the key that it is about."""
    problems = ((".".join(map(str, found["loc"])), describe_problem(found)) for found in error.errors())
    return "; ".join(f"{key}: {problem}" if key else problem for key, problem in problems)


@contextmanager
def needs_extra(extra: str, what: str = "") -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise JiaoduiError(
            tr(
                '{what} needs the "{extra}" extra ({module} is missing): '
                'in a clone of jiaodui, run pip install ".[{extra}]"',
                what=what or tr("this command"),
                extra=extra,
                module=error.name,
            )
        ) from None
