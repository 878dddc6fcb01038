"""Finds the files in a folder, as git would see it."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

from jiaodui.documents.formats import FORMATS, ON_REQUEST, extension_of
from jiaodui.text.files import BYTE_ORDER_MARK, codec_for
from jiaodui.text.patterns import Patterns, is_pattern, matches, plain_absolute

Failed = Callable[[Path, OSError], None]


def _gitignore(folder: Path) -> list[Patterns]:
    path = folder / ".gitignore"
    if not path.is_file():
        return []
    content = path.read_bytes()
    lines = content.decode(codec_for(io.BytesIO(content)), "replace").removeprefix(BYTE_ORDER_MARK).splitlines()
    # Git passes over a line that it cannot read.
    return [Patterns(folder, list(filter(is_pattern, lines)))]


def repository_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


def find_files(folder: Path, is_excluded: Callable[[Path], bool], failed: Failed) -> Iterator[Path]:
    """Of any ending. A folder that `is_excluded` is not entered."""

    def walk(here: Path, ignored: list[Patterns]) -> Iterator[Path]:
        try:
            ignored = ignored + _gitignore(plain_absolute(here))
            entries = sorted(here.iterdir())
        except OSError as error:
            failed(here, error)
            return
        for path in entries:
            # ~$ marks the lock file of a document that is open in Office.
            if path.name.startswith((".", "~$")) or matches(path, ignored) or is_excluded(path):
                continue
            if path.is_dir() and not path.is_symlink():
                yield from walk(path, ignored)
            elif path.is_file():
                yield path

    start = plain_absolute(folder)
    top = repository_of(start) or start
    above = [parent for parent in reversed(start.parents) if parent.is_relative_to(top)]
    return walk(folder, [patterns for parent in above for patterns in _gitignore(parent)])


def find_documents(folder: Path, failed: Failed) -> Iterator[Path]:
    """Those that a folder yields where no setting asks for more."""
    files = find_files(folder, lambda _: False, failed)
    return (path for path in files if extension_of(path) in FORMATS and extension_of(path) not in ON_REQUEST)
