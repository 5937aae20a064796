"""TOSA 1.1's block-scaled tensors, in which each 32 values of a row share a power of two."""

from dataclasses import replace

import numpy as np

from .case import Case, set_attribute, set_shape
from .dot_products import FP32, sum_of_products
from .element_types import FLOAT_FORMATS, rounded
from .graph import Block, Graph, Operator, Storage, Tensor, constant, drawn, result, tensor
from .version_1_1 import in_1_1

BLOCK = 32
TYPES = ("fp4e2m1", "fp6e2m3", "fp6e3m2", "fp8e4m3", "fp8e5m2", "mxint8")
# The small NPU must hold a block of each operand.
SMALL_SRAM_BYTES = 512


def blocks_of(shape):
    return (*shape[:-1], shape[-1] // BLOCK)


def drawn_scales(name, shape):
    return 2.0 ** drawn(name, "int8", blocks_of(shape), within=(-6, 6)).values


def scaled_constant(name, dtype, shape):
    largest = FLOAT_FORMATS[dtype].largest
    values = drawn(name, dtype, shape, within=(-largest, largest))
    return replace(values, storage=Storage.CONSTANT, scales=drawn_scales(name, shape))


def numbers_of(scaled):
    return scaled.values * np.repeat(scaled.scales, BLOCK, axis=-1)


def apart(scaled):
    """The values and the scales, as the _BLOCK_SCALED operators take them."""
    shape = blocks_of(scaled.shape)
    scales = Tensor(f"{scaled.name}_scale", "fp8ue8m0", shape, scaled.scales, scaled.storage)
    return [replace(scaled, scales=None), scales]


def quantized(dtype, shape):
    """An fp32 input, and what a cast makes of it.

    Each block has the type's largest number times its scale, so no other scale would do.
    """
    largest = FLOAT_FORMATS[dtype].largest
    unscaled = drawn("input", "fp32", shape, within=(-largest, largest)).values
    unscaled[..., 5::BLOCK] = largest
    scales = drawn_scales("input", shape)
    x = tensor("input", "fp32", unscaled * np.repeat(scales, BLOCK, axis=-1))
    return x, Tensor("scaled", dtype, shape, rounded(unscaled, dtype), scales=scales)


def chain(x, *operators):
    return Graph(Block("main", [x], list(operators), operators[-1].outputs), version="1.1")


def casts():
    for dtype in TYPES:
        x, scaled = quantized(dtype, (3, 64))
        output = result("fp32", numbers_of(scaled))
        graph = chain(x, Operator("CAST", [x], [scaled]), Operator("CAST", [scaled], [output]))
        yield Case(f"through {dtype}", graph, small_sram_bytes=SMALL_SRAM_BYTES)
        stored = scaled_constant("weights", dtype, (3, 64))
        graph = in_1_1("CAST", [stored], result("fp32", numbers_of(stored)))
        yield Case(f"a constant of {dtype}", graph, small_sram_bytes=SMALL_SRAM_BYTES)


def casts_with_operands():
    x, scaled = quantized("fp4e2m1", (3, 64))
    size = {"block_size": "BLOCK_SIZE_32"}
    graph = chain(
        x,
        Operator("CAST_TO_BLOCK_SCALED", [x], apart(scaled), size),
        Operator(
            "CAST_FROM_BLOCK_SCALED", apart(scaled), [result("fp32", numbers_of(scaled))], size
        ),
    )
    rules = {
        "CAST_TO_BLOCK_SCALED": [
            set_attribute("block_size", "BLOCK_SIZE_1", "must be BLOCK_SIZE_32"),
            set_shape("scaled_scale", (3, 1), "has shape [3, 1], and must have [3, 2]"),
            set_shape("input scaled", (3, 48), "must be a multiple of the block's size, 32"),
        ],
        "CAST_FROM_BLOCK_SCALED": [set_shape("output", (3, 32), "must have [3, 64]")],
    }
    for name, illegal in rules.items():
        yield Case("fp4e2m1", graph, illegal, about=name, small_sram_bytes=SMALL_SRAM_BYTES)


def times_transposed(a, b):
    return a @ b.swapaxes(-1, -2)


def products():
    zero_points = [constant(name, "fp32", [0]) for name in ("A_zp", "B_zp")]
    for dtype in TYPES:
        x, a = quantized("fp8e4m3", (2, 5, 96))
        b = scaled_constant("B", dtype, (1, 7, 96))
        output = sum_of_products(FP32, times_transposed, numbers_of(a), numbers_of(b))
        graph = chain(
            x, Operator("CAST", [x], [a]), Operator("MATMUL_T", [a, b, *zero_points], [output])
        )
        yield Case(f"fp8e4m3 x {dtype}", graph, small_sram_bytes=SMALL_SRAM_BYTES)
    a, b = (scaled_constant(name, "fp6e3m2", (2, 5, 64)) for name in "AB")
    output = sum_of_products(FP32, times_transposed, numbers_of(a), numbers_of(b))
    graph = in_1_1(
        "MATMUL_T_BLOCK_SCALED", [*apart(a), *apart(b)], output, block_size="BLOCK_SIZE_32"
    )
    yield Case(
        "with operands of scales", graph, about="MATMUL_T", small_sram_bytes=SMALL_SRAM_BYTES
    )


def convolution():
    def correlate(image, kernels):
        return image[:, :-1] @ kernels[:, 0, 0].T + image[:, 1:] @ kernels[:, 1, 0].T

    x, image = quantized("fp6e2m3", (1, 4, 3, 64))
    weights = scaled_constant("weight", "fp6e2m3", (5, 2, 1, 64))
    bias = constant("bias", "fp32", [1, 2, 3, 4, 5])
    output = sum_of_products(FP32, correlate, numbers_of(image), numbers_of(weights), bias.values)
    window = [
        constant(name, "shape", values)
        for name, values in (("pad", [0] * 4), ("stride", [1, 1]), ("dilation", [1, 1]))
    ]
    size = {"block_size": "BLOCK_SIZE_32"}
    operands = [*apart(image), *apart(weights), bias, *window]
    return chain(
        x,
        Operator("CAST_TO_BLOCK_SCALED", [x], apart(image), size),
        Operator("CONV2D_BLOCK_SCALED", operands, [output], size),
    )


def cases():
    yield from casts()
    yield from casts_with_operands()
    yield from products()
    yield Case("fp6e2m3", convolution(), about="CONV2D", small_sram_bytes=SMALL_SRAM_BYTES)
