"""The one folder that an assistant may read, and in which it may make new files."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from jiaodui.documents.discovery import find_files
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.settings import PathSettings

_COPY_SUFFIX = "-校对"


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Folder:
    def __init__(self, root: Path, by_path: PathSettings) -> None:
        if not root.is_dir():
            raise JiaoduiError(tr("{path} is not a folder", path=root))
        self._root, self._by_path = _followed(root), by_path

    def name_of(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def path_of(self, name: str) -> Path:
        """With every link followed. A refusal says nothing of whether the file exists."""
        path = self._root / name
        # To look up a path on another drive may be to call another machine.
        if "\0" in name or path.drive != self._root.drive or not self._is_open(path := _followed(path)):
            raise JiaoduiError(tr("only the folder's own files may be used, and none that is hidden or excluded"))
        return path

    def _is_open(self, path: Path) -> bool:
        return (
            path.is_relative_to(self._root)
            # After a loop of links, the rest of a path is not followed.
            and path == _followed(path)
            and not any(part.startswith(".") for part in path.relative_to(self._root).parts)
            and not self._by_path.is_excluded(path)
        )

    def documents_in(self, folder: Path) -> Iterator[str]:
        for path in find_files(folder, self._by_path.is_excluded, lambda *_: None):
            if self._by_path.is_document(path) and self._is_open(_followed(path)):
                yield self.name_of(path)

    def place_for_copy(self, original: Path, name: str | None) -> Path:
        """It keeps the ending, so that a document cannot become a script or a settings file."""
        if not name:
            endings = (_COPY_SUFFIX + (f"-{number}" if number > 1 else "") + original.suffix for number in count(1))
            paths = (original.with_name(original.stem + ending) for ending in endings)
            return next(path for path in paths if not (path.exists() or path.is_symlink()))
        if (path := self.path_of(name)).suffix.lower() != original.suffix.lower():
            raise JiaoduiError(tr("the copy's name must end as the original's does"))
        if path.exists():
            raise JiaoduiError(tr("{path} exists, and no file is ever overwritten; give another name", path=name))
        return path

    def create(self, path: Path, content: bytes) -> None:
        file = path.open("xb")
        try:
            with file:
                file.write(content)
        except BaseException:
            path.unlink()
            raise
