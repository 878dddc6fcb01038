"""The library's entry point."""

import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from jiaodui.checkers.glossary import Glossary
from jiaodui.checkers.glossary_file import read_glossary
from jiaodui.errors import JiaoduiError
from jiaodui.pipeline import Pipeline, Preferences
from jiaodui.runtime.folder import SHIPPED
from jiaodui.text.edit import Report
from jiaodui.text.language import language_of_locale

Location = str | os.PathLike[str]


def _require(name: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise JiaoduiError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def _runnable(checks: Collection[str] | None) -> Collection[str]:
    """None is every check that the model has."""
    checks = ["spelling"] if checks is None else [checks] if isinstance(checks, str) else list(checks)
    for check in checks:
        _require("a check", check, ("spelling", "grammar"))
    if "grammar" in checks:
        if "spelling" not in checks:
            raise JiaoduiError("this model has no grammar check")
        warnings.warn("this model has no grammar check; checking spelling only", stacklevel=3)
    return checks


def _one_folder(model: Location | Sequence[Location] | None) -> Path:
    folders = [model] if isinstance(model, str | os.PathLike) else model or [SHIPPED]
    if len(folders) > 1:
        raise JiaoduiError("spelling models do not form an ensemble; give one model folder")
    return Path(folders[0])


class Proofreader:
    """Finds and corrects mistakes in Chinese text. One instance may serve many threads.

    Args:
        checks: What to look for. By default, every check that the model has.
        sensitivity: `low` is safe to apply unseen, `normal` suits edited documents, `high` learners' text.
        glossary: A glossary file, or a mapping of wrong forms to right ones; a word mapped to itself is
            protected. It applies whatever `checks` says.
        model: A model folder. By default, the one in the package.
        fast: Verify only the likelier slips, which misses a few.
        device: `auto` or `cpu`.
        language: Of the messages: `zh`, `en`, or `auto` for the locale's.

    Raises:
        JiaoduiError: If an argument is wrong or the model cannot be loaded.
    """

    def __init__(
        self,
        *,
        checks: Collection[str] | None = None,
        sensitivity: str = "normal",
        glossary: Location | Mapping[str, str] | None = None,
        model: Location | Sequence[Location] | None = None,
        fast: bool = False,
        device: str = "auto",
        language: str = "auto",
    ) -> None:
        _require("sensitivity", sensitivity, ("low", "normal", "high"))
        _require("device", device, ("auto", "cpu"))
        _require("language", language, ("auto", "zh", "en"))
        entries = read_glossary(Path(glossary)) if isinstance(glossary, str | os.PathLike) else glossary or {}
        chinese = (language_of_locale() if language == "auto" else language) == "zh"
        self._preferences = Preferences(sensitivity, "zh" if chinese else "en", (Glossary(entries),) if entries else ())
        self._pipeline = Pipeline(_one_folder(model), _runnable(checks), fast=fast)

    def check(self, text: str) -> Report:
        return self._pipeline.check(text, self._preferences)

    def check_many(self, texts: Iterable[str]) -> Iterator[Report]:
        """One report a text, in order. Texts are read only a little ahead of the reports taken."""
        if isinstance(texts, str):
            raise TypeError("check_many takes several texts; use check for one")
        return self._pipeline.check_many(texts, self._preferences)


def parts_of(proofreader: Proofreader) -> tuple[Pipeline, Preferences]:
    """For our own front ends, which show progress or vary the preferences between requests."""
    return proofreader._pipeline, proofreader._preferences
