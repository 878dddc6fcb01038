"""Proofreads an editor's buffers with its workspace's settings, glossary and rules."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

from pygls.uris import to_fs_path

from jiaodui.checks.glossary.file import protect_in_file, read_glossary
from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.own.file import read_rules
from jiaodui.documents.document import Finding, ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import FORMATS, open_document
from jiaodui.messages import speaking
from jiaodui.proofreader import pipeline_of, remember_on_disk
from jiaodui.settings import USUAL_GLOSSARY, Settings
from jiaodui.text.files import BYTE_ORDER_MARK

_EXTENSIONS = {
    "markdown": "md", "html": "html", "latex": "tex", "tex": "tex", "restructuredtext": "rst", "rst": "rst",
    "typst": "typ", "mdx": "mdx", "python": "py", "yaml": "yaml", "json": "json", "quarto": "qmd",
    "rmd": "rmd", "vue": "vue",
}  # fmt: skip
"""By the editor's name for a buffer's language."""


def _stamp(path: Path | None) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path and path.exists() else None


class Workspace:
    def __init__(self, settings: Settings, root: Path) -> None:
        self.glossary = settings.glossary or root / USUAL_GLOSSARY
        self._rules = settings.rules
        self._stamps: list[tuple[int, int] | None] = []
        self._language = settings.language
        self.only_warns, self._by_path = settings.only_warns, settings.by_path()
        proofreader = settings.model_copy(update={"glossary": None, "rules": None}).proofreader()
        self.pipeline = pipeline_of(proofreader)
        self._disk = remember_on_disk(proofreader) if settings.cache else None

    def check(self, text: str, uri: str, language_id: str | None, advance: Callable[[float], None]) -> list[Finding]:
        """The model remembers sentences, so it reads only those that changed."""
        with speaking(self._language):
            return self._check(text, uri, language_id, advance)

    def _check(self, text: str, uri: str, language_id: str | None, advance: Callable[[float], None]) -> list[Finding]:
        self._follow_files()
        path = Path(stored) if uri.startswith("file:") and (stored := to_fs_path(uri)) else None
        ending = PurePosixPath(uri).suffix.lower()[1:]
        # Editors may call these Markdown or HTML.
        named = ending if ending in ("mdx", "qmd", "rmd", "vue") else _EXTENSIONS.get(language_id or "", ending)
        extension = (path and self._by_path.mapped_ending(path)) or named
        # A mark of our own, for the reader to skip, keeps offsets true if the buffer starts with one.
        content = (BYTE_ORDER_MARK + text).encode(errors="replace")
        document = open_document(content, extension if extension in FORMATS else "txt", ReadOptions("utf-8"))
        pipeline = self.pipeline.varied(ignore=self._by_path.ignored_rules(path) if path else ())
        try:
            return list(find_in(document, pipeline, advance))
        finally:
            if self._disk:
                self._disk.flush()

    def is_own(self, path: Path) -> bool:
        """The wrong forms in the glossary and the rules are wrong on purpose."""
        return path.resolve() in [own.resolve() for own in (self.glossary, self._rules) if own]

    def protect(self, word: str) -> None:
        protect_in_file(self.glossary, word)

    def _follow_files(self) -> None:
        if (stamps := [_stamp(self.glossary), _stamp(self._rules)]) != self._stamps:
            glossaries = (Glossary(read_glossary(self.glossary)),) if stamps[0] else ()
            own = (read_rules(self._rules),) if self._rules else ()
            self.pipeline, self._stamps = self.pipeline.varied(glossaries=glossaries, own=own), stamps
