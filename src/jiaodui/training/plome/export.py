"""Exports PLOME's ONNX graph without its weights; `runtime.build` puts them back."""

import logging
import warnings
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from jiaodui.training.encoder import Encoder
from jiaodui.training.plome.heads import Heads
from jiaodui.training.plome.network import Plome, Transform


class _Merged(nn.Module):
    """PLOME over one sentence, with the weights that `runtime.weights.inference_weights` gives."""

    def __init__(self, model: Plome) -> None:
        super().__init__()
        vocabulary, width = model.vocabulary, model.encoder_shape.hidden_size
        self.table = nn.Embedding(len(vocabulary.tokens), width)
        self.encoder = Encoder(model.encoder_shape)
        self.transform = Transform(width)
        self.character_head = nn.Linear(width, len(vocabulary.outputs))
        self.pronunciation_head = (
            nn.Linear(width, len(vocabulary.syllables)) if model.settings.variant == "plome" else None
        )
        self.heads = Heads(width, model.settings)
        self._screen = model.settings.screen

    def forward(self, ids: Tensor, asked: Tensor) -> dict[str, Tensor]:
        layers = self.encoder(self.table(ids))
        transformed = self.transform(layers[-1].index_select(0, asked))
        tags, suspicion = self.heads(layers)
        outputs = {
            "states": layers[-1],
            "characters": self.character_head(transformed),
            "pronunciations": self.pronunciation_head(transformed) if self.pronunciation_head else None,
            "tags": tags,
            "suspicion": suspicion,
            "screened": layers[self._screen.layers] if self._screen else None,
        }
        return {name: output for name, output in outputs.items() if output is not None}


class _WeightsAsInputs(nn.Module):
    """Weights given as inputs cannot be folded, merged or renamed by the exporter."""

    def __init__(self, merged: _Merged) -> None:
        super().__init__()
        self._call = partial(torch.func.functional_call, merged)
        self._names = list(merged.state_dict())

    def forward(self, ids: Tensor, asked: Tensor, weights: list[Tensor]) -> tuple[Tensor, ...]:
        return tuple(self._call(dict(zip(self._names, weights, strict=True)), (ids, asked)).values())


def export_graph(model: Plome) -> bytes:
    merged = _Merged(model).eval()
    weights = merged.state_dict()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _WeightsAsInputs(merged).eval(),
            (torch.arange(5), torch.arange(3), list(weights.values())),
            input_names=["ids", "asked", *weights],
            output_names=[*merged(torch.arange(5), torch.arange(3))],
            dynamic_shapes=({0: "tokens"}, {0: "predictions"}, [None] * len(weights)),
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    graph: Any = program.model_proto
    # The exporter notes stack traces, which name the trainer's own files.
    for part in (graph, graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.output):
        del part.metadata_props[:]
    del graph.graph.value_info[:]
    for constant in graph.graph.initializer:
        del constant.metadata_props[:]
    serialized: bytes = graph.SerializeToString()
    return serialized
