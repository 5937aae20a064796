"""Shares a model's operators between tosim's own lowerings and Arm's converter.

Those of the converter become one graph, however they lie among the others. It takes what it needs
from the last outputs of tosim's graph, and gives its results to the last inputs of that.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..conversion import Conversion, End, Twin
from ..cutting import Step
from ..refusal import Refusal, Unsupported
from ..tosa.graph import Graph, Tensor
from ..tosa.quantized import boundary_type, from_boundary, stored_type, stored_values, to_boundary
from . import arm, exact, lstm, plain, products, rewrites, spectra, svdf
from .model import ABSENT, Model, numbers
from .operation import Operation

LOWERINGS = {
    kind: lowering
    for family in (exact, lstm, plain, products, spectra, svdf)
    for kind, lowering in family.LOWERINGS.items()
}


def _computed_inputs(model: Model, operators: Sequence[Any]) -> list[int]:
    """What the operators read, but for constants, states and what they make themselves."""
    made = {ABSENT, *(number for each in operators for number in numbers(each.outputs))}
    read = dict.fromkeys(number for each in operators for number in numbers(each.inputs))
    return [
        n
        for n in read
        if n not in made and not model.is_constant(n) and not model.tensors[n].isVariable
    ]


def _by_arm(model: Model, operators: Sequence[Any], outputs: list[int]) -> arm.Converted:
    narrow_operators, tensors = rewrites.narrowed(model, list(operators))
    return arm.convert(
        model, narrow_operators, _computed_inputs(model, operators), outputs, tensors
    )


def lacked_by_arm(model: Model, steps: Sequence[Step]) -> dict[Step, str]:
    """Tries one of each kind of operator and of operands by itself."""
    verdicts: dict[object, bool] = {}
    lacking = {}
    for step in (step for step in steps if step.outputs):
        operands = [number for number in numbers(step.operator.inputs) if number != ABSENT]
        outputs = numbers(step.operator.outputs)
        key = (
            step.kind,
            *(
                (model.type_name(n), model.is_constant(n), len(model.shape(n)))
                for n in operands + outputs
            ),
        )
        if key not in verdicts:
            try:
                verdicts[key] = bool(_by_arm(model, [step.operator], outputs))
            except Refusal:
                verdicts[key] = False
        if not verdicts[key]:
            lacking[step] = (
                f"of {model.type_name((operands or outputs)[-1 if step.kind == 'SPLIT' else 0])}"
            )
    return lacking


class ModelLowering:
    def __init__(self, model: Model, conversion: Conversion) -> None:
        self.model = model
        self.conversion = conversion
        self.graph: Graph = conversion.graph
        self.graph.taken_names = set(model.names)
        self.tensors: dict[int, Tensor] = {}
        self.from_arm: list[int] = []
        self.arm_names: dict[int, list[str]] = {}  # Of what was computed for each tensor.

    def inner_name(self, number: int) -> str:
        """An output's own name goes to the operator that gives it its type."""
        name = self.model.names[number]
        is_changed = number in self.model.outputs and self.model.type_name(number) in (
            "uint8",
            "int64",
        )
        return f"{name}/{stored_type(self.model.dtype(number))}" if is_changed else name

    def tensor(self, number: int) -> Tensor:
        model = self.model
        if number not in self.tensors and model.is_constant(number):
            self.tensors[number] = self.graph.constant(stored_values(model.values(number)))
        if number not in self.tensors:
            self.tensors[number] = self.graph.input(
                self.inner_name(number), stored_type(model.dtype(number)), model.shape(number)
            )
            self.from_arm.append(number)
        return self.tensors[number]

    def end(self, number: int) -> End:
        scaling = self.model.scaling(number)
        single = (
            (float(scaling[0][0]), int(scaling[1][0]))
            if scaling and len(scaling[0]) == 1 and scaling[0][0] > 0
            else None
        )
        return End(self.model.names[number], self.model.dtype(number) == np.uint8, single)

    def add_inputs(self) -> None:
        for number in self.model.inputs:
            name, dtype = self.model.names[number], self.model.dtype(number)
            self.graph.origin = name
            self.tensors[number] = from_boundary(
                self.graph.input(name, boundary_type(dtype), self.model.shape(number)), dtype
            )
            self.conversion.inputs.append(self.end(number))

    def lower_own(self, step: Step) -> bool:
        """Whether tosim has lowered it."""
        if step.kind not in LOWERINGS:
            return False
        operation = Operation(self.model, step.operator, self.graph, self.tensor)
        self.graph.origin = self.model.names[operation.output]
        result = LOWERINGS[step.kind](operation)
        if result is None:
            return False
        if result.maker is not None and result.name is None:
            result.name = self.inner_name(operation.output)
        self.tensors[operation.output] = result
        return True

    def add_outputs(self) -> None:
        for number in self.model.outputs:
            self.graph.origin = name = self.model.names[number]
            self.graph.output(to_boundary(self.tensor(number), self.model.dtype(number)), name)
            self.conversion.outputs.append(self.end(number))

    def add_converted(self, steps: Sequence[Step]) -> None:
        operators = [step.operator for step in steps]
        converted = _by_arm(self.model, operators, self.from_arm)
        self.graph.outputs += map(self.tensor, _computed_inputs(self.model, operators))
        names = self.conversion.converted_names
        for number, constants in converted.constants.items():
            names.update(
                (old, f"{self.model.names[number]}/value{place}")
                for place, old in enumerate(constants, 1)
            )
        for number, results in converted.results.items():
            self.arm_names[number] = [
                f"{self.model.names[number]}/{place}" for place in range(1, len(results))
            ] + [self.inner_name(number)]
            names.update(zip(results, self.arm_names[number], strict=True))
        # An operator that changes nothing has vanished, and its output has no tensor of its own.
        for old, number in zip(converted.outputs, self.from_arm, strict=True):
            if number not in converted.results:
                names.setdefault(old, self.inner_name(number))
        self.conversion.converted = converted.content

    def add_twins(self, steps: Sequence[Step]) -> None:
        for step in steps:
            source = numbers(step.operator.inputs)[:1]
            scaling = self.model.scaling(source[0]) if step.kind == "DEQUANTIZE" else None
            for number in numbers(step.operator.outputs):
                twin = Twin(str(number), step=float(scaling[0].max()) if scaling else None)
                self.conversion.twins |= {
                    self.inner_name(number): twin,
                    self.model.names[number]: twin,
                }
        for number in self.model.outputs:
            self.conversion.twins.setdefault(self.model.names[number], Twin(str(number)))

    def lower(self, steps: Sequence[Step]) -> dict[Step, str]:
        """Gives the steps that cannot be lowered."""
        self.add_inputs()
        lacking, for_arm = {}, []
        for step in steps:
            try:
                if not self.lower_own(step):
                    for_arm.append(step)
            except Unsupported as error:
                lacking[step] = str(error)
        self.add_outputs()
        if lacking:
            return lacking | lacked_by_arm(self.model, for_arm)
        try:
            if self.from_arm:
                self.add_converted(for_arm)
        except Refusal:
            if lacking := lacked_by_arm(self.model, for_arm):
                return lacking
            raise
        self.add_twins(steps)
        return {}
