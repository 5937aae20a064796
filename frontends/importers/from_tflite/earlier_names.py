"""The first release gave Arm's converter the whole model, and named layers as that did."""

from collections.abc import Mapping
from pathlib import Path

from ..refusal import Refusal
from ..tosa.graph import Shape
from . import arm
from .model import Model


def earlier_names(
    path: Path, shapes: Mapping[int, Shape], present: Mapping[int, list[str]]
) -> dict[str, str]:
    """From each of those names to today's. `present` has what Arm's converter computes now."""
    model = Model(path)
    if any(model.type_name(number) == "uint8" for number in range(len(model.tensors))):
        return {}  # It could not read such a model.
    for number, shape in shapes.items():
        tensor = model.tensors[number]
        tensor.shape = list(shape)
        tensor.shapeSignature = None if tensor.shapeSignature is None else list(shape)
    try:
        converted = arm.convert(model, model.operators, model.inputs, model.outputs, model.tensors)
    except Refusal:
        return {}
    names: dict[str, str] = {}
    for number, results in converted.results.items():
        today = present.get(number, [model.names[number]])
        names.update(zip(reversed(results), reversed(today), strict=False))
    return names
