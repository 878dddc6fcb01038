"""The one exception that callers need to know."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class JiaoduiError(Exception):
    """A failure that the user can mend; the message says how."""


def describe_invalid(error: "ValidationError") -> str:
    """Pydantic's findings on one line, each with the key that it is about."""
    problems = (
        (".".join(map(str, p["loc"])), "unknown key" if p["type"] == "extra_forbidden" else p["msg"])
        for p in error.errors()
    )
    return "; ".join(f"{key}: {problem}" if key else problem for key, problem in problems)


@contextmanager
def needs_extra(extra: str, what: str = "this command") -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise JiaoduiError(
            f'{what} needs the "{extra}" extra ({error.name} is missing): '
            f'in a clone of jiaodui, run pip install ".[{extra}]"'
        ) from None
