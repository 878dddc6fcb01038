"""Takes `check` and `fix` through their files: one that fails is named, and the rest go on."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jiaodui.cli.options import overrule
from jiaodui.documents.discovery import Rules, find_documents, is_ignored
from jiaodui.documents.document import Document, Finding, ReadOptions, Source
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import UNREAD, extension_of, open_document
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import speak
from jiaodui.proofreader import pipeline_of
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.reports.terminal import printable
from jiaodui.settings import load_settings

STANDARD = Path("-")


class FileRun:
    def __init__(self, given: dict[str, Any], sensitivity: str) -> None:
        """`given` holds the command's arguments; `sensitivity` applies if they and the settings name none."""
        settings, root = load_settings(Path.cwd(), given["config"])
        self.settings = overrule(settings, given)
        speak(self.settings.language)
        self.failed = False
        # Files found in a folder keep their own formats.
        self._types = dict.fromkeys(given["paths"], (given["type"] or "").lower().removeprefix("."))
        self._options = ReadOptions(self.settings.encoding, self.settings.fields)
        excluded = [Rules.of(root, settings.exclude), Rules.of(Path.cwd(), given["exclude"] or [])]
        self.paths = self._expand(given["paths"], [] if given.get("output") else excluded)
        if not self.paths and self.failed:
            raise SystemExit(2)
        self._pipeline = pipeline_of(self.settings.proofreader(sensitivity))
        self.preferences = self._pipeline.preferences
        self.progress = ProgressBar("checking", sum(map(_size, self.paths)))

    def _expand(self, named: list[Path], excluded: list[Rules]) -> list[Path]:
        paths: dict[Path, Path] = {}
        for path in named:
            with self.guarding(path):
                if path != STANDARD and path.is_dir():
                    for found in find_documents(path, excluded, self._fail):
                        if extension_of(found) in UNREAD:
                            say(printable(f"{found}: skipped, as jiaodui does not read {found.suffix} files"))
                        else:
                            paths[found.resolve()] = found
                elif path == STANDARD or (path.stat() and not is_ignored(path, excluded)):
                    paths[path.resolve()] = path
        if self.settings.glossary:
            # Its wrong forms are wrong on purpose.
            paths.pop(self.settings.glossary.resolve(), None)
        if not paths and not self.failed:
            say("no documents found")
        return list(paths.values())

    def _fail(self, path: Path, error: Exception) -> None:
        self.failed = True
        say(printable(f"{path}: {describe(error)}"))

    @contextmanager
    def guarding(self, path: Path) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (JiaoduiError, OSError) as error:
            self._fail(path, error)

    @contextmanager
    def opened(self, path: Path) -> Iterator[Document]:
        if path != STANDARD and path.is_file():
            yield self.open(path, path)
            return
        # A pipe can be read only once, and a document is read to check it and again to write it.
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, path.name)
            with copy.open("wb") as file, sys.stdin.buffer if path == STANDARD else path.open("rb") as pipe:
                shutil.copyfileobj(pipe, file)
            yield self.open(copy, path)

    def open(self, source: Source, name: Path) -> Document:
        return open_document(source, self._types.get(name) or extension_of(name), self._options)

    def findings(
        self, path: Path, document: Document, *, reviewed: bool = False, unseen: bool = False, commented: bool = False
    ) -> Iterator[Finding]:
        """Changes that a person will review are looked for at normal sensitivity, unless one was named."""
        pipeline, size = self._pipeline.varied(unseen=unseen), _size(path)
        if reviewed and not self.settings.sensitivity:
            pipeline = pipeline.varied(sensitivity="normal")
        # Comments travel with the file, and whoever opens it reads Chinese.
        if commented and self.settings.language == "auto":
            pipeline = pipeline.varied(language="zh")
        for finding in find_in(document, pipeline, lambda share: self.progress.advance(share * size)):
            self.progress.hide()
            yield finding
        self.progress.hide()


def _size(path: Path) -> int:
    return path.stat().st_size if path != STANDARD and path.is_file() else 1
