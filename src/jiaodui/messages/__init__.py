"""Errors, summaries and prompts in the user's language. They are written in English, and `zh/` translates them."""

import locale
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["zh", "en"]

_chosen: ContextVar[str] = ContextVar("language", default="auto")


def language_of_locale() -> Language:
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or locale.getlocale()[0] or ""
    # Windows spells it "Chinese (Simplified)_China".
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


def spoken() -> Language:
    chosen = _chosen.get()
    return "zh" if chosen == "zh" else "en" if chosen == "en" else language_of_locale()


def speak(language: str) -> None:
    """Sets the language for the rest of this thread or task; `auto` follows the locale."""
    _chosen.set(language)


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Sets the language for a block, in this thread or task alone. None leaves it as it is."""
    token = _chosen.set(language or _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def catalogue() -> dict[str, str]:
    """A message that several parts use stands in one of their files."""
    parts = (tomllib.loads(path.read_text(encoding="utf-8")) for path in Path(__file__).with_name("zh").glob("*.toml"))
    return {english: chinese for part in parts for english, chinese in part.items()}


def translated(text: str) -> str:
    return catalogue().get(text, text) if spoken() == "zh" else text


def tr(template: str, /, **values: object) -> str:
    """Translates a message and fills in its `{names}`. The template must be a literal, so that a test can find it."""
    return translated(template).format(**values)
