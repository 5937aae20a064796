"""Builds ResNet-50 as an fp32 ONNX model with seeded weights."""

from typing import Any

import numpy as np
from large_model import bottlenecks
from onnx import TensorProto, helper, numpy_helper

OPSET = 17
IR_VERSION = 8


class Network:
    """A graph of fp32 images, whose one input is named "image"."""

    def __init__(self, channels: int, side: int) -> None:
        self.random = np.random.default_rng(0)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.channels = {"image": channels}
        self.shape = [1, channels, side, side]

    def add(self, kind: str, inputs: list[str], **attributes: Any) -> str:
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        self.channels[name] = self.channels[inputs[0]]
        return name

    def constant(self, shape: list[int], deviation: float) -> str:
        name = f"constant{len(self.constants)}"
        values = self.random.normal(0, deviation, shape).astype(np.float32)
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def convolve(
        self, image: str, filters: int, kernel: int, stride: int = 1, relu: bool = True
    ) -> str:
        channels = self.channels[image]
        weights = self.constant([filters, channels, kernel, kernel], 1 / kernel / channels**0.5)
        operands = [image, weights, self.constant([filters], 0.1)]
        result = self.add("Conv", operands, strides=[stride] * 2, pads=[kernel // 2] * 4)
        self.channels[result] = filters
        return self.add("Relu", [result]) if relu else result

    def join(self, skip: str, branch: str) -> str:
        return self.add("Relu", [self.add("Add", [skip, branch])])

    def finish(self, output: str) -> bytes:
        graph = helper.make_graph(
            self.nodes,
            "network",
            [helper.make_tensor_value_info("image", TensorProto.FLOAT, self.shape)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["n", "c", "h", "w"])],
            self.constants,
        )
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        return bytes(model.SerializeToString())


def resnet50() -> bytes:
    network = Network(3, 224)
    stem = network.convolve("image", 64, 7, 2)
    pooled = network.add("MaxPool", [stem], kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    features = network.add("GlobalAveragePool", [bottlenecks(network, pooled)])
    return network.finish(network.convolve(features, 1000, 1, relu=False))
