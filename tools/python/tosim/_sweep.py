"""Design-space sweeps."""

import csv
import io
import json
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._config import PathLike
from ._notebook import framed

if TYPE_CHECKING:
    import pandas as pd


class SweepResult:
    """What sweep() gives. It prints as the command line's summary; a notebook shows its report."""

    results: "pd.DataFrame"
    """results.csv: a row for each model and point."""

    designs: "pd.DataFrame"
    """designs.csv: a row for each design, over all models."""

    def __init__(self, folder: Path, summary: str) -> None:
        import pandas as pd  # Slow to import, and many scripts never need it.

        self.results = pd.read_csv(folder / "results.csv")
        self.designs = pd.read_csv(folder / "designs.csv")
        self._report = (folder / "report.html").read_text(errors="replace", encoding="utf-8")
        self._summary = summary

    def __repr__(self) -> str:
        return self._summary.rstrip()

    def _repr_html_(self) -> str:
        return framed(self._report)


def _as_json(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a sweep cannot hold a {type(value).__name__}")


def _design_from(table: str) -> dict[str, str | float | None]:
    """The one row of a designs.csv. Its keys and status stay text, and its figures are numbers."""
    names, cells = csv.reader(io.StringIO(table))
    first_figure = names.index("status") + 1
    figures = [float(cell) if cell not in ("", "false") else None for cell in cells[first_figure:]]
    design = dict(zip(names, [*cells[:first_figure], *figures], strict=True))
    del design["pareto"]  # It is not known until the sweep ends.
    return design


def sweep(
    plan: PathLike | Mapping[str, Any],
    folder: PathLike | None = None,
    *,
    jobs: int = 0,
    on_progress: Callable[[str], object] | None = None,
    on_design: Callable[[dict[str, str | float | None]], object] | None = None,
) -> SweepResult:
    """Runs a sweep file, or a dict with the same keys, in `jobs` processes: by default one a core.

    `folder` keeps the results and the log, and lets an interrupted sweep resume. `on_progress`,
    such as `print`, gets the lines that the command line shows meanwhile. `on_design` gets each
    simulated design's row of designs.csv as soon as it is known. Either may raise to stop the
    sweep.
    """
    if folder is None:
        with tempfile.TemporaryDirectory() as scratch:
            return sweep(plan, scratch, jobs=jobs, on_progress=on_progress, on_design=on_design)
    if isinstance(plan, Mapping):
        text = json.dumps(dict(plan), default=_as_json, ensure_ascii=False)
        parsed = _native.parse_sweep(text)
    else:
        parsed = _native.read_sweep(os.fsencode(plan))
    on_table = None if on_design is None else lambda table: on_design(_design_from(table))
    summary = _native.run_sweep(parsed, os.fsencode(folder), jobs, on_progress, on_table)
    return SweepResult(Path(folder), summary)
