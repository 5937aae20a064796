"""Builds small TFLite models in LiteRT's own classes."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema


def make(table, **fields):
    made = getattr(schema, f"{table}T")()
    vars(made).update(fields)
    return made


class Builder:
    """Its activations have one type. Those that are integers get a seeded scale and zero point."""

    def __init__(self, dtype):
        self.dtype = dtype
        self.random = np.random.default_rng(1)
        self.graph = make("SubGraph", tensors=[], operators=[], inputs=[], outputs=[])
        self.model = make(
            "Model", version=3, subgraphs=[self.graph], buffers=[make("Buffer")], operatorCodes=[]
        )

    def drawn_scaling(self, dtype):
        if dtype not in ("int8", "uint8", "int16"):
            return None
        if dtype == "int16":
            return self.random.uniform(1e-4, 2e-4), 0
        return self.random.uniform(0.02, 0.05), int(self.random.integers(-20, 20)) + 128 * (
            dtype == "uint8"
        )

    def tensor(self, shape, dtype=None, scaling="drawn", name=None, **fields):
        dtype = dtype or self.dtype
        tensor = make(
            "Tensor", shape=list(shape), type=getattr(schema.TensorType, dtype.upper()), **fields
        )
        tensor.name = name or f"tensor{len(self.graph.tensors)}"
        if scaling := self.drawn_scaling(dtype) if scaling == "drawn" else scaling:
            scales = np.ravel(scaling[0]).astype(np.float32)
            tensor.quantization = make(
                "QuantizationParameters", scale=scales, zeroPoint=np.full(len(scales), scaling[1])
            )
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def scaling_of(self, number):
        stated = self.graph.tensors[number].quantization
        return stated and (stated.scale[0], stated.zeroPoint[0])

    def input(self, shape, dtype=None, **fields):
        self.graph.inputs.append(self.tensor(shape, dtype, **fields))
        return self.graph.inputs[-1]

    def constant(self, values, dtype="int32", scaling=None):
        array = np.asarray(values, dtype)
        self.model.buffers.append(make("Buffer", data=np.frombuffer(array.tobytes(), np.uint8)))
        return self.tensor(array.shape, dtype, scaling, buffer=len(self.model.buffers) - 1)

    def weights(self, shape, dtype=None, scales=1):
        dtype = dtype or {"int16": "int8"}.get(self.dtype, self.dtype)
        if dtype == "float32":
            return self.constant(self.random.normal(0, 0.3, shape), dtype)
        offset = 120 * (dtype == "uint8")
        scaling = (self.random.uniform(0.001, 0.002, scales), offset)
        return self.constant(self.random.integers(-120, 120, shape) + offset, dtype, scaling)

    def bias(self, count, x, weights):
        if self.scaling_of(x) is None:
            return self.constant(self.random.normal(0, 0.3, count), "float32")
        scales = self.scaling_of(x)[0] * self.graph.tensors[weights].quantization.scale
        dtype = "int64" if self.dtype == "int16" else "int32"
        return self.constant(self.random.integers(-999, 999, count), dtype, (scales, 0))

    def add(self, kind, inputs, output, options=None, **fields):
        """`output` is a tensor, a list of them, or the shape of a new one."""
        outputs = [self.tensor(output)] if isinstance(output, tuple) else np.ravel(output).tolist()
        code = getattr(schema.BuiltinOperator, kind, schema.BuiltinOperator.CUSTOM)
        self.model.operatorCodes.append(
            make(
                "OperatorCode",
                builtinCode=code,
                deprecatedBuiltinCode=min(code, 127),
                customCode=kind,
            )
        )
        operator = make(
            "Operator", opcodeIndex=len(self.graph.operators), inputs=inputs, outputs=outputs
        )
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            operator.builtinOptions = make(f"{options}Options", **fields)
        else:
            vars(operator).update(fields)
        self.graph.operators.append(operator)
        self.graph.outputs = [n for n in self.graph.outputs if n not in inputs] + outputs
        return outputs[0]

    def like(self, number, shape):
        return self.tensor(shape, scaling=self.scaling_of(number))

    def convolve(self, x, name=None, filters=6):
        *pixels, channels = self.graph.tensors[x].shape
        weights = self.weights((filters, 3, 3, channels))
        output = self.tensor((*pixels, filters), name=name)
        operands = [x, weights, self.bias(filters, x, weights)]
        return self.add(
            "CONV_2D", operands, output, "Conv2D", strideH=1, strideW=1, fusedActivationFunction=1
        )

    def content(self):
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())
