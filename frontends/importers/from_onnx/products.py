"""Convolutions and matrix products. Between dequantised values, they run on the integer array."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..refusal import Unsupported
from ..tosa import windows
from ..tosa.arithmetic import cast, reduce
from ..tosa.graph import Array, Shape, Tensor, reshape
from ..tosa.layout import transpose, with_extent
from ..tosa.limits import require_size
from ..tosa.quantized import stored_values
from .node import Lowering, Node
from .values import Known, QuantizedArray, Value, channels_last, from_number
from .windows import stated_window, window_of

# Leaves the other half of int32 to the products.
LARGEST_BIAS = 2**30
# From the input, the weights, any bias and the two zero points.
Multiply = Callable[[Tensor, Tensor, Tensor | None, tuple[int, int]], Tensor]


@dataclass(frozen=True)
class Product:
    """A product with constant weights, whose input has its channels last."""

    input: Value
    multiply: Multiply
    # Turns ONNX's weights into TOSA's, which have the output channels first.
    arrange: Callable[[Array], Array]
    channel_axis: int  # Of ONNX's weights.
    bias: Array


def _bias_of(node: Node) -> Array:
    known = node.known(2) if node.has(2) else None
    return known.real(np.float64) if isinstance(known, QuantizedArray) else node.constant(2, 0.0)


def _per_channel(node: Node, product: Product, channels: int) -> tuple[Array, Array] | None:
    """The factor and the term, if all that the node does is to scale and shift each channel."""
    order = product.input.order
    if (
        node.kind == "BatchNormalization"
        and order[-1] == 1
        and all(map(node.is_constant, range(1, 5)))
    ):
        gain, offset, mean, variance = (
            node.constant(index).astype(np.float64) for index in range(1, 5)
        )
        factor = gain / np.sqrt(variance + node.attribute("epsilon", 1e-5))
        return factor, offset - mean * factor
    if node.kind not in ("Add", "Mul") or node.is_constant(0) == node.is_constant(1):
        return None
    other = node.constant(0 if node.is_constant(0) else 1)
    shape = (1,) * (len(order) - other.ndim) + other.shape
    if shape not in ((1,) * len(order), with_extent([1] * len(order), order[-1], channels)):
        return None
    return (np.ones(1), other.ravel()) if node.kind == "Add" else (other.ravel(), np.zeros(1))


def _in_floats(node: Node, product: Product) -> Known:
    """A batch norm or a constant term that follows goes into the weights and the bias."""
    value = product.input.real()
    weights, bias, last = product.arrange(node.constant(1)), product.bias, node
    absorbed = []
    while (follower := last.follower()) and (
        change := _per_channel(follower, product, len(weights))
    ):
        factor, term = change
        if np.any(factor != 1):
            weights = (weights.T * factor).T
        bias, last = bias * factor + term, follower
        absorbed.append(follower.proto.output[0])
    if absorbed and node.graph.origin == node.proto.output[0]:
        node.graph.origin = absorbed[-1]
    dtype = value.tensor.dtype
    constants = (
        node.graph.constant(each, dtype) for each in (weights, np.broadcast_to(bias, len(weights)))
    )
    result = value.holding(product.multiply(value.tensor, next(constants), next(constants), (0, 0)))
    node.scope.known.update(dict.fromkeys(absorbed, result))
    return result


def _in_integers(node: Node, product: Product, parts: tuple[Array, Array, int]) -> Value:
    value, (integers, scales, zero_point) = product.input, parts
    weights = product.arrange(integers)
    scales = np.broadcast_to(value.step * scales, len(weights))
    # A channel whose weights are next to nothing has a bias that would overflow the sum. There the
    # weights give up their last bits, which the result is far too coarse to show.
    coarsening = np.maximum(1, np.ceil(np.abs(product.bias / scales) / LARGEST_BIAS))
    if coarsening.max() > 1:
        weights = np.rint((weights.T.astype(np.int32) - zero_point) / coarsening).T + zero_point
        scales = scales * coarsening
    graph = node.graph
    operands = (
        graph.constant(weights, np.int8),
        graph.constant(np.rint(product.bias / scales), np.int32),
    )
    sums = product.multiply(value.tensor, *operands, (value.zero_point, zero_point))
    scale = scales if len(np.unique(scales)) > 1 else np.array(scales[0])
    return replace(value, tensor=sums, scale=scale, zero_point=0)


def _with_constants(node: Node, product: Product) -> Known:
    known = node.known(1)
    if product.input.is_bytes and isinstance(known, QuantizedArray):
        if parts := known.as_bytes(product.channel_axis):
            return _in_integers(node, product, parts)
        node.scope.notes.append(
            "products whose weights have several zero points, blocks of scales or more than 8 bits"
            " run in floats"
        )
    return _in_floats(node, product)


def _convolution(node: Node, value: Value, weight_shape: Shape) -> Multiply:
    window = window_of(node, weight_shape[2:], value.shape[2:])
    return lambda x, weights, bias, zero_points: windows.convolve(
        x, weights, bias, window, zero_points
    )


def conv(node: Node) -> Known:
    order = channels_last(node.value().rank)
    value = node.value().movable().in_order(order)
    if node.is_constant(1) and node.is_constant(2):
        multiply = _convolution(node, value, node.constant(1).shape)
        return _with_constants(
            node,
            Product(value, multiply, lambda weights: weights.transpose(order), 0, _bias_of(node)),
        )
    value, weights = value.real(), node.value(1).real().in_order(order)
    bias = node.value(2).real().tensor if node.has(2) else None
    return value.holding(
        _convolution(node, value, weights.shape)(value.tensor, weights.tensor, bias, (0, 0))
    )


def _transposed_window(node: Node, kernel: Shape, sizes: Shape) -> list[windows.WindowAxis]:
    window, padding = [], node.attribute("auto_pad", "NOTSET")
    wanted_sizes = node.attribute("output_shape", [None] * len(kernel))[-len(kernel) :]
    extras = node.attribute("output_padding", [0] * len(kernel))
    for axis, size, wanted, extra in zip(
        stated_window(node, kernel), sizes, wanted_sizes, extras, strict=True
    ):
        before, after = axis.before, axis.after
        if wanted or padding.startswith("SAME"):
            total = (size - 1) * axis.stride + axis.span + extra - (wanted or size * axis.stride)
            before = max(0, total // 2 if padding == "SAME_UPPER" else total - total // 2)
            after = total - before
        window.append(windows.WindowAxis(axis.span, axis.stride, 1, before, after - extra))
    return window


def conv_transpose(node: Node) -> Known:
    kernel = node.constant(1).shape[2:]
    if len(kernel) > 2:
        raise Unsupported("with three axes")
    value = node.value().movable().in_order(channels_last(2 + len(kernel)))
    window = _transposed_window(node, kernel, value.shape[2:])
    dilations, groups = node.attribute("dilations", [1] * len(kernel)), node.attribute("group", 1)
    if groups > 1 or max(dilations) > 1:
        value = value.real()

    def arrange(weights: Array) -> Array:
        by_group = np.moveaxis(weights.reshape(groups, -1, *weights.shape[1:]), 1, -1)
        shape = (groups * weights.shape[1], *(axis.kernel for axis in window), by_group.shape[-1])
        require_size(node.graph.origin, weights.dtype, shape)
        spread = np.zeros(shape, weights.dtype)
        spread[(slice(None), *(slice(None, None, step) for step in dilations))] = by_group.reshape(
            -1, *by_group.shape[2:]
        )
        return spread

    def multiply(
        x: Tensor, weights: Tensor, bias: Tensor | None, zero_points: tuple[int, int]
    ) -> Tensor:
        return windows.convolve_transposed(x, weights, bias, window, zero_points)

    return _with_constants(node, Product(value, multiply, arrange, 1, _bias_of(node)))


def _of_two(left: Value, right: Value) -> Value:
    if left.is_bytes and right.is_bytes:
        sums = windows.matmul(left.plain, right.plain, (left.zero_point, right.zero_point))
        return replace(
            left.holding_plain(sums), scale=np.array(left.step * right.step), zero_point=0
        )
    left, right = left.real(), right.real()
    if not left.tensor.is_float:
        raise Unsupported(f"of {left.dtype}")
    return left.holding_plain(windows.matmul(left.plain, right.plain))


def matmul(node: Node) -> Known:
    value = node.value().movable()
    if node.is_constant(1) and node.constant(1).ndim == 2 and value.dtype.kind == "f":
        return _with_constants(
            node,
            Product(value.holding_plain(value.plain), windows.dense, np.transpose, 1, np.zeros(())),
        )
    return _of_two(value, node.value(1).movable())


def gemm(node: Node) -> Known:
    def factor(index: int, flag: str) -> Value:
        value = node.value(index).movable()
        return value.holding_plain(
            transpose(value.plain, (1, 0)) if node.attribute(flag) else value.plain
        )

    alpha, beta = node.attribute("alpha", 1), node.attribute("beta", 1)
    if (
        alpha == 1
        and node.is_constant(1)
        and node.is_constant(2)
        and math.prod(_bias_of(node).shape[:-1]) == 1
    ):
        arrange, axis = (np.asarray, 0) if node.attribute("transB") else (np.transpose, 1)
        return _with_constants(
            node,
            Product(
                factor(0, "transA"), windows.dense, arrange, axis, beta * _bias_of(node).ravel()
            ),
        )
    result = _of_two(factor(0, "transA"), factor(1, "transB")).real()
    sums = result.tensor * alpha
    return result.holding(sums + node.value(2).real().plain * beta if node.has(2) else sums)


def _zero_point(node: Node, index: int) -> Tensor:
    """The stored one of a factor of MatMulInteger or ConvInteger, as int32."""
    if not node.is_constant(index + 2):
        return cast(node.value(index + 2).tensor, np.int32)
    stated = stored_values(node.constant(index + 2, np.zeros((), node.value(index).dtype)))
    return node.graph.constant(stated.flat[0] if len(np.unique(stated)) == 1 else stated, np.int32)


def _single(zero_point: Tensor) -> int | None:
    return None if zero_point.values is None or zero_point.rank > 0 else int(zero_point.values)


def matmul_integer(node: Node) -> Known:
    """The array takes one constant zero point for each factor. Others are taken off the sums."""
    left, right = node.value(0).plain, node.value(1).plain
    left_zero, right_zero = _zero_point(node, 0), _zero_point(node, 1)
    taken = (_single(left_zero) or 0, _single(right_zero) or 0)
    sums = windows.matmul(left, right, taken)
    if _single(left_zero) is None:
        left_zero = reshape(left_zero, (-1, 1)) if left_zero.rank == 1 else left_zero
        if right.values is None:
            columns = reduce("REDUCE_SUM", cast(right, np.int32) - taken[1], [-2])
        else:
            columns = node.graph.constant(
                (right.values.astype(np.int32) - taken[1]).sum(-2, keepdims=True), np.int32
            )
        sums = sums - left_zero * columns
    if _single(right_zero) is None:
        sums = sums - right_zero * reduce("REDUCE_SUM", cast(left, np.int32) - left_zero, [-1])
    return from_number(sums, sums.dtype)


def conv_integer(node: Node) -> Known:
    order = channels_last(node.value().rank)
    value, weights = node.value(0).in_order(order), node.value(1).in_order(order)
    input_zero, weight_zero = _zero_point(node, 0), _single(_zero_point(node, 1))
    if weight_zero is None:
        raise Unsupported("whose weights have several zero points")
    multiply = _convolution(node, value, weights.shape)
    sums = multiply(value.tensor, weights.tensor, None, (_single(input_zero) or 0, weight_zero))
    if _single(input_zero) is None:
        ones = node.graph.constant(np.ones((1, *value.tensor.shape[1:]), np.int8))
        sums = sums - input_zero * multiply(ones, weights.tensor, None, (0, weight_zero))
    return from_number(sums, sums.dtype, order)


def einsum(node: Node) -> Known:
    """Of two factors, in which each index stands once, and is kept or is in both."""
    terms, arrow, output = node.attribute("equation").replace(" ", "").partition("->")
    names = terms.split(",")
    is_simple = (
        len(names) == 2
        and arrow
        and "." not in terms
        and all(len(set(each)) == len(each) for each in names)
    )
    if not is_simple or not set(names[0]) ^ set(names[1]) <= set(output):
        raise Unsupported(f"of '{node.attribute('equation')}'")
    factors = [value.real().plain for value in node.values()]
    extents = dict(zip("".join(names), factors[0].shape + factors[1].shape, strict=True))
    shared = [index for index in names[0] if index in names[1]]
    batch, summed = (
        [index for index in shared if (index in output) == kept] for kept in (True, False)
    )
    rows, columns = ([index for index in each if index not in shared] for each in names)

    def matrices(number: int, *groups: list[str]) -> Tensor:
        order = [names[number].index(index) for group in groups for index in group]
        return reshape(
            transpose(factors[number], order),
            [math.prod(map(extents.__getitem__, group)) for group in groups],
        )

    made = batch + rows + columns
    sums = windows.matmul(matrices(0, batch, rows, summed), matrices(1, batch, summed, columns))
    result = transpose(reshape(sums, map(extents.__getitem__, made)), list(map(made.index, output)))
    return from_number(result, node.value().dtype)


LOWERINGS: dict[str, Lowering] = {
    "Conv": conv,
    "ConvInteger": conv_integer,
    "ConvTranspose": conv_transpose,
    "Einsum": einsum,
    "Gemm": gemm,
    "MatMul": matmul,
    "MatMulInteger": matmul_integer,
}
