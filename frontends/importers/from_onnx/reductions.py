"""Reductions, softmaxes and norms."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..tosa import arithmetic, layout
from ..tosa.arithmetic import cast, mean, reduce, square_root
from ..tosa.graph import Tensor, elementwise, reshape
from ..tosa.quantized import centred
from .node import Lowering, Node
from .values import Known, Value, aligned, channels_last, from_number


def _total(x: Tensor, axes: list[int]) -> Tensor:
    return reduce("REDUCE_SUM", x, axes)


def _log_sum_exp(x: Tensor, axes: list[int]) -> Tensor:
    largest = reduce("REDUCE_MAX", x, axes)
    return largest + elementwise("LOG", _total(elementwise("EXP", x - largest), axes))


REDUCTIONS: dict[str, Callable[[Tensor, list[int]], Tensor]] = {
    "ReduceL1": lambda x, axes: _total(elementwise("ABS", x), axes),
    "ReduceL2": lambda x, axes: square_root(_total(x * x, axes)),
    "ReduceLogSum": lambda x, axes: elementwise("LOG", _total(x, axes)),
    "ReduceLogSumExp": _log_sum_exp,
    "ReduceMax": lambda x, axes: reduce(
        "REDUCE_ANY" if x.dtype == np.bool_ else "REDUCE_MAX", x, axes
    ),
    "ReduceMean": mean,
    "ReduceMin": lambda x, axes: reduce(
        "REDUCE_ALL" if x.dtype == np.bool_ else "REDUCE_MIN", x, axes
    ),
    "ReduceProd": lambda x, axes: reduce("REDUCE_PRODUCT", cast(x, np.float32), axes),
    "ReduceSum": _total,
    "ReduceSumSquare": lambda x, axes: _total(x * x, axes),
}


def _reduced(kind: str, value: Value, numbers: list[int]) -> Value:
    axes = [value.axis(number) for number in numbers]
    if value.is_bytes and kind == "ReduceMean":
        sums = _total(centred(value.tensor, value.zero_point), axes)
        count = math.prod(value.shape[number] for number in numbers)
        return replace(value, tensor=sums, scale=np.array(value.step / count), zero_point=0)
    return from_number(REDUCTIONS[kind](value.number().tensor, axes), value.dtype, value.order)


def _without_axes(node: Node, value: Value, numbers: list[int]) -> Value:
    if node.attribute("keepdims", 1):
        return value
    gone = {number % value.rank for number in numbers}
    kept = [number for number in value.order if number not in gone]
    tensor = reshape(value.tensor, [value.shape[number] for number in kept])
    return replace(value, tensor=tensor, order=tuple(map(sorted(kept).index, kept)))


def reduction(node: Node) -> Known:
    value = node.value()
    numbers = list(np.ravel(node.argument("axes", 1, [])))
    if not numbers and not node.attribute("noop_with_empty_axes"):
        numbers = list(range(value.rank))
    return _without_axes(node, _reduced(node.kind, value, numbers), numbers)


def global_pool(node: Node) -> Known:
    kind = "ReduceMean" if node.kind == "GlobalAveragePool" else "ReduceMax"
    return _reduced(kind, node.value(), list(range(2, node.value().rank)))


def position(node: Node) -> Known:
    value = node.value().movable()
    number = node.attribute("axis", 0)
    axis, x = value.axis(number), value.tensor
    from_the_end = node.attribute("select_last_index")
    operand = layout.reverse(x, axis) if from_the_end else x
    found = node.graph.add(
        node.kind.upper(),
        [operand],
        np.int32,
        layout.with_extent(x.shape, axis),
        axis=axis,
        nan_mode="PROPAGATE",
    )
    found = reshape(
        x.shape[axis] - 1 - found if from_the_end else found, layout.with_extent(x.shape, axis, 1)
    )
    return _without_axes(node, Value(found, np.dtype(np.int64), value.order), [number])


def softmax(node: Node) -> Known:
    function = arithmetic.softmax if node.kind == "Softmax" else arithmetic.log_softmax
    value = node.value().real()
    number = node.attribute("axis", -1 if node.scope.opset >= 13 else 1)
    if node.scope.opset >= 13 or number % value.rank == value.rank - 1:
        return value.holding(function(value.tensor, value.axis(number)))
    # Early opsets take all the axes from that one on together.
    rows = reshape(value.plain, (math.prod(value.shape[:number]), -1))
    return value.holding_plain(reshape(function(rows, 1), value.shape))


def cumulative_sum(node: Node) -> Known:
    value = node.value().number()
    flags = (bool(node.attribute(name)) for name in ("exclusive", "reverse"))
    sums = arithmetic.cumulative_sum(value.tensor, value.axis(node.constant(1).item()), *flags)
    return from_number(sums, value.dtype, value.order)


def _by_channel(node: Node, index: int, like: Value) -> Tensor:
    vector = cast(node.value(index).real().tensor, like.tensor.dtype)
    return reshape(vector, layout.with_extent([1] * like.rank, like.axis(1), -1))


def batch_norm(node: Node) -> Known:
    value = node.value().real()
    gain, offset, centre, variance = (_by_channel(node, index, value) for index in range(1, 5))
    factor = gain * elementwise("RSQRT", variance + node.attribute("epsilon", 1e-5))
    return value.holding(value.tensor * factor + (offset - centre * factor))


def group_norm(node: Node) -> Known:
    """An instance norm has a group for each channel."""
    value = node.value().real().in_order(channels_last(node.value().rank))
    batch, channels = value.shape[:2]
    groups = node.attribute("num_groups", channels)
    grouped = reshape(value.tensor, (batch, -1, groups, channels // groups))
    normal = arithmetic.standardize(grouped, [1, 3], node.attribute("epsilon", 1e-5))
    gain, offset = (reshape(node.value(index).real().tensor, (groups, -1)) for index in (1, 2))
    return value.holding(reshape(normal * gain + offset, value.tensor.shape))


def layer_norm(node: Node) -> Known:
    value, *parameters = aligned([each.real() for each in node.values()])
    axes = [
        value.axis(number) for number in range(node.attribute("axis", -1) % value.rank, value.rank)
    ]
    normal = (
        arithmetic.standardize(value.tensor, axes, node.attribute("epsilon", 1e-5))
        * parameters[0].tensor
    )
    return value.holding(normal + parameters[1].tensor if len(parameters) > 1 else normal)


def lp_norm(node: Node) -> Known:
    value = node.value().real()
    length = REDUCTIONS[f"ReduceL{node.attribute('p', 2)}"](
        value.tensor, [value.axis(node.attribute("axis", -1))]
    )
    return value.holding(arithmetic.select(length > 0, arithmetic.divide(value.tensor, length), 0))


def local_response_norm(node: Node) -> Known:
    value, size = node.value().real(), node.attribute("size")
    normal = arithmetic.local_response_norm(
        value.tensor,
        value.axis(1),
        size,
        bias=node.attribute("bias", 1.0),
        alpha=node.attribute("alpha", 1e-4) / size,
        beta=node.attribute("beta", 0.75),
    )
    return value.holding(normal)


LOWERINGS: dict[str, Lowering] = {
    **dict.fromkeys(REDUCTIONS, reduction),
    **dict.fromkeys(("GlobalAveragePool", "GlobalMaxPool"), global_pool),
    **dict.fromkeys(("ArgMax", "ArgMin"), position),
    **dict.fromkeys(("LogSoftmax", "Softmax"), softmax),
    **dict.fromkeys(("GroupNormalization", "InstanceNormalization"), group_norm),
    "BatchNormalization": batch_norm,
    "CumSum": cumulative_sum,
    "LayerNormalization": layer_norm,
    "LpNormalization": lp_norm,
    "LRN": local_response_norm,
}
