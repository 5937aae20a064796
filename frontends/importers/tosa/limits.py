"""The limits of model/base/limits.h that an importer meets before the program does.

A few bytes of a model can state any extent, so it is checked before work is done for each index.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike

from ..refusal import Refusal

TENSOR_BYTES = 1 << 32
OPERATORS = 1_000_000
FRAMEWORK_OPERATORS = 100_000
FRAMEWORK_WEIGHT_BYTES = 1 << 32
RECURRENT_STEPS = 10_000


def require_within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Refusal(f"it has {count} {what}, and the limit is {limit}")


def require_size(name: str, dtype: DTypeLike, shape: Iterable[int]) -> None:
    extents = [int(extent) for extent in shape]
    if math.prod(max(1, extent) for extent in extents) * np.dtype(dtype).itemsize > TENSOR_BYTES:
        raise Refusal(
            f"'{name}' needs a tensor of shape {extents}, which is past the limit of"
            f" {TENSOR_BYTES} bytes for a tensor"
        )


def require_operators(name: str, count: int) -> None:
    if count > OPERATORS:
        raise Refusal(f"'{name}' takes the graph past the limit of {OPERATORS} operators")
