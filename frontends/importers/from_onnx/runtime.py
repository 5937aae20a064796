"""What ONNX Runtime does for tosim: it runs a model for comparison, and quantises one."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper

from ..cutting import needed_steps
from ..refusal import Refusal, first_line
from ..request import Request
from ..tosa.graph import Array, Shape
from .model import element_type, inputs_of, steps_of
from .walk import opset_of

# The first opset in which each channel may have a scale.
PER_CHANNEL_OPSET = 13
# The places of the input's zero point, of the weights and of their zero point.
INTEGER_PRODUCTS = {
    **dict.fromkeys(("QGemm", "QLinearConv", "QLinearMatMul"), (2, 3, 5)),
    "MatMulInteger": (2, 1, 3),
}
Sample = dict[str, Array]


def _make_weights_unsigned(graph: onnx.GraphProto) -> None:
    """Without VNNI, ONNX Runtime's sums of uint8 times int8 saturate. Those of two uint8 do not."""
    constants = {each.name: each for each in graph.initializer}
    signed = {name for name, each in constants.items() if each.data_type == onnx.TensorProto.INT8}
    for node in graph.node:
        input_zero, *places = INTEGER_PRODUCTS.get(node.op_type, (0,))
        if not places or len(node.input) <= max(places) or node.input[input_zero] in signed:
            continue
        for place in places if signed.issuperset(node.input[place] for place in places) else ():
            values = numpy_helper.to_array(constants[node.input[place]]).astype(np.int16) + 128
            node.input[place] = f"{node.output[0]}/unsigned{place}"
            graph.initializer.append(
                numpy_helper.from_array(values.astype(np.uint8), node.input[place])
            )


def run_model(model: onnx.ModelProto, inputs: Sample, wanted: Sequence[str]) -> tuple[str, Sample]:
    """Without optimisations, so that each operator is computed as ONNX defines it."""
    graph = model.graph
    made = {name for node in graph.node for name in node.output}
    names = [name for name in dict.fromkeys(wanted) if name in made]
    needed = [step.operator for step in needed_steps(steps_of(graph.node), names)]
    graph.ClearField("node")
    graph.node.extend(needed)
    graph.ClearField("output")
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    _make_weights_unsigned(graph)
    feeds = {each.name: inputs[each.name].astype(element_type(each)) for each in inputs_of(model)}
    try:
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        results = session.run(names, feeds)
    except Exception as error:  # Its errors have no common base.
        raise Refusal(f"ONNX Runtime cannot run it: {first_line(error)}") from error
    return f"ONNX Runtime {onnxruntime.__version__}", inputs | dict(
        zip(names, results, strict=True)
    )


def _samples_in(path: Path, shapes: Mapping[str, Shape]) -> list[Sample]:
    try:
        loaded = np.load(path)
    except (ValueError, EOFError) as error:
        raise Refusal(f"the samples in {path} are no .npy or .npz file of numbers") from error
    arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    in_order = (
        [arrays[name] for name in shapes] if set(arrays) == set(shapes) else list(arrays.values())
    )
    if len(in_order) != len(shapes):
        raise Refusal(
            f"{path} has {len(in_order)} arrays, and needs one for each of {list(shapes)}"
        )
    stacks = []
    for (name, shape), array in zip(shapes.items(), in_order, strict=True):
        sample_shape = shape[1:] if shape[:1] == (1,) else shape
        if array.size == 0 or array.shape[array.ndim - len(sample_shape) :] != sample_shape:
            raise Refusal(
                f"{path} has shape {list(array.shape)} for '{name}',"
                f" and needs samples of {list(shape)}"
            )
        stacks.append(array.reshape(-1, *shape))
    return [dict(zip(shapes, sample, strict=True)) for sample in zip(*stacks, strict=False)]


def calibration_samples(
    request: Request, shapes: Mapping[str, Shape], example: Sample | None, notes: list[str]
) -> list[Sample]:
    if request.calibration is not None:
        return _samples_in(request.calibration, shapes)
    if example is not None and all(example[name].shape == shape for name, shape in shapes.items()):
        return [example]
    notes.append("it is quantised for random inputs from -1 to 1; --calibration takes real ones")
    random = np.random.default_rng(0)
    return [{name: random.uniform(-1, 1, shape) for name, shape in shapes.items()}]


def quantize_model(model: onnx.ModelProto, samples: list[Sample], path: Path) -> None:
    """To int8 activations, and int8 weights with a scale for each channel."""
    from onnxruntime import quantization  # It is slow to import.

    types = {each.name: element_type(each) for each in inputs_of(model)}
    feeds = (
        {name: sample[name].astype(dtype) for name, dtype in types.items()} for sample in samples
    )

    class Reader(quantization.CalibrationDataReader):
        def get_next(self) -> Sample | None:
            return next(feeds, None)

    if opset_of(model.opset_import, 1) < PER_CHANNEL_OPSET:
        model = onnx.version_converter.convert_version(model, PER_CHANNEL_OPSET)
    with tempfile.TemporaryDirectory() as folder:
        given, folded = Path(folder, "given.onnx"), Path(folder, "folded.onnx")
        onnx.save(model, given)
        try:
            quantization.quant_pre_process(given, folded, skip_symbolic_shape=True)
            quantization.quantize_static(folded, path, Reader(), per_channel=True)
        except Exception as error:  # Its errors have no common base.
            raise Refusal(f"ONNX Runtime cannot quantise it: {first_line(error)}") from error
