"""Opens a file of torch.export.save, and runs it."""

import re
import zipfile
from pathlib import Path
from typing import Any

import torch
import torch.ao.quantization.fx._decomposed  # The operators of a quantised program.
from torch.utils import _pytree as pytree

from ..refusal import Refusal, first_line
from ..tosa import limits
from ..tosa.graph import Array

# Of the containers in which a module took its arguments and gave its results.
CONTAINER_NAME = re.compile(rb'\\"type\\": \\"([\w.]+)\\"')


def _stand_in_for(name: str) -> None:
    """A library's own class of results is only known where that library has been imported."""
    container = type(name, (dict,), {})
    pytree.register_pytree_node(
        container,
        lambda fields: (list(fields.values()), list(fields)),
        lambda values, keys: container(zip(keys, values, strict=True)),
        serialized_type_name=name,
    )


def read_program(path: Path) -> torch.export.ExportedProgram:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
            limits.require_within(unpacked, limits.FRAMEWORK_WEIGHT_BYTES, "bytes once unpacked")
            graphs = [
                name
                for name in archive.namelist()
                if re.search(r"(models/.*|serialized_exported_program)\.json$", name)
            ]
            names = {
                name.decode()
                for graph in graphs
                for name in CONTAINER_NAME.findall(archive.read(graph))
            }
    except zipfile.BadZipFile as error:
        raise Refusal("it starts like a file of PyTorch, but is truncated or damaged") from error
    if not graphs:
        raise Refusal(
            "it is a zip archive without an exported program, such as a checkpoint or TorchScript;"
            " write one with torch.export.save(torch.export.export(module, inputs), path)"
        )
    for name in names - set(pytree.SERIALIZED_TYPE_TO_PYTHON_TYPE):
        _stand_in_for(name)
    try:
        with path.open("rb") as file:
            return torch.export.load(file)
    except Exception as error:  # It raises every kind.
        raise Refusal(f"PyTorch {torch.__version__} cannot load it: {first_line(error)}") from error


def as_array(tensor: torch.Tensor) -> Array:
    plain = tensor.detach()
    return (plain.float() if plain.dtype == torch.bfloat16 else plain).numpy().copy()


def example_inputs(program: torch.export.ExportedProgram) -> dict[str, Array] | None:
    if program.example_inputs is None:
        return None
    pairs = zip(
        program.graph_signature.user_inputs,
        pytree.tree_leaves(program.example_inputs),
        strict=False,
    )
    return {str(name): as_array(value) for name, value in pairs if isinstance(value, torch.Tensor)}


def output_names(program: torch.export.ExportedProgram) -> list[str]:
    """The keys of its results, if they have any."""
    count = sum(name is not None for name in program.graph_signature.user_outputs)
    keys = program.call_spec.out_spec.context
    if isinstance(keys, list) and len(keys) == count:
        return list(map(str, keys))
    return ["output"] if count == 1 else [f"output_{number}" for number in range(count)]


def run_program(
    program: torch.export.ExportedProgram, inputs: dict[str, Array], wanted: set[str]
) -> dict[str, Array]:
    """The wanted values of its nodes, and its outputs by their names."""
    found: dict[str, Array] = {}

    class Recorder(torch.fx.Interpreter):
        def run_node(self, node: torch.fx.Node) -> Any:
            value = super().run_node(node)
            if node.name in wanted and isinstance(value, torch.Tensor):
                found[node.name] = as_array(value)
            return value

    state = program.state_dict | program.constants
    placeholders = {node.name: node for node in program.graph.find_nodes(op="placeholder")}
    arguments = []
    for spec in program.graph_signature.input_specs:
        if spec.arg.name in inputs:
            arguments.append(
                torch.from_numpy(inputs[spec.arg.name]).to(
                    placeholders[spec.arg.name].meta["val"].dtype
                )
            )
        else:
            arguments.append(state[spec.target] if spec.target else spec.arg.value)
    with torch.no_grad():
        results = Recorder(program.graph_module).run(*arguments, enable_io_processing=False)
    specs = program.graph_signature.output_specs
    outputs = [
        value
        for spec, value in zip(specs, results, strict=True)
        if spec.kind.name == "USER_OUTPUT" and value is not None
    ]
    return found | dict(zip(output_names(program), map(as_array, outputs), strict=True))
