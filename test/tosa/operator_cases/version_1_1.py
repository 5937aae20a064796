"""The operators, ranks and int64 that TOSA 1.1 adds."""

from dataclasses import replace

import numpy as np

from .case import Case, set_attribute, set_shape, set_type, set_values
from .dot_products import FP32, INT8, sum_of_products
from .graph import (
    Block,
    Graph,
    Operator,
    Tensor,
    constant,
    drawn,
    one_operator,
    result,
    tensor,
    zero_point,
)


def in_1_1(name, inputs, *outputs, **attributes):
    return replace(one_operator(name, inputs, *outputs, **attributes), version="1.1")


def argmins():
    rules = [set_attribute("axis", 3, "axis is 3, and must be at least 0 and below the rank, 3")]
    for dtype, index_type, axis in (
        ("int8", "int32", 1),
        ("fp32", "int64", 2),
        ("int64", "int64", 0),
    ):
        x = drawn("input", dtype, (4, 9, 5), within=(-4, 2))
        output = result(index_type, x.values.argmin(axis))
        graph = in_1_1("ARGMIN", [x], output, axis=axis, nan_mode="PROPAGATE")
        yield Case(f"{dtype} to {index_type}", graph, illegal=rules if axis == 1 else [])


def product(name, mode, a_shape, b_shape):
    def combine(left, right):
        return left @ (right.swapaxes(-1, -2) if name == "MATMUL_T" else right)

    a, b = drawn("A", mode.input, a_shape), drawn("B", mode.weight, b_shape)
    a_zp, b_zp = zero_point("A_zp", mode.input, 127), zero_point("B_zp", mode.weight, -3)
    output = sum_of_products(mode, combine, a.values - a_zp.values, b.values - b_zp.values)
    return in_1_1(name, [a, b, a_zp, b_zp], output)


def products():
    yield Case("rank 2", product("MATMUL", INT8, (7, 13), (13, 5)))
    yield Case(
        "both factors broadcast",
        product("MATMUL", FP32, (2, 1, 7, 13), (3, 13, 5)),
        illegal=[set_shape("A", (2, 2, 7, 13), "do not broadcast")],
    )
    yield Case(
        "int8",
        product("MATMUL_T", INT8, (2, 7, 13), (2, 5, 13)),
        illegal=[set_shape("B", (2, 5, 12), "'B' has shape [2, 5, 12], and must have [2, 5, 13]")],
    )
    yield Case("one B for all", product("MATMUL_T", FP32, (3, 7, 13), (1, 5, 13)))


def row_gathers():
    values = drawn("values", "int8", (2, 6, 19))
    for index_type in ("int32", "int64"):
        indices = tensor("indices", index_type, [[4, 0], [1, 2]])
        rows = values.values[np.arange(2)[:, None], [[4, 5, 0, 1], [1, 2, 2, 3]]]
        inputs = [values, indices, constant("row_count", "int32", [2])]
        yield Case(
            index_type,
            in_1_1("ROW_GATHER", inputs, result("int8", rows)),
            illegal=[set_shape("output", (2, 4, 18), "must have [2, 4, 19]")],
            unpredictable=[set_values("indices", [0, 5], "must be from 0 to 4")],
        )


def wide_integers():
    a, b = (
        drawn(name, "int64", (3, 17), within=(-(2**61), 2**61)) for name in ("input1", "input2")
    )
    yield Case(
        "int64",
        in_1_1("ADD", [a, b], result("int64", a.values + b.values)),
        illegal=[set_type("input2", "int32", "'input2' is int32, and must be int64")],
        unpredictable=[set_values("input1", 2**63 - 1, "overflows int64")],
    )
    yield Case("int64", in_1_1("GREATER", [a, b], result("bool", a.values > b.values)))
    largest = result("int64", a.values.max(1, keepdims=True))
    yield Case("int64", in_1_1("REDUCE_MAX", [a], largest, axis=1, nan_mode="PROPAGATE"))
    yield Case("int64 to int32", in_1_1("CAST", [a], result("int32", a.values.astype("int32"))))


def computed_shape():
    """[2, 3] and [3, 1] make [6, 3], which is then divided by [4, 1] and rounded up."""
    x = drawn("input", "int8", (3, 2))
    first, second, divisor = (
        constant(name, "shape", values)
        for name, values in (("first", [2, 3]), ("second", [3, 1]), ("divisor", [4, 1]))
    )
    times, shape = (Tensor(name, "shape", (2,), np.array([], int)) for name in ("times", "shape"))
    output = result("int8", x.values.reshape(2, 3))
    operators = [
        Operator("MUL_SHAPE", [first, second], [times]),
        Operator("DIV_CEIL_SHAPE", [times, divisor], [shape]),
        Operator("RESHAPE", [x, shape], [output]),
    ]
    return Graph(Block("main", [x], operators, [output]), version="1.1")


def cases():
    yield from argmins()
    yield from products()
    yield from row_gathers()
    yield from wide_integers()
    yield Case("to a computed shape", computed_shape())
