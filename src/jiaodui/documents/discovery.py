"""Finds the documents in a folder, as git would see it."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from jiaodui.documents.formats import FORMATS, UNREAD, extension_of
from jiaodui.errors import JiaoduiError


class Rules(NamedTuple):
    """Patterns in the form of `.gitignore`, and the folder that they are relative to."""

    root: Path
    patterns: GitIgnoreSpec

    @classmethod
    def of(cls, root: Path, lines: Sequence[str]) -> "Rules":
        try:
            return cls(root.absolute(), GitIgnoreSpec.from_lines(lines))
        except ValueError as error:
            raise JiaoduiError(f"{root}: {error}") from None

    def verdict(self, path: Path) -> bool | None:
        """True to ignore, False to keep, None if no pattern speaks of it."""
        full = Path(os.path.normpath(path.absolute()))
        relative = full.relative_to(self.root if full.is_relative_to(self.root) else full.anchor)
        return self.patterns.check_file(relative.as_posix() + ("/" if path.is_dir() else "")).include


def is_ignored(path: Path, rules: Sequence[Rules]) -> bool:
    return next((verdict for rule in reversed(rules) if (verdict := rule.verdict(path)) is not None), False)


def _gitignore(folder: Path) -> list[Rules]:
    path = folder / ".gitignore"
    if not path.is_file():
        return []
    lines = os.fsdecode(path.read_bytes()).lstrip("\ufeff").splitlines()
    return [Rules.of(folder, list(filter(_is_pattern, lines)))]


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def find_documents(folder: Path, excluded: Sequence[Rules], failed: Callable[[Path, OSError], None]) -> Iterator[Path]:
    def walk(here: Path, ignored: list[Rules]) -> Iterator[Path]:
        try:
            ignored = ignored + _gitignore(Path(os.path.normpath(here.absolute())))
            entries = sorted(here.iterdir())
        except OSError as error:
            failed(here, error)
            return
        for path in entries:
            # ~$ marks the lock file of a document that is open in Office.
            if path.name.startswith((".", "~$")) or is_ignored(path, ignored) or is_ignored(path, excluded):
                continue
            if path.is_dir() and not path.is_symlink():
                yield from walk(path, ignored)
            elif path.is_file() and extension_of(path) in FORMATS | UNREAD:
                yield path

    start = Path(os.path.normpath(folder.absolute()))
    top = next((above for above in (start, *start.parents) if (above / ".git").exists()), start)
    above = [parent for parent in reversed(start.parents) if parent.is_relative_to(top)]
    return walk(folder, [rules for parent in above for rules in _gitignore(parent)])
