"""Runs a model on ONNX Runtime."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from jiaodui.runtime.build import built_parts
from jiaodui.runtime.devices import Device, open_session
from jiaodui.runtime.folder import WEIGHTS, ModelFolder

Floats = NDArray[np.float32]


class Logits(NamedTuple):
    characters: Floats
    """[asked, outputs], without the prior."""
    pronunciations: Floats | None = None
    """[asked, syllables], if the model has that head."""
    tags: Floats | None = None
    """[tokens, actions and gaps], if the model has a tagger."""


class Screened(NamedTuple):
    states: Floats
    """[tokens, width], after the screen's layers."""
    suspicion: Floats
    """[tokens, 2]: the log-odds of a wrong character, and of a grammar error."""


class Model:
    """One sentence at a time: int8 scales a whole input, so a batch's sentences would affect each other."""

    def __init__(self, folder: ModelFolder, device: Device = "cpu") -> None:
        self.network = folder.manifest.network
        self.longest = folder.manifest.shape.max_position_embeddings - 2
        parts = built_parts(folder, "fp16" if device == "cuda" else "int8")
        self._sessions = [open_session(part, device) for part in parts]
        self.vocabulary = folder.vocabulary
        self._heads = [output.name for output in self._sessions[-1].get_outputs()]
        self.prior: Floats | None = None
        if self.network.prior:
            with safe_open(folder.path / WEIGHTS, "numpy") as stored:
                self.prior = stored.get_tensor("prior").astype(np.float32).ravel()

    def run(self, ids: Sequence[int], asked: Sequence[int]) -> Logits:
        if self.network.screen:
            return self.finish(self.screen(ids).states, asked)
        return self._logits({"ids": np.array(ids, dtype=np.int64)}, asked)

    def screen(self, ids: Sequence[int]) -> Screened:
        states, logits = self._sessions[0].run(["screened", "suspicion"], {"ids": np.array(ids, dtype=np.int64)})
        return Screened(states, logits[:, 1::2] - logits[:, ::2])

    def finish(self, states: Floats, asked: Sequence[int]) -> Logits:
        """Runs the layers after the screen on any of its rows."""
        return self._logits({"screened": states}, asked)

    def _logits(self, inputs: dict[str, np.ndarray], asked: Sequence[int]) -> Logits:
        # The heads need a row to quantise, even where only tags are wanted.
        outputs = self._sessions[-1].run(self._heads, inputs | {"asked": np.array(asked or [0], dtype=np.int64)})
        return Logits(**dict(zip(self._heads, outputs, strict=True)))
