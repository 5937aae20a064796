"""TOSA's element types. A test holds any integer as an int64, and any float as a float64."""

from typing import NamedTuple

import numpy as np


class FloatFormat(NamedTuple):
    fraction_bits: int
    least_normal_exponent: int
    largest: float


FLOAT_FORMATS = {
    "fp4e2m1": FloatFormat(fraction_bits=1, least_normal_exponent=0, largest=6),
    "fp6e2m3": FloatFormat(fraction_bits=3, least_normal_exponent=0, largest=7.5),
    "fp6e3m2": FloatFormat(fraction_bits=2, least_normal_exponent=-2, largest=28),
    "mxint8": FloatFormat(fraction_bits=6, least_normal_exponent=0, largest=127 / 64),
    "fp8e4m3": FloatFormat(fraction_bits=3, least_normal_exponent=-6, largest=2.0**9 - 2.0**6),
    "fp8e5m2": FloatFormat(fraction_bits=2, least_normal_exponent=-14, largest=2.0**16 - 2.0**13),
    "fp16": FloatFormat(fraction_bits=10, least_normal_exponent=-14, largest=2.0**16 - 2.0**5),
    "bf16": FloatFormat(fraction_bits=7, least_normal_exponent=-126, largest=2.0**128 - 2.0**120),
    "fp32": FloatFormat(fraction_bits=23, least_normal_exponent=-126, largest=2.0**128 - 2.0**104),
}
INTEGERS = ("int8", "int16", "int32")
FLOATS = ("fp16", "bf16", "fp32")
FP8 = ("fp8e4m3", "fp8e5m2")
# The bits of the types that are stored without gaps.
PACKED_BITS = {"int4": 4, "fp4e2m1": 4, "fp6e2m3": 6, "fp6e3m2": 6}
SCALE_BIAS = 127


def is_float(dtype):
    return dtype in FLOAT_FORMATS


def width(dtype):
    """The bits of an integer type."""
    return 64 if dtype == "shape" else int(dtype.lstrip("uint"))


def limits(dtype):
    """The least and the greatest value of an integer type or of bool."""
    if dtype == "bool":
        return 0, 1
    if dtype == "int4":
        return -7, 7  # TOSA leaves -8 out.
    if dtype.startswith("u"):
        return 0, 2 ** width(dtype) - 1
    return -(2 ** (width(dtype) - 1)), 2 ** (width(dtype) - 1) - 1


def saturated(values, dtype):
    return np.clip(values, *limits(dtype))


def zero_extended(values, dtype):
    return values & (2 ** width(dtype) - 1)


def truncated(values, dtype):
    """The signed numbers that the low bits stand for."""
    half = 2 ** (width(dtype) - 1)
    return zero_extended(values + half, dtype) - half


def ulp(values, dtype):
    """The distance between neighbouring numbers of a float type, at each value."""
    form = FLOAT_FORMATS[dtype]
    magnitude = np.maximum(np.abs(values), 2.0**form.least_normal_exponent)
    exponent = np.frexp(magnitude)[1] - 1
    return np.ldexp(1.0, exponent - form.fraction_bits)


def rounded(values, dtype):
    """The nearest numbers of a float type, with ties to even. fp8e4m3 overflows to NaN."""
    step = ulp(values, dtype)
    nearest = np.rint(values / step) * step
    overflow = np.nan if dtype == "fp8e4m3" else np.copysign(np.inf, nearest)
    return np.where(np.abs(nearest) > FLOAT_FORMATS[dtype].largest, overflow, nearest)


def summation_error(magnitude, terms, dtype):
    """How far a sum of rounded terms can be off in any order, given the sum of their magnitudes."""
    return terms * magnitude * 2.0 ** -(FLOAT_FORMATS[dtype].fraction_bits + 1)


def fp8e4m3_magnitudes():
    """The number that each code from 0 to 127 stands for."""
    exponent, fraction = np.divmod(np.arange(128), 8)
    numbers = np.where(exponent == 0, fraction * 2.0**-9, (8 + fraction) * 2.0 ** (exponent - 10))
    numbers[-1] = np.nan
    return numbers


def packed_float_codes(values, dtype):
    """Below the sign, the codes count the type's numbers from zero upwards."""
    numbers = [0.0]
    while numbers[-1] < FLOAT_FORMATS[dtype].largest:
        numbers.append(numbers[-1] + ulp(numbers[-1], dtype))
    return np.searchsorted(numbers, np.abs(values)) + len(numbers) * np.signbit(values)


def to_storage(values, dtype):
    """An array whose elements have the type's bits, in the next width that NumPy has."""
    if dtype in PACKED_BITS and is_float(dtype):
        return packed_float_codes(values, dtype).astype("u1")
    if dtype == "mxint8":
        return (64 * values).astype("i1")
    if dtype == "fp8ue8m0":
        return (np.log2(values) + SCALE_BIAS).astype("u1")
    if dtype == "bf16":
        return (values.astype("<f4").view("<u4") >> 16).astype("<u2")
    if dtype == "fp8e5m2":
        return (values.astype("<f2").view("<u2") >> 8).astype("u1")
    if dtype == "fp8e4m3":
        codes = np.searchsorted(fp8e4m3_magnitudes(), np.abs(values))
        return (codes + 128 * np.signbit(values)).astype("u1")
    in_numpy = {"int4": "i1", "int48": "<i8", "shape": "<i8", "fp16": "<f2", "fp32": "<f4"}
    return values.astype(in_numpy.get(dtype, dtype))


def from_storage(stored, dtype):
    """The inverse of `to_storage`, for the float types that NumPy lacks."""
    if dtype == "bf16":
        return (stored.view("<u2").astype("<u4") << 16).view("<f4")
    codes = stored.view("u1")
    if dtype == "fp8e5m2":
        return (codes.astype("<u2") << 8).view("<f2")
    return np.where(codes < 128, 1, -1) * fp8e4m3_magnitudes()[codes % 128]
