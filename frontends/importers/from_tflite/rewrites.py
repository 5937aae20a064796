"""Changes to a model that keep its meaning, for LiteRT and for Arm's converter."""

import copy
import struct
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from ..tosa.quantized import UNSIGNED_OFFSET, stored_values
from .model import ABSENT, PRODUCTS, Model, make, numbers

# How MediaPipe numbers the kinds of padding.
MEDIAPIPE_SAME = 1
TYPE_OPTIONS = ("inDataType", "outDataType", "outputType", "outType")
NARROWER = {
    schema.TensorType.UINT8: schema.TensorType.INT8,
    schema.TensorType.INT64: schema.TensorType.INT32,
}


def replace_known_customs(model: Model) -> None:
    """MediaPipe's transposed convolution with a bias is TFLite's own by now."""
    for place, operator in enumerate(model.operators):
        if model.kind(operator) != "CUSTOM 'Convolution2DTransposeBias'":
            continue
        padding, stride_x, stride_y = struct.unpack("<3i", bytes(operator.customOptions))
        (image, weights, bias), (output,) = numbers(operator.inputs), numbers(operator.outputs)
        shape = np.array(model.shape(output), np.int32)
        sizes = model.add_tensor(f"{model.names[output]}/shape", "int32", [4], shape)
        model.operators[place] = model.new_operator(
            "TRANSPOSE_CONV",
            [sizes, weights, image, bias],
            [output],
            "TransposeConvOptions",
            padding=schema.Padding.SAME if padding == MEDIAPIPE_SAME else schema.Padding.VALID,
            strideW=stride_x,
            strideH=stride_y,
        )


def mend_channel_axes(model: Model) -> None:
    """Early converters gave a depthwise bias the axis of its weights, which LiteRT now refuses."""
    for number, tensor in enumerate(model.tensors):
        if tensor.quantization is not None and len(model.shape(number)) == 1:
            tensor.quantization.quantizedDimension = 0


def in_floats(model: Model, operator: Any) -> bool:
    """Puts a quantised operator between a DEQUANTIZE and a QUANTIZE. False if it is not one."""
    inputs, outputs = numbers(operator.inputs), numbers(operator.outputs)
    quantized = [
        number for number in inputs + outputs if number != ABSENT and model.scaling(number)
    ]
    if not quantized or model.kind(operator) in ("DEQUANTIZE", "QUANTIZE"):
        return False
    name = model.names[outputs[0]]
    reals: dict[int, int] = {}
    before, after = [], []
    for number in dict.fromkeys(quantized):
        values = model.real_values(number) if model.is_constant(number) else None
        real = reals[number] = model.add_tensor(
            f"{name}/real{len(reals) + 1}", "float32", model.shape(number), values
        )
        if number in outputs:
            after.append(model.new_operator("QUANTIZE", [real], [number]))
        elif values is None:
            before.append(model.new_operator("DEQUANTIZE", [number], [real]))
    operator.inputs, operator.outputs = (
        [reals.get(n, n) for n in each] for each in (inputs, outputs)
    )
    place = model.operators.index(operator)
    model.operators[place : place + 1] = [*before, operator, *after]
    return True


def _narrowed_tensor(model: Model, number: int) -> Any:
    tensor = copy.copy(model.tensors[number])
    if model.is_constant(number):
        tensor.buffer = model.add_buffer(stored_values(model.values(number)))
    if tensor.type == schema.TensorType.UINT8 and (scaling := model.scaling(number)):
        tensor.quantization = make(
            "QuantizationParameters", scale=scaling[0], zeroPoint=scaling[1] - UNSIGNED_OFFSET
        )
    tensor.type = NARROWER[tensor.type]
    return tensor


def _narrowed_operator(operator: Any) -> Any:
    narrowed = copy.copy(operator)
    narrowed.builtinOptions = copy.copy(operator.builtinOptions)
    for name in TYPE_OPTIONS:
        if getattr(narrowed.builtinOptions, name, None) in NARROWER:
            setattr(narrowed.builtinOptions, name, NARROWER[getattr(narrowed.builtinOptions, name)])
    return narrowed


def narrowed(model: Model, operators: list[Any]) -> tuple[list[Any], list[Any]]:
    """The operators and all tensors with int8 for uint8, and int32 for any int64 but a bias."""
    biases = {
        number
        for each in operators
        if model.kind(each) in PRODUCTS
        for number in numbers(each.inputs)[2:]
        if model.type_name(number) == "int64"
    }
    tensors = [
        _narrowed_tensor(model, number)
        if tensor.type in NARROWER and number not in biases
        else tensor
        for number, tensor in enumerate(model.tensors)
    ]
    return list(map(_narrowed_operator, operators)), tensors
