"""A TOSA graph whose tensors carry their values: those to feed it, and those that it must give."""

import zlib
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from .element_types import is_float, limits, rounded, ulp


class Storage(Enum):
    RUN_TIME = auto()
    CONSTANT = auto()
    VARIABLE = auto()


@dataclass(frozen=True)
class Tensor:
    name: str
    dtype: str
    shape: tuple
    values: np.ndarray | None = None
    storage: Storage = Storage.RUN_TIME
    # How far each element of a result may be from `values`.
    error: np.ndarray | float = 0.0
    # Of a block-scaled tensor: a power of two for each 32 values of a row.
    scales: np.ndarray | None = None


@dataclass(frozen=True)
class Operator:
    name: str
    inputs: list
    outputs: list
    attributes: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Block:
    name: str
    inputs: list
    operators: list
    outputs: list

    def tensors(self):
        used = [tensor for op in self.operators for tensor in (*op.inputs, *op.outputs)]
        return list({t.name: t for t in (*self.inputs, *used, *self.outputs)}.values())


@dataclass(frozen=True)
class Graph:
    main: Block
    branches: tuple = ()
    version: str = "1.0"

    def blocks(self):
        return [self.main, *self.branches]


def tensor(name, dtype, values):
    """A tensor of these values. Floats are first rounded to the type."""
    if is_float(dtype):
        values = rounded(np.asarray(values, np.float64), dtype)
    else:
        values = np.asarray(values, np.int64)
    return Tensor(name, dtype, values.shape, values)


def drawn(name, dtype, shape, within=None):
    """A tensor of random values, which depend on the arguments alone.

    By default integers span their type and floats lie from -4 to 4. Both ends of an integer range
    are among the values if there is room.
    """
    random = np.random.default_rng(zlib.crc32(f"{name} {dtype} {list(shape)}".encode()))
    if is_float(dtype):
        return tensor(name, dtype, random.uniform(*(within or (-4, 4)), shape))
    ends = within or limits(dtype)
    values = random.integers(*ends, shape, endpoint=True)
    if values.size > 2:
        values.flat[random.choice(values.size, 2, replace=False)] = ends
    return tensor(name, dtype, values)


def as_constant(source):
    return replace(source, storage=Storage.CONSTANT)


def constant(name, dtype, values):
    return as_constant(tensor(name, dtype, values))


def zero_point(name, dtype, value):
    """A zero point of that value for int8, and of 0 for the types that may have no other."""
    return constant(name, dtype, [value if dtype == "int8" else 0])


def result(dtype, values, ulps=0.0, error=0.0, name="output"):
    """What an operator must give. A float may be off by `ulps`, and by `error` on top."""
    if not is_float(dtype):
        exact = tensor(name, dtype, values)
        least, greatest = limits(dtype)
        assert least <= exact.values.min() and exact.values.max() <= greatest
        return exact
    values = np.asarray(values, np.float64)
    return Tensor(name, dtype, values.shape, values, error=ulps * ulp(values, dtype) + error)


def one_operator(name, inputs, *outputs, **attributes):
    """A graph of one operator, whose inputs are the operands that are not constants."""
    fed = [operand for operand in inputs if operand.storage is Storage.RUN_TIME]
    operator = Operator(name, inputs, list(outputs), attributes)
    return Graph(Block("main", fed, [operator], list(outputs)))
