"""The one exception that callers need to know."""

from pydantic import ValidationError


class JiaoduiError(Exception):
    """A failure that the user can mend; the message says how."""


def describe_invalid(error: ValidationError) -> str:
    """Pydantic's findings on one line, each with the key that it is about."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")
        for problem in error.errors()
    )
