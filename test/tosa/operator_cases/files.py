"""Writes a graph in TOSA's text form, with its inputs and a desc.json, and judges the outputs."""

import json

import numpy as np

from .element_types import PACKED_BITS, from_storage, is_float, to_storage
from .graph import Operator, Storage, Tensor

# In 1.0 each operator has an attribute table. Its name is the operator's in camel case, or this.
TABLES_OF_1_0 = {
    "ARGMAX": "ArgMax",
    "ARGMIN": "ArgMin",
    "FFT2D": "FFT2d",
    "INTDIV": "IntDiv",
    "MATMUL": "MatMul",
    "MATMUL_T": "MatMulT",
    "MATMUL_T_BLOCK_SCALED": "MatMulTBlockScaled",
    "RFFT2D": "RFFT2d",
}
# Before 1.0 these operators share a table, and those without attributes have none.
TABLES_BEFORE_1_0 = {
    "AVG_POOL2D": "Pool",
    "MAX_POOL2D": "Pool",
    "CONV2D": "Conv",
    "CONV3D": "Conv",
    "DEPTHWISE_CONV2D": "Conv",
    "TRANSPOSE_CONV2D": "TransposeConv",
    "FFT2D": "FFT",
    "MATMUL": "MatMul",
}
# What Arm's tools call the types that NumPy lacks, in the header of a .npy file.
NPY_ELEMENTS = {"bf16": "<V2", "fp8e4m3": "<V1", "fp8e5m2": "|u1"}


def stored_bytes(tensor, version):
    """The data of a constant, as a list of bytes."""
    values = tensor.values.ravel()
    if tensor.dtype in PACKED_BITS:
        codes = to_storage(values, tensor.dtype).view("u1")[:, None]
        bits = np.unpackbits(codes, axis=1, count=PACKED_BITS[tensor.dtype], bitorder="little")
        return np.packbits(bits, bitorder="little").tolist()
    if tensor.dtype == "int48" or (tensor.dtype, version) == ("shape", "0.80"):
        return values.astype("<i8").view("u1").reshape(-1, 8)[:, :6].ravel().tolist()
    is_widened = tensor.dtype == "bf16" and version < "1.0"
    return list(to_storage(values, "fp32" if is_widened else tensor.dtype).tobytes())


def attribute_table(operator, version):
    camel_case = "".join(word.capitalize() for word in operator.name.split("_"))
    if version >= "1.0":
        return TABLES_OF_1_0.get(operator.name, camel_case) + "Attribute"
    if "axis" in operator.attributes:
        return "AxisAttribute"
    return TABLES_BEFORE_1_0.get(operator.name, camel_case) + "Attribute"


def names(tensors):
    return [tensor.name for tensor in tensors]


def operator_entry(operator, version):
    entry = {"op": operator.name}
    if operator.attributes or version >= "1.0":
        entry["attribute_type"] = attribute_table(operator, version)
        entry["attribute"] = {
            name: stored_bytes(value, version) if isinstance(value, Tensor) else value
            for name, value in operator.attributes.items()
        }
    return entry | {"inputs": names(operator.inputs), "outputs": names(operator.outputs)}


def tensor_entry(tensor, version):
    entry = {"name": tensor.name, "shape": tensor.shape, "type": tensor.dtype.upper()}
    if tensor.storage is not Storage.RUN_TIME and tensor.values is not None:
        entry["data"] = stored_bytes(tensor, version)
    if tensor.scales is not None:
        entry |= {"scale_type": "FP8UE8M0", "block_shape": "BLOCK_SHAPE_32"}
        if "data" in entry:
            entry["scale_data"] = to_storage(tensor.scales, "fp8ue8m0").ravel().tolist()
    if tensor.storage is Storage.VARIABLE:
        entry |= {"variable": True, "variable_name": tensor.name}
    return entry


def missing_declarations(block, version):
    """A CONST or CONST_SHAPE for each constant that no operator of the block makes."""
    made = {name for operator in block.operators for name in names(operator.outputs)}
    for tensor in block.tensors():
        if tensor.storage is Storage.CONSTANT and tensor.name not in made:
            is_shape = tensor.dtype == "shape" and version != "0.80"
            yield Operator("CONST_SHAPE" if is_shape else "CONST", [], [tensor])


def block_entry(block, version):
    operators = [*missing_declarations(block, version), *block.operators]
    entry = {
        "name": block.name,
        "operators": [operator_entry(operator, version) for operator in operators],
        "tensors": [],
        "inputs": names(block.inputs),
        "outputs": names(block.outputs),
    }
    for tensor in block.tensors():
        if tensor.dtype == "shape" and version >= "1.0":
            data = stored_bytes(tensor, version)
            shape = {"name": tensor.name, "rank": tensor.shape[0], "data": data}
            entry.setdefault("shapes", []).append(shape)
        else:
            entry["tensors"].append(tensor_entry(tensor, version))
    return entry


def graph_text(graph):
    major, minor = map(int, graph.version.split("."))
    version = {"_major": major, "_minor": minor, "_patch": 0, "_draft": graph.version == "1.1"}
    blocks = [block_entry(block, graph.version) for block in graph.blocks()]
    if graph.version == "0.50":
        return json.dumps({"version": version, "blocks": blocks})
    regions = [{"name": block["name"], "blocks": [block]} for block in blocks]
    return json.dumps({"version": version, "regions": regions})


def save_input(tensor, path):
    stored = to_storage(tensor.values, tensor.dtype)
    element = NPY_ELEMENTS.get(tensor.dtype, stored.dtype.str)
    header = {"descr": element, "fortran_order": False, "shape": stored.shape}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        file.write(stored.tobytes())


def write_case(graph, folder):
    """Writes the files that both tosim and Arm's reference model read. No result is among them."""
    (folder / "graph.json").write_text(graph_text(graph))
    for tensor in graph.main.inputs:
        save_input(tensor, folder / f"{tensor.name}.npy")
    description = {
        "tosa_file": "graph.json",
        "ifm_name": names(graph.main.inputs),
        "ifm_file": [f"{name}.npy" for name in names(graph.main.inputs)],
        "ofm_name": names(graph.main.outputs),
        "ofm_file": [f"{name}.npy" for name in names(graph.main.outputs)],
    }
    (folder / "desc.json").write_text(json.dumps(description))


def assert_outputs(graph, folder):
    """Integers must be equal. Floats must be within their error, or the same infinity or NaN."""
    for expected in graph.main.outputs:
        actual = np.load(folder / f"{expected.name}.npy")
        if expected.dtype in NPY_ELEMENTS and actual.dtype != np.float32:
            actual = from_storage(actual, expected.dtype)
        assert np.atleast_1d(actual).shape == np.atleast_1d(expected.values).shape
        actual = actual.reshape(expected.shape)
        is_right = actual == expected.values
        if is_float(expected.dtype):
            with np.errstate(invalid="ignore"):
                is_right |= np.abs(actual - expected.values) <= expected.error
            is_right |= np.isnan(actual) & np.isnan(expected.values)
        assert is_right.all(), (
            f"{expected.name} at {np.argwhere(~is_right)[:4].tolist()} is {actual[~is_right][:4]},"
            f" and should be {expected.values[~is_right][:4]}"
        )
