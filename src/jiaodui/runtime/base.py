"""Finds or downloads the base BERT's files."""

import os
import sys
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.runtime.folder import BaseWeights, sha256_of

BASE_WEIGHTS = "model.safetensors"


def fetch(name: str, filename: str, revision: str | None = None, *, afresh: bool = False) -> Path:
    """One file of the base model `name`, which is a folder or a Hugging Face repository."""
    if Path(name).is_dir():
        if not Path(name, filename).is_file():
            raise JiaoduiError(f"{name}: this base model folder has no {filename}")
        return Path(name, filename)

    from huggingface_hub import hf_hub_download  # Slow to import, and only a first run needs it.

    try:
        return Path(hf_hub_download(name, filename, revision=revision, force_download=afresh))
    except Exception as error:  # The hub's HTTP client has its own, changing, family of errors.
        cause = str(error).strip().partition("\n")[0]
        raise JiaoduiError(
            f"could not download {filename} of {name} ({cause})\n"
            "Check your connection and run again; or set HF_ENDPOINT to a Hugging Face mirror; or download\n"
            f"https://huggingface.co/{name}/resolve/{revision or 'main'}/{filename}\n"
            "into a folder and set JIAODUI_BASE_MODEL to that folder."
        ) from error


def base_location(name: str) -> str:
    """Where to look for the base model `name`: the user's own copy, if they named one."""
    if Path(name).is_dir():
        return name
    own = os.environ.get("JIAODUI_BASE_MODEL")
    if own and not Path(own).is_dir():
        raise JiaoduiError(f"JIAODUI_BASE_MODEL is {own}, which is not a folder; it should hold {BASE_WEIGHTS}")
    return own or name


def verified_weights(base: BaseWeights) -> Path:
    location = base_location(base.name)
    print(f"jiaodui: getting the base model from {location}", file=sys.stderr)
    path = fetch(location, BASE_WEIGHTS, base.revision)
    if sha256_of(path) == base.sha256:
        return path
    path = fetch(location, BASE_WEIGHTS, base.revision, afresh=True)
    if sha256_of(path) != base.sha256:
        raise JiaoduiError(
            f"{path} is damaged or is not {base.name}: its SHA-256 should be {base.sha256}. Download it again."
        )
    return path
