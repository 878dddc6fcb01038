"""Finds or downloads the base BERT's files."""

import os
import sys
import threading
from concurrent.futures import Future, wait
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.runtime.folder import BaseWeights, sha256_of

BASE_WEIGHTS = "model.safetensors"


def _require_answer(url: str, seconds: float) -> None:
    """The hub's client would try a silent host for seven minutes.

    The deadline is a thread's, since a socket's holds for each of a host's addresses, and not for looking them up.
    """
    from huggingface_hub import get_session

    answer: Future[None] = Future()

    def ask() -> None:
        try:
            # A proxy that cannot reach the hub answers in its place.
            if (response := get_session().head(url, follow_redirects=True, timeout=seconds)).is_server_error:
                response.raise_for_status()
            answer.set_result(None)
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    if not wait([answer], seconds).done:
        raise TimeoutError(tr("no answer in {seconds} seconds", seconds=seconds))
    answer.result()


def fetch(name: str, filename: str, revision: str | None = None, *, afresh: bool = False) -> Path:
    """One file of the base model `name`, which is a folder or a Hugging Face repository."""
    if Path(name).is_dir():
        if not Path(name, filename).is_file():
            raise JiaoduiError(tr("{folder}: this base model folder has no {file}", folder=name, file=filename))
        return Path(name, filename)

    # Slow to import, and only a first run needs it.
    from huggingface_hub import constants, hf_hub_download, hf_hub_url, try_to_load_from_cache

    xet_was_off = constants.HF_HUB_DISABLE_XET
    # Xet fetches from Hugging Face's own servers, whatever mirror is named.
    constants.HF_HUB_DISABLE_XET = xet_was_off or bool(os.environ.get("HF_ENDPOINT"))
    try:
        if not afresh and isinstance(kept := try_to_load_from_cache(name, filename, revision=revision), str):
            return Path(kept)
        _require_answer(hf_hub_url(name, filename, revision=revision), constants.HF_HUB_ETAG_TIMEOUT)
        return Path(hf_hub_download(name, filename, revision=revision, force_download=afresh))
    except Exception as error:  # The hub's HTTP client has its own, changing, family of errors.
        cause = str(error).strip().partition("\n")[0]
        raise JiaoduiError(
            tr(
                "could not download {file} of {name} ({reason})\n"
                "Check your connection and run again; or set HF_ENDPOINT to a Hugging Face mirror; or download\n"
                "https://huggingface.co/{name}/resolve/{revision}/{file}\n"
                "into a folder and set JIAODUI_BASE_MODEL to that folder.",
                file=filename,
                name=name,
                reason=cause,
                revision=revision or "main",
            )
        ) from error
    finally:
        constants.HF_HUB_DISABLE_XET = xet_was_off


def base_location(name: str) -> str:
    """Where to look for the base model `name`: the user's own copy, if they named one."""
    if Path(name).is_dir():
        return name
    own = os.environ.get("JIAODUI_BASE_MODEL")
    if own and not Path(own).is_dir():
        raise JiaoduiError(
            tr(
                "JIAODUI_BASE_MODEL is {value}, which is not a folder; it should hold {file}",
                value=own,
                file=BASE_WEIGHTS,
            )
        )
    return own or name


def verified_weights(base: BaseWeights) -> Path:
    location = base_location(base.name)
    print("jiaodui:", tr("getting the base model from {location}", location=location), file=sys.stderr)
    path = fetch(location, BASE_WEIGHTS, base.revision)
    if sha256_of(path) == base.sha256:
        return path
    path = fetch(location, BASE_WEIGHTS, base.revision, afresh=True)
    if sha256_of(path) != base.sha256:
        raise JiaoduiError(
            tr(
                "{path} is damaged or is not {name}: its SHA-256 should be {digest}. Download it again.",
                path=path,
                name=base.name,
                digest=base.sha256,
            )
        )
    return path
