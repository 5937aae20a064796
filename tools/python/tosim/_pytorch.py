"""A PyTorch module as a model."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._model import Model, load


def _as_tuple(inputs: Any) -> tuple[Any, ...]:
    return tuple(inputs) if isinstance(inputs, tuple | list) else (inputs,)


def from_pytorch(
    module: Any,
    example_inputs: Any,
    *,
    quantize: bool = False,
    calibration: Iterable[Any] = (),
    until: str | Sequence[str] = (),
) -> Model:
    """Exports a `torch.nn.Module`, which should be in evaluation mode, and loads that.

    `example_inputs` are a tensor, a tuple of arguments or a dict of keyword arguments, and fix the
    shapes. With `quantize` the model becomes int8, for the ranges that the examples give it, or
    those of `calibration`: further tensors, or tuples of them, in the same shapes.
    """
    import torch  # Only this call needs it.

    if isinstance(example_inputs, dict):
        program = torch.export.export(module, (), example_inputs)
    else:
        program = torch.export.export(module, _as_tuple(example_inputs))
    folder = tempfile.TemporaryDirectory()
    path = Path(folder.name, f"{type(module).__name__}.pt2")
    torch.export.save(program, path)
    samples_path = None
    if samples := [_as_tuple(sample) for sample in calibration]:
        samples_path = Path(folder.name, "samples.npz")
        np.savez(samples_path, *(np.stack(each) for each in zip(*samples, strict=True)))
    model = load(path, until=until, quantize=quantize, calibration=samples_path)
    return Model(model._native, files=folder)
