"""Graphs and compiled programs."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from . import _native
from ._config import ConfigLike, PathLike, choice

Shape = Sequence[int]


class TensorInfo(NamedTuple):
    name: str
    type: str
    """As TOSA names it: "int8", "bf16", ..."""
    shape: tuple[int, ...]


class Scaling(NamedTuple):
    """An integer `q` stands for `scale * (q - zero_point)`."""

    scale: float
    zero_point: int


def _infos(tensors: list[tuple[str, str, list[int]]]) -> list[TensorInfo]:
    return [TensorInfo(name, kind, tuple(shape)) for name, kind, shape in tensors]


class Model:
    """A graph from load(), or a program from load() or compile()."""

    def __init__(self, native: _native.Model, files: object = None) -> None:
        self._native = native
        self._files = files  # What must live as long as the model's file may be read.

    @property
    def is_compiled(self) -> bool:
        return self._native.is_compiled()

    @property
    def inputs(self) -> list[TensorInfo]:
        return _infos(self._native.inputs())

    @property
    def outputs(self) -> list[TensorInfo]:
        return _infos(self._native.outputs())

    @property
    def scalings(self) -> dict[str, Scaling]:
        """Of the quantised inputs and outputs of a framework's model, by name."""
        return {name: Scaling(*numbers) for name, numbers in self._native.scalings().items()}

    def describe(self) -> str:
        """A graph's operators and tensors, or the mapping of each layer of a program."""
        return self._native.describe()

    def save(self, path: PathLike) -> None:
        """Writes a program file, or a graph as a TOSA flatbuffer."""
        self._native.save(os.fsencode(path))

    def __repr__(self) -> str:
        kind = "program" if self.is_compiled else "graph"
        return f"<tosim.Model: the {kind} of {self._native.source()}>"


ModelLike = Model | PathLike


def load(
    source: PathLike,
    *,
    input_shapes: Mapping[str, Shape] | Sequence[Shape] = (),
    until: str | Sequence[str] = (),
    quantize: bool = False,
    calibration: PathLike | None = None,
) -> Model:
    """Loads whatever `tosim run` takes as MODEL. The options are those of that command.

    `input_shapes`, by name or in order, are for a model that leaves dimensions open.
    """
    named = (
        input_shapes.items()
        if isinstance(input_shapes, Mapping)
        else [("", shape) for shape in input_shapes]
    )
    return Model(
        _native.load(
            os.fsencode(source),
            [(name, list(shape)) for name, shape in named],
            [until] if isinstance(until, str) else list(until),
            quantize or calibration is not None,
            os.fsencode(calibration or ""),
        )
    )


def compile(
    model: ModelLike,
    config: ConfigLike = None,
    *,
    inferences: int = 1,
    mappings: PathLike | None = None,
) -> Model:
    """Compiles a graph. The program runs on any config that differs only in timing keys.

    `inferences` run back to back. `mappings` is a YAML file that pins layers' mappings.
    """
    graph = model if isinstance(model, Model) else load(model)
    options = _native.compile_options(inferences, os.fsencode(mappings or ""))
    return Model(_native.compile(graph._native, choice(config), options))
