"""From a whole ONNX model to a conversion: its ends, its names, and what is left to the host."""

from collections.abc import Mapping, Sequence

import numpy as np
import onnx
from onnx import numpy_helper

from .. import cutting
from ..conversion import Conversion, End, Twin
from ..cutting import Step
from ..refusal import Refusal, Unsupported, first_line
from ..request import require_tensors
from ..tosa.graph import Graph, Shape, Tensor
from ..tosa.quantized import boundary_type, from_boundary, to_boundary
from .model import element_type, inputs_of, steps_of
from .node import Node, Scope
from .values import Value
from .walk import Walk, opset_of

KEEPING_INDICES = ("CAST", "RESHAPE", "SLICE", "TRANSPOSE")


def _source_of(indices: Tensor) -> Tensor:
    while indices.maker is not None and indices.maker.kind in KEEPING_INDICES:
        indices = indices.maker.inputs[0]
    return indices


def _domain_of(tensor: Tensor) -> tuple[int, int] | None:
    """A wide integer input is an index, a mask that should hide nothing, or else a small number."""
    if tensor.dtype not in (np.int32, np.int64):
        return None
    limits = [
        limit for indices, limit in tensor.graph.index_limits if _source_of(indices) is tensor
    ]
    if limits:
        return 0, min(limits) - 1
    return (1, 1) if "mask" in str(tensor.name).lower() else (0, 1)


class ModelLowering:
    def __init__(self, model: onnx.ModelProto, notes: list[str]) -> None:
        self.model = model
        self.graph = Graph()
        self.conversion = Conversion(self.graph, notes=notes)
        constants = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
        self.scope = Scope(self.graph, opset_of(model.opset_import, 1), notes, dict(constants))
        self.walk = Walk(self.scope, {(each.domain, each.name): each for each in model.functions})
        self.conversions: dict[str, Node] = {}  # That take or make each quantised tensor.

    def add_input(self, declared: onnx.ValueInfoProto, shape: Shape) -> None:
        dtype = element_type(declared)
        if dtype.kind not in "biuf":
            raise Refusal(f"input '{declared.name}' holds no numbers that TOSA has")
        self.graph.origin = declared.name
        tensor = from_boundary(self.graph.input(declared.name, boundary_type(dtype), shape), dtype)
        self.scope.known[declared.name] = Value(tensor, dtype, tuple(range(len(shape))))
        self.conversion.inputs.append(End(declared.name, is_unsigned=dtype == np.uint8))

    def name_results(self, step: Step, first_new: int) -> None:
        """A tensor gets the name of the last operator that went into it."""
        made = {operator.output for operator in self.graph.operators[first_new:]}
        for name in step.outputs:
            value = self.scope.known.get(name)
            if not isinstance(value, Value) or value.scale is not None:
                continue
            is_absorbed = not made and step.kind in ("Add", "BatchNormalization", "Mul")
            if (
                value.tensor in made
                or is_absorbed
                or (value.tensor.maker and not value.tensor.name)
            ):
                self.conversion.twins.pop(str(value.tensor.name), None)
                value.tensor.name = name
                self.conversion.twins[name] = Twin(name, value.order)

    def lower_steps(self, steps: Sequence[Step]) -> dict[Step, str]:
        """Gives those that cannot be lowered. What follows them is judged by its kind alone."""
        lacking: dict[Step, str] = {}
        unknown: set[str] = set()
        for step in steps:
            if step.kind in ("QuantizeLinear", "DequantizeLinear"):
                quantized = step.outputs[0] if step.kind == "QuantizeLinear" else step.inputs[0]
                self.conversions[quantized] = Node(step.operator, self.scope)
            if unknown.intersection(step.inputs):
                unknown.update(step.outputs)
                if not self.walk.could_lower(step.operator):
                    lacking[step] = ""
                continue
            self.graph.origin, first_new = step.outputs[0], len(self.graph.operators)
            try:
                self.walk.lower(step.operator)
            except Unsupported as error:
                lacking[step] = str(error)
                unknown.update(step.outputs)
            except (ValueError, IndexError, KeyError, TypeError, ZeroDivisionError) as error:
                raise Refusal(
                    f"{step.kind} at '{step.name}' does not fit its inputs, so the model or an"
                    f" input's shape is wrong: {first_line(error)}"
                ) from error
            self.name_results(step, first_new)
        return lacking

    def scaling_of(self, name: str) -> tuple[float, int] | None:
        node = self.conversions.get(name)
        if (
            node is None
            or not (node.is_constant(1) and node.is_constant(2))
            or node.constant(1).size > 1
        ):
            return None
        return node.constant(1).item(), int(node.constant(2, 0).item())

    def add_output(self, name: str) -> None:
        self.graph.origin = name
        value = Node(onnx.helper.make_node("Identity", [name], []), self.scope).value()
        if 0 in value.shape:
            raise Refusal(f"output '{name}' has no elements")
        self.graph.output(to_boundary(value.real().plain, value.dtype), name)
        self.conversion.outputs.append(End(name, value.dtype == np.uint8, self.scaling_of(name)))
        self.conversion.twins.pop(name, None)
        self.conversion.twins[name] = Twin(name, step=value.step if value.is_bytes else None)

    def lower(self, shapes: Mapping[str, Shape], until: Sequence[str]) -> Conversion:
        graph = self.model.graph
        self.graph.taken_names = {name for node in graph.node for name in node.output} | set(shapes)
        require_tensors(until, self.graph.taken_names)
        outputs = list(until) or [each.name for each in graph.output]
        for declared in inputs_of(self.model):
            self.add_input(declared, shapes[declared.name])
        needed = cutting.needed_steps(steps_of(graph.node), outputs)
        steps = steps_of(self.walk.prepare((step.operator for step in needed), outputs))
        if lacking := self.lower_steps(steps):
            computed = {
                name for name, known in self.scope.known.items() if isinstance(known, Value)
            }
            outputs = cutting.leave_to_host(
                steps, lacking, outputs, computed - set(shapes), self.conversion
            )
        for name in outputs:
            self.add_output(name)
        for end, tensor in zip(self.conversion.inputs, self.graph.inputs, strict=True):
            end.scaling, end.domain = self.scaling_of(end.name), _domain_of(tensor)
        return self.conversion
