"""Other operators that Arm's converter lacks, or does otherwise than LiteRT."""

import math

import numpy as np

from ..refusal import Unsupported
from ..tosa import arithmetic, layout
from ..tosa.arithmetic import cast
from ..tosa.graph import Tensor, elementwise, reshape
from ..tosa.quantized import UNSIGNED_OFFSET, centred, stored_type
from .exact import by_table
from .operation import Operation, OwnLowering

# Of the approximation by Hendrycks and Gimpel.
GELU_CUBIC_TERM = 0.044715


def convert_type(operation: Operation) -> Tensor:
    """A float is cut off towards zero, and a uint8 is its own value, whatever its scale."""
    x, target = operation.input(), operation.model.dtype(operation.output)
    if operation.type_of(0) == "uint8":
        x = centred(x, -UNSIGNED_OFFSET)
    if target.kind in "iu":
        x = cast(arithmetic.truncate(x) if x.is_float else x, np.int32)
    return cast(x - UNSIGNED_OFFSET if target == np.uint8 else x, stored_type(target))


def raise_to_power(operation: Operation) -> Tensor:
    return arithmetic.power(operation.input(0), operation.input(1))


def gelu(operation: Operation) -> Tensor | None:
    """Arm's converter always approximates, with a POW that takes no negative number."""
    if operation.type_of(0) == "int16":
        raise Unsupported("of int16")
    if operation.type_of(0) != "float32":
        return by_table(operation)
    x = operation.input()
    if operation.options is not None and operation.options.approximate:
        bent = elementwise("TANH", (x + x * x * x * GELU_CUBIC_TERM) * math.sqrt(2 / math.pi))
    else:
        bent = elementwise("ERF", x * math.sqrt(0.5))
    return x * 0.5 * (bent + 1)


def slice_backwards(operation: Operation) -> Tensor | None:
    options, is_constant = operation.options, operation.model.is_constant
    if not all(map(is_constant, operation.inputs[1:])) or operation.constant(3).min() > 0:
        return None
    if options.ellipsisMask or options.newAxisMask or options.offset:
        raise Unsupported("backwards, with an ellipsis, a new axis or an offset")
    x = operation.input()
    for axis, (start, end, step) in enumerate(
        zip(*map(operation.constant, (1, 2, 3)), strict=True)
    ):
        kept = slice(
            None if options.beginMask >> axis & 1 else start,
            None if options.endMask >> axis & 1 else end,
            step,
        )
        x = layout.take(
            x,
            axis,
            np.arange(x.shape[axis])[[start] if options.shrinkAxisMask >> axis & 1 else kept],
        )
    return reshape(x, operation.shape)


def least_position(operation: Operation) -> Tensor:
    x = operation.input()
    axis = operation.constant(1).item() % x.rank
    return x.graph.add("ARGMIN", [x], np.int32, operation.shape, axis=axis, nan_mode="IGNORE")


def cumulative_sum(operation: Operation) -> Tensor:
    if operation.model.scaling(operation.output):
        raise Unsupported(f"of {operation.type_of(0)}")
    options = operation.options
    return arithmetic.cumulative_sum(
        operation.input(), operation.constant(1).item(), options.exclusive, options.reverse
    )


def local_response_norm(operation: Operation) -> Tensor:
    options = operation.options
    return arithmetic.local_response_norm(
        operation.input(),
        3,
        2 * options.radius + 1,
        bias=options.bias,
        alpha=options.alpha,
        beta=options.beta,
    )


def embedding(operation: Operation) -> Tensor:
    """A quantised table may give floats, with a scale for each row."""
    indices, table = operation.input(0), operation.input(1)
    rows = layout.gather(table, 0, indices)
    if table.is_float or operation.model.type_name(operation.output) != "float32":
        return rows
    scales = np.broadcast_to(operation.scales(operation.inputs[1]), table.shape[0])
    by_row = operation.graph.constant(scales.reshape(-1, *[1] * (table.rank - 1)))
    return cast(rows, np.float32) * layout.gather(by_row, 0, indices)


LOWERINGS: dict[str, OwnLowering] = {
    "ARG_MIN": least_position,
    "CAST": convert_type,
    "CUMSUM": cumulative_sum,
    "EMBEDDING_LOOKUP": embedding,
    "GELU": gelu,
    "LOCAL_RESPONSE_NORMALIZATION": local_response_norm,
    "POW": raise_to_power,
    "STRIDED_SLICE": slice_backwards,
}
