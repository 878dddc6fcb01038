"""All that a remembered result depends on, but for its text and the caller's preferences."""

import platform
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

import numpy as np
import onnxruntime

from jiaodui.checks.model.cache import digest
from jiaodui.runtime.devices import choose_device
from jiaodui.runtime.folder import MANIFEST, SHIPPED, kind_of, sha256_of

_PACKAGE = Path(__file__).parents[2]
_BESIDE_THE_POINT = {"__pycache__", "models", "server", "batch", "scoring"}


def _code() -> list[str]:
    """Installed from a clone, the package keeps its version number from one commit to the next."""
    files = (path for path in _PACKAGE.rglob("*.*") if _BESIDE_THE_POINT.isdisjoint(path.relative_to(_PACKAGE).parts))
    return [sha256_of(path) for path in sorted(files) if path.is_file()]


def _libraries() -> Iterator[str]:
    for requirement in requires("jiaodui") or ():
        # onnxruntime-gpu may stand in for onnxruntime.
        with suppress(PackageNotFoundError):
            yield from [] if "extra" in requirement else [version(re.split(r"[^\w.-]", requirement)[0])]


def origin_of(folders: Sequence[Path], checks: Collection[str] | None, device: str, *, fast: bool) -> bytes:
    # A manifest holds the checksums of its folder's files. An older folder borrows the shipped ranker.
    models = [sha256_of(folder / MANIFEST) for folder in (*folders, SHIPPED)]
    runtime = onnxruntime.__version__ if kind_of(folders[0]) == "plome" else version("torch")
    libraries = sys.version_info[:2], runtime, *_libraries()
    # int8 products round and saturate differently from one instruction set to another.
    processor = platform.machine(), np.show_config("dicts").get("SIMD Extensions", {}).get("found")
    chosen = choose_device(device) if device == "auto" else device
    return digest(_code(), models, libraries, processor, chosen, checks and sorted({*checks}), fast)
