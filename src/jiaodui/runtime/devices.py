"""Opens ONNX Runtime sessions on the CPU or on a GPU."""

import io
from contextlib import redirect_stdout
from pathlib import Path
from typing import Literal

import onnxruntime

from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

Device = Literal["cpu", "cuda"]

_CUDA = "CUDAExecutionProvider"


def open_session(model: Path | bytes, device: Device = "cpu") -> onnxruntime.InferenceSession:
    """A session of one thread: the cores run sentences side by side instead."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Plans are kept for each length of input, and would grow with the variety of a text.
    options.enable_mem_pattern = False
    providers = [_CUDA] * (device == "cuda") + ["CPUExecutionProvider"]
    # Its own fallback to the CPU prints a banner on standard output, where the user's text may be going.
    return onnxruntime.InferenceSession(model, options, providers=providers, enable_fallback=False)


def choose_device(asked: str) -> Device:
    """`asked` is `auto`, `cpu` or `cuda`."""
    if asked != "cpu" and _cuda_works():
        return "cuda"
    if asked == "cuda":
        raise JiaoduiError(
            tr(
                "device cuda needs an NVIDIA GPU, CUDA and cuDNN, and the package onnxruntime-gpu "
                "in place of onnxruntime"
            )
        )
    return "cpu"


def _cuda_works() -> bool:
    """onnxruntime-gpu lists the provider even where it cannot start, and then falls back to the CPU."""
    if _CUDA not in onnxruntime.get_available_providers():
        return False
    from onnx.parser import parse_model

    probe = parse_model('<ir_version: 9, opset_import: ["" : 20]> probe (float[1] x) => (float[1] y) {y = Relu(x)}')
    try:
        # Older releases ignore `enable_fallback`, and print why they fall back.
        with redirect_stdout(io.StringIO()):
            # Only this finds the CUDA and cuDNN that pip installed.
            onnxruntime.preload_dlls()
            return _CUDA in open_session(probe.SerializeToString(), "cuda").get_providers()
    except Exception:  # ONNX Runtime's errors have no base class of their own.
        return False
