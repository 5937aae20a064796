"""Reads an ONNX file, and lists its inputs and its steps."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from ..cutting import Role, Step
from ..refusal import Refusal
from ..request import OpenShape
from ..tosa import limits
from .walk import is_standard, names_read_by

ROLES = {
    **dict.fromkeys(
        ("Conv", "ConvInteger", "ConvTranspose", "Gemm", "MatMul", "MatMulInteger"), Role.PRODUCT
    ),
    **dict.fromkeys(("Attention", "Einsum", "GRU", "LSTM", "RNN"), Role.PRODUCT),
    **dict.fromkeys(("NonMaxSuppression", "NonZero", "TopK"), Role.PICKING),
    **dict.fromkeys(
        ("Cast", "Concat", "DequantizeLinear", "Identity", "Reshape", "Squeeze", "Unsqueeze"),
        Role.MOVE,
    ),
}


def read_model(path: Path) -> tuple[onnx.ModelProto, list[str]]:
    """The model, and the files beside it from which its weights were read."""
    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except DecodeError as error:
        raise Refusal("it starts like an ONNX model, but is truncated or damaged") from error
    if not model.graph.output or not model.opset_import:
        raise Refusal("it has no outputs or no opset, so it is truncated or damaged")
    limits.require_within(len(model.graph.node), limits.FRAMEWORK_OPERATORS, "operators")
    entries = (entry for tensor in model.graph.initializer for entry in tensor.external_data)
    companions = sorted({entry.value for entry in entries if entry.key == "location"})
    for name in companions:
        if not (path.parent / name).is_file():
            raise Refusal(f"its weights are in the file '{name}', which is not beside it")
    weight_bytes = sum((path.parent / name).stat().st_size for name in companions)
    limits.require_within(weight_bytes, limits.FRAMEWORK_WEIGHT_BYTES, "bytes of weights")
    try:
        onnx.load_external_data_for_model(model, str(path.parent))
    except (ValueError, onnx.checker.ValidationError) as error:
        raise Refusal(f"a file of its weights is truncated or cannot be used: {error}") from error
    return model, companions


def inputs_of(model: onnx.ModelProto) -> list[onnx.ValueInfoProto]:
    """Early models list their weights among the inputs too."""
    constants = {each.name for each in model.graph.initializer}
    return [each for each in model.graph.input if each.name not in constants]


def element_type(value: onnx.ValueInfoProto) -> np.dtype[np.generic]:
    return onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)


def open_shape(value: onnx.ValueInfoProto) -> OpenShape:
    if not value.type.tensor_type.HasField("shape"):
        raise Refusal(f"input '{value.name}' is no tensor of a known rank")
    # Some exporters give every open dimension the same sign, which is no symbol.
    return [
        dimension.dim_value
        if dimension.dim_value > 0
        else re.sub(r"^(\?|-1|None)$", "", dimension.dim_param)
        for dimension in value.type.tensor_type.shape.dim
    ]


def steps_of(nodes: Iterable[onnx.NodeProto]) -> list[Step]:
    return [
        Step(
            kind=node.op_type if is_standard(node) else f"{node.domain}.{node.op_type}",
            name=node.name or node.output[0],
            role=ROLES.get(node.op_type, Role.OTHER) if is_standard(node) else Role.CUSTOM,
            inputs=names_read_by(node),
            outputs=list(node.output),
            operator=node,
        )
        for node in nodes
    ]
