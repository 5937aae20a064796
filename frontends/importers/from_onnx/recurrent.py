"""LSTM and GRU, with a copy of the cell for each step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..refusal import Unsupported
from ..tosa import limits
from ..tosa.graph import Tensor, elementwise, reshape
from ..tosa.layout import concat, narrow, split
from ..tosa.windows import dense
from .node import Lowering, Node
from .values import Known, from_number

SEQUENCE_LENGTHS, FIRST_STATE, PEEPHOLES = 4, 5, 7


@dataclass(frozen=True)
class Recurrence:
    """What one direction does with its state."""

    weights: Tensor
    bias: Tensor
    resets_after_product: bool


def _lstm_step(inputs: Tensor, states: list[Tensor], recurrence: Recurrence) -> list[Tensor]:
    hidden, cell = states
    *gates, candidate = split(inputs + dense(hidden, recurrence.weights, recurrence.bias), -1, 4)
    input_gate, output_gate, forget_gate = (elementwise("SIGMOID", gate) for gate in gates)
    cell = forget_gate * cell + input_gate * elementwise("TANH", candidate)
    return [output_gate * elementwise("TANH", cell), cell]


def _gru_step(inputs: Tensor, states: list[Tensor], recurrence: Recurrence) -> list[Tensor]:
    (hidden,) = states
    terms, weights, biases = (
        split(inputs, -1, 3),
        split(recurrence.weights, 0, 3),
        split(recurrence.bias, 0, 3),
    )
    update, reset = (
        elementwise("SIGMOID", terms[gate] + dense(hidden, weights[gate], biases[gate]))
        for gate in (0, 1)
    )
    if recurrence.resets_after_product:
        recalled = reset * dense(hidden, weights[2], biases[2])
    else:
        recalled = dense(reset * hidden, weights[2], biases[2])
    return [(1 - update) * elementwise("TANH", terms[2] + recalled) + update * hidden]


Step = Callable[[Tensor, list[Tensor], Recurrence], list[Tensor]]
# The step, the count of states, and the functions that the step has built in.
CELLS: dict[str, tuple[Step, int, list[bytes]]] = {
    "LSTM": (_lstm_step, 2, [b"Sigmoid", b"Tanh", b"Tanh"]),
    "GRU": (_gru_step, 1, [b"Sigmoid", b"Tanh"]),
}


def _require_usual(node: Node, steps: int, directions: int) -> None:
    usual = CELLS[node.kind][2] * directions
    is_unusual = (
        any(map(node.attribute, ("clip", "input_forget", "layout")))
        or node.attribute("activations", usual) != usual
    )
    if (
        is_unusual
        or node.constant(PEEPHOLES, 0).any()
        or (node.constant(SEQUENCE_LENGTHS, steps) != steps).any()
    ):
        raise Unsupported(
            "with peepholes, clipping, other activations or sequences of several lengths"
        )


def _one_direction(node: Node, x: Tensor, direction: int, is_backwards: bool) -> list[Tensor]:
    """The hidden state of each step, and then the last of each state."""
    step, state_count, _ = CELLS[node.kind]
    graph = node.graph
    weights, recurrent = (
        graph.constant(node.constant(index)[direction], x.dtype) for index in (1, 2)
    )
    gates, size = recurrent.shape
    biases = node.constant(3)[direction] if node.has(3) else np.zeros(2 * gates)
    input_bias, recurrent_bias = split(graph.constant(biases, x.dtype), 0, 2)
    recurrence = Recurrence(recurrent, recurrent_bias, bool(node.attribute("linear_before_reset")))
    states = [
        narrow(node.value(index).real().plain, 0, direction, 1)
        if node.has(index)
        else graph.constant(np.zeros((1, x.shape[1], size)), x.dtype)
        for index in range(FIRST_STATE, FIRST_STATE + state_count)
    ]
    order = slice(None, None, -1 if is_backwards else 1)
    hiddens = []
    for inputs in split(dense(x, weights, input_bias), 0, x.shape[0])[order]:
        states = step(inputs, states, recurrence)
        hiddens.append(states[0])
    return [reshape(concat(hiddens[order], 0), (x.shape[0], 1, -1, size)), *states]


def recurrent(node: Node) -> list[Known]:
    value = node.value().real()
    ways = {"forward": [False], "reverse": [True], "bidirectional": [False, True]}[
        node.attribute("direction", "forward")
    ]
    limits.require_within(value.shape[0], limits.RECURRENT_STEPS, f"steps in its {node.kind}")
    _require_usual(node, value.shape[0], len(ways))
    results = [_one_direction(node, value.plain, *each) for each in enumerate(ways)]
    sequences, *states = zip(*results, strict=True)
    joined = [concat(sequences, 1), *(concat(each, 0) for each in states)]
    return [from_number(tensor, value.dtype) for tensor in joined]


LOWERINGS: dict[str, Lowering] = dict.fromkeys(CELLS, recurrent)
