"""Reads and proofreads the files of `check` and `fix`, and saves what they write."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO, Self

from jiaodui.checks.outside.corrections import Correction
from jiaodui.checks.registry import all_rules, is_own, is_under
from jiaodui.cli.remembered import File, FileMemory
from jiaodui.cli.selection import STANDARD, Selection
from jiaodui.documents.document import Document, Finding, Place, ReadOptions, Source
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.documents.given import find_given
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.pipeline import Pipeline
from jiaodui.proofreader import llm_of, pipeline_of, remember_on_disk
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.reports.terminal import printable
from jiaodui.runtime.folder import sha256_of
from jiaodui.settings import Settings
from jiaodui.text.saving import replacing


class FileRun:
    def __init__(self, chosen: Selection, settings: Settings, *, trusted: bool = False) -> None:
        """`trusted` is as in `Preferences`."""
        self._chosen, self._settings = chosen, settings
        self._disk = self._memory = self._reading = None
        self._checksums: dict[Path, str] = {}
        # Where no file has changed, there is no need to load or download the model.
        if chosen.paths:
            corpus = settings.corpus_texts()
            proofreader = settings.proofreader(corpus=corpus)
            self._pipeline = pipeline_of(proofreader).varied(trusted=trusted)
            self._disk = remember_on_disk(proofreader) if settings.cache else None
            if llm := llm_of(proofreader):
                say(printable(llm.notice()))
                self._reading = llm.reading()
                self._pipeline = self._reading.added_to(self._pipeline)
            # An LLM remembers its own replies. A piped glossary cannot be read again, to tell whether it has changed.
            elif self._disk and (not settings.glossary or settings.glossary.is_file()):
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
        if self._reading:
            say(self._reading.summary())

    def has_looked_for(self, rule: str) -> bool:
        """A rule that no longer exists has nothing left to find."""
        if is_under(rule, "llm") and self._chosen.failed:
            return False
        preferences = self._pipeline.preferences
        if is_own(rule):
            names = {each.name for own in preferences.own for each in own.rules}
            return bool(preferences.own) and (rule in preferences.rules or rule not in names)
        return rule not in all_rules() or (rule in preferences.rules and all_rules()[rule] in self._pipeline.rules)

    def safety_in(self, document: Document) -> Callable[[Finding], bool]:
        """A higher sensitivity trusts the model more. Unless a flag asked for it, `low` must agree."""
        preferences = self._pipeline.preferences
        if preferences.trusted or preferences.sensitivity in ("low", "normal"):
            return lambda finding: finding.edit.safe

        @cache
        def at_low() -> set[tuple[Place, str]]:
            pipeline = replace(self._pipeline, second_reader=None).varied(sensitivity="low")
            return {(finding.place, finding.edit.replacement) for finding in find_in(document, pipeline)}

        return lambda finding: finding.edit.safe and (finding.place, finding.edit.replacement) in at_low()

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
        warn, unread = partial(self._chosen.warn, name), partial(self._chosen.fail, name)
        options = ReadOptions(
            self._settings.encoding, self._settings.fields, warn, unread, self._chosen.backlinks.obstacle
        )
        return open_document(source, self._chosen.ending_of(name), options)

    def _pipeline_for(self, path: Path, *, commented: bool) -> Pipeline:
        # Comments travel with the file, and whoever opens it reads Chinese.
        language = "zh" if commented and self._settings.language == "auto" else None
        return self._pipeline.varied(ignore=self._chosen.by_path.ignored_rules(path), language=language)

    def findings(self, path: Path, document: Document, *, commented: bool = False) -> Iterator[Finding]:
        pipeline = self._pipeline_for(path, commented=commented)
        try:
            for finding in self._found(path, document, pipeline):
                self._progress.hide()
                yield finding
        finally:
            self._progress.hide()
            for problem in self._reading.take_problems() if self._reading else ():
                self._chosen.fail(path, problem)
        self._chosen.coverage.files += 1

    def given(
        self, path: Path, document: Document, corrections: Sequence[Correction], *, commented: bool
    ) -> list[Finding]:
        """In place of our own findings."""
        findings, dropped = find_given(document, corrections, self._pipeline_for(path, commented=commented))
        for problem in dropped:
            self._chosen.fail(path, problem)
        self._chosen.coverage.files += 1
        return findings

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
