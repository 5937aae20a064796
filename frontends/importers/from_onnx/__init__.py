"""ONNX models, float or quantised."""

from pathlib import Path

import onnx

from ..conversion import Conversion
from ..request import Request, Shape, settle_shapes
from . import runtime
from .lower_model import ModelLowering
from .model import inputs_of, open_shape, read_model
from .runtime import Sample

# In the conversion's folder, of a model that tosim has quantised.
QUANTIZED_FILE = "quantized.onnx"


def convert_model(
    model: onnx.ModelProto,
    request: Request,
    shapes: dict[str, Shape],
    notes: list[str],
    example: Sample | None = None,
) -> Conversion:
    if request.quantize:
        samples = runtime.calibration_samples(request, shapes, example, notes)
        runtime.quantize_model(model, samples, request.folder / QUANTIZED_FILE)
        model, _ = read_model(request.folder / QUANTIZED_FILE)
    return ModelLowering(model, notes).lower(shapes, request.until)


def convert(request: Request) -> Conversion:
    model, companions = read_model(request.model)
    notes: list[str] = []
    declared = {each.name: open_shape(each) for each in inputs_of(model)}
    conversion = convert_model(
        model, request, settle_shapes(declared, request.shapes, notes), notes
    )
    conversion.companions = companions
    return conversion


def run_framework(
    path: Path, folder: Path, inputs: Sample, wanted: list[str]
) -> tuple[str, Sample]:
    quantized = folder / QUANTIZED_FILE
    model, _ = read_model(quantized if quantized.exists() else path)
    return runtime.run_model(model, inputs, wanted)
