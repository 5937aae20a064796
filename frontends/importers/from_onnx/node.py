"""An ONNX operator, with what is known of its inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from ..refusal import Unsupported
from ..tosa.graph import Array, Graph
from ..tosa.limits import require_size
from .values import Known, QuantizedArray, Value, from_array

# Their constant operands state how large their result is.
GROWING = ("ConstantOfShape", "Expand", "OneHot", "Pad", "Range", "Resize", "Tile")


@dataclass
class Scope:
    """A graph, a branch or the body of a function."""

    graph: Graph
    opset: int
    notes: list[str]
    known: dict[str, Known] = field(default_factory=dict)
    readers: dict[str, list[onnx.NodeProto | None]] = field(
        default_factory=dict
    )  # None: an output.


class Node:
    def __init__(self, proto: onnx.NodeProto, scope: Scope) -> None:
        self.proto = proto
        self.scope = scope
        self.kind = proto.op_type
        self.graph = scope.graph
        self.attributes = {
            each.name: onnx.helper.get_attribute_value(each) for each in proto.attribute
        }

    def attribute(self, name: str, default: Any = None) -> Any:
        value = self.attributes.get(name, default)
        return value.decode() if isinstance(value, bytes) else value

    def has(self, index: int) -> bool:
        return index < len(self.proto.input) and bool(self.proto.input[index])

    def known(self, index: int) -> Known:
        return self.scope.known[self.proto.input[index]]

    def is_constant(self, index: int) -> bool:
        """An input that is left out counts as one."""
        if not self.has(index):
            return True
        return not isinstance(self.scope.known.get(self.proto.input[index]), Value | None)

    def constant(self, index: int, default: Any = None) -> Array:
        if not self.has(index):
            return np.asarray(default)
        known = self.known(index)
        if isinstance(known, Value):
            raise Unsupported(f"whose input {index + 1} is computed")
        return known.real() if isinstance(known, QuantizedArray) else known

    def argument(self, name: str, index: int, default: Any = None) -> Any:
        """A number or a list that is an attribute in early opsets, and an input in later ones."""
        return self.constant(index).tolist() if self.has(index) else self.attribute(name, default)

    def value(self, index: int = 0) -> Value:
        known = self.known(index)
        if isinstance(known, Value):
            return known
        if isinstance(known, QuantizedArray) and (parts := known.as_bytes(None)):
            integers, scale, zero_point = parts
            order = tuple(range(integers.ndim))
            return Value(
                self.graph.constant(integers),
                known.scale.dtype,
                order,
                scale.reshape(()),
                zero_point,
            )
        return from_array(self.graph, self.constant(index))

    def values(self) -> list[Value]:
        return [self.value(index) for index in range(len(self.proto.input))]

    def follower(self) -> "Node | None":
        """The operator that alone reads its first output."""
        readers = self.scope.readers.get(self.proto.output[0], [])
        return Node(readers[0], self.scope) if len(readers) == 1 and readers[0] else None

    def _require_result_size(self, feeds: dict[str, Array]) -> None:
        constants = [onnx.numpy_helper.from_array(value, name) for name, value in feeds.items()]
        result = onnx.ValueInfoProto(name=self.proto.output[0])
        graph = onnx.helper.make_graph([self.proto], "", [], [result], constants)
        opsets = [onnx.helper.make_opsetid("", self.scope.opset)]
        model = onnx.shape_inference.infer_shapes(
            onnx.helper.make_model(graph, opset_imports=opsets)
        )
        inferred = model.graph.output[0].type.tensor_type
        if inferred.elem_type:
            dtype = onnx.helper.tensor_dtype_to_np_dtype(inferred.elem_type)
            require_size(result.name, dtype, (each.dim_value for each in inferred.shape.dim))

    def evaluate(self, first_input: Array | None = None) -> list[Array]:
        """With ONNX's own reference, on constants."""
        feeds = {
            name: first_input if index == 0 and first_input is not None else self.constant(index)
            for index, name in enumerate(self.proto.input)
            if name
        }
        # Only a function tells the reference which opset the operator is of.
        opsets = [onnx.helper.make_opsetid("", self.scope.opset)]
        outputs = [name for name in self.proto.output if name]
        if self.kind in GROWING:
            self._require_result_size(feeds)
        evaluator = ReferenceEvaluator(
            onnx.helper.make_function("", "", list(feeds), outputs, [self.proto], opsets)
        )
        with np.errstate(all="ignore"):
            return [np.asarray(result) for result in evaluator.run(None, feeds, attributes={})]


Lowering = Callable[[Node], Known | Sequence[Known]]
