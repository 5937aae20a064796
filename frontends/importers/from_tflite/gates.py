"""The sigmoid and the tanh of LiteRT's integer LSTM, step by step in their 16-bit fixed point.

A number with `n` whole bits is an int32 that holds 2 ** (15 - n) times its value.
"""

import math

from ..tosa.arithmetic import clamp, select
from ..tosa.graph import Operand, Tensor, elementwise
from .operation import shift_rounding_away

BITS = 15
ONE = 2**BITS - 1
# Beyond this, the exponential of a negative number is taken as 0.
LARGEST_MAGNITUDE = 32


def _fixed(value: float, whole_bits: int = 0) -> int:
    return round(value * 2 ** (BITS - whole_bits))


def _times(left: Operand, right: Operand) -> Tensor:
    return elementwise("MUL", left, right, shift=BITS)


def _doubled(x: Tensor, times: int) -> Tensor:
    return clamp(x * 2**times, -ONE - 1, ONE)


def _exp_near_zero(x: Tensor) -> Tensor:
    """From -1/4 to 0, by Taylor's series around -1/8."""
    t = x + _fixed(1 / 8)
    square = _times(t, t)
    higher = shift_rounding_away(_times(square, square), 2) + _times(square, t)
    series = t + shift_rounding_away(_times(higher, _fixed(1 / 3)) + square, 1)
    centre = _fixed(math.exp(-1 / 8))
    return elementwise("MINIMUM", _times(series, centre) + centre, ONE)


def _exp_of_negative(x: Tensor, whole_bits: int) -> Tensor:
    """What lies beyond the nearest quarter gives a factor for each of its bits."""
    quarter = _fixed(1 / 4, whole_bits)
    near = (x & (quarter - 1)) - quarter
    result = _exp_near_zero(near * 2**whole_bits)
    rest = near - x
    for exponent in range(-2, min(whole_bits, 5)):
        has_bit = (rest & _fixed(2.0**exponent, whole_bits)) > 0
        result = select(has_bit, _times(result, _fixed(math.exp(-(2.0**exponent)))), result)
    if 2**whole_bits > LARGEST_MAGNITUDE:
        result = select(x < -_fixed(LARGEST_MAGNITUDE, whole_bits), 0, result)
    return result


def _two_over_one_plus(x: Tensor) -> Tensor:
    """With 2 whole bits, by three of Newton's steps."""
    half_divisor = elementwise("ARITHMETIC_RIGHT_SHIFT", x + ONE, 1, round=True)
    estimate = _times(half_divisor, _fixed(-32 / 17, 2)) + _fixed(48 / 17, 2)
    for _ in range(3):
        error = _fixed(1, 2) - _times(half_divisor, estimate)
        estimate = estimate + _doubled(_times(estimate, error), 2)
    return estimate


def sigmoid(x: Tensor, whole_bits: int) -> Tensor:
    magnitude = elementwise("ABS", x)
    above = _doubled(_two_over_one_plus(_exp_of_negative(-magnitude, whole_bits)), 1)
    return select(x > 0, above, select(x < 0, ONE - above, _fixed(1 / 2)))


def tanh(x: Tensor, whole_bits: int) -> Tensor:
    # With one more whole bit, the same integer is twice the number.
    power = _exp_of_negative(-elementwise("ABS", x), whole_bits + 1)
    above = _doubled(_two_over_one_plus(power) - _fixed(1, 2), 2)
    return select(x > 0, above, select(x < 0, -above, 0))
