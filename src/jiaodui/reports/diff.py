"""The changes that `fix` would make, as a unified diff."""

import difflib
from collections.abc import Iterator, Sequence


def unified_diff(path: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    for line in difflib.unified_diff(old, new, path, path):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
