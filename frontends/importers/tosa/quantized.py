"""Arithmetic on integers that stand for real numbers.

Within a graph, a uint8 is held as the int8 that is 128 less, and so is its zero point.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .arithmetic import cast, divide, reduce
from .graph import INT48, Array, Tensor, elementwise

UNSIGNED_OFFSET = 128
LARGEST_SHIFT = 62
INT32_ENDS = np.iinfo(np.int32)
# Keeps the scale of an input of nothing but zeros from being zero.
LEAST_RANGE = 1e-30


def stored_type(dtype: DTypeLike) -> np.dtype[Any]:
    """The type in which a graph holds a framework's."""
    source = np.dtype(dtype)
    if source.name in ("bool", "int8", "int16", "float16"):
        return source
    if source == np.uint8:
        return np.dtype(np.int8)
    return np.dtype(np.int32 if "int" in source.name else np.float32)


def stored_values(values: Array) -> Array:
    if values.dtype == np.uint8:
        return (values.astype(np.int16) - UNSIGNED_OFFSET).astype(np.int8)
    if values.dtype == np.int64:
        values = values.clip(INT32_ENDS.min, INT32_ENDS.max)
    return np.asarray(values, stored_type(values.dtype))


def fixed_point(scale: float) -> tuple[int, int]:
    """A multiplier of 31 bits, and the right shift that makes `scale` of it."""
    fraction, exponent = math.frexp(scale)
    multiplier = math.floor(fraction * 2**31 + 0.5)
    if multiplier == 2**31:
        multiplier, exponent = 2**30, exponent + 1
    shift = 31 - exponent
    return (multiplier, shift) if shift <= LARGEST_SHIFT else (0, LARGEST_SHIFT)


def rescale(
    x: Tensor,
    scale: ArrayLike,
    dtype: DTypeLike,
    zero_points: tuple[int, int] = (0, 0),
    **attributes: Any,
) -> Tensor:
    """By one scale, or one for each channel of the last axis. The result saturates."""
    graph = x.graph
    multipliers, shifts = zip(*map(fixed_point, np.ravel(scale).tolist()), strict=True)
    operands = [
        x,
        graph.constant(multipliers, np.int32),
        graph.constant(shifts, np.int8),
        graph.constant([zero_points[0]], x.dtype),
        graph.constant([zero_points[1]], dtype),
    ]
    usual = {"scale32": True, "rounding_mode": "SINGLE_ROUND", "per_channel": len(shifts) > 1}
    return graph.add("RESCALE", operands, dtype, x.shape, **usual | attributes)


def rescale_int48(x: Tensor, scale: float, dtype: DTypeLike) -> Tensor:
    """TOSA has only a multiplier of 16 bits for that."""
    graph = x.graph
    multiplier, shift = fixed_point(scale)
    operands = [
        x,
        graph.constant([min((multiplier + 2**15) >> 16, 2**15 - 1)], np.int16),
        graph.constant([shift - 16], np.int8),
        graph.constant(np.zeros(1, INT48)),
        graph.constant([0], dtype),
    ]
    return graph.add("RESCALE", operands, dtype, x.shape, rounding_mode="SINGLE_ROUND")


def centred(x: Tensor, zero_point: int) -> Tensor:
    """As int32, less the zero point."""
    if x.dtype == np.int8:
        return rescale(x, 1, np.int32, (zero_point, 0))
    return cast(x, np.int32) - zero_point if zero_point else cast(x, np.int32)


def look_up(x: Tensor, table: Array) -> Tensor:
    """An int8 has an entry for each value. An int16 gets 128 times a line between two of 513."""
    dtype = np.int8 if x.dtype == np.int8 else np.int32
    return x.graph.add("TABLE", [x, x.graph.constant(table, x.dtype)], dtype, x.shape)


def quantize(steps: Tensor, zero_point: int) -> Tensor:
    """From a float in units of the scale, to int8."""
    return rescale(cast(steps, np.int16), 1, np.int8, (0, zero_point))


def quantize_by_range(x: Tensor, axes: list[int]) -> tuple[Tensor, Tensor, Tensor]:
    """An int8 that spans the range along the axes and zero, its scale, and its int8 zero point."""
    low = elementwise("MINIMUM", reduce("REDUCE_MIN", x, axes), 0)
    high = elementwise("MAXIMUM", reduce("REDUCE_MAX", x, axes), 0)
    scale = elementwise("MAXIMUM", high - low, LEAST_RANGE) * (1 / 255)
    zero_point = cast(divide(-low, scale), np.int32) - UNSIGNED_OFFSET
    steps = cast(divide(x, scale), np.int32) + zero_point
    return rescale(steps, 1, np.int8), scale, cast(zero_point, np.int8)


def from_boundary(x: Tensor, dtype: DTypeLike) -> Tensor:
    """From an input, which has the bits of the framework's type."""
    if np.dtype(dtype) == np.uint8:
        return rescale(x, 1, np.int8, (-UNSIGNED_OFFSET, 0), input_unsigned=True)
    return cast(x, stored_type(dtype))


def to_boundary(x: Tensor, dtype: DTypeLike) -> Tensor:
    if np.dtype(dtype) == np.uint8:
        return rescale(x, 1, np.int8, (0, -UNSIGNED_OFFSET), output_unsigned=True)
    return cast(x, boundary_type(dtype))


def boundary_type(dtype: DTypeLike) -> np.dtype[Any]:
    return np.dtype(np.int64) if np.dtype(dtype) == np.int64 else stored_type(dtype)
