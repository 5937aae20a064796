"""UNIDIRECTIONAL_SEQUENCE_LSTM, with a copy of the cell for each step.

Its state lasts from one inference to the next, as in LiteRT.
"""

import math

import numpy as np

from ..refusal import Unsupported
from ..tosa import limits
from ..tosa.arithmetic import cast, clamp
from ..tosa.graph import Array, Tensor, elementwise, reshape
from ..tosa.layout import concat, narrow, split
from ..tosa.variables import new_variable, read_variable, write_variable
from ..tosa.windows import dense
from . import gates
from .model import numbers
from .operation import ACTIVATIONS, Operation, OwnLowering, multiply_quantized, shift_rounding_away

# Places among the inputs, for the gates in the order input, forget, output, cell.
INPUT_WEIGHTS, RECURRENT_WEIGHTS, BIASES = (1, 2, 4, 3), (5, 6, 8, 7), (12, 13, 15, 14)
HIDDEN_STATE, CELL_STATE = 18, 19
PEEPHOLES_PROJECTION_AND_NORMS = (9, 10, 11, 16, 17, 20, 21, 22, 23)
# Of what goes into a gate of the integer cell.
GATE_WHOLE_BITS = 3
INT16_ENDS = (-32768, 32767)


class FloatCell:
    def __init__(self, operation: Operation) -> None:
        self.operation = operation
        self.recurrent = self.joined(RECURRENT_WEIGHTS)

    def joined(self, places: tuple[int, ...]) -> Tensor:
        return self.operation.graph.constant(
            np.concatenate(list(map(self.operation.constant, places)))
        )

    def initial(self, place: int) -> Array:
        return np.zeros(self.operation.model.shape(self.operation.inputs[place]), np.float32)

    def from_inputs(self, x: Tensor) -> Tensor:
        return dense(x, self.joined(INPUT_WEIGHTS), self.joined(BIASES))

    def step(self, from_inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        *sums, candidate = split(from_inputs + dense(hidden, self.recurrent, None), -1, 4)
        input_gate, forget_gate, output_gate = (elementwise("SIGMOID", each) for each in sums)
        cell = forget_gate * cell + input_gate * elementwise("TANH", candidate)
        if limit := self.operation.options.cellClip:
            cell = clamp(cell, -limit, limit)
        return output_gate * elementwise("TANH", cell), cell


class IntegerCell(FloatCell):
    """int8 inputs and weights, with gates and a cell state of int16."""

    def initial(self, place: int) -> Array:
        number = self.operation.inputs[place]
        model = self.operation.model
        return np.full(model.shape(number), self.operation.zero_point(number), model.dtype(number))

    def gate_sums(self, x: Tensor, place: int, weights: Tensor, bias: Tensor | None) -> Tensor:
        operation, source = self.operation, self.operation.inputs[place]
        sums = dense(x, weights, bias, (operation.zero_point(source), 0))
        places = INPUT_WEIGHTS if place == 0 else RECURRENT_WEIGHTS
        unit = np.float32(2.0 ** (GATE_WHOLE_BITS - gates.BITS))
        scales = [
            operation.scale(operation.inputs[each]) * operation.scale(source) / unit
            for each in places
        ]
        return multiply_quantized(sums, np.repeat(scales, sums.shape[-1] // 4), np.int32)

    def from_inputs(self, x: Tensor) -> Tensor:
        return clamp(
            self.gate_sums(x, 0, self.joined(INPUT_WEIGHTS), self.joined(BIASES)), *INT16_ENDS
        )

    def step(self, from_inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        operation = self.operation
        cell_scale = operation.scale(operation.inputs[CELL_STATE])
        whole_bits = gates.BITS + round(math.log2(cell_scale))
        sums = clamp(
            from_inputs + self.gate_sums(hidden, HIDDEN_STATE, self.recurrent, None), *INT16_ENDS
        )
        size = sums.shape[-1] // 4
        input_gate, forget_gate, output_gate = split(
            gates.sigmoid(narrow(sums, -1, 0, 3 * size), GATE_WHOLE_BITS), -1, 3
        )
        candidate = gates.tanh(narrow(sums, -1, 3 * size, size), GATE_WHOLE_BITS)
        kept = shift_rounding_away(forget_gate * cast(cell, np.int32), gates.BITS)
        cell = clamp(
            kept + shift_rounding_away(input_gate * candidate, gates.BITS + whole_bits), *INT16_ENDS
        )
        if limit := int(min(operation.options.cellClip / cell_scale, INT16_ENDS[1])):
            cell = clamp(cell, -limit, limit)
        inner = numbers(operation.operator.intermediates)[4]
        scale = np.float32(2.0 ** (-2 * gates.BITS) / float(operation.scale(inner)))
        hidden = multiply_quantized(
            output_gate * gates.tanh(cell, whole_bits),
            scale,
            np.int8,
            (0, operation.zero_point(inner)),
        )
        return hidden, cast(cell, np.int16)


CELLS = {("float32", "float32"): FloatCell, ("int8", "int8"): IntegerCell}


def lstm(operation: Operation) -> Tensor:
    types = (operation.type_of(0), operation.type_of(INPUT_WEIGHTS[1]))
    if types not in CELLS:
        raise Unsupported(f"of {types[0]} with weights of {types[1]}")
    has_tanh = operation.options.fusedActivationFunction == ACTIVATIONS.TANH
    if (
        not has_tanh
        or not operation.has(INPUT_WEIGHTS[0])
        or any(map(operation.has, PEEPHOLES_PROJECTION_AND_NORMS))
    ):
        raise Unsupported(
            "with peepholes, a projection, norms, coupled gates or another activation"
        )
    recurrence = CELLS[types](operation)
    states = [
        new_variable(operation.graph, recurrence.initial(place))
        for place in (HIDDEN_STATE, CELL_STATE)
    ]
    hidden, cell = map(read_variable, states)
    time_axis = 0 if operation.options.timeMajor else 1
    from_inputs = recurrence.from_inputs(operation.input())
    hiddens = []
    steps = from_inputs.shape[time_axis]
    limits.require_within(steps, limits.RECURRENT_STEPS, "steps in its LSTM")
    for one_step in split(from_inputs, time_axis, steps):
        hidden, cell = recurrence.step(reshape(one_step, (hidden.shape[0], -1)), hidden, cell)
        hiddens.append(reshape(hidden, (*one_step.shape[:2], -1)))
    for state, value in zip(states, (hidden, cell), strict=True):
        write_variable(state, value)
    return concat(hiddens, time_axis)


LOWERINGS: dict[str, OwnLowering] = {"UNIDIRECTIONAL_SEQUENCE_LSTM": lstm}
