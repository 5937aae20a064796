"""Builds small ONNX models."""

import numpy as np
import onnx
from onnx import helper, numpy_helper


class Builder:
    def __init__(self, opset=17):
        self.opset = opset
        self.random = np.random.default_rng(1)
        self.graph = helper.make_graph([], "test", [], [])

    def input(self, shape, dtype="float32", name=None):
        name = name or f"input{len(self.graph.input)}"
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self.graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def weights(self, *shape):
        return self.random.normal(0, 0.3, shape).astype(np.float32)

    def named(self, operand):
        """Anything but a name is a constant, and a Python float is an fp32."""
        if isinstance(operand, str):
            return operand
        array = np.asarray(operand)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.graph.initializer.append(
            numpy_helper.from_array(array, f"constant{len(self.graph.initializer)}")
        )
        return self.graph.initializer[-1].name

    def add(self, kind, *operands, outputs=1, name=None, **attributes):
        first = name or f"{kind.lower()}{len(self.graph.node)}"
        names = [first, *(f"{first}.{number}" for number in range(1, outputs))]
        self.graph.node.append(
            helper.make_node(
                kind, list(map(self.named, operands)), names, f"node of {first}", **attributes
            )
        )
        return first if outputs == 1 else names

    def model(self):
        """Whatever nothing reads is an output."""
        read = {name for node in self.graph.node for name in node.input}
        self.graph.ClearField("output")
        for name in (name for node in self.graph.node for name in node.output if name not in read):
            self.graph.output.append(onnx.ValueInfoProto(name=name))
        domains = {node.domain: 1 for node in self.graph.node} | {"": self.opset}
        opsets = [helper.make_opsetid(*entry) for entry in domains.items()]
        return helper.make_model(self.graph, opset_imports=opsets, ir_version=9)


def saved(tosim, builder):
    return tosim.write("model.onnx", builder.model().SerializeToString())
