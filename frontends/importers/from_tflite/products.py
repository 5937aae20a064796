"""Products whose arithmetic Arm's converter does not follow.

With float inputs and int8 weights, LiteRT quantises the input as it comes, each row or image by
its own range, and multiplies integers.
"""

import numpy as np

from ..tosa.arithmetic import cast, divide, reduce
from ..tosa.graph import Tensor, elementwise, reshape
from ..tosa.layout import transpose
from ..tosa.quantized import LEAST_RANGE, quantize_by_range
from ..tosa.windows import convolve, dense
from .operation import Operation, OwnLowering
from .products_int16 import dense_int16, matmul_int16


def _quantized(x: Tensor, is_symmetric: bool) -> tuple[Tensor, Tensor, Tensor | None]:
    axes = list(range(1, x.rank))
    if not is_symmetric:
        return quantize_by_range(x, axes)
    largest = reduce("REDUCE_MAX", elementwise("ABS", x), axes)
    scale = elementwise("MAXIMUM", largest, LEAST_RANGE) * (1 / 127)
    return cast(divide(x, scale), np.int8), scale, None


def with_int8_weights(operation: Operation) -> Tensor | None:
    if operation.type_of(0) != "float32" or operation.type_of(1) != "int8":
        return None
    x, weights, scales = (
        operation.input(0),
        operation.input(1),
        operation.scales(operation.inputs[1]),
    )
    is_dense = operation.kind == "FULLY_CONNECTED"
    if is_dense:
        x = reshape(x, (-1, weights.shape[1]))
        is_symmetric = not operation.options.asymmetricQuantizeInputs
    else:
        is_symmetric = operation.kind == "CONV_2D" and len(scales) == 1
    if operation.kind == "DEPTHWISE_CONV_2D":
        weights = transpose(weights, (3, 1, 2, 0))

    def multiply(integers: Tensor) -> Tensor:
        if is_dense:
            return dense(integers, weights, None)
        return convolve(integers, weights, None, operation.window(integers, weights.shape[1:3]))

    integers, scale, zero_point = _quantized(x, is_symmetric)
    sums = multiply(integers)
    if zero_point is not None:
        ones = operation.graph.constant(np.ones((1, *x.shape[1:]), np.int8))
        sums = sums - cast(zero_point, np.int32) * multiply(ones)
    reals = cast(sums, np.float32) * scale * scales
    if operation.has(2):
        reals = reals + operation.input(2)
    return operation.activated(reshape(reals, operation.shape))


LOWERINGS: dict[str, OwnLowering] = {
    **dict.fromkeys(("CONV_2D", "DEPTHWISE_CONV_2D"), with_int8_weights),
    "BATCH_MATMUL": matmul_int16,
    "FULLY_CONNECTED": lambda operation: with_int8_weights(operation) or dense_int16(operation),
}
