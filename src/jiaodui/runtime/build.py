"""Builds a folder's ONNX model, and keeps it in a cache that survives kills, races and damage."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.runtime.folder import GRAPH, ModelFolder, sha256_of

if TYPE_CHECKING:
    from jiaodui.runtime.graph import Precision

# Raise this when the same folder would build differently.
_BUILD_VERSION = 2
BUILT = "built"
"""A model folder may bring a cache of its own under this name, and then needs no download."""


def cache_folder() -> Path:
    return Path(os.environ.get("JIAODUI_CACHE") or user_cache_path("jiaodui"))


def built_parts(folder: ModelFolder, precision: "Precision" = "int8") -> list[Path]:
    """The files to run, one after another."""
    entry = cache_folder() / f"{folder.manifest.encoder_hash[:20]}-{precision}-v{_BUILD_VERSION}"
    try:
        found = _sound_parts(folder, folder.path / BUILT / entry.name) or _sound_parts(folder, entry)
        return found or _build_once(folder, entry, precision)
    except OSError as error:
        raise JiaoduiError(
            tr(
                "could not build the model in {folder} ({reason}); "
                "set JIAODUI_CACHE to a writable folder with 1 GB free",
                folder=entry.parent,
                reason=describe(error),
            )
        ) from error


def _checksum(part: Path) -> str:
    """Short, since a path on Windows has 260 characters at most."""
    return sha256_of(part)[:16]


def _sound_parts(folder: ModelFolder, entry: Path) -> list[Path] | None:
    """A finished part is named after its checksum, so one rename publishes both."""
    try:
        parts = sorted(path for path in entry.glob("*.onnx") if f"-{_checksum(path)}" in path.stem)
    except OSError:  # Another process is replacing them.
        return None
    return parts if len(parts) == (2 if folder.manifest.network.screen else 1) else None


def _build_once(folder: ModelFolder, entry: Path, precision: "Precision") -> list[Path]:
    from filelock import FileLock, Timeout

    entry.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{entry}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("jiaodui:", tr("waiting for another process to build the model"), file=sys.stderr)
        lock.acquire()
    try:
        return _sound_parts(folder, entry) or list(_write_parts(folder, entry, precision))
    finally:
        lock.release()


def _write_parts(folder: ModelFolder, entry: Path, precision: "Precision") -> Iterator[Path]:
    # These are slow to import, and only a first run needs them.
    from jiaodui.runtime.graph import runnable_parts
    from jiaodui.runtime.weights import inference_weights

    shutil.rmtree(entry, ignore_errors=True)
    entry.mkdir()
    weights, graph, draft = inference_weights(folder), (folder.path / GRAPH).read_bytes(), entry / "draft"
    notice = tr("building the {precision} model in {folder} (first run only)", precision=precision, folder=entry)
    print("jiaodui:", notice, file=sys.stderr)
    for number, part in enumerate(runnable_parts(graph, weights, folder.manifest.shape.num_attention_heads, precision)):
        draft.write_bytes(part)
        yield draft.replace(entry / f"{number}-{_checksum(draft)}.onnx")
