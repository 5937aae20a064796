"""Arm's converter, which makes TOSA of most operators, and the names of what it makes."""

import copy
import os
import re
import subprocess
import sysconfig
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flatbuffers import number_types
from flatbuffers.table import Table

from ..refusal import LONGEST_CAUSE, Refusal
from .model import Model

# The numbers of fields in TOSA's schema.
FILE_REGIONS, REGION_BLOCKS = 1, 1
BLOCK_OPERATORS, BLOCK_OUTPUTS = 1, 4
OPERATOR_INPUTS, OPERATOR_OUTPUTS, OPERATOR_LOCATION, LOCATION_TEXT = 3, 4, 5, 0
# The converter passes a tensor's name on as the location of the operators that it makes for it.
TOKEN = re.compile(r"tensor#(\d+)#")


@dataclass
class Converted:
    content: bytes
    outputs: list[str]
    # For each of the model's tensors, the names of what was computed for it, and of the constants.
    results: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    constants: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))


def _places(table: Table, number: int) -> range:
    offset = table.Offset(4 + 2 * number)
    start = table.Vector(offset) if offset else 0
    return range(start, start + 4 * table.VectorLen(offset), 4) if offset else range(0)


def _tables(table: Table, number: int) -> Iterator[Table]:
    return (Table(table.Bytes, table.Indirect(place)) for place in _places(table, number))


def _texts(table: Table, number: int) -> list[str]:
    return [table.String(place).decode() for place in _places(table, number)]


def _location(operator: Table) -> str:
    offset = operator.Offset(4 + 2 * OPERATOR_LOCATION)
    if not offset:
        return ""
    location = Table(operator.Bytes, operator.Indirect(operator.Pos + offset))
    text = location.Offset(4 + 2 * LOCATION_TEXT)
    return str(location.String(location.Pos + text).decode(errors="replace")) if text else ""


def _described(content: bytes, first_source: int) -> Converted:
    root = Table(content, Table(content, 0).Get(number_types.UOffsetTFlags, 0))
    block = next(_tables(next(_tables(root, FILE_REGIONS)), REGION_BLOCKS))
    converted = Converted(content, _texts(block, BLOCK_OUTPUTS))
    source = first_source
    for operator in _tables(block, BLOCK_OPERATORS):
        if token := TOKEN.search(_location(operator)):
            source = int(token[1])
        lists = converted.results if _places(operator, OPERATOR_INPUTS) else converted.constants
        lists[source] += _texts(operator, OPERATOR_OUTPUTS)
    return converted


def _run_tool(name: str, *arguments: str | Path) -> None:
    program = Path(sysconfig.get_path("scripts"), name)
    run = subprocess.run([program, *arguments], capture_output=True, text=True, errors="replace")
    if run.returncode != 0:
        lines = (run.stderr + run.stdout).splitlines() or ["it crashed"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise Refusal(
            f"Arm's converter failed: {cause.split('error:')[-1].strip()[:LONGEST_CAUSE]}"
        )


def convert(
    model: Model,
    operators: Sequence[Any],
    inputs: list[int],
    outputs: list[int],
    tensors: Sequence[Any],
) -> Converted:
    named = list(map(copy.copy, tensors))
    for number, tensor in enumerate(named):
        tensor.name = f"tensor#{number}#"
    with tempfile.TemporaryDirectory() as name:
        source, mlir, target = (Path(name, file) for file in ("model", "mlir", "tosa"))
        source.write_bytes(model.packed(operators, inputs, outputs, named))
        # The two tools agree on MLIR's bytecode, but not on its text.
        _run_tool(
            "tosa-converter-for-tflite", source, "--bytecode", "--emit-debug-info", "-o", mlir
        )
        # tosa-translate would do the same, but the tosa-tools of Python 3.10 lack it.
        _run_tool(
            "tosa-opt",
            mlir,
            "--tosa-serialize",
            f"--tosa-flatbuffer-filename={target}",
            "-o",
            os.devnull,
        )
        return _described(target.read_bytes(), outputs[0])
