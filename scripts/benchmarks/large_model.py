"""Builds ResNet-50 as an int8 TFLite model with seeded weights."""

from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

OPS = schema.BuiltinOperator


def make(kind: str, **fields: Any) -> Any:
    table = getattr(schema, f"{kind}T")()
    vars(table).update(fields)
    return table


class Network:
    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        self.graph = make("SubGraph", tensors=[], operators=[])
        self.model = make(
            "Model", version=3, subgraphs=[self.graph], buffers=[make("Buffer")], operatorCodes=[]
        )

    def tensor(
        self, shape: list[int], scale: float = 0.05, zero_point: int = -20, data: Any = None
    ) -> int:
        if data is not None:
            self.model.buffers.append(make("Buffer", data=data.view(np.uint8).ravel()))
        is_wide = data is not None and data.dtype == np.int32
        self.graph.tensors.append(
            make(
                "Tensor",
                name=f"tensor{len(self.graph.tensors)}",
                shape=shape,
                type=schema.TensorType.INT32 if is_wide else schema.TensorType.INT8,
                buffer=0 if data is None else len(self.model.buffers) - 1,
                quantization=make("QuantizationParameters", scale=[scale], zeroPoint=[zero_point]),
            )
        )
        return len(self.graph.tensors) - 1

    def add(
        self, code: int, inputs: list[int], shape: list[int], options: str, **fields: Any
    ) -> int:
        self.model.operatorCodes.append(
            make("OperatorCode", builtinCode=code, deprecatedBuiltinCode=code, version=2)
        )
        output = self.tensor(shape)
        self.graph.operators.append(
            make(
                "Operator",
                opcodeIndex=len(self.graph.operators),
                inputs=inputs,
                outputs=[output],
                builtinOptionsType=getattr(schema.BuiltinOptions, options),
                builtinOptions=make(options, **fields),
            )
        )
        return output

    def convolve(
        self, image: int, filters: int, kernel: int, stride: int = 1, relu: bool = True
    ) -> int:
        _, side, _, channels = self.graph.tensors[image].shape
        shape = [filters, kernel, kernel, channels]
        scale = 1 / 60 / (kernel * channels**0.5)
        weights = self.tensor(shape, scale, 0, self.random.integers(-127, 128, shape, np.int8))
        bias = self.tensor(
            [filters], 0.05 * scale, 0, self.random.integers(-999, 999, filters, np.int32)
        )
        result = [1, side // stride, side // stride, filters]
        return self.add(
            OPS.CONV_2D,
            [image, weights, bias],
            result,
            "Conv2DOptions",
            strideW=stride,
            strideH=stride,
            fusedActivationFunction=int(relu),
        )

    def pool(self, code: int, image: int, kernel: int, stride: int) -> int:
        _, side, _, channels = self.graph.tensors[image].shape
        window = {
            "filterWidth": kernel,
            "filterHeight": kernel,
            "strideW": stride,
            "strideH": stride,
        }
        return self.add(
            code, [image], [1, side // stride, side // stride, channels], "Pool2DOptions", **window
        )

    def join(self, skip: int, branch: int) -> int:
        shape = self.graph.tensors[skip].shape
        return self.add(OPS.ADD, [skip, branch], shape, "AddOptions", fusedActivationFunction=1)


def bottlenecks(network: Any, image: Any) -> Any:
    """Adds ResNet-50's sixteen blocks to a network of any format."""
    for width, blocks in ((64, 3), (128, 4), (256, 6), (512, 3)):
        for block in range(blocks):
            stride = 2 if block == 0 and width > 64 else 1
            skip = image if block else network.convolve(image, 4 * width, 1, stride, relu=False)
            inner = network.convolve(network.convolve(image, width, 1, stride), width, 3)
            image = network.join(skip, network.convolve(inner, 4 * width, 1, relu=False))
    return image


def resnet50() -> bytes:
    network = Network()
    network.graph.inputs = [network.tensor([1, 224, 224, 3])]
    image = bottlenecks(network, network.pool(OPS.MAX_POOL_2D, network.convolve(0, 64, 7, 2), 3, 2))
    network.graph.outputs = [
        network.convolve(network.pool(OPS.AVERAGE_POOL_2D, image, 7, 7), 1000, 1, relu=False)
    ]
    builder = flatbuffers.Builder(1 << 25)
    builder.Finish(network.model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
