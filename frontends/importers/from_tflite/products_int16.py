"""Products of int16, whose sums are int48."""

import numpy as np

from ..tosa.graph import INT48, Tensor, reshape
from ..tosa.layout import move_axis
from ..tosa.quantized import INT32_ENDS, rescale, rescale_int48
from .operation import Operation


def matmul_int16(operation: Operation) -> Tensor | None:
    if (operation.type_of(0), operation.type_of(1)) != ("int16", "int16"):
        return None
    swaps = (operation.options.adjX, operation.options.adjY)
    factors = [
        move_axis(operation.input(n), -1, -2) if swaps[n] else operation.input(n) for n in (0, 1)
    ]
    zero = operation.graph.constant([0], np.int16)
    sums = operation.graph.add("MATMUL", [*factors, zero, zero], INT48, operation.shape)
    left, right = map(operation.scale, operation.inputs)
    return rescale_int48(
        sums, float(left * right) / float(operation.scale(operation.output)), np.int16
    )


def dense_int16(operation: Operation) -> Tensor | None:
    """With a scale for each channel, LiteRT takes a multiplier of 31 bits.

    TOSA has that only for int32, so the sums are narrowed first, if none can overflow.
    """
    model, graph, (source, weights_number) = operation.model, operation.graph, operation.inputs[:2]
    has_types = (operation.type_of(0), operation.type_of(1), operation.type_of(2)) == (
        "int16",
        "int8",
        "int64",
    )
    if (
        not has_types
        or not model.is_constant(weights_number)
        or len(operation.scales(weights_number)) == 1
    ):
        return None
    weights, bias = operation.constant(1), operation.constant(2)
    if (np.abs(weights.astype(np.int64)).sum(1) * 2**15 + np.abs(bias)).max() > INT32_ENDS.max:
        return None
    channels, terms = weights.shape
    pixels = reshape(operation.input(), (1, 1, -1, terms))
    operands = [
        pixels,
        graph.constant(weights.reshape(channels, 1, 1, terms)),
        graph.constant(np.zeros(1, INT48)),
    ]
    operands += [graph.constant([0], np.int16), graph.constant([0], np.int8)]
    window = {"pad": [0] * 4, "stride": [1, 1], "dilation": [1, 1]}
    sums = graph.add(
        "CONV2D", operands, INT48, (*pixels.shape[:3], channels), acc_type="INT48", **window
    )
    scales = (
        operation.scales(weights_number).astype(np.float64)
        * operation.scale(source)
        / operation.scale(operation.output)
    )
    return reshape(
        operation.activated(rescale(rescale_int48(sums, 1, np.int32) + bias, scales, np.int16)),
        operation.shape,
    )
