"""Finds the links that lead to a file's headings from the rest of its project."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from jiaodui.documents.anchors import links_in
from jiaodui.documents.discovery import find_files, repository_of
from jiaodui.documents.formats import FORMATS, extension_of
from jiaodui.documents.limits import WHOLE_TEXT_BYTES
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.files import read_text
from jiaodui.text.patterns import plain_absolute

MOST_FILES = 50_000
_MAY_LINK = {"markdown", "mdx", "pandoc", "rst", "notebook", "html", "vue", "yaml", "javascript", "typescript"}


def project_of(path: Path) -> Path:
    """Its repository; or the working folder, if it lies there and that is no home folder; or its own folder."""
    path, here = plain_absolute(path), Path.cwd()
    folder = path if path.is_dir() else path.parent
    is_near = folder.is_relative_to(here) and not Path("~").expanduser().is_relative_to(here)
    return repository_of(folder) or (here if is_near else folder)


class Backlinks:
    """The folders are read once, and only if a heading has a correction."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = folders

    @cached_property
    def _linking_file(self) -> dict[str, Path] | None:
        walks = (
            find_files(folder, lambda path: path.name == "node_modules", lambda *_: None)
            for folder in dict.fromkeys(self._folders)
        )
        if len(paths := list(islice(chain.from_iterable(walks), MOST_FILES + 1))) > MOST_FILES:
            return None
        found: dict[str, Path] = {}
        for path in (path for path in paths if FORMATS.get(extension_of(path)) in _MAY_LINK):
            with suppress(JiaoduiError, OSError):
                text = read_text(path) if path.stat().st_size <= WHOLE_TEXT_BYTES and not path.is_symlink() else ""
                found |= {link.anchor: path for link in links_in(text) if not link.is_local}
        return found

    def obstacle(self, anchor: str) -> str:
        """Why a heading with this anchor must stay, if it must."""
        if self._linking_file is None:
            return tr("there are too many files around it to tell whether a link leads to this heading")
        path = self._linking_file.get(anchor)
        return tr("a link in {name} leads to this heading", name=path.name) if path else ""
