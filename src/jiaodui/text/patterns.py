"""Patterns of paths, in the form of `.gitignore`."""

import os
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path

from pathspec import GitIgnoreSpec

from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr


def plain_absolute(path: Path) -> Path:
    """Without `..`, but with its links kept: a pattern speaks of the name, not of where it leads."""
    return Path(os.path.normpath(path.absolute()))


def is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


class Patterns:
    def __init__(self, root: Path, lines: Sequence[str]) -> None:
        """The patterns start from `root`."""
        self._root = root.absolute()
        for line in filterfalse(is_pattern, lines):
            raise JiaoduiError(tr("{root}: {pattern!r} is not a valid pattern of file names", root=root, pattern=line))
        self._spec = GitIgnoreSpec.from_lines(lines)

    def verdict(self, path: Path) -> bool | None:
        """True if it matches, False if a `!` pattern takes it back, None if no pattern speaks of it."""
        if not self._spec.patterns:
            return None
        full = plain_absolute(path)
        relative = full.relative_to(self._root if full.is_relative_to(self._root) else full.anchor)
        return self._spec.check_file(relative.as_posix() + ("/" if path.is_dir() else "")).include


def matches(path: Path, patterns: Sequence[Patterns]) -> bool:
    """Later patterns overrule earlier ones."""
    return next((verdict for each in reversed(patterns) if (verdict := each.verdict(path)) is not None), False)
