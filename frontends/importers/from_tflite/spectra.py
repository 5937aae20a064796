"""Fourier transforms along rows. A complex tensor is a float one with a last axis of two."""

import numpy as np

from ..refusal import Unsupported
from ..tosa.arithmetic import reduce, square_root
from ..tosa.graph import Tensor, reshape
from ..tosa.layout import narrow
from ..tosa.limits import require_size
from ..tosa.windows import dense
from .operation import Operation, OwnLowering


def real_transform(operation: Operation) -> Tensor:
    rows, length = operation.constant(1).tolist()
    if rows != 1:
        raise Unsupported("over more than one row")
    x = narrow(operation.input(), -2, 0, 1)
    x = narrow(x, -1, 0, min(length, x.shape[-1]))
    require_size(operation.graph.origin, np.float32, (length // 2 + 1, 2, x.shape[-1]))
    turns = np.outer(np.arange(length // 2 + 1), np.arange(x.shape[-1])) / length
    weights = np.stack([np.cos(2 * np.pi * turns), -np.sin(2 * np.pi * turns)], axis=1)
    sums = dense(x, operation.graph.constant(weights.reshape(-1, x.shape[-1]), np.float32), None)
    return reshape(sums, (*operation.shape, 2))


def reshape_complex(operation: Operation) -> Tensor | None:
    is_complex = operation.type_of(0) == "complex64"
    return reshape(operation.input(), (*operation.shape, 2)) if is_complex else None


def magnitude(operation: Operation) -> Tensor:
    x = operation.input()
    return reshape(square_root(reduce("REDUCE_SUM", x * x, [-1])), operation.shape)


LOWERINGS: dict[str, OwnLowering] = {
    **dict.fromkeys(("RESHAPE", "SQUEEZE"), reshape_complex),
    "COMPLEX_ABS": magnitude,
    "IMAG": lambda operation: reshape(narrow(operation.input(), -1, 1, 1), operation.shape),
    "REAL": lambda operation: reshape(narrow(operation.input(), -1, 0, 1), operation.shape),
    "RFFT2D": real_transform,
}
