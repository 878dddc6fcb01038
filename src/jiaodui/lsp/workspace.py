"""Proofreads an editor's buffers with its workspace's settings and glossary."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

from jiaodui.checks.glossary.file import protect_in_file, read_glossary
from jiaodui.checks.glossary.matching import Glossary
from jiaodui.documents.document import Finding, ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import FORMATS, open_document
from jiaodui.proofreader import pipeline_of
from jiaodui.settings import USUAL_GLOSSARY, Settings
from jiaodui.text.files import BYTE_ORDER_MARK

_EXTENSIONS = {"markdown": "md", "html": "html"}


class Workspace:
    def __init__(self, settings: Settings, root: Path) -> None:
        self.glossary = settings.glossary or root / USUAL_GLOSSARY
        self._glossary_stamp: tuple[int, int] | None = None
        self.pipeline = pipeline_of(settings.model_copy(update={"glossary": None}).proofreader())

    def check(self, text: str, uri: str, language_id: str | None, advance: Callable[[float], None]) -> list[Finding]:
        """The model remembers sentences, so it reads only those that changed."""
        self._follow_glossary()
        extension = _EXTENSIONS.get(language_id or "", PurePosixPath(uri).suffix.lower()[1:])
        # A mark of our own, for the reader to skip, keeps offsets true if the buffer starts with one.
        content = (BYTE_ORDER_MARK + text).encode(errors="replace")
        document = open_document(content, extension if extension in FORMATS else "txt", ReadOptions("utf-8"))
        return list(find_in(document, self.pipeline, advance))

    def protect(self, word: str) -> None:
        protect_in_file(self.glossary, word)

    def _follow_glossary(self) -> None:
        stamp = (self.glossary.stat().st_mtime_ns, self.glossary.stat().st_size) if self.glossary.exists() else None
        if stamp != self._glossary_stamp:
            glossaries = (Glossary(read_glossary(self.glossary)),) if stamp else ()
            self.pipeline, self._glossary_stamp = self.pipeline.varied(glossaries=glossaries), stamp
