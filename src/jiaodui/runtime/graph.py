"""Turns a folder's weightless graph into what ONNX Runtime runs: fused, quantised, and cut at the screen.

ONNX Runtime's `quantize_dynamic` arrives at the same operator, but holds several copies of the model on the
way: 3 GB for BERT-base.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

from jiaodui.runtime.weights import PEAKS, Weights

Precision = Literal["int8", "fp16"]

# Seven-bit weights do not overflow on CPUs without VNNI, and give the same sums on those with it.
_LARGEST_LEVEL = 63
_CONTRIB = "com.microsoft"
_SCREEN_OUTPUTS = ("screened", "suspicion")

Constants = dict[str, np.ndarray]


def runnable_parts(graph: bytes, weights: Weights, heads: int, precision: Precision) -> Iterator[bytes]:
    """The whole model; or its layers up to the screen, then the rest. Empties `weights`, to save memory."""
    model = onnx.load_from_string(graph)
    model.opset_import.append(helper.make_opsetid(_CONTRIB, 1))
    nodes = _with_fused_attention(model.graph.node, heads)
    ends = {value.name: value for value in (*model.graph.input, *model.graph.output)}
    outputs = [value.name for value in model.graph.output if value.name not in ("states", *_SCREEN_OUTPUTS)]
    cuts = [(["ids", "asked"], outputs)]
    if "screened" in ends:
        cuts = [(["ids"], [*_SCREEN_OUTPUTS]), (["screened", "asked"], outputs)]
    stored = {constant.name: numpy_helper.to_array(constant) for constant in model.graph.initializer}
    for given, made in cuts:
        constants: Constants = {}
        kept = [new for node in _needed(nodes, given, made) for new in _narrowed(node, weights, constants, precision)]
        for name in dict.fromkeys(name for node in kept for name in node.input):
            if name in weights or name in stored:
                constants[name] = weights.pop(name) if name in weights else stored[name]
        model.graph.CopyFrom(helper.make_graph(kept, "jiaodui", [ends[n] for n in given], [ends[n] for n in made]))
        model.graph.initializer.extend(numpy_helper.from_array(constants.pop(name), name) for name in [*constants])
        yield model.SerializeToString()


def _needed(nodes: Sequence[NodeProto], given: Sequence[str], made: Sequence[str]) -> list[NodeProto]:
    wanted, kept = {*made}, []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            kept.append(node)
            wanted |= {*node.input} - {*given}
    return kept[::-1]


def _with_fused_attention(nodes: Sequence[NodeProto], heads: int) -> list[NodeProto]:
    """One operator stands for the twenty that the exporter writes between a layer's two attention matrices."""
    fused, projected = [], ""
    for node in nodes:
        matrix = node.input[1] if node.op_type == "Gemm" else ""
        if matrix.endswith("attention_in.weight"):
            projected = node.output[0]
        elif matrix.endswith("attention_out.weight"):
            axis, batch, query, key, value, attended, rows = (f"{matrix}.{step}" for step in range(7))
            fused += [
                helper.make_node("Constant", [], [axis], value_ints=[0]),
                helper.make_node("Unsqueeze", [projected, axis], [batch]),
                helper.make_node("Split", [batch], [query, key, value], axis=2, num_outputs=3),
                helper.make_node(
                    "MultiHeadAttention", [query, key, value], [attended], domain=_CONTRIB, num_heads=heads
                ),
                helper.make_node("Squeeze", [attended, axis], [rows]),
            ]
            node.input[0] = rows
        fused.append(node)
    return fused


def _narrowed(node: NodeProto, weights: Weights, constants: Constants, precision: Precision) -> list[NodeProto]:
    """The nodes that do a linear layer's work in fewer bits. Our own small heads are not worth the rounding."""
    if node.op_type != "Gemm" or node.input[1] not in weights or node.input[1].startswith("heads."):
        return [node]
    (rows, name, bias), [product] = node.input, node.output
    weight, narrow = weights.pop(name), f"{name}.input"
    if precision == "fp16":
        constants |= {name: weight.astype(np.float16), bias: weights.pop(bias).astype(np.float16)}
        return [
            helper.make_node("Cast", [rows], [narrow], to=TensorProto.FLOAT16),
            helper.make_node("Gemm", [narrow, name, bias], [f"{name}.product"], transB=1),
            helper.make_node("Cast", [f"{name}.product"], [product], to=TensorProto.FLOAT),
        ]
    nodes = []
    if (peaks := weights.get(name.removesuffix("weight") + PEAKS)) is not None:
        shares = _smoothing(weight, peaks)
        weight, constants[f"{name}.smoothing"] = weight * shares, 1 / shares
        nodes.append(helper.make_node("Mul", [rows, f"{name}.smoothing"], [narrow]))
    scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_LEVEL
    constants |= {name: np.round(weight.T / scales).astype(np.int8), f"{name}.scales": scales}
    inputs = [narrow if nodes else rows, name, f"{name}.scales", "", bias]
    return [*nodes, helper.make_node("DynamicQuantizeMatMul", inputs, [product], domain=_CONTRIB)]


def _smoothing(weight: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """How much of each input's size to move into the weights (SmoothQuant, Xiao et al. 2023).

    A few of BERT's inputs are thirty times the rest, and would leave those only a handful of levels.
    """
    relative = np.square(weight / np.maximum(np.abs(weight).max(axis=1, keepdims=True), 1e-12))
    sizes = np.square(relative).mean(axis=0) ** 0.25
    shares: np.ndarray = np.sqrt(np.maximum(peaks, np.median(peaks) + 1e-6) / (sizes + 1e-6))
    return shares
