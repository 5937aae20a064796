"""QuantizeLinear, DequantizeLinear, and element-wise operators on the integers between them."""

from dataclasses import replace

import numpy as np
import onnx

from ..refusal import Unsupported
from ..tosa.arithmetic import cast, clamp
from ..tosa.graph import Array, Tensor, elementwise, reshape
from ..tosa.layout import with_extent
from ..tosa.quantized import centred, look_up, quantize, quantize_by_range, rescale, stored_values
from .node import Lowering, Node
from .values import UNBOUNDED, Known, QuantizedArray, Value, aligned, from_number

BYTES = np.arange(-128, 128)
# The terms of a sum get so many more bits, so that only its result is rounded.
SUM_BITS = 20
TABLE_FUNCTIONS = {
    *("Abs", "Celu", "Cos", "Elu", "Erf", "Exp", "Gelu", "HardSigmoid", "HardSwish", "LeakyRelu"),
    *("Log", "Mish", "Neg", "Reciprocal", "Selu", "Sigmoid", "Sin", "Softplus", "Sqrt", "Tanh"),
}


def _zero_point(node: Node) -> Array:
    stated = node.attribute("output_dtype") if node.kind == "QuantizeLinear" else None
    dtype = onnx.helper.tensor_dtype_to_np_dtype(stated) if stated else np.uint8
    return node.constant(2, np.zeros((), dtype))


def _along_axis(node: Node, parameter: Array, shape: tuple[int, ...]) -> Array:
    """A scale or a zero point, in a shape that broadcasts to the input's."""
    axis = node.attribute("axis", 1)
    if parameter.size == 1:
        return parameter.reshape([1] * len(shape))
    if block := node.attribute("block_size"):
        return parameter.repeat(block, axis).take(range(shape[axis]), axis)
    return parameter.reshape(with_extent([1] * len(shape), axis, -1))


def byte_scaling(node: Node | None) -> tuple[float, int] | None:
    """The scale and the stored zero point, if the node makes 8 bits with just one of each."""
    if (
        node is None
        or node.kind != "QuantizeLinear"
        or not (node.is_constant(1) and node.is_constant(2))
    ):
        return None
    scale, zero_point = node.constant(1), _zero_point(node)
    if scale.size > 1 or zero_point.dtype not in (np.int8, np.uint8):
        return None
    return scale.item(), stored_values(zero_point).item()


def is_quantized_next(node: Node) -> bool:
    follower = node.follower()
    if follower is not None and follower.kind in ("Relu", "Clip"):
        return is_quantized_next(follower)
    return byte_scaling(follower) is not None


def _bytes_of(reals: Array, scale: float, zero_point: int) -> Array:
    steps = np.rint(np.nan_to_num(reals.astype(np.float64) / scale, posinf=1000, neginf=-1000))
    return np.asarray((steps + zero_point).clip(-128, 127), np.int8)


def requantized(value: Value, scale: float, zero_point: int) -> Tensor:
    if value.scale is None:
        return quantize(cast(value.tensor, np.float32) * (1 / scale), zero_point)
    tensor = value.tensor
    if not (tensor.dtype == np.int8 and value.scale == scale and value.zero_point == zero_point):
        tensor = rescale(tensor, value.scale / scale, np.int8, (value.zero_point, zero_point))
    low, high = _bytes_of(np.array(value.bounds), scale, zero_point)
    return tensor if (low, high) == (-128, 127) else clamp(tensor, low, high)


def quantize_linear(node: Node) -> Known:
    value, zero_point = node.value(), _zero_point(node)
    if scaling := byte_scaling(node):
        return Value(requantized(value, *scaling), zero_point.dtype, value.order)
    if zero_point.dtype not in (np.int8, np.uint8, np.int16, np.uint16):
        raise Unsupported(f"to {zero_point.dtype}")
    scale, offset = (
        _along_axis(node, each, value.shape) for each in (node.constant(1), zero_point)
    )
    steps = cast(cast(value.real().plain, np.float32) * (1 / scale), np.int32) + offset
    ends = np.iinfo(zero_point.dtype)
    return from_number(clamp(steps, ends.min, ends.max), zero_point.dtype)


def dequantize_linear(node: Node) -> Known:
    if node.is_constant(0):
        integers = node.constant(0)
        if "int" not in integers.dtype.name:
            return node.evaluate()[0]
        parameters = (node.constant(1), node.constant(2, np.zeros((), integers.dtype)))
        return QuantizedArray(
            integers, *(_along_axis(node, each, integers.shape) for each in parameters)
        )
    value = node.value()
    if not (node.is_constant(1) and node.is_constant(2)):
        steps = value.number().tensor - (node.value(2).number().tensor if node.has(2) else 0)
        scale = node.value(1)
        if np.prod(scale.shape) > 1:
            raise Unsupported("with several scales that are computed")
        return Value(cast(steps, scale.tensor.dtype) * scale.tensor, scale.dtype, value.order)
    scales, zero_point = node.constant(1), node.constant(2, np.zeros((), value.dtype))
    if scales.size == 1 and value.tensor.dtype == np.int8:
        single = scales.astype(np.float64).reshape(())
        return Value(
            value.tensor, scales.dtype, value.order, single, stored_values(zero_point).item()
        )
    steps = value.number().plain - _along_axis(node, zero_point, value.shape)
    return from_number(
        cast(steps, np.float32) * _along_axis(node, scales, value.shape), scales.dtype
    )


def dynamic_quantize_linear(node: Node) -> list[Known]:
    value = node.value().real()
    integers, scale, zero_point = quantize_by_range(value.tensor, list(range(value.rank)))
    unsigned = np.dtype(np.uint8)
    return [
        Value(integers, unsigned, value.order),
        Value(reshape(scale, ()), value.dtype, ()),
        Value(reshape(zero_point, ()), unsigned, ()),
    ]


def _by_table(node: Node, value: Value, scale: float, zero_point: int) -> Value:
    reals = ((BYTES - value.zero_point) * value.step).astype(np.float32)
    table = _bytes_of(node.evaluate(reals)[0], scale, zero_point)
    return replace(
        value, tensor=look_up(value.tensor, table), scale=np.array(scale), zero_point=zero_point
    )


def _of_two(kind: str, values: list[Value]) -> Value:
    first, second = aligned(values)
    scales = [first.step, second.step]
    if kind == "Mul":
        scale = scales[0] * scales[1]
        terms = [centred(value.tensor, value.zero_point) for value in (first, second)]
    else:
        scale = max(scales) / 2**SUM_BITS
        terms = [
            rescale(value.tensor, own_scale / scale, np.int32, (value.zero_point, 0))
            for value, own_scale in zip((first, second), scales, strict=True)
        ]
    return Value(elementwise(kind.upper(), *terms), first.dtype, first.order, np.array(scale))


def in_integers(node: Node) -> Value | None:
    """The result of an element-wise operator on dequantised values, if it needs no floats."""
    if node.kind in ("Relu", "Clip") and node.is_constant(1) and node.is_constant(2):
        value = node.value()
        low = 0 if node.kind == "Relu" else np.ravel(node.argument("min", 1, -np.inf))[0]
        high = np.ravel(node.argument("max", 2, np.inf))[0]
        is_free = value.scale is not None and value.bounds == UNBOUNDED
        return replace(value, bounds=(low, high)) if is_free else None
    if node.kind in TABLE_FUNCTIONS and node.value().is_bytes:
        scaling = byte_scaling(node.follower())
        return _by_table(node, node.value(), *scaling) if scaling else None
    if node.kind in ("Add", "Sub", "Mul") and is_quantized_next(node):
        values = node.values()
        return _of_two(node.kind, values) if all(value.is_bytes for value in values) else None
    return None


LOWERINGS: dict[str, Lowering] = {
    "QuantizeLinear": quantize_linear,
    "DequantizeLinear": dequantize_linear,
    "DynamicQuantizeLinear": dynamic_quantize_linear,
}
