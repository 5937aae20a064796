"""Compares the tensors of a run with those of the model's own framework.

The run's folder has a file `names`, with a NUL after each name, and 0.npy, 1.npy and so on. It gets
a `report`, and a file `differs` if an output is not near enough.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .conversion import Twin
from .tosa.graph import Array

# An integer may be off by so many steps, and a float by this share of the tensor's largest.
TOLERATED_STEPS = 2
TOLERATED_SHARE = 1e-3

# From a model, its conversion's folder, its inputs and the tensors that are wanted, to the
# framework's name and those of the tensors that it has.
Runner = Callable[[Path, Path, dict[str, Array], list[str]], tuple[str, dict[str, Array]]]


@dataclass(frozen=True)
class Difference:
    largest: float  # In steps, or as a share of the largest value.
    is_in_steps: bool
    differing: int
    count: int

    @property
    def is_tolerated(self) -> bool:
        return self.largest <= (TOLERATED_STEPS if self.is_in_steps else TOLERATED_SHARE)

    @property
    def departs(self) -> bool:
        """Floats always differ in their last bits."""
        return self.largest > 0 if self.is_in_steps else not self.is_tolerated

    def __str__(self) -> str:
        if self.largest == 0:
            return "equal"
        if not self.is_in_steps:
            return f"off by up to {self.largest:.1e} of its largest value"
        steps = "1 step" if self.largest == 1 else f"{self.largest:.0f} steps"
        return f"{self.differing:,} of {self.count:,} elements differ, by up to {steps}"


def difference(ours: Array, theirs: Array, twin: Twin) -> Difference | None:
    """None if the two are not the same tensor."""
    if twin.order is not None and len(twin.order) == theirs.ndim:
        theirs = theirs.transpose(twin.order)
    if ours.size != theirs.size or (ours.dtype.kind == "f") != (theirs.dtype.kind == "f"):
        return None
    # Within a graph, a uint8 is held as an int8 that is 128 less.
    offset = 128 if (ours.dtype.name, theirs.dtype.name) == ("int8", "uint8") else 0
    left, right = ours.ravel().astype(np.float64) + offset, theirs.ravel().astype(np.float64)
    is_same = (left == right) | (np.isnan(left) & np.isnan(right))
    with np.errstate(invalid="ignore"):
        errors = np.where(is_same, 0, np.nan_to_num(np.abs(left - right), nan=np.inf))
    if theirs.dtype.kind == "f" and twin.step is None:
        size = np.abs(right[np.isfinite(right)]).max(initial=0) or 1
        return Difference(errors.max() / size, False, int(np.count_nonzero(errors)), errors.size)
    steps = np.rint(errors / (twin.step or 1))
    return Difference(steps.max(), True, int(np.count_nonzero(steps)), steps.size)


def compare(run_framework: Runner, model: Path, folder: Path, run: Path) -> None:
    manifest = json.loads((folder / "manifest.json").read_text())
    names = (run / "names").read_text().split("\0")[:-1]
    ours = {name: np.load(run / f"{n}.npy", mmap_mode="r") for n, name in enumerate(names)}
    inputs = {end["name"]: np.array(ours[end["name"]]) for end in manifest["inputs"]}
    twins = {name: Twin(**twin) for name, twin in manifest["twins"].items() if name in ours}
    title, theirs = run_framework(model, folder, inputs, [twin.source for twin in twins.values()])
    differences = {
        name: found
        for name, twin in twins.items()
        if twin.source in theirs and (found := difference(ours[name], theirs[twin.source], twin))
    }

    lines = [f"Compared with {title}, on the same inputs:"]
    agrees = True
    for name in (end["name"] for end in manifest["outputs"]):
        found = differences.get(name)
        lines.append(f"  '{name}': {found or 'it has another shape or type there'}")
        agrees = agrees and found is not None and found.is_tolerated
    first = next((name for name, each in differences.items() if each.departs), None)
    if first is None:
        lines.append(f"None of the {len(differences)} tensors that both have departs.")
    else:
        lines.append(f"The first layer that departs is '{first}': {differences[first]}.")
    if not agrees:
        lines.append(
            f"The outputs differ by more than {TOLERATED_STEPS} steps,"
            f" or {TOLERATED_SHARE:.1%} of their largest value."
        )
        (run / "differs").touch()
    (run / "report").write_text("".join(f"{line}\n" for line in lines))
