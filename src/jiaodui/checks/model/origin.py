"""All that a remembered result depends on, but for its sentence and the caller's preferences."""

import platform
from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import onnxruntime

from jiaodui.checks.model.cache import digest
from jiaodui.runtime.devices import choose_device
from jiaodui.runtime.folder import MANIFEST, kind_of, sha256_of

_PACKAGE = Path(__file__).parents[2]
_PARTS_THAT_JUDGE = ("checks", "hanzi", "lexicon", "runtime", "text", "training/seq2seq")


def _code() -> list[str]:
    """Installed from a clone, the package keeps its version number from one commit to the next."""
    files = sorted(path for part in _PARTS_THAT_JUDGE for path in (_PACKAGE / part).rglob("*.*"))
    return [sha256_of(path) for path in files if path.is_file() and "__pycache__" not in path.parts]


def origin_of(folders: Sequence[Path], checks: Collection[str] | None, device: str, *, fast: bool) -> bytes:
    # A manifest holds the checksums of its folder's files.
    models = [sha256_of(folder / MANIFEST) for folder in folders]
    runtime = onnxruntime.__version__ if kind_of(folders[0]) == "plome" else version("torch")
    libraries = runtime, np.__version__, version("opencc"), version("rjieba")
    # int8 products round and saturate differently from one instruction set to another.
    processor = platform.machine(), np.show_config("dicts").get("SIMD Extensions", {}).get("found")
    chosen = choose_device(device) if device == "auto" else device
    return digest(_code(), models, libraries, processor, chosen, checks and sorted({*checks}), fast)
