"""Lowers operators in their order.

All shapes are known, so whatever follows from shapes and constants is worked out on the way. An
operator without a lowering is replaced by the function that the model or ONNX defines it as.
"""

import contextlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from ..refusal import Unsupported
from ..tosa.arithmetic import select
from ..tosa.graph import reshape
from . import elementwise, moves, products, qlinear, quantization, recurrent, reductions, windows
from .node import Node, Scope
from .values import Known, QuantizedArray, Value, from_array

FAMILIES = (elementwise, moves, products, quantization, recurrent, reductions, windows)
LOWERINGS = {kind: lowering for family in FAMILIES for kind, lowering in family.LOWERINGS.items()}
# On constants too, these keep the integers of quantised weights.
NEVER_FOLDED = ("DequantizeLinear", "Identity", "If")
STANDARD_DOMAINS = ("", "ai.onnx")
Functions = dict[tuple[str, str], onnx.FunctionProto]


def opset_of(imports: Iterable[onnx.OperatorSetIdProto], otherwise: int) -> int:
    return next((each.version for each in imports if each.domain in STANDARD_DOMAINS), otherwise)


def names_read_by(node: onnx.NodeProto) -> list[str]:
    """Also those that its branches read."""
    names = [name for name in node.input if name]
    for branch in (each.g for each in node.attribute if each.HasField("g")):
        names += [name for inner in branch.node for name in names_read_by(inner)]
        names += [output.name for output in branch.output]
    return names


def is_standard(node: onnx.NodeProto) -> bool:
    is_conversion = node.op_type in ("QuantizeLinear", "DequantizeLinear")
    return node.domain in STANDARD_DOMAINS or (is_conversion and node.domain == "com.microsoft")


def _schema(node: onnx.NodeProto) -> Any:
    """Its OpSchema, or None. It is the latest, since early ones lack their functions."""
    return (
        onnx.defs.get_schema(node.op_type)
        if is_standard(node) and onnx.defs.has(node.op_type)
        else None
    )


def _with_attributes(
    inner: onnx.NodeProto, given: dict[str, onnx.AttributeProto]
) -> onnx.NodeProto:
    settled = onnx.NodeProto()
    settled.CopyFrom(inner)
    del settled.attribute[:]
    for attribute in inner.attribute:
        source = given.get(attribute.ref_attr_name) if attribute.ref_attr_name else attribute
        if source is not None and source.type:
            settled.attribute.append(source)
            settled.attribute[-1].name = attribute.name
    return settled


class Walk:
    def __init__(self, scope: Scope, functions: Functions) -> None:
        self.scope = scope
        self.functions = functions

    def prepare(
        self, protos: Iterable[onnx.NodeProto], outputs: Sequence[str]
    ) -> list[onnx.NodeProto]:
        """Notes who reads what, and works out the constants, so that a lowering can look ahead."""
        nodes = [each for proto in protos for each in qlinear.expanded(proto)]
        readers = self.scope.readers
        for name in outputs:
            readers.setdefault(name, []).append(None)
        for proto in nodes:
            for name in names_read_by(proto):
                readers.setdefault(name, []).append(proto)
            node = Node(proto, self.scope)
            if is_standard(proto) and proto.op_type != "If" and self._reads_only_constants(node):
                with contextlib.suppress(Unsupported):  # It is reported in its turn.
                    self.lower(proto)
        return nodes

    def could_lower(self, proto: onnx.NodeProto) -> bool:
        """By its kind alone."""
        schema = _schema(proto)
        if schema is None:
            return (proto.domain, proto.op_type) in self.functions
        is_of_shapes = proto.op_type in ("Constant", "ConstantOfShape", "If", "Range")
        return (
            is_of_shapes
            or proto.op_type in LOWERINGS
            or schema.has_function
            or schema.has_context_dependent_function
        )

    def lower(self, proto: onnx.NodeProto) -> None:
        known = self.scope.known
        if proto.output[0] in known:
            return
        results = self._results_of(Node(proto, self.scope))
        listed = results if isinstance(results, Sequence) else [results]
        known.update(
            (name, result) for name, result in zip(proto.output, listed, strict=False) if name
        )
        if any(name and name not in known and name in self.scope.readers for name in proto.output):
            raise Unsupported("with its further outputs")

    def _reads_only_constants(self, node: Node) -> bool:
        return all(map(node.is_constant, range(len(node.proto.input))))

    def _is_folded(self, node: Node) -> bool:
        if (
            not self._reads_only_constants(node)
            or node.kind in NEVER_FOLDED
            or "Random" in node.kind
        ):
            return False
        return not (node.kind == "Transpose" and isinstance(node.known(0), QuantizedArray))

    def _results_of(self, node: Node) -> Known | Sequence[Known]:
        if function := self.functions.get((node.proto.domain, node.kind)):
            return self._call(
                node, function, {each.name: each for each in function.attribute_proto}
            )
        schema = _schema(node.proto)
        if schema is None:
            raise Unsupported
        if self._is_folded(node):
            try:
                return node.evaluate()
            except NotImplementedError as error:
                raise Unsupported from error
        if node.kind == "If":
            return self._branch(node)
        if result := quantization.in_integers(node):
            return result
        if node.kind in LOWERINGS:
            return LOWERINGS[node.kind](node)
        defaults = {name: attribute.default_value for name, attribute in schema.attributes.items()}
        return self._call(node, self._body_of(node, schema), defaults)

    def _body_of(self, node: Node, schema: Any) -> onnx.FunctionProto:
        if schema.has_function:
            return schema.function_body
        if not schema.has_context_dependent_function:
            raise Unsupported
        types = []
        for index in range(len(node.proto.input)):
            described = onnx.TypeProto()
            if node.has(index):
                value = node.value(index)
                described = onnx.helper.make_tensor_type_proto(
                    onnx.helper.np_dtype_to_tensor_dtype(value.dtype), value.shape
                )
            types.append(described.SerializeToString())
        body = schema.get_context_dependent_function(node.proto.SerializeToString(), types)
        if not body:
            raise Unsupported
        return onnx.FunctionProto.FromString(body)

    def _inner_results(
        self,
        protos: Iterable[onnx.NodeProto],
        known: dict[str, Known],
        outputs: Sequence[str],
        opset: int,
    ) -> list[Known]:
        inner = Walk(Scope(self.scope.graph, opset, self.scope.notes, known), self.functions)
        for proto in inner.prepare(protos, outputs):
            try:
                inner.lower(proto)
            except Unsupported as error:
                raise Unsupported(f"that holds {proto.op_type} {error}".strip()) from error
        return [known[name] for name in outputs]

    def _call(
        self, node: Node, function: onnx.FunctionProto, defaults: dict[str, onnx.AttributeProto]
    ) -> list[Known]:
        known = {
            name: node.known(index) for index, name in enumerate(function.input) if node.has(index)
        }
        attributes = defaults | {each.name: each for each in node.proto.attribute}
        body = [_with_attributes(inner, attributes) for inner in function.node]
        for inner in body:
            inner.input[:] = [
                "" if name in function.input and name not in known else name for name in inner.input
            ]
        outputs = function.output[: len(node.proto.output)]
        return self._inner_results(
            body, known, outputs, opset_of(function.opset_import, self.scope.opset)
        )

    def _branch(self, node: Node) -> list[Known]:
        """Where the condition is computed, both branches run, and it selects their results."""

        def results(name: str) -> list[Known]:
            branch = node.attribute(name)
            known = self.scope.known | {
                each.name: numpy_helper.to_array(each) for each in branch.initializer
            }
            return self._inner_results(
                branch.node, known, [output.name for output in branch.output], self.scope.opset
            )

        def as_value(known: Known) -> Value:
            if isinstance(known, Value):
                return known.real()
            return from_array(node.graph, known if isinstance(known, np.ndarray) else known.real())

        if node.is_constant(0):
            return results("then_branch" if node.constant(0).item() else "else_branch")
        self.scope.notes.append("both branches of an If run, and both are in the cycles")
        condition = reshape(node.value().tensor, ())
        chosen: list[Known] = []
        for pair in zip(results("then_branch"), results("else_branch"), strict=True):
            first, second = map(as_value, pair)
            if first.shape != second.shape:
                raise Unsupported("whose branches give different shapes")
            chosen.append(first.holding_plain(select(condition, first.plain, second.plain)))
        return chosen
