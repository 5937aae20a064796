"""What an importer makes, and the files in which the program finds it."""

import contextlib
import json
import math
import shutil
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from .tosa.graph import Graph
from .tosa.text_form import write_graph

# Beyond this, the conversions that were made longest ago are removed.
CACHE_BYTES = 8 << 30


@dataclass
class End:
    """An input or an output."""

    name: str
    is_unsigned: bool = False
    scaling: tuple[float, int] | None = None  # The scale and the zero point.
    domain: tuple[int, int] | None = None  # What to draw, for an input that is not given.


@dataclass
class Twin:
    """How a tensor of the graph holds one of the framework's."""

    source: str  # What the importer's run_framework() knows it by.
    order: tuple[int, ...] | None = None  # For each of its axes, the framework's.
    step: float | None = None  # Between neighbouring values, of a float that was quantised.


@dataclass
class Conversion:
    graph: Graph
    inputs: list[End] = field(default_factory=list)
    outputs: list[End] = field(default_factory=list)
    twins: dict[str, Twin] = field(default_factory=dict)  # In the order in which they are made.
    notes: list[str] = field(default_factory=list)
    left_to_host: list[str] = field(default_factory=list)
    companions: list[str] = field(default_factory=list)  # Files of weights, from the model's.
    # A graph from Arm's converter, which the last inputs and outputs of `graph` connect with.
    converted: bytes = b""
    converted_names: dict[str, str] = field(default_factory=dict)
    earlier_names: dict[str, str] = field(default_factory=dict)


def _described(end: End) -> dict[str, Any]:
    """JSON has no number for a scale that is not finite."""
    is_finite = end.scaling is None or math.isfinite(end.scaling[0])
    return asdict(end if is_finite else replace(end, scaling=None))


def _trim_cache(newest: Path) -> None:
    folders = [path for path in newest.parent.iterdir() if (path / "digest.txt").exists()]
    total_bytes = sum(file.stat().st_size for file in newest.iterdir())
    for folder in sorted(folders, key=lambda path: -path.stat().st_mtime):
        total_bytes += sum(file.stat().st_size for file in folder.iterdir())
        if total_bytes > CACHE_BYTES:
            shutil.rmtree(folder, ignore_errors=True)


def save(conversion: Conversion, folder: Path) -> None:
    write_graph(conversion.graph, folder / "graph.json", folder / "constants.bin")
    (folder / "converted.tosa").write_bytes(conversion.converted)
    manifest = {
        "inputs": list(map(_described, conversion.inputs)),
        "outputs": list(map(_described, conversion.outputs)),
        "twins": {name: asdict(twin) for name, twin in conversion.twins.items()},
        "notes": list(dict.fromkeys(conversion.notes)),
        "left_to_host": conversion.left_to_host,
        "companions": conversion.companions,
        "converted_names": conversion.converted_names,
        "earlier_names": conversion.earlier_names,
    }
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with contextlib.suppress(FileNotFoundError):  # Another run is trimming it too.
        _trim_cache(folder)
