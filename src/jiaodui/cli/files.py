"""Reads and proofreads the files of `check` and `fix`, and saves what they write."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import BinaryIO, Self

from jiaodui.cli.remembered import File, FileMemory
from jiaodui.cli.selection import STANDARD, Selection
from jiaodui.documents.document import Document, Finding, ReadOptions, Source
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.pipeline import Pipeline
from jiaodui.proofreader import pipeline_of, remember_on_disk
from jiaodui.reports.progress import ProgressBar
from jiaodui.runtime.folder import sha256_of
from jiaodui.settings import Settings
from jiaodui.text.saving import replacing


class FileRun:
    def __init__(self, chosen: Selection, settings: Settings, sensitivity: str) -> None:
        """`sensitivity` applies if the settings name none."""
        self._chosen, self._settings = chosen, settings
        self._disk = self._memory = None
        self._checksums: dict[Path, str] = {}
        # Where no file has changed, there is no need to load or download the model.
        if chosen.paths:
            corpus = settings.corpus_texts()
            proofreader = settings.proofreader(sensitivity, corpus)
            self._pipeline = pipeline_of(proofreader)
            self._disk = remember_on_disk(proofreader) if settings.cache else None
            # A glossary that comes through a pipe cannot be read again, to tell whether it has changed.
            if self._disk and (not settings.glossary or settings.glossary.is_file()):
                glossary = settings.glossary and sha256_of(settings.glossary)
                self._memory = FileMemory(
                    self._disk, settings.checks, settings.encoding, settings.fields, glossary, corpus
                )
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
            if self._memory:
                self._checksums[path] = sha256_of(path)
            yield self.open(path, path)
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
        try:
            for finding in self._found(path, document, pipeline):
                self._progress.hide()
                yield finding
        finally:
            self._progress.hide()
        self._chosen.coverage.files += 1

    def _found(self, path: Path, document: Document, pipeline: Pipeline) -> Iterator[Finding]:
        chosen, size = self._chosen, _size(path)

        def advance(share: float) -> None:
            self._progress.advance(share * size)

        if not self._memory or path not in self._checksums:
            return find_in(document, pipeline, advance, chosen.coverage.add)
        file = File(path, self._checksums.pop(path), chosen.ending_of(path), document, lambda: path in chosen.warnings)
        return self._memory.findings(file, pipeline, advance, chosen.coverage.add)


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
