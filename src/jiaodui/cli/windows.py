"""Does for paths what a Unix shell would. Windows' shells leave `~` and `*` to the program.

Typer's own way expands every word, and so turns the pattern of `--exclude` into files to fix.
"""

import os
from glob import glob
from pathlib import Path

ON_WINDOWS = os.name == "nt"


def from_home(word: str) -> str:
    return str(Path(word).expanduser()) if ON_WINDOWS and word[:2] in ("~", "~/", "~\\") else word


def matching(paths: list[Path] | None) -> list[Path] | None:
    """Only `*` and `?` are wild, since a name may hold brackets, as 报告[1].docx does."""
    if not (ON_WINDOWS and paths):
        return paths
    found = (sorted(glob(str(path).replace("[", "[[]"), recursive=True)) or [str(path)] for path in paths)  # noqa: PTH207
    return [Path(name) for names in found for name in names]
