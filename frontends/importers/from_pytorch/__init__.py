"""Files of torch.export, which PyTorch's own exporter turns into ONNX."""

import ast
import re
from pathlib import Path
from typing import Any

import onnx
import torch

from .. import from_onnx
from ..conversion import Conversion
from ..from_onnx.model import inputs_of, open_shape
from ..from_onnx.runtime import Sample
from ..refusal import Refusal, first_line
from ..request import GivenShape, Request, settle_shapes
from ..tosa import limits
from .program import example_inputs, output_names, read_program, run_program


def _module_paths(graph: Any) -> dict[Any, str]:
    """A quantiser's own operators are in no module, and go with the one before them."""
    paths: dict[Any, str] = {}
    for node in graph:
        scopes = ast.literal_eval(node.metadata_props.get("pkg.torch.onnx.name_scopes", "[]"))
        paths[node] = scopes[-2] if len(scopes) > 1 else ""
        if not paths[node] and node.op_type == "QuantizeLinear":
            paths[node] = paths.get(node.inputs[0].producer(), "")
    return paths


def _name_by_modules(graph: Any) -> dict[str, str]:
    """Names each result by the module that made it, and gives PyTorch's own name for each.

    The last result of a module has its path. The others have their own name after that.
    """
    taken = {value.name for value in (*graph.inputs, *graph.outputs, *graph.initializers.values())}
    own_names = {}
    for node, path in reversed(_module_paths(graph).items()):
        for value in node.outputs:
            if path and value.name and not value.is_graph_output():
                name = path if path not in taken else f"{path}/{value.name}"
                own_names[name], value.name = value.name, name
                taken.add(name)
        node.name = node.outputs[0].name
    return own_names


def _as_onnx(program: torch.export.ExportedProgram) -> tuple[onnx.ModelProto, dict[str, str]]:
    try:
        exported = torch.onnx.export(
            program, dynamo=True, verbose=False, output_names=output_names(program)
        )
    except torch.onnx.OnnxExporterError as error:
        cause: BaseException = error
        while cause.__cause__ is not None:
            cause = cause.__cause__
        lacking = re.search(r"No ONNX function found for <OpOverload\(op='([\w.]+)'", str(cause))
        reason = f"it has no rule for the operator {lacking[1]}" if lacking else first_line(cause)
        raise Refusal(
            f"PyTorch cannot turn it into ONNX, through which tosim reads it: {reason}"
        ) from error
    own_names = _name_by_modules(exported.model.graph)
    return exported.model_proto, own_names


def convert(request: Request) -> Conversion:
    program = read_program(request.model)
    operators = sum(node.op == "call_function" for node in program.graph.nodes)
    limits.require_within(operators, limits.FRAMEWORK_OPERATORS, "operators")
    example = example_inputs(program)
    model, own_names = _as_onnx(program)
    notes: list[str] = []
    declared = {each.name: open_shape(each) for each in inputs_of(model)}
    # Where nothing else settles an open dimension, the example does.
    given = request.shapes or [
        GivenShape(name, list(value.shape)) for name, value in (example or {}).items()
    ]
    conversion = from_onnx.convert_model(
        model, request, settle_shapes(declared, given, notes), notes, example
    )
    if not request.quantize:
        for twin in conversion.twins.values():
            twin.source = own_names.get(twin.source, twin.source)
    return conversion


def run_framework(
    path: Path, folder: Path, inputs: Sample, wanted: list[str]
) -> tuple[str, Sample]:
    """A model that tosim has quantised exists only in ONNX."""
    if (folder / from_onnx.QUANTIZED_FILE).exists():
        return from_onnx.run_framework(path, folder, inputs, wanted)
    return f"PyTorch {torch.__version__}", run_program(read_program(path), inputs, set(wanted))
