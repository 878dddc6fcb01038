"""The library's entry point."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from jiaodui.checks.glossary.file import read_glossary
from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.model.loading import load_checker
from jiaodui.errors import JiaoduiError
from jiaodui.pipeline import Pipeline, Preferences
from jiaodui.runtime.folder import SHIPPED
from jiaodui.text.edit import Report
from jiaodui.text.language import language_of_locale

Location = str | os.PathLike[str]


def _require(name: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise JiaoduiError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def _named_checks(checks: Collection[str] | None) -> Collection[str] | None:
    checks = None if checks is None else [checks] if isinstance(checks, str) else list(checks)
    for check in checks or ():
        _require("a check", check, ("spelling", "grammar"))
    return checks


def _folders(model: Location | Sequence[Location] | None) -> list[Path]:
    return [Path(folder) for folder in ([model] if isinstance(model, str | os.PathLike) else model or [SHIPPED])]


class Proofreader:
    """Finds and corrects mistakes in Chinese text. One instance may serve many threads.

    Args:
        checks: `spelling`, `grammar` or both. By default, every check that the model has.
        sensitivity: `low` is safe to apply unseen, `normal` suits edited documents, `high` learners' text.
        glossary: A glossary file, or a mapping of wrong forms to right ones; a word mapped to itself is
            protected. It applies whatever `checks` says.
        model: A model folder, or several for an ensemble of encoder-decoders. By default, the one in the package.
        fast: Let a screen pass what looks clean, which misses a few errors.
        device: `cpu`, `cuda`, or `auto` for a GPU if ONNX Runtime can use one.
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
        _require("device", device, ("auto", "cpu", "cuda"))
        _require("language", language, ("auto", "zh", "en"))
        entries = read_glossary(Path(glossary)) if isinstance(glossary, str | os.PathLike) else glossary or {}
        chinese = (language_of_locale() if language == "auto" else language) == "zh"
        self._preferences = Preferences(sensitivity, "zh" if chinese else "en", (Glossary(entries),) if entries else ())
        self._pipeline = Pipeline(load_checker(_folders(model), _named_checks(checks), device, fast=fast))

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
