"""`tosim check` holds float results to the specification's tests, and no further."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

# Errors count in the last place of 1 in fp32, or in the square root of that.
STEP = 2.0**-23


def write_case(tosim, operator, inputs, expected, minor=0, data_set=None):
    """One operator of TOSA 1.`minor` on fp32 inputs."""
    tensors = {f"input{number}": values for number, values in enumerate(inputs)}
    for name, values in (tensors | {"output": expected}).items():
        np.save(tosim.folder / name, np.asarray(values, "f4"))
    described = [
        {"name": name, "shape": np.shape(values), "type": "FP32"}
        for name, values in (tensors | {"output": expected}).items()
    ]
    operators = [{"op": operator, "inputs": list(tensors), "outputs": ["output"]}]
    if operator == "MATMUL":
        described.append({"name": "zero", "shape": [1], "type": "FP32", "data": [0] * 4})
        operators[0]["inputs"] += ["zero", "zero"]
        operators.insert(0, {"op": "CONST", "outputs": ["zero"]})
    block = {"name": "main", "operators": operators, "tensors": described}
    block |= {"inputs": list(tensors), "outputs": ["output"]}
    version = {"_major": 1, "_minor": minor, "_patch": 0, "_draft": minor > 0}
    graph = {"version": version, "regions": [{"name": "main", "blocks": [block]}]}
    description = {
        "tosa_file": tosim.write("graph.json", json.dumps(graph)),
        "ifm_name": list(tensors),
        "ifm_file": [f"{name}.npy" for name in tensors],
        "ofm_name": ["output"],
        "expected_result_file": ["output.npy"],
    }
    if data_set is not None:
        facts = {"output": {"dot_product_info": {"s": data_set}}}
        description["meta"] = {"compliance": {"tensors": facts}}
    tosim.write("desc.json", json.dumps(description))


@pytest.mark.parametrize(
    ("operator", "x", "exact", "bound"),
    [
        ("COS", 0, 1, STEP**0.5),
        ("COS", 9, np.cos(9), 10 * STEP**0.5),
        ("SIN", 2, np.sin(2), 2 * 2 * STEP**0.5),
        ("SIN", 0, 0, np.pi * 2.0**-126),
    ],
)
def test_sine_and_cosine_have_their_bounds(tosim, operator, x, exact, bound):
    write_case(tosim, operator, [[x]], [exact - 0.95 * bound])
    assert "1 passed" in tosim("check", ".").stdout
    write_case(tosim, operator, [[x]], [exact - 1.05 * bound])
    assert "1 of 1 elements differ" in tosim("check", ".", code=3).stdout


def check_product(tosim, errors, code, rows=40, **options):
    """A MATMUL of 99 terms, which with its bias round 100 times. `errors` count in roundings."""
    random = np.random.default_rng(0)
    a, b = (
        random.uniform(-1, 1, shape).astype("f4").astype("f8")
        for shape in ((1, rows, 99), (1, 99, 30))
    )
    units = abs(a) @ abs(b) * STEP / 2
    expected = a @ b + np.resize(errors, units.shape) * units
    write_case(tosim, "MATMUL", [a, b], expected, **options)
    return tosim("check", ".", code=code).stdout


def test_one_dot_product_may_be_off_by_two_units_a_rounding(tosim):
    check_product(tosim, [195], 0, rows=1)
    assert "30 of 30 elements differ" in check_product(tosim, [205], 3, rows=1)
    # 1.1 lets fp32 be computed as three products of bf16.
    check_product(tosim, [595], 0, rows=1, minor=1)
    check_product(tosim, [605], 3, rows=1, minor=1)


def test_the_variance_of_many_dot_products_is_limited(tosim):
    # It may be 4 * 0.4 * 100 = 160, which lies between the squares of 12 and 13.
    check_product(tosim, [12, -12], 0)
    assert "and may be 160" in check_product(tosim, [13, -13], 3)
    assert "variance" in check_product(tosim, [13, -13], 3, rows=1, data_set=0)


def test_the_errors_of_an_unbiased_data_set_must_cancel(tosim):
    # Their sum may be sqrt(10 * 160 * 1200) = 1386, which is 1.15 for each.
    check_product(tosim, [1], 0, data_set=4)
    assert "the sum of its errors" in check_product(tosim, [1.3], 3, data_set=4)
    check_product(tosim, [1.3], 0, data_set=2)


def test_any_name_gives_well_formed_xml(tosim):
    folder = tosim.folder / "a\uffff\ufffe\x01<&\"'\udcff"
    folder.mkdir()
    (folder / "desc.json").write_text("{}")
    tosim("check", ".", "--junit", "junit.xml", code=3)
    (case,) = ElementTree.parse(tosim.folder / "junit.xml").getroot()
    assert case.get("name") == "./a\ufffd\ufffd <&\"'\ufffd"
