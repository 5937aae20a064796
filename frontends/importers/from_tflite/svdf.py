"""SVDF: a filter over features, and then one over the last few of its results.

Those are its state, which lasts from one inference to the next.
"""

import numpy as np

from ..refusal import Unsupported
from ..tosa.arithmetic import cast, reduce
from ..tosa.graph import Tensor, reshape
from ..tosa.layout import concat, narrow
from ..tosa.variables import new_variable, read_variable, write_variable
from ..tosa.windows import dense
from .operation import Operation, OwnLowering, multiply_quantized

FEATURE_WEIGHTS, TIME_WEIGHTS, BIAS, STATE = 1, 2, 3, 4


def svdf(operation: Operation) -> Tensor:
    if operation.type_of(0) != operation.type_of(FEATURE_WEIGHTS):
        raise Unsupported(f"of {operation.type_of(0)} with weights of {operation.type_of(1)}")
    x, numbers = operation.input(), operation.inputs
    filters, memory = operation.input(TIME_WEIGHTS).shape
    dtype = operation.model.dtype(numbers[STATE])
    state = new_variable(operation.graph, np.zeros((x.shape[0], filters, memory), dtype))

    def scale_of(first: int, second: int, result: int) -> np.float32:
        return (
            operation.scale(numbers[first])
            * operation.scale(numbers[second])
            / operation.scale(result)
        )

    features = dense(
        x, operation.input(FEATURE_WEIGHTS), None, (operation.zero_point(numbers[0]), 0)
    )
    if not x.is_float:
        features = multiply_quantized(features, scale_of(0, FEATURE_WEIGHTS, numbers[STATE]), dtype)
    older = narrow(read_variable(state), 2, 1, memory - 1)
    history = concat([older, reshape(features, (*features.shape, 1))], 2)
    write_variable(state, history)
    terms = cast(history, np.float32 if x.is_float else np.int32) * operation.constant(TIME_WEIGHTS)
    sums = reshape(
        reduce("REDUCE_SUM", reshape(terms, (*operation.shape, -1)), [-1]), operation.shape
    )
    if operation.has(BIAS):
        sums = sums + operation.input(BIAS)
    if x.is_float:
        return operation.activated(sums)
    zero_points = (0, operation.zero_point(operation.output))
    return multiply_quantized(
        sums, scale_of(STATE, TIME_WEIGHTS, operation.output), np.int8, zero_points
    )


LOWERINGS: dict[str, OwnLowering] = {"SVDF": svdf}
