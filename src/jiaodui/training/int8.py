"""Multiplies by frozen weights in int8, forwards and backwards, to train faster on a CPU."""

from typing import Any
from weakref import WeakValueDictionary

import torch
from torch import Tensor, nn

from jiaodui.training.encoder import Dense

# PyTorch's compiler cannot trace packed weights, so the product finds them by a number.
_MATRICES: "WeakValueDictionary[int, _Int8Matrix]" = WeakValueDictionary()


@torch.library.custom_op("jiaodui::int8_product", mutates_args=())
def _product(levels: Tensor, number: Tensor, width: int, dtype: torch.dtype) -> Tensor:
    matrix = _MATRICES[int(number)]
    product: Tensor = torch.ops.onednn.qlinear_pointwise(
        levels, 1.0, 128, matrix.packed, matrix.scales, matrix.zeros, None, 1.0, 0, dtype, "none", [], ""
    )
    return product


@_product.register_fake
def _(levels: Tensor, number: Tensor, width: int, dtype: torch.dtype) -> Tensor:
    return levels.new_empty(levels.shape[0], width, dtype=dtype)


class _Int8Matrix:
    def __init__(self, weight: Tensor) -> None:
        # Seven bits: without VNNI, sums of products of full bytes overflow.
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / 63
        levels = (weight / self.scales[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self._number, self._width = torch.tensor(id(self)), len(weight)
        _MATRICES[id(self)] = self

    def times(self, rows: Tensor) -> Tensor:
        """rows @ weight.T. Each row has its own scale, since tokens' gradients differ by orders of size."""
        # One level short of 127, since bfloat16 may round the product up.
        scales = rows.abs().amax(1, keepdim=True).clamp_(min=1e-30) / 126
        levels = (rows * scales.reciprocal()).round_().add_(128).to(torch.uint8)
        product: Tensor = _product(levels, self._number, self._width, rows.dtype)
        return product.mul_(scales)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, layer: "Int8Linear") -> Tensor:
        ctx.layer = layer
        return layer.forwards.times(rows) + layer.bias.to(rows.dtype)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.backwards.times(gradient.contiguous()), None


class Int8Linear:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.forwards, self.backwards, self.bias = _Int8Matrix(weight), _Int8Matrix(weight.T), bias

    def __call__(self, rows: Tensor) -> Tensor:
        product: Tensor = _Product.apply(rows, self)  # type: ignore[no-untyped-call]
        return product


def multiply_in_int8(encoder: nn.Module) -> None:
    for layer in encoder.modules():
        if isinstance(layer, Dense) and not layer.weight.requires_grad:
            layer.frozen_product = Int8Linear(layer.weight, layer.bias)
