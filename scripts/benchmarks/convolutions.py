"""One large convolution in each type, as a TOSA 1.0 graph whose operands are all inputs."""

import json
from pathlib import Path
from typing import Any, NamedTuple

SIDE = 112
CHANNELS = 256
KERNEL = 3
MACS = SIDE * SIDE * KERNEL * KERNEL * CHANNELS * CHANNELS


class Types(NamedTuple):
    input: str
    weight: str
    accumulator: str
    output: str


TYPES = {
    "int8": Types("INT8", "INT8", "INT32", "INT32"),
    "int8 by int4": Types("INT8", "INT4", "INT32", "INT32"),
    "int16 into int48": Types("INT16", "INT8", "INT48", "INT48"),
    "bf16": Types("BF16", "BF16", "FP32", "BF16"),
    "fp32": Types("FP32", "FP32", "FP32", "FP32"),
    "fp16, fp32 sums": Types("FP16", "FP16", "FP32", "FP16"),
    "fp16, fp16 sums": Types("FP16", "FP16", "FP16", "FP16"),
    "fp8, fp16 sums": Types("FP8E4M3", "FP8E4M3", "FP16", "FP16"),
}
ELEMENT_BYTES = {"INT16": 2, "BF16": 2, "FP16": 2, "FP32": 4}  # The others have one.


def write_convolution(types: Types, path: Path) -> None:
    image = [1, SIDE, SIDE, CHANNELS]
    tensors: list[dict[str, Any]] = [
        {"name": "image", "shape": image, "type": types.input},
        {"name": "weights", "shape": [CHANNELS, KERNEL, KERNEL, CHANNELS], "type": types.weight},
        {"name": "bias", "shape": [CHANNELS], "type": types.output},
        {"name": "result", "shape": image, "type": types.output},
    ]
    operators: list[dict[str, Any]] = []
    for name, kind in (("image_zero", types.input), ("weight_zero", types.weight)):
        zero = [0] * ELEMENT_BYTES.get(kind, 1)
        tensors.append({"name": name, "shape": [1], "type": kind, "data": zero})
        operators.append({"op": "CONST", "inputs": [], "outputs": [name]})
    operators.append(
        {
            "op": "CONV2D",
            "inputs": ["image", "weights", "bias", "image_zero", "weight_zero"],
            "outputs": ["result"],
            "attribute_type": "Conv2dAttribute",
            "attribute": {
                "pad": [KERNEL // 2] * 4,
                "stride": [1, 1],
                "dilation": [1, 1],
                "acc_type": types.accumulator,
            },
        }
    )
    block = {
        "name": "main",
        "operators": operators,
        "tensors": tensors,
        "inputs": ["image", "weights", "bias"],
        "outputs": ["result"],
    }
    version = {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False}
    graph = {"version": version, "regions": [{"name": "main", "blocks": [block]}]}
    path.write_text(json.dumps(graph))
