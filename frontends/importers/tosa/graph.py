"""A graph under construction. Arithmetic on its tensors adds operators, and broadcasts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .limits import require_operators, require_size

Array = NDArray[Any]
Shape = tuple[int, ...]

INT48 = np.dtype("V6")  # NumPy has no such integer.
COMPARISONS = ("EQUAL", "GREATER", "GREATER_EQUAL")
WITH_NAN_MODE = ("MAXIMUM", "MINIMUM")


@dataclass(eq=False)
class Tensor:
    graph: Graph = field(repr=False)
    dtype: np.dtype[Any]
    shape: Shape
    origin: str  # The source's tensor for which it was made. It is named after that, if not itself.
    name: str | None = None
    values: Array | None = field(default=None, repr=False)  # Of a constant, or a variable's first.
    maker: Operator | None = field(default=None, repr=False)
    is_sizes: bool = False  # A constant of TOSA's type for shapes.
    is_variable: bool = False

    __array_ufunc__ = None  # So that an array on the left leaves the work to this class.

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_float(self) -> bool:
        return self.dtype.kind == "f"

    def __add__(self, other: Operand) -> Tensor:
        return elementwise("ADD", self, other)

    def __sub__(self, other: Operand) -> Tensor:
        return elementwise("SUB", self, other)

    def __rsub__(self, other: Operand) -> Tensor:
        return elementwise("SUB", other, self)

    def __mul__(self, other: Operand) -> Tensor:
        return elementwise("MUL", self, other)

    def __and__(self, other: Operand) -> Tensor:
        return elementwise("LOGICAL_AND" if self.dtype == np.bool_ else "BITWISE_AND", self, other)

    def __gt__(self, other: Tensor | float) -> Tensor:
        return elementwise("GREATER", self, other)

    def __lt__(self, other: Tensor | float) -> Tensor:
        return elementwise("GREATER", other, self)

    def __neg__(self) -> Tensor:
        zero = self.graph.constant([0], self.dtype)
        return self.graph.add("NEGATE", [self, zero, zero], self.dtype, self.shape)

    __radd__ = __add__
    __rmul__ = __mul__


Operand = Tensor | Array | float


@dataclass(eq=False)
class Operator:
    kind: str
    inputs: Sequence[Tensor]
    output: Tensor
    attributes: dict[str, Any]


class Graph:
    def __init__(self) -> None:
        self.inputs: list[Tensor] = []
        self.outputs: list[Tensor] = []
        self.operators: list[Operator] = []
        self.origin = ""  # For the tensors that are made next.
        self.taken_names: set[str] = set()  # By the source's tensors, also those that are not here.
        self.index_limits: list[tuple[Tensor, int]] = []

    def input(self, name: str, dtype: DTypeLike, shape: Iterable[int]) -> Tensor:
        self.inputs.append(Tensor(self, np.dtype(dtype), tuple(map(int, shape)), name, name))
        require_size(name, dtype, self.inputs[-1].shape)
        return self.inputs[-1]

    def output(self, tensor: Tensor, name: str) -> Tensor:
        """It takes the name over from any other tensor."""
        is_another = tensor.maker is None or tensor in self.outputs or tensor.name is not None
        if is_another and tensor.name != name:
            tensor = self.add("IDENTITY", [tensor], tensor.dtype, tensor.shape)
        for operator in self.operators:
            if operator.output.name == name:
                operator.output.name = None
        tensor.name = name
        self.outputs.append(tensor)
        return tensor

    def constant(self, values: ArrayLike, dtype: DTypeLike | None = None) -> Tensor:
        array = np.asarray(values, dtype)
        return Tensor(self, array.dtype, array.shape, self.origin, values=array)

    def sizes(self, values: Iterable[int]) -> Tensor:
        tensor = self.constant(list(values), np.int64)
        tensor.is_sizes = True
        return tensor

    def add(
        self,
        kind: str,
        inputs: Sequence[Tensor],
        dtype: DTypeLike,
        shape: Iterable[int],
        **attributes: Any,
    ) -> Tensor:
        output = Tensor(self, np.dtype(dtype), tuple(map(int, shape)), self.origin)
        require_size(self.origin, dtype, output.shape)
        require_operators(self.origin, len(self.operators) + 1)
        output.maker = Operator(kind, inputs, output, attributes)
        self.operators.append(output.maker)
        return output


def reshape(x: Tensor, shape: Iterable[int]) -> Tensor:
    """One extent may be -1."""
    wanted = np.broadcast_to(False, x.shape).reshape(tuple(shape)).shape
    if wanted == x.shape:
        return x
    if x.values is not None:
        return x.graph.constant(x.values.reshape(wanted))
    return x.graph.add("RESHAPE", [x, x.graph.sizes(wanted)], x.dtype, wanted)


def with_rank(x: Tensor, rank: int) -> Tensor:
    return reshape(x, (1,) * (rank - x.rank) + x.shape)


def elementwise(kind: str, *operands: Operand, shift: int = 0, **attributes: Any) -> Tensor:
    """Numbers and arrays take the type of the last tensor. `shift` is that of a MUL."""
    like = [each for each in operands if isinstance(each, Tensor)][-1]
    graph = like.graph
    tensors = [x if isinstance(x, Tensor) else graph.constant(x, like.dtype) for x in operands]
    shape = np.broadcast_shapes(*(x.shape for x in tensors))
    inputs = [with_rank(x, len(shape)) for x in tensors]
    if kind == "MUL":
        inputs.append(graph.constant([shift], np.int8))
    if kind in WITH_NAN_MODE:
        attributes["nan_mode"] = "PROPAGATE"
    return graph.add(kind, inputs, bool if kind in COMPARISONS else like.dtype, shape, **attributes)
