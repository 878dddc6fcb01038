"""Builds a folder's int8 ONNX model, and keeps it in a cache that survives kills, races and damage."""

import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from jiaodui.errors import JiaoduiError
from jiaodui.runtime.folder import GRAPH, ModelFolder, sha256_of
from jiaodui.runtime.weights import inference_weights

# Raise this when the same folder would build differently.
_BUILD_VERSION = 1


def cache_folder() -> Path:
    return Path(os.environ.get("JIAODUI_CACHE") or user_cache_path("jiaodui"))


def built_model(folder: ModelFolder) -> Path:
    entry = cache_folder() / f"{folder.manifest.encoder_hash[:20]}-int8-v{_BUILD_VERSION}"
    try:
        return _sound_model(entry) or _build_once(folder, entry)
    except OSError as error:
        raise JiaoduiError(
            f"could not build the model in {entry.parent} ({error.strerror or error}); "
            "set JIAODUI_CACHE to a writable folder with 1 GB free"
        ) from error


def _sound_model(entry: Path) -> Path | None:
    """A finished model is named after its checksum, so one rename publishes both."""
    try:
        return next((path for path in entry.glob("*.onnx") if sha256_of(path) == path.stem), None)
    except OSError:  # Another process is replacing it.
        return None


def _build_once(folder: ModelFolder, entry: Path) -> Path:
    entry.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{entry}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("jiaodui: waiting for another process to build the model", file=sys.stderr)
        lock.acquire()
    try:
        if model := _sound_model(entry):
            return model
        shutil.rmtree(entry, ignore_errors=True)
        entry.mkdir()
        draft = entry / "draft"
        _write_model(folder, draft)
        return draft.replace(entry / f"{sha256_of(draft)}.onnx")
    finally:
        lock.release()


def _write_model(folder: ModelFolder, target: Path) -> None:
    from jiaodui.runtime.quantise import with_int8_weights  # Slow to import, and only a first run needs it.

    weights = inference_weights(folder)
    print(f"jiaodui: building the int8 model in {target.parent} (first run only)", file=sys.stderr)
    target.write_bytes(with_int8_weights((folder.path / GRAPH).read_bytes(), weights))
