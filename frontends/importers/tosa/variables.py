"""The state of a recurrent layer, which lasts from one inference to the next."""

from .graph import Array, Graph, Operator, Tensor


def new_variable(graph: Graph, initial: Array) -> Tensor:
    variable = graph.constant(initial)
    variable.is_variable = True
    return variable


def read_variable(variable: Tensor) -> Tensor:
    return variable.graph.add("VARIABLE_READ", [variable], variable.dtype, variable.shape)


def write_variable(variable: Tensor, value: Tensor) -> None:
    variable.graph.operators.append(Operator("VARIABLE_WRITE", [value], variable, {}))
