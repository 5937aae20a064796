"""One simulation and what it gives."""

import functools
import json
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._config import ConfigLike, PathLike, choice
from ._model import Model, ModelLike, load
from ._notebook import framed

if TYPE_CHECKING:
    import pandas as pd

Inputs = Mapping[str, ArrayLike] | Sequence[ArrayLike] | NDArray[Any] | None


class Result:
    """What run() gives. It prints as the command line's summary; a notebook shows its report."""

    def __init__(self, native: _native.Result, model: Model) -> None:
        self._native = native
        self._scalings = model.scalings

    @functools.cached_property
    def outputs(self) -> dict[str, NDArray[Any]]:
        """By name, in the model's order; bf16 and fp8 come as float32. Empty if timing only."""
        return {
            name: np.frombuffer(data, dtype).reshape(shape)
            for name, dtype, shape, data in self._native.outputs()
        }

    @functools.cached_property
    def dequantized(self) -> dict[str, NDArray[Any]]:
        """The outputs, with float32 for those that the model gives a scale."""
        reals = dict(self.outputs)
        for name in reals.keys() & self._scalings.keys():
            scale, zero_point = self._scalings[name]
            reals[name] = (scale * (reals[name].astype(np.int64) - zero_point)).astype(np.float32)
        return reals

    @property
    def comparison(self) -> str:
        """How near the outputs are to the framework's. Empty unless the run was to `compare`."""
        return self._native.comparison()

    @functools.cached_property
    def stats(self) -> dict[str, Any]:
        """What --stats writes."""
        stats: dict[str, Any] = json.loads(self._native.statistics_json())
        return stats

    @property
    def cycles(self) -> int:
        return int(self.stats["cycles"])

    @property
    def layers(self) -> "pd.DataFrame":
        """A row for each layer; nested keys become dotted columns."""
        return self._frame("layers")

    @property
    def units(self) -> "pd.DataFrame":
        """A row for each unit; nested keys become dotted columns."""
        return self._frame("units")

    def save_report(self, path: PathLike) -> None:
        """Writes the HTML report."""
        self._native.write_file(os.fsencode(path), self._native.report())

    def save_trace(
        self, path: PathLike, detail: Literal["auto", "commands", "phases", "layers"] = "auto"
    ) -> None:
        """Writes the Perfetto trace."""
        self._native.write_file(os.fsencode(path), self._native.trace(detail))

    def _frame(self, key: str) -> "pd.DataFrame":
        import pandas as pd  # Slow to import, and many scripts never need it.

        return pd.json_normalize(self.stats[key])

    def __repr__(self) -> str:
        return self._native.summary().rstrip()

    def _repr_html_(self) -> str:
        return framed(self._native.report().decode(errors="replace"))


def _named_arrays(inputs: Inputs) -> list[tuple[str, NDArray[Any]]]:
    if inputs is None:
        return []
    if isinstance(inputs, Mapping):
        return [(name, np.asarray(values)) for name, values in inputs.items()]
    in_order = inputs if isinstance(inputs, Sequence) else [inputs]
    return [("", np.asarray(values)) for values in in_order]


def run(
    model: ModelLike,
    inputs: Inputs = None,
    config: ConfigLike = None,
    *,
    seed: int | None = None,
    timing_only: bool = False,
    check: bool = False,
    compare: bool = False,
    keep_going: bool = False,
    inferences: int = 1,
    mappings: PathLike | None = None,
    loop_limit: int = _native.DEFAULT_LOOP_LIMIT,
    wiring: str | None = None,
) -> Result:
    """Compiles the model if need be, and simulates it. The options are those of `tosim run`.

    `inputs` are arrays by name, arrays in order, or one array. Those that are not given, here or by
    a desc.json, are drawn from `seed`; without a seed that gives an AssumptionWarning.
    """
    arrays = _named_arrays(inputs)
    if not isinstance(model, Model):
        shapes = {name: array.shape for name, array in arrays}
        in_order = [array.shape for _, array in arrays]
        model = load(model, input_shapes=shapes if isinstance(inputs, Mapping) else in_order)
    return Result(
        _native.run(
            model._native,
            choice(config),
            _native.compile_options(inferences, os.fsencode(mappings or "")),
            [(name, array.dtype.str, list(array.shape), array.tobytes()) for name, array in arrays],
            seed,
            timing_only,
            _native.run_checks(check, compare, keep_going),
            loop_limit,
            wiring,
        ),
        model,
    )
