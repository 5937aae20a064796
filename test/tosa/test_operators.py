"""Runs the cases of operator_cases through tosim, and checks that they leave no operator out."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from operator_cases import CASES
from operator_cases.case import set_attribute, set_values
from operator_cases.control_flow import fibonacci
from operator_cases.files import assert_outputs, graph_text, write_case
from operator_cases.graph import (
    Block,
    Graph,
    Operator,
    Storage,
    constant,
    drawn,
    one_operator,
    result,
    tensor,
)

UNPREDICTABLE, ILLEGAL, UNSUPPORTED = 1, 2, 4


def changes(kind):
    return [
        pytest.param(case, change, id=f"{case}: {change.saying}")
        for case in CASES
        for change in getattr(case, kind)
    ]


def small_npu(case):
    settings = {
        "tiles": 2,
        "mac_array.rows": 4,
        "mac_array.cols": 2,
        "accumulator.size": 64,
        "sram.size": case.small_sram_bytes,
    }
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_legal_case_gives_the_specified_result(tosim, case):
    write_case(case.graph, tosim.folder)
    for name, options in (("default", []), ("small", small_npu(case))):
        tosim("run", "desc.json", "--check", "-o", name, *options)
        assert_outputs(case.graph, tosim.folder / name)


@pytest.mark.parametrize(("case", "change"), changes("illegal"))
def test_an_illegal_case_is_refused_with_the_operator_and_the_rule(tosim, case, change):
    write_case(change.apply(case.graph), tosim.folder)
    saying = [f": {case.operator} that makes '", change.saying]
    tosim.refuses("run", "desc.json", "-o", "out", code=ILLEGAL, saying=saying)


@pytest.mark.parametrize(("case", "change"), changes("unpredictable"))
def test_a_failed_require_is_reported_with_the_operator_and_the_rule(tosim, case, change):
    write_case(change.apply(case.graph), tosim.folder)
    saying = [case.operator, change.saying]
    tosim.refuses("run", "desc.json", "-o", "out", code=UNPREDICTABLE, saying=saying)


@pytest.mark.parametrize(
    ("name", "first", "second", "expected"),
    [
        ("ADD", [2**31 - 1, -(2**31), 1], [1, -1, 1], [2**31 - 1, -(2**31), 2]),
        ("INTDIV", [7, -(2**31), 6], [0, -1, 3], [0, 2**31 - 1, 2]),
        ("LOGICAL_LEFT_SHIFT", [1, 1, 1], [-5, 40, 2], [1, -(2**31), 4]),
    ],
)
def test_keep_going_follows_the_stated_rule(tosim, name, first, second, expected):
    inputs = [tensor("input1", "int32", first), tensor("input2", "int32", second)]
    graph = one_operator(name, inputs, result("int32", expected))
    write_case(graph, tosim.folder)
    tosim.refuses("run", "desc.json", code=UNPREDICTABLE, saying=["layer 'output'"])
    assert (
        "going on past" in tosim("run", "desc.json", "--keep-going", "--check", "-o", "out").stderr
    )
    assert_outputs(graph, tosim.folder / "out")


def test_keep_going_takes_the_nearest_row_for_an_index(tosim):
    values, indices = (
        tensor("values", "int8", [[[1], [2], [3]]]),
        tensor("indices", "int32", [[9, -4]]),
    )
    graph = one_operator("GATHER", [values, indices], result("int8", [[[3], [1]]]))
    write_case(graph, tosim.folder)
    tosim("run", "desc.json", "--keep-going", "--check", "-o", "out")
    assert_outputs(graph, tosim.folder / "out")


def test_a_shape_that_is_divided_by_zero_is_unpredictable(tosim):
    (case,) = (case for case in CASES if case.title == "DIV_SHAPE")
    change = set_values("second", 0, "25 is divided by zero")
    write_case(change.apply(case.graph), tosim.folder)
    tosim.refuses("run", "desc.json", code=UNPREDICTABLE, saying=[change.saying])


@pytest.mark.parametrize("version", ["0.90", "1.1"])
def test_a_shape_cannot_be_doubled_without_end(tosim, version):
    shapes = [tensor(f"shape{power}", "shape", [1] * 2**power) for power in range(12)]
    shapes[0] = constant("shape0", "shape", [1])
    joins = [Operator("CONCAT_SHAPE", [half, half], [whole]) for half, whole in pairwise(shapes)]
    x, y = tensor("x", "int8", [1]), result("int8", [1])
    block = Block("main", [x], [*joins, Operator("IDENTITY", [x], [y])], [y])
    path = tosim.write("graph.json", graph_text(Graph(block, version=version)))
    tosim.refuses("run", path, saying=["'shape11' is past the limit of 1024 values"])


def test_block_scaled_weights_cost_their_bits_and_a_byte_for_each_block(tosim):
    def traffic(dtype):
        (case,) = (case for case in CASES if case.title == f"fp8e4m3 x {dtype}")
        write_case(case.graph, tosim.folder)
        stats = tosim.stats("desc.json", "--set", "tiles=1")
        return stats["dram"]["read_bytes"] - stats["fetch_bytes"]

    # The cast reads its input twice: for the scales, and for the values.
    input_bytes, weights = 2 * (2 * 5 * 96 * 4), 7 * 96
    for dtype, bits in (("fp4e2m1", 4), ("fp6e2m3", 6), ("fp8e5m2", 8)):
        assert traffic(dtype) == input_bytes + weights * bits // 8 + weights // 32


def test_a_scatter_into_a_variable_writes_only_its_rows(tosim):
    cache = replace(drawn("cache", "int8", [1, 500, 64]), storage=Storage.VARIABLE)
    row, entry = tensor("row", "int32", [[7]]), drawn("entry", "int8", [1, 1, 64])
    old = result("int8", cache.values, name="old")
    rows = np.concatenate([cache.values[:, :7], entry.values, cache.values[:, 8:]], axis=1)
    new = result("int8", rows, name="new")
    largest = result("int8", rows.max(1, keepdims=True))
    operators = [
        Operator("VARIABLE", [], [cache]),
        Operator("VARIABLE_READ", [cache], [old]),
        Operator("SCATTER", [old, row, entry], [new]),
        Operator("VARIABLE_WRITE", [new], [cache]),
        Operator("REDUCE_MAX", [new], [largest], {"axis": 1, "nan_mode": "PROPAGATE"}),
    ]
    graph = Graph(Block("main", [row, entry], operators, [largest]))
    write_case(graph, tosim.folder)
    once = tosim.stats("desc.json", "--check", "-o", "out")
    assert_outputs(graph, tosim.folder / "out")
    twice = tosim.stats("desc.json", "--inferences", 2)
    assert twice["dram"]["write_bytes"] - once["dram"]["write_bytes"] < cache.values.size / 10


@pytest.mark.parametrize(
    ("operator", "dtype", "attribute"),
    [("MAXIMUM", "fp32", "nan_mode"), ("RESCALE", "int8", "rounding_mode")],
)
def test_a_mode_must_be_stated(tosim, operator, dtype, attribute):
    cases = (case for case in CASES if case.operator == operator)
    case = next(case for case in cases if case.graph.main.inputs[0].dtype == dtype)
    write_case(set_attribute(attribute, "UNKNOWN", "").apply(case.graph), tosim.folder)
    tosim.refuses("run", "desc.json", code=ILLEGAL, saying=[f"{attribute} must be"])


def test_a_file_of_1_0_with_an_operator_of_1_1_is_not_called_illegal(tosim):
    case = next(case for case in CASES if case.operator == "ARGMIN")
    write_case(replace(case.graph, version="1.0"), tosim.folder)
    tosim.refuses("run", "desc.json", code=UNSUPPORTED, saying=["ARGMIN is not in TOSA 1.0"])


@pytest.mark.parametrize("version", ["0.80", "1.0"])
def test_a_custom_operator_is_refused_by_name(tosim, version):
    x = drawn("input", "int8", [4])
    graph = one_operator("CUSTOM", [x], result("int8", x.values), operator_name="top_k")
    write_case(replace(graph, version=version), tosim.folder)
    tosim.refuses("run", "desc.json", code=UNSUPPORTED, saying=["CUSTOM operator 'top_k'"])


def test_every_operator_has_a_legal_and_an_illegal_case(tosim):
    table = tosim("config", "--operators").stdout
    # CUSTOM has no meaning in TOSA, and the test above is its case.
    operators = set(re.findall(r"^\| ([A-Z\d_]+) \|", table, re.MULTILINE)) - {"CUSTOM"}
    assert {case.operator for case in CASES} == operators
    # The specification gives VARIABLE no ERROR_IF, so a failed REQUIRE stands in for one.
    assert {case.operator for case in CASES if case.illegal} == operators - {"VARIABLE"}
    assert any(case.unpredictable for case in CASES if case.operator == "VARIABLE")


@pytest.mark.parametrize("operator", ["ADD", "AVG_POOL2D", "CONV2D", "MATMUL", "REDUCE_SUM"])
def test_the_small_npu_does_need_more_blocks(tosim, operator):
    case = next(case for case in CASES if case.operator == operator)
    write_case(case.graph, tosim.folder)
    at_once = tosim.stats("desc.json", "--set", "tiles=1")["commands"]
    assert tosim.stats("desc.json", *small_npu(case))["commands"] > 3 * at_once


def test_a_variable_keeps_its_value_from_one_inference_to_the_next(tosim):
    state = replace(drawn("state", "fp32", [9]), storage=Storage.VARIABLE)
    old = result("fp32", 4 * state.values, name="old")
    doubled = result("fp32", 8 * state.values, name="doubled")
    operators = [
        Operator("VARIABLE", [], [state]),
        Operator("VARIABLE_READ", [state], [old]),
        Operator("ADD", [old, old], [doubled]),
        Operator("VARIABLE_WRITE", [doubled], [state]),
    ]
    graph = Graph(Block("main", [], operators, [old, doubled]))
    write_case(graph, tosim.folder)
    tosim("run", "desc.json", "--inferences", 3, "-o", "out")
    assert_outputs(graph, tosim.folder / "out")


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (result("int48", [2**46]), [2**46 + 1]),
        (result("fp32", [1], ulps=0.5), [1 + 2**-23]),
        (result("fp32", [1], ulps=2), [np.nan]),
        (result("fp16", [np.inf], ulps=2), [65504.0]),
        (result("fp16", [np.nan], ulps=2), [0.0]),
        (result("int8", [[1, 2]]), [[1], [2]]),
    ],
)
def test_a_result_that_is_just_wrong_does_not_pass(tmp_path, expected, actual):
    np.save(tmp_path / "output.npy", actual)
    with pytest.raises(AssertionError):
        assert_outputs(one_operator("IDENTITY", [], expected), tmp_path)


def test_the_layers_of_a_loop_have_names_of_their_own_and_predictions_for_all_passes(tosim):
    def layers(iterations):
        write_case(fibonacci(iterations), tosim.folder)
        return tosim.stats("desc.json")["layers"]

    never, once, often = layers(0), layers(1), layers(7)
    assert len({layer["name"] for layer in often}) == len(often)
    (test,) = (n for n, layer in enumerate(once) if "GREATER" in layer["operators"])
    (body,) = (n for n, layer in enumerate(once) if "ADD" in layer["operators"])
    predicted = [[run[n]["predicted_cycles"] for run in (never, once, often)] for n in (test, body)]
    one_test, one_pass = predicted[0][0], predicted[1][1]
    assert min(one_test, one_pass) > 0
    assert predicted == [[one_test, 2 * one_test, 8 * one_test], [0, one_pass, 7 * one_pass]]
