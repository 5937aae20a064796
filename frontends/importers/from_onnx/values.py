"""What an ONNX tensor becomes.

ONNX keeps channels first and TOSA last, so a value remembers the order of its axes, and is only
transposed where it must be. Likewise a dequantised value stays an integer until an operator needs
its real number.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..tosa.arithmetic import cast, clamp
from ..tosa.graph import Array, Graph, Shape, Tensor, with_rank
from ..tosa.layout import transpose
from ..tosa.quantized import UNSIGNED_OFFSET, centred, stored_type, stored_values

UNBOUNDED = (-math.inf, math.inf)


def channels_last(rank: int) -> Shape:
    return (0, *range(2, rank), 1)


@dataclass(frozen=True)
class Value:
    tensor: Tensor
    dtype: np.dtype[Any]  # As ONNX has it.
    order: Shape  # For each of the tensor's axes, which it is in ONNX.
    # If set, the value is scale * (tensor - zero_point), within the bounds. Sums may have a scale
    # for each index of the tensor's last axis.
    scale: Array | None = None
    zero_point: int = 0
    bounds: tuple[float, float] = UNBOUNDED

    @property
    def rank(self) -> int:
        return self.tensor.rank

    @property
    def shape(self) -> Shape:
        return tuple(self.tensor.shape[self.axis(number)] for number in range(self.rank))

    @property
    def plain(self) -> Tensor:
        return self.in_order(range(self.rank)).tensor

    @property
    def is_bytes(self) -> bool:
        """Whether it is dequantised from 8 bits, and nothing more."""
        return self.scale is not None and self.tensor.dtype == np.int8 and self.bounds == UNBOUNDED

    @property
    def step(self) -> float:
        """The one scale of a value that is bytes."""
        return float(np.asarray(self.scale).item())

    def axis(self, number: int) -> int:
        """Where the tensor has one of ONNX's axes."""
        return self.order.index(number % self.rank)

    def holding(self, tensor: Tensor) -> "Value":
        """Another tensor with the same meaning and order."""
        return replace(self, tensor=tensor)

    def holding_plain(self, tensor: Tensor) -> "Value":
        return replace(self, tensor=tensor, order=tuple(range(tensor.rank)))

    def in_order(self, order: Sequence[int]) -> "Value":
        """An order with more axes broadcasts it."""
        value = self
        if self.rank < len(order):
            value = self.holding_plain(with_rank(self.plain, len(order)))
        moved = transpose(value.tensor, [value.axis(number) for number in order])
        return replace(value, tensor=moved, order=tuple(order))

    def real(self) -> "Value":
        if self.scale is None:
            return self
        if self.tensor.values is not None:
            reals = (self.tensor.values.astype(np.float32) - self.zero_point) * self.scale
            tensor = self.tensor.graph.constant(reals.clip(*self.bounds), np.float32)
        else:
            tensor = cast(centred(self.tensor, self.zero_point), np.float32) * self.scale
            if self.bounds != UNBOUNDED:
                tensor = clamp(tensor, *self.bounds)
        return Value(cast(tensor, stored_type(self.dtype)), self.dtype, self.order)

    def movable(self) -> "Value":
        """In a form whose elements keep their meaning in any place."""
        return self if self.is_bytes else self.real()

    def number(self) -> "Value":
        """As a float, an int32 or a bool, which TOSA's arithmetic takes."""
        value = self.real()
        if value.tensor.dtype not in (np.int8, np.int16):
            return value
        offset = -UNSIGNED_OFFSET if value.dtype == np.uint8 else 0
        return value.holding(centred(value.tensor, offset))


def from_number(tensor: Tensor, dtype: np.dtype[Any], order: Sequence[int] | None = None) -> Value:
    """The inverse of Value.number(). A bool stays one, whatever it came from."""
    if tensor.dtype == np.bool_:
        dtype = tensor.dtype
    if dtype == np.uint8:
        tensor = tensor - UNSIGNED_OFFSET
    return Value(cast(tensor, stored_type(dtype)), dtype, tuple(order or range(tensor.rank)))


def from_array(graph: Graph, array: Array) -> Value:
    return Value(graph.constant(stored_values(array)), array.dtype, tuple(range(array.ndim)))


def aligned(values: Sequence[Value]) -> list[Value]:
    """All in the order of the largest that is computed."""
    rank = max(value.rank for value in values)
    leader = max(values, key=lambda each: (each.tensor.values is None, math.prod(each.shape)))
    order = leader.order if leader.rank == rank else range(rank)
    return [value.in_order(order) for value in values]


@dataclass(frozen=True)
class QuantizedArray:
    """A dequantised constant. The scale and the zero point broadcast to the integers."""

    integers: Array
    scale: Array
    zero_point: Array

    def real(self, dtype: Any = None) -> Array:
        steps = self.integers.astype(np.int64) - self.zero_point.astype(np.int64)
        return np.asarray(steps * self.scale.astype(np.float64), dtype or self.scale.dtype)

    def transposed(self, order: Sequence[int]) -> "QuantizedArray":
        parts = (self.integers, self.scale, self.zero_point)
        return QuantizedArray(*(part.transpose(order) for part in parts))

    def as_bytes(self, channel_axis: int | None) -> tuple[Array, Array, int] | None:
        """The int8 values, their scales and their zero point, if the array takes them so."""
        varies = {axis for axis, extent in enumerate(self.scale.shape) if extent > 1}
        is_simple = varies <= {channel_axis} and len(np.unique(self.zero_point)) == 1
        if self.integers.itemsize > 1 or "int" not in self.integers.dtype.name or not is_simple:
            return None
        integers, zero_point = (
            stored_values(each).astype(np.int8) for each in (self.integers, self.zero_point)
        )
        return integers, self.scale.ravel().astype(np.float64), int(zero_point.flat[0])


Known = Value | QuantizedArray | Array
