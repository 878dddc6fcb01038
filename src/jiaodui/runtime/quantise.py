"""Puts weights into a weightless graph, those of its linear layers as int8.

ONNX Runtime's `quantize_dynamic` arrives at the same operator, but holds several copies of the model on the
way: 3 GB for BERT-base.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from jiaodui.runtime.weights import Weights

# Seven-bit weights do not overflow on CPUs without VNNI, and give the same sums on those with it.
_LARGEST_LEVEL = 63
_CONTRIB = "com.microsoft"


def with_int8_weights(graph: bytes, weights: Weights) -> bytes:
    """Empties `weights` as it goes, to save memory."""
    model = onnx.load_from_string(graph)
    slots = [slot for slot in model.graph.input if slot.name in weights]
    for node in model.graph.node:
        if node.op_type == "Gemm" and node.input[1] in weights:
            rows, name, bias = node.input
            weight = weights.pop(name)
            scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_LEVEL
            levels = np.round(weight.T / scales).astype(np.int8)
            model.graph.initializer.append(numpy_helper.from_array(levels, name))
            model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
            inputs = [rows, name, f"{name}.scales", "", bias]
            node.CopyFrom(helper.make_node("DynamicQuantizeMatMul", inputs, list(node.output), domain=_CONTRIB))
    for slot in slots:
        if slot.name in weights:
            model.graph.initializer.append(numpy_helper.from_array(weights.pop(slot.name), slot.name))
        model.graph.input.remove(slot)
    model.opset_import.append(helper.make_opsetid(_CONTRIB, 1))
    serialized: bytes = model.SerializeToString()
    return serialized
