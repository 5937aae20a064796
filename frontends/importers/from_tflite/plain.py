"""Operators without scales that Arm's converter lacks, or does otherwise than LiteRT."""

import numpy as np

from ..tosa import arithmetic
from ..tosa.arithmetic import cast
from ..tosa.graph import Tensor
from ..tosa.quantized import UNSIGNED_OFFSET, centred, stored_type
from .operation import Operation, OwnLowering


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


LOWERINGS: dict[str, OwnLowering] = {"CAST": convert_type, "POW": raise_to_power}
