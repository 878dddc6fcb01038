"""pycorrector's `MacBertCorrector`, so that its users switch by changing one import."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypedDict

from jiaodui.messages import tr
from jiaodui.proofreader import Proofreader
from jiaodui.runtime.folder import MANIFEST
from jiaodui.text.edit import Report

__all__ = ["MacBertCorrector"]


class Correction(TypedDict):
    source: str
    target: str
    errors: list[tuple[str, str, int]]
    """The wrong text, the right text, and its position in code points from 0."""


class MacBertCorrector:
    def __init__(self, model_name_or_path: str | None = None) -> None:
        """Takes a jiaodui model folder. Any other name gives the model in the package."""
        if model_name_or_path and not Path(model_name_or_path, MANIFEST).is_file():
            notice = tr("{path} is not a jiaodui model folder; using jiaodui's own", path=model_name_or_path)
            warnings.warn(notice, stacklevel=2)
            model_name_or_path = None
        self._proofreader = Proofreader(checks=["spelling"], sensitivity="high", model=model_name_or_path, llm="")

    def correct(self, sentence: str, **kwargs: Any) -> Correction:
        return self.correct_batch([sentence], **kwargs)[0]

    def correct_batch(
        self,
        sentences: Iterable[str],
        max_length: int = 128,
        batch_size: int = 32,
        threshold: float = 0.7,
        silent: bool = True,
    ) -> list[Correction]:
        """`threshold` is the least confidence. Nothing is cut off or batched, so the other options do nothing."""
        corrections = []
        for report in self._proofreader.check_many(sentences):
            edits = [edit for edit in report.edits if edit.confidence >= threshold]
            errors = [(edit.original, edit.replacement, edit.start) for edit in edits]
            corrections.append(
                Correction(source=report.text, target=Report(report.text, edits).corrected, errors=errors)
            )
        return corrections
