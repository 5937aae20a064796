"""The convolutions and MATMUL. Strides, dilations and padding differ from axis to axis."""

from typing import NamedTuple

import numpy as np

from .case import Case, set_attribute, set_shape, set_type, set_values
from .element_types import is_float, limits, summation_error
from .graph import as_constant, constant, drawn, one_operator, result, tensor, zero_point


class Mode(NamedTuple):
    input: str
    weight: str
    accumulator: str
    output: str

    def __str__(self):
        return f"{self.input} x {self.weight} to {self.output} in {self.accumulator}"


INT8 = Mode("int8", "int8", "int32", "int32")
INT16 = Mode("int16", "int8", "int48", "int48")
FP32 = Mode("fp32", "fp32", "fp32", "fp32")
MODES_OF_ALL = [
    Mode("fp16", "fp16", "fp16", "fp16"),
    Mode("fp8e4m3", "fp8e4m3", "fp16", "fp16"),
    Mode("fp8e5m2", "fp8e5m2", "fp16", "fp16"),
    FP32,
]
CONVOLUTION_MODES = [
    INT8,
    Mode("int8", "int4", "int32", "int32"),
    INT16,
    Mode("fp16", "fp16", "fp32", "fp16"),
    Mode("bf16", "bf16", "fp32", "bf16"),
    *MODES_OF_ALL,
]
MATMUL_MODES = [
    INT8,
    Mode("int16", "int16", "int48", "int48"),
    Mode("fp16", "fp16", "fp32", "fp32"),
    Mode("bf16", "bf16", "fp32", "fp32"),
    *MODES_OF_ALL,
]


def sum_of_products(mode, combine, x, weight, bias=0):
    """The result of `combine(x, weight) + bias`, where `combine` adds up products."""
    total = combine(x, weight) + bias
    if not is_float(mode.output):
        return result(mode.output, total)
    magnitude = combine(abs(x), abs(weight)) + np.abs(bias)
    terms = combine(np.ones_like(x), np.ones_like(weight)) + 1
    # The sum is narrowed to the output's type, and rounded again with the bias.
    narrowing = summation_error(magnitude, 2, mode.output)
    error = summation_error(magnitude, terms, mode.accumulator) + narrowing
    return result(mode.output, total, error=error)


def operands(mode, input_shape, weight_shape, biases):
    """The input, weight, bias and two zero points."""
    bias_range = None if is_float(mode.output) else [end // 2 for end in limits(mode.output)]
    return [
        drawn("input", mode.input, input_shape),
        as_constant(drawn("weight", mode.weight, weight_shape)),
        as_constant(drawn("bias", mode.output, [biases], bias_range)),
        zero_point("input_zp", mode.input, -128),
        zero_point("weight_zp", mode.weight, 11),
    ]


def convolution(name, mode, inputs, combine, **attributes):
    x, weight, bias, input_zp, weight_zp = (each.values for each in inputs)
    output = sum_of_products(mode, combine, x - input_zp, weight - weight_zp, bias)
    return one_operator(name, inputs, output, **attributes, acc_type=mode.accumulator.upper())


def windows(x, kernel, pad, stride, dilation):
    """For each position in the kernel, that position and what it meets for each output pixel."""
    padded = np.pad(x, [(0, 0), *np.reshape(pad, (-1, 2)), (0, 0)])
    travel = np.array(padded.shape[1:-1]) - (np.array(kernel) - 1) * dilation
    for position in np.ndindex(*kernel):
        first = np.multiply(position, dilation)
        yield position, padded[(slice(None), *map(slice, first, first + travel, stride))]


def dense(name, mode, inputs, **geometry):
    def combine(x, weight):
        seen = windows(x, weight.shape[1:-1], **geometry)
        return sum(pixels @ weight[(slice(None), *position)].T for position, pixels in seen)

    return convolution(name, mode, inputs, combine, **geometry)


def conv2d(mode, biases=5):
    inputs = operands(mode, (2, 6, 5, 3), (5, 3, 2, 3), biases)
    return dense("CONV2D", mode, inputs, pad=[1, 2, 0, 1], stride=[2, 1], dilation=[1, 2])


def conv3d(mode):
    inputs = operands(mode, (1, 4, 3, 5, 2), (5, 2, 3, 2, 2), biases=5)
    geometry = {"pad": [1, 0, 1, 1, 0, 2], "stride": [2, 1, 1], "dilation": [2, 1, 3]}
    return dense("CONV3D", mode, inputs, **geometry)


def depthwise_conv2d(mode):
    geometry = {"pad": [1, 2, 0, 1], "stride": [2, 1], "dilation": [1, 2]}

    def combine(x, weight):
        seen = windows(x, weight.shape[:2], **geometry)
        total = sum(pixels[..., None] * weight[position] for position, pixels in seen)
        return total.reshape(*total.shape[:3], -1)

    inputs = operands(mode, (2, 6, 5, 3), (3, 2, 3, 2), biases=6)
    return convolution("DEPTHWISE_CONV2D", mode, inputs, combine, **geometry)


def transpose_conv2d(mode):
    # The top row and the right column are cut off, and the other two sides grow.
    out_pad, stride = [-1, 2, 1, -1], [2, 3]

    def combine(x, weight):
        batch, height, breadth, _ = x.shape
        rows, columns = stride[0] * np.arange(height), stride[1] * np.arange(breadth)
        filters, kernel_height, kernel_width, _ = weight.shape
        shape = (batch, rows[-1] + kernel_height, columns[-1] + kernel_width, filters)
        total = np.zeros(shape, x.dtype)
        for ky, kx in np.ndindex(kernel_height, kernel_width):
            total[:, rows[:, None] + ky, columns + kx] += x @ weight[:, ky, kx].T
        return np.pad(total[:, 1:, :-1], [(0, 0), (0, 2), (1, 0), (0, 0)])

    inputs = operands(mode, (1, 3, 3, 3), (5, 3, 2, 3), biases=5)
    return convolution("TRANSPOSE_CONV2D", mode, inputs, combine, out_pad=out_pad, stride=stride)


def convolution_rules(graph):
    (operator,) = graph.main.operators
    attributes = operator.attributes
    batch, height, *rest = operator.outputs[0].shape
    taller = [batch, height + 1, *rest]
    rules = [
        set_shape("output", taller, f"'output' has shape {taller}, and must have"),
        set_shape("bias", [2], "the bias has 2 values, and must have 1 or"),
        set_shape("input", [*operator.inputs[0].shape[:-1], 4], "'weight' has shape"),
        set_attribute("stride", [0, *attributes["stride"][1:]], "no value may be below 1"),
        set_attribute("acc_type", "INT48", "its types are int8 x int8 -> int32 (sum in int48)"),
    ]
    if operator.name == "TRANSPOSE_CONV2D":
        return [*rules, set_attribute("out_pad", [-3, 4, 1, -1], "above minus the kernel's")]
    before, after, *others = attributes["pad"]
    return [
        *rules,
        set_attribute("pad", [-1, before + after + 1, *others], "no value may be below 0"),
        set_attribute("pad", [before, after + 1, *others], "not a multiple of the stride, 2"),
        set_attribute("dilation", [0, *attributes["dilation"][1:]], "dilation is [0,"),
    ]


def convolutions():
    for build in (conv2d, conv3d, depthwise_conv2d, transpose_conv2d):
        for mode in CONVOLUTION_MODES:
            graph = build(mode)
            rules = {}
            if mode == INT8:
                overflow = set_values("bias", limits("int32")[1], "overflows int32")
                rules = {"illegal": convolution_rules(graph), "unpredictable": [overflow]}
            elif mode == INT16:
                offset = set_values("input_zp", 1, "input_zp is 1, and must be 0 for int16")
                rules = {"illegal": [offset]}
            yield Case(str(mode), graph, **rules)
    yield Case("one bias for all channels", conv2d(INT8, biases=1))
    x, weight, bias, *zero_points = operands(INT8, (1, 4, 4, 9), (5, 1, 1, 9), biases=5)
    fed = [tensor(each.name, each.dtype, each.values) for each in (x, weight, bias)]
    geometry = {"pad": [0, 0, 0, 0], "stride": [1, 1], "dilation": [1, 1]}
    yield Case("weights given at run time", dense("CONV2D", INT8, fed + zero_points, **geometry))


def matmul(mode):
    a, b = drawn("A", mode.input, (2, 7, 13)), drawn("B", mode.weight, (2, 13, 5))
    a_zp, b_zp = zero_point("A_zp", mode.input, 127), zero_point("B_zp", mode.weight, -3)
    output = sum_of_products(mode, np.matmul, a.values - a_zp.values, b.values - b_zp.values)
    return one_operator("MATMUL", [a, b, a_zp, b_zp], output)


def matmuls():
    rules = {
        "int8": [
            set_shape("B", (2, 12, 5), "'B' has shape [2, 12, 5], and must have [2, 13, 5]"),
            set_shape("output", (2, 5, 7), "[2, 5, 7], and must have [2, 7, 5]"),
            set_type("output", "int8", "its types are int8 x int8 -> int8"),
        ],
        "int16": [set_values("B_zp", 1, "B_zp is 1, and must be 0 for int16")],
    }
    for mode in MATMUL_MODES:
        yield Case(str(mode), matmul(mode), illegal=rules.get(mode.input, []))
    # The products are 2^24, 1 and -2^24. fp32 loses the 1 unless the large ones are added first,
    # so the specification allows 0 or 1, and docs/verification.md promises the order that gives 0.
    a, b = tensor("A", "fp32", [[[2**24, 1, -(2**24)]]]), tensor("B", "fp32", np.ones((1, 3, 1)))
    zero_points = [constant(name, "fp32", [0]) for name in ("A_zp", "B_zp")]
    in_order = one_operator("MATMUL", [a, b, *zero_points], result("fp32", [[[0]]]))
    yield Case("summed in order", in_order)


def late_bias():
    """The sum, 2049, narrows to 2048 before the bias is added. The bias first would give 2050."""
    inputs = [
        tensor("input", "fp16", [[[[2048, 1]]]]),
        constant("weight", "fp16", [[[[1, 1]]]]),
        *(
            constant(name, "fp16", [value])
            for name, value in (("bias", 1), ("input_zp", 0), ("weight_zp", 0))
        ),
    ]
    window = {"pad": [0] * 4, "stride": [1, 1], "dilation": [1, 1]}
    return one_operator("CONV2D", inputs, result("fp16", [[[[2048]]]]), **window, acc_type="FP32")


def cases():
    yield from convolutions()
    yield Case("narrowed before the bias", late_bias())
    yield from matmuls()
