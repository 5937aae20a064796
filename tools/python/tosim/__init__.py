"""Compiles TOSA graphs for a configurable NPU and simulates them bit for bit, with cycles.

>>> import tosim
>>> result = tosim.run("builtin:kws", config={"base": "micro", "tiles": 2}, seed=1)
>>> result.layers.nlargest(3, "cycles")  # doctest: +SKIP
"""

import os
import sys

from . import _native
from ._config import config, presets
from ._errors import (
    AssumptionWarning,
    Error,
    FaultError,
    IllegalGraphError,
    InputError,
    MismatchError,
    UnpredictableError,
)
from ._model import Model, Scaling, TensorInfo, compile, load
from ._pytorch import from_pytorch
from ._run import Result, run
from ._sweep import SweepResult, sweep

# Where the native code finds the frameworks' packages.
os.environ.setdefault("TOSIM_PYTHON", sys.executable)

__version__: str = _native.version()

__all__ = [
    "AssumptionWarning",
    "Error",
    "FaultError",
    "IllegalGraphError",
    "InputError",
    "MismatchError",
    "Model",
    "Result",
    "Scaling",
    "SweepResult",
    "TensorInfo",
    "UnpredictableError",
    "compile",
    "config",
    "from_pytorch",
    "load",
    "presets",
    "run",
    "sweep",
]
