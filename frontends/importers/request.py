"""What the user has asked for, and the input shapes that follow from it."""

import difflib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .refusal import Refusal

Shape = tuple[int, ...]
# An open dimension has the name of its symbol, which may be empty.
OpenShape = Sequence[int | str]


@dataclass(frozen=True)
class GivenShape:
    name: str  # Empty for the next input.
    shape: list[int]
    is_of_file: bool = False
    is_image: bool = False  # Then the shape is its height and its width.


@dataclass(frozen=True)
class Request:
    model: Path
    folder: Path
    shapes: list[GivenShape]
    until: list[str]
    quantize: bool
    calibration: Path | None


def read_request(model: Path, folder: Path, text: str, calibration: str) -> Request:
    fields = json.loads(text)
    return Request(
        model=model,
        folder=folder,
        shapes=[GivenShape(**entry) for entry in fields["shapes"]],
        until=list(dict.fromkeys(fields["until"])),
        quantize=fields["quantize"],
        calibration=Path(calibration) if calibration else None,
    )


def require_tensors(names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            nearest = "".join(difflib.get_close_matches(name, known, n=1, cutoff=0))
            raise Refusal(f"the model has no tensor '{name}'; the nearest is '{nearest}'")


def _shapes_by_input(names: Sequence[str], shapes: Sequence[GivenShape]) -> dict[str, GivenShape]:
    """A shape that was stated counts before that of a file."""
    by_input: dict[str, GivenShape] = {}
    for is_of_file in (True, False):
        alike = [given for given in shapes if given.is_of_file == is_of_file]
        named = {given.name: given for given in alike if given.name}
        others = [name for name in names if name not in named]
        by_input |= named | dict(zip(others, (g for g in alike if not g.name), strict=False))
    return by_input


def _text(shape: OpenShape) -> str:
    return f"[{', '.join(str(extent) or '?' for extent in shape)}]"


def _filled_in(name: str, declared: OpenShape, given: GivenShape) -> OpenShape:
    if given.is_image:
        open_axes = [axis for axis in range(1, len(declared)) if isinstance(declared[axis], str)]
        sides = dict(zip(open_axes, given.shape, strict=True)) if len(open_axes) == 2 else {}
        return [sides.get(axis, extent) for axis, extent in enumerate(declared)]
    pairs = zip(declared, given.shape, strict=False)
    if len(declared) != len(given.shape) or any(isinstance(a, int) and a != b for a, b in pairs):
        raise Refusal(f"input '{name}' has shape {_text(declared)}, and cannot take {given.shape}")
    return given.shape


def settle_shapes(
    declared: Mapping[str, OpenShape], shapes: Sequence[GivenShape], notes: list[str]
) -> dict[str, Shape]:
    """A symbol that one input's shape settles holds for the others. An open batch is 1."""
    given = _shapes_by_input(list(declared), shapes)
    partial = dict(declared)
    symbols: dict[int | str, int] = {}
    for name, shape in declared.items():
        if name in given and any(isinstance(extent, str) for extent in shape):
            partial[name] = _filled_in(name, shape, given[name])
            for symbol, extent in zip(shape, partial[name], strict=True):
                if isinstance(symbol, str) and symbol and isinstance(extent, int):
                    symbols[symbol] = extent
    settled = {}
    for name, shape in partial.items():
        extents = []
        for axis, extent in enumerate(symbols.get(extent, extent) for extent in shape):
            if isinstance(extent, int):
                extents.append(extent)
            elif axis == 0 or "batch" in extent.lower():
                notes.append(f"input '{name}' has no batch size, so it is taken as 1")
                extents.append(1)
            else:
                raise Refusal(
                    f"input '{name}' has shape {_text(shape)}; give it with --input-shape"
                )
        settled[name] = tuple(extents)
    return settled
