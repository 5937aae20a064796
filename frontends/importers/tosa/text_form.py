"""Writes a graph in TOSA's text form, with its large constants in a file of their own."""

import itertools
import json
from collections import defaultdict
from pathlib import Path
from typing import Any, BinaryIO

from .graph import Graph, Operator, Tensor

TYPE_NAMES = {"float16": "FP16", "float32": "FP32", "void48": "INT48"}
# The others are named like their operators, in camel case.
ATTRIBUTE_TABLES = {"ARGMAX": "ArgMax", "ARGMIN": "ArgMin"}
LONGEST_INLINE_BYTES = 64
# An offset of 0 or 1 means that a tensor has none.
ALIGNMENT_BYTES = 64


def live_operators(graph: Graph) -> list[Operator]:
    wanted = set(graph.outputs)
    live = []
    for operator in reversed(graph.operators):
        if operator.output in wanted or operator.output.is_variable:
            live.append(operator)
            wanted.update(operator.inputs)
    return live[::-1]


class BlockWriter:
    def __init__(self, graph: Graph, constants: BinaryIO) -> None:
        self.constants = constants
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.names: dict[Tensor, str] = {}
        self.small_constants: dict[object, str] = {}
        named = [*graph.inputs, *(operator.output for operator in graph.operators)]
        self.taken = graph.taken_names | {tensor.name for tensor in named if tensor.name}
        self.counters: dict[str, itertools.count[int]] = defaultdict(lambda: itertools.count(1))

    def new_name(self, stem: str) -> str:
        names = (f"{stem}{number}" for number in self.counters[stem])
        return next(name for name in names if name not in self.taken)

    def stored(self, data: bytes) -> dict[str, Any]:
        if len(data) <= LONGEST_INLINE_BYTES:
            return {"data": list(data)}
        self.constants.write(bytes(ALIGNMENT_BYTES - self.constants.tell() % ALIGNMENT_BYTES))
        offset = self.constants.tell()
        self.constants.write(data)
        return {"offset": offset, "size": len(data)}

    def declare(self, tensor: Tensor, name: str, **fields: Any) -> str:
        type_name = TYPE_NAMES.get(tensor.dtype.name, tensor.dtype.name.upper())
        self.lists["tensors"].append(
            {"name": name, "shape": tensor.shape, "type": type_name, **fields}
        )
        return name

    def declare_constant(self, tensor: Tensor, data: bytes) -> str:
        key = (tensor.is_sizes, tensor.dtype, tensor.shape, data)
        is_shared = len(data) <= LONGEST_INLINE_BYTES and not tensor.is_variable
        if is_shared and key in self.small_constants:
            return self.small_constants[key]
        name = self.new_name(f"{tensor.origin}/constant")
        if is_shared:
            self.small_constants[key] = name
        if tensor.is_sizes:
            self.lists["shapes"].append({"name": name, "rank": tensor.shape[0], "data": list(data)})
            kind = "CONST_SHAPE"
        else:
            self.declare(tensor, name, variable=tensor.is_variable, **self.stored(data))
            kind = "VARIABLE" if tensor.is_variable else "CONST"
        self.lists["operators"].append({"op": kind, "outputs": [name]})
        return name

    def name_of(self, tensor: Tensor) -> str:
        if tensor not in self.names:
            if tensor.values is None:
                name = self.declare(tensor, tensor.name or self.new_name(f"{tensor.origin}/"))
            else:
                name = self.declare_constant(tensor, tensor.values.tobytes())
            self.names[tensor] = name
        return self.names[tensor]

    def add(self, operator: Operator) -> None:
        entry: dict[str, Any] = {"op": operator.kind}
        if operator.attributes:
            camel_case = "".join(word.capitalize() for word in operator.kind.split("_"))
            entry["attribute_type"] = ATTRIBUTE_TABLES.get(operator.kind, camel_case) + "Attribute"
            entry["attribute"] = operator.attributes
        entry["inputs"] = [self.name_of(tensor) for tensor in operator.inputs]
        entry["outputs"] = [self.name_of(operator.output)]
        self.lists["operators"].append(entry)


def write_graph(graph: Graph, path: Path, constants_path: Path) -> None:
    with constants_path.open("wb") as constants:
        writer = BlockWriter(graph, constants)
        inputs = [writer.name_of(tensor) for tensor in graph.inputs]
        for operator in live_operators(graph):
            writer.add(operator)
        outputs = [writer.name_of(tensor) for tensor in graph.outputs]
    block = {"name": "main", "inputs": inputs, "outputs": outputs, **writer.lists}
    version = {"_major": 1, "_minor": 1, "_patch": 0, "_draft": True}
    document = {"version": version, "regions": [{"name": "main", "blocks": [block]}]}
    path.write_text(json.dumps(document, separators=(",", ":"), default=int))
