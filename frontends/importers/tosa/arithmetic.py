"""Element-wise functions and reductions that take more than one operator, or an attribute."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike

from .graph import Operand, Tensor, elementwise
from .layout import narrow, pad, reverse, with_extent

# From here on, every fp32 is a whole number.
WHOLE_FLOATS = 2.0**23


def cast(x: Tensor, dtype: DTypeLike) -> Tensor:
    """A float is rounded to the nearest integer, ties to even, and saturates."""
    target = np.dtype(dtype)
    if x.dtype == target:
        return x
    if target == np.bool_ and x.is_float:
        return elementwise("LOGICAL_NOT", elementwise("EQUAL", x, 0))
    if x.dtype == np.bool_ and target.kind == "f":
        x = cast(x, np.int8)
    return x.graph.add("CAST", [x], target, x.shape)


def select(condition: Tensor, if_true: Operand, if_false: Operand) -> Tensor:
    return elementwise("SELECT", condition, if_true, if_false)


def clamp(x: Tensor, low: float, high: float) -> Tensor:
    if x.dtype == np.int32:
        limits = np.iinfo(np.int32)
        above = elementwise("MAXIMUM", x, low) if low > limits.min else x
        return elementwise("MINIMUM", above, high) if high < limits.max else above
    with np.errstate(over="ignore"):
        least, most = (list(np.array(end, x.dtype).tobytes()) for end in (low, high))
    return x.graph.add(
        "CLAMP", [x], x.dtype, x.shape, min_val=least, max_val=most, nan_mode="PROPAGATE"
    )


def divide(dividend: Tensor, divisor: Tensor) -> Tensor:
    """Integers round towards zero."""
    if not dividend.is_float:
        return elementwise("INTDIV", dividend, divisor)
    if divisor.values is None:
        return dividend * elementwise("RECIPROCAL", divisor)
    with np.errstate(divide="ignore"):
        return dividend * (1 / divisor.values)


def square_root(x: Tensor) -> Tensor:
    return elementwise("RECIPROCAL", elementwise("RSQRT", x))


def truncate(x: Tensor) -> Tensor:
    return select(x < 0, elementwise("CEIL", x), elementwise("FLOOR", x))


def round_to_even(x: Tensor) -> Tensor:
    wide = cast(x, np.float32)
    is_small = elementwise("ABS", wide) < WHOLE_FLOATS
    rounded = cast(cast(select(is_small, wide, 0), np.int32), np.float32)
    return cast(select(is_small, rounded, wide), x.dtype)


def sign(x: Tensor) -> Tensor:
    return cast(x > 0, x.dtype) - cast(x < 0, x.dtype)


def remainder(dividend: Tensor, divisor: Tensor, follows_divisor: bool) -> Tensor:
    """Its sign is that of the dividend, or else that of the divisor."""
    quotient = divide(dividend, divisor)
    rest = dividend - divisor * (truncate(quotient) if quotient.is_float else quotient)
    if not follows_divisor:
        return rest
    return select(sign(rest) * sign(divisor) < 0, rest + divisor, rest)


def power(base: Tensor, exponent: Tensor) -> Tensor:
    """TOSA's POW takes no negative base, so whole exponents are multiplied out."""
    known = np.unique(exponent.values if exponent.values is not None else [])
    number = float(known[0]) if len(known) == 1 else math.nan
    if abs(number) == 0.5:
        return square_root(base) if number > 0 else elementwise("RSQRT", base)
    if not number.is_integer() or number == 0:
        dtype = base.dtype if base.is_float else np.float32
        return cast(elementwise("POW", cast(base, dtype), cast(exponent, dtype)), base.dtype)
    result = base
    for digit in f"{int(abs(number)):b}"[1:]:
        result = result * result * base if digit == "1" else result * result
    return result if number > 0 else elementwise("RECIPROCAL", result)


def reduce(kind: str, x: Tensor, axes: Iterable[int]) -> Tensor:
    """The axes stay, with an extent of 1."""
    attributes = {"nan_mode": "PROPAGATE"} if kind in ("REDUCE_MAX", "REDUCE_MIN") else {}
    for axis in sorted(axis % x.rank for axis in axes):
        if x.shape[axis] > 1:
            shape = with_extent(x.shape, axis, 1)
            x = x.graph.add(kind, [x], x.dtype, shape, axis=axis, **attributes)
    return x


def mean(x: Tensor, axes: Iterable[int]) -> Tensor:
    wide = cast(x, np.float32) if x.is_float else x
    total = reduce("REDUCE_SUM", wide, axes)
    count = math.prod(x.shape) // math.prod(total.shape)
    return cast(divide(total, x.graph.constant(count, total.dtype)), x.dtype)


def softmax(x: Tensor, axis: int) -> Tensor:
    powers = elementwise("EXP", x - reduce("REDUCE_MAX", x, [axis]))
    return divide(powers, reduce("REDUCE_SUM", powers, [axis]))


def log_softmax(x: Tensor, axis: int) -> Tensor:
    shifted = x - reduce("REDUCE_MAX", x, [axis])
    return shifted - elementwise("LOG", reduce("REDUCE_SUM", elementwise("EXP", shifted), [axis]))


def standardize(x: Tensor, axes: Iterable[int], epsilon: float) -> Tensor:
    """To a mean of 0 and a variance of 1 along the axes."""
    along = list(axes)
    wide = cast(x, np.float32)
    centred = wide - mean(wide, along)
    scale = elementwise("RSQRT", mean(centred * centred, along) + epsilon)
    return cast(centred * scale, x.dtype)


def _padded_along(x: Tensor, axis: int, before: int, after: int) -> Tensor:
    return pad(
        x, [(before, after) if each == axis % x.rank else (0, 0) for each in range(x.rank)], 0
    )


def cumulative_sum(x: Tensor, axis: int, is_exclusive: bool, is_reversed: bool) -> Tensor:
    """By adding the sums so far to themselves at twice the distance, again and again."""
    if is_reversed:
        return reverse(cumulative_sum(reverse(x, axis), axis, is_exclusive, False), axis)
    extent = x.shape[axis]
    sums = narrow(_padded_along(x, axis, int(is_exclusive), 0), axis, 0, extent)
    for doubling in range((extent - 1).bit_length()):
        sums = sums + narrow(_padded_along(sums, axis, 2**doubling, 0), axis, 0, extent)
    return sums


def local_response_norm(
    x: Tensor, axis: int, size: int, *, bias: float, alpha: float, beta: float
) -> Tensor:
    """x / (bias + alpha * the sum of `size` neighbouring squares) ** beta"""
    squares = _padded_along(x * x, axis, (size - 1) // 2, size // 2)
    terms = [narrow(squares, axis, start, x.shape[axis]) for start in range(size)]
    return x * elementwise("POW", sum(terms[1:], terms[0]) * alpha + bias, -beta)
