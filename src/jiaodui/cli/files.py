"""Reads and proofreads the files of `check` and `fix`, and saves what they write."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import BinaryIO, Self

from jiaodui.cli.selection import STANDARD, Selection
from jiaodui.documents.document import Document, Finding, ReadOptions, Source
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.proofreader import pipeline_of, remember_on_disk
from jiaodui.reports.progress import ProgressBar
from jiaodui.settings import Settings
from jiaodui.text.saving import replacing


class FileRun:
    def __init__(self, chosen: Selection, settings: Settings, sensitivity: str) -> None:
        """`sensitivity` applies if the settings name none."""
        self._chosen, self._settings, self._disk = chosen, settings, None
        # Where no file has changed, there is no need to load or download the model.
        if chosen.paths:
            proofreader = settings.proofreader(sensitivity)
            self._pipeline = pipeline_of(proofreader)
            self._disk = remember_on_disk(proofreader) if settings.cache else None
        self._progress = ProgressBar(tr("checking"), sum(map(_size, chosen.paths)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.hide()
        if self._disk:
            self._disk.close()

    def has_run(self, rule: str) -> bool:
        return rule in self._pipeline.preferences.rules and any(rule == own.name for own in self._pipeline.rules)

    @contextmanager
    def opened(self, path: Path) -> Iterator[Document]:
        if path != STANDARD and path.is_file():
            with self._chosen.reading(path):
                document = self.open(path, path)
            yield document
            return
        # A pipe can be read only once, and a document is read to check it and again to write it.
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, path.name)
            with copy.open("wb") as file, sys.stdin.buffer if path == STANDARD else path.open("rb") as pipe:
                shutil.copyfileobj(pipe, file)
            yield self.open(copy, path)

    def open(self, source: Source, name: Path) -> Document:
        options = ReadOptions(self._settings.encoding, self._settings.fields, partial(self._chosen.warn, name))
        return open_document(source, self._chosen.ending_of(name), options)

    def findings(
        self, path: Path, document: Document, *, reviewed: bool = False, unseen: bool = False, commented: bool = False
    ) -> Iterator[Finding]:
        """Changes that a person will review are looked for at normal sensitivity, unless one was named."""
        pipeline = self._pipeline.varied(unseen=unseen, ignore=self._chosen.by_path.ignored_rules(path))
        if reviewed and not self._settings.sensitivity:
            pipeline = pipeline.varied(sensitivity="normal")
        # Comments travel with the file, and whoever opens it reads Chinese.
        if commented and self._settings.language == "auto":
            pipeline = pipeline.varied(language="zh")
        coverage, size = self._chosen.coverage, _size(path)
        try:
            with self._chosen.reading(path):
                for finding in find_in(
                    document, pipeline, lambda done: self._progress.advance(done * size), coverage.count
                ):
                    self._progress.hide()
                    yield finding
        finally:
            self._progress.hide()
        coverage.files += 1


def _size(path: Path) -> int:
    return path.stat().st_size if path != STANDARD and path.is_file() else 1


def save(target: Path, write: Callable[[BinaryIO], None], last_check: Callable[[], object] = object) -> None:
    try:
        # A device or a pipe, such as /dev/stdout, is written to and must not be renamed over.
        is_stream = target.exists() and (not target.is_file() or str(target.parent) in ("/dev", "/dev/fd"))
        with (
            nullcontext(target) if is_stream else replacing(target, last_check) as draft,
            draft.open("ab" if is_stream else "wb") as file,
        ):
            write(file)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise JiaoduiError(tr("could not write {path}: {reason}", path=target, reason=describe(error))) from None
