"""Quantised operators that Arm's converter lacks, or rounds otherwise than LiteRT does."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ..tosa import layout
from ..tosa.arithmetic import cast, clamp, reduce
from ..tosa.graph import Array, Tensor, elementwise
from ..tosa.quantized import (
    UNSIGNED_OFFSET,
    centred,
    look_up,
    rescale,
    rescale_int48,
    stored_type,
    stored_values,
)
from ..tosa.resizing import Sampling, even_sampling, resize_linear, resize_nearest
from ..tosa.windows import pool
from . import litert
from .operation import Operation, OwnLowering, multiply_quantized, round_away, shift_rounding_away

BYTE_TYPES = ("int8", "uint8")
FUNCTIONS = (
    *("ABS", "COS", "ELU", "EXP", "HARD_SWISH", "LEAKY_RELU", "LOG", "LOGISTIC"),
    *("RELU_0_TO_1", "RSQRT", "SIN", "SQRT", "TANH"),
)
# LiteRT resizes signed integers with positions of so many bits.
POSITION_BITS = 10
INT16_STEPS = 65535


def by_table(operation: Operation) -> Tensor | None:
    if (
        operation.type_of(0) not in BYTE_TYPES
        or operation.model.type_name(operation.output) not in BYTE_TYPES
    ):
        return None
    return look_up(
        operation.input(), stored_values(litert.table_of(operation.model, operation.operator))
    )


def requantize(operation: Operation) -> Tensor | None:
    """Between int8 and uint8 of the same meaning, the graph's int8 stays as it is."""
    source, target = operation.inputs[0], operation.output
    types = {operation.type_of(0), operation.model.type_name(target)}
    if "int32" in types and "float32" not in types:
        x = centred(operation.input(), operation.zero_point(source))
        scale = float(operation.scale(source)) / float(operation.scale(target))
        wide = multiply_quantized(x, scale, np.int32) + operation.zero_point(target)
        return rescale(wide, 1, stored_type(operation.model.dtype(target)))
    if "uint8" not in types or not types <= set(BYTE_TYPES):
        return None
    is_same = all(of(source) == of(target) for of in (operation.scale, operation.zero_point))
    return operation.input() if is_same else by_table(operation)


def concatenate(operation: Operation) -> Tensor | None:
    """Parts with another scale are rounded to the output's."""
    output = operation.output
    if operation.type_of(0) not in BYTE_TYPES or operation.model.scaling(output) is None:
        return None
    wanted = (operation.scale(output), operation.zero_point(output))
    scalings = [
        (operation.scale(number), operation.zero_point(number)) for number in operation.inputs
    ]
    if all(scaling == wanted for scaling in scalings):
        return None
    parts = []
    for index, (scale, zero_point) in enumerate(scalings):
        # In fp32, and on the unsigned values, as LiteRT does it.
        ratio = scale * (np.float32(1) / wanted[0])
        reals = (
            np.arange(256, dtype=np.float32) * ratio
            - np.float32(zero_point + UNSIGNED_OFFSET) * ratio
        )
        table = (round_away(reals) + wanted[1]).clip(-128, 127)
        part = operation.input(index)
        parts.append(part if (scale, zero_point) == wanted else look_up(part, table))
    return operation.activated(layout.concat(parts, operation.options.axis))


def average_pool(operation: Operation) -> Tensor | None:
    """A half rounds away from the stored zero, which for a uint8 is its least value."""
    if operation.type_of(0) != "uint8":
        return None
    x, options = operation.input(), operation.options
    window = operation.window(x, (options.filterHeight, options.filterWidth))
    return operation.activated(pool("AVG_POOL2D", x, window, -UNSIGNED_OFFSET))


def _samplings(operation: Operation) -> list[Sampling]:
    options = operation.options
    mode = (
        "half_pixel"
        if options.halfPixelCenters
        else "align_corners"
        if options.alignCorners
        else "asymmetric"
    )
    sizes = zip(operation.input().shape[1:3], operation.shape[1:3], strict=True)
    return [even_sampling(inputs, outputs, mode) for inputs, outputs in sizes]


def _in_position_bits(sampling: Sampling, is_centred: bool) -> Sampling:
    whole = 1 << POSITION_BITS
    step = int(sampling.step * whole + Fraction(1, 2))
    start = step // 2 - whole // 2 if is_centred else 0
    return Sampling(sampling.outputs, Fraction(start, whole), Fraction(step, whole))


def resize_bilinear(operation: Operation) -> Tensor:
    x, samplings = operation.input(), _samplings(operation)
    if x.is_float:
        return resize_linear(x, samplings)
    if operation.type_of(0) == "uint8":
        parts = samplings[0].parts * samplings[1].parts
        # A shade more keeps a half from rounding down, for a multiplier that was rounded down.
        unsigned = resize_linear(x, samplings) + UNSIGNED_OFFSET * parts
        return rescale(unsigned, (1 + 2**-29) / parts, np.int8, (0, -UNSIGNED_OFFSET))
    samplings = [_in_position_bits(each, operation.options.halfPixelCenters) for each in samplings]
    bits = (samplings[0].parts * samplings[1].parts).bit_length() - 1
    sums = resize_linear(x, samplings)
    if x.dtype == np.int16:  # Here a negative half rounds up, and in LiteRT down.
        return rescale_int48(sums, 2**-bits, np.int16)
    return cast(shift_rounding_away(sums, bits) if bits else sums, x.dtype)


def resize_to_nearest(operation: Operation) -> Tensor:
    options = operation.options
    rounds_down = not options.halfPixelCenters and not options.alignCorners
    shift = Fraction(-1, 2) if rounds_down else Fraction(0)
    return resize_nearest(
        operation.input(), [each.shifted(shift) for each in _samplings(operation)]
    )


def _interpolation_table(function: Callable[[Array], Array], start: float, end: float) -> Array:
    """LiteRT's 513 entries in Q15. Each is moved by half of the error midway to the next."""
    samples = function(np.linspace(start, end, 1025, dtype=np.float32)) * np.float32(32768)
    entries, midways = samples[::2], samples[1::2]
    errors = round_away((entries[1:] + round_away(entries[:-1])) / 2) - round_away(midways)
    return np.asarray(
        (round_away(entries) - np.append(round_away(errors / 2), 0)).clip(-32768, 32767)
    )


def _interpolated(x: Tensor, table: Array) -> Tensor:
    narrow = cast(clamp(x, -32768, 32767), np.int16)
    return elementwise("ARITHMETIC_RIGHT_SHIFT", look_up(narrow, table), 7, round=True)


def softmax(operation: Operation) -> Tensor | None:
    """Of int16: a table of exponentials from -10 to 0, and one of 1 / (1 + x) from 0 to 1."""
    if operation.type_of(0) != "int16":
        return None
    x = cast(operation.input(), np.int32)
    scale = float(operation.scale(operation.inputs[0]) * np.float32(operation.options.beta)) / (
        10 / INT16_STEPS
    )
    exponents = multiply_quantized(x - reduce("REDUCE_MAX", x, [-1]), scale, np.int32)
    powers = _interpolated(exponents + 32767, _interpolation_table(np.exp, -10, 0))
    total = reduce("REDUCE_SUM", powers, [-1])
    zeros = elementwise("CLZ", total)
    # From 1 to 2, with 16 bits after the point.
    mantissa = elementwise(
        "ARITHMETIC_RIGHT_SHIFT",
        elementwise("LOGICAL_LEFT_SHIFT", total, zeros - 1),
        14,
        round=True,
    )
    reciprocal = _interpolated(
        mantissa - (3 << 15), _interpolation_table(lambda each: 1 / (1 + each), 0, 1)
    )
    shares = elementwise("ARITHMETIC_RIGHT_SHIFT", powers * reciprocal, 31 - zeros, round=True)
    return cast(clamp(shares, 0, 32767), np.int16)


LOWERINGS: dict[str, OwnLowering] = {
    **dict.fromkeys(FUNCTIONS, by_table),
    "AVERAGE_POOL_2D": average_pool,
    "CONCATENATION": concatenate,
    "QUANTIZE": requantize,
    "RESIZE_BILINEAR": resize_bilinear,
    "RESIZE_NEAREST_NEIGHBOR": resize_to_nearest,
    "SOFTMAX": softmax,
}
