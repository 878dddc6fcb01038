"""Runs a model on ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from jiaodui.runtime.build import built_model
from jiaodui.runtime.folder import WEIGHTS, ModelFolder


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """A session of one thread: the cores run sentences side by side instead."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Logits(NamedTuple):
    characters: NDArray[np.float32]
    """[asked, outputs], without the prior."""
    pronunciations: NDArray[np.float32] | None = None
    """[asked, syllables], if the model has that head."""


class SpellingModel:
    def __init__(self, folder: ModelFolder) -> None:
        self.vocabulary = folder.vocabulary
        self.network = folder.manifest.network
        self.longest = folder.manifest.shape.max_position_embeddings - 2
        self._session = open_session(built_model(folder))
        self._heads = [output.name for output in self._session.get_outputs() if output.name in Logits._fields]
        self.prior: NDArray[np.float32] | None = None
        if self.network.prior:
            with safe_open(folder.path / WEIGHTS, "numpy") as stored:
                self.prior = stored.get_tensor("prior").astype(np.float32).ravel()

    def run(self, ids: Sequence[int], asked: Sequence[int]) -> Logits:
        """One sentence at a time: int8 scales a whole input, so a batch's sentences would affect each other."""
        inputs = {"ids": np.array(ids, dtype=np.int64), "asked": np.array(asked, dtype=np.int64)}
        return Logits(*self._session.run(self._heads, inputs))
