"""jiaodui (校对), a Chinese proofreader. The names below are its whole public interface."""

import os
from typing import TYPE_CHECKING

from jiaodui.errors import JiaoduiError
from jiaodui.text.edit import Edit, Report

if TYPE_CHECKING:
    from jiaodui.proofreader import Proofreader

__all__ = ["Edit", "JiaoduiError", "Proofreader", "Report"]

# ONNX Runtime reports its use to Microsoft unless it finds this when it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> object:
    # On demand, so that `jiaodui --help` loads no model code.
    if name == "Proofreader":
        from jiaodui.proofreader import Proofreader

        return Proofreader
    raise AttributeError(f"module 'jiaodui' has no attribute {name!r}")
