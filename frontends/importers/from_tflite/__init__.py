"""TFLite models."""

import copy
from pathlib import Path

from .. import cutting
from ..conversion import Conversion
from ..cutting import Role, Step
from ..refusal import Refusal, Unsupported
from ..request import OpenShape, Request, require_tensors, settle_shapes
from ..tosa.graph import Array, Graph
from . import litert, rewrites
from .earlier_names import earlier_names
from .lower_model import LOWERINGS, ModelLowering, lacked_by_arm
from .model import Model, numbers

# Models that another NPU's compiler has turned into one operator with its own commands.
COMPILED_FOR = {
    "CUSTOM 'ethos-u'": "an Ethos-U, by Vela",
    "CUSTOM 'edgetpu-custom-op'": "an Edge TPU",
}


def _read(path: Path) -> Model:
    model = Model(path)
    rewrites.replace_known_customs(model)
    rewrites.mend_channel_axes(model)
    return model


def _open_shape(model: Model, number: int) -> OpenShape:
    signature = numbers(model.tensors[number].shapeSignature) or model.shape(number)
    return [extent if extent >= 0 else "" for extent in signature]


def _keep_needed(model: Model, outputs: list[str]) -> list[Step]:
    steps = cutting.needed_steps(model.steps(), outputs)
    model.operators = [step.operator for step in steps]
    model.outputs = list(map(model.names.index, outputs))
    return steps


def _cut(model: Model, until: list[str], conversion: Conversion) -> None:
    require_tensors(until, model.names)
    outputs = until or list(dict.fromkeys(model.names[number] for number in model.outputs))
    steps = _keep_needed(model, outputs)
    for step in steps:
        if step.kind in COMPILED_FOR:
            raise Refusal(
                f"it has been compiled for {COMPILED_FOR[step.kind]}, and holds that NPU's commands"
                " in place of operators; give the model as it was before"
            )
    lacking = {step: "" for step in steps if step.role in (Role.CUSTOM, Role.PICKING)}
    if not lacking:
        return
    computed = {name for step in steps for name in step.outputs}
    try:
        _keep_needed(model, cutting.leave_to_host(steps, lacking, outputs, computed, conversion))
    except Refusal:
        others = [
            step
            for step in steps
            if step not in lacking
            and step.kind not in LOWERINGS
            and step.kind not in litert.OF_SHAPES
        ]
        raise cutting.refusal_of(lacking | lacked_by_arm(model, others)) from None


def _require_numbers(model: Model) -> None:
    for number in model.inputs + model.outputs:
        try:
            model.dtype(number)
        except Unsupported as error:
            raise Refusal(
                f"'{model.names[number]}' is {error}, which TOSA does not have"
            ) from error


def _lowered(model: Model, conversion: Conversion) -> ModelLowering:
    """A quantised operator for which there is no TOSA gets a second try in floats."""
    outputs = [model.names[number] for number in model.outputs]

    def attempt() -> tuple[ModelLowering, dict[Step, str]]:
        lowering = ModelLowering(model, copy.deepcopy(conversion))
        return lowering, lowering.lower(_keep_needed(model, outputs))

    lowering, lacking = attempt()
    if lacking and all(rewrites.in_floats(model, step.operator) for step in lacking):
        kinds = ", ".join(dict.fromkeys(step.kind for step in lacking))
        conversion.notes.append(f"these quantised operators are computed in floats: {kinds}")
        lowering, still_lacking = attempt()
        lacking = lacking if still_lacking else {}
    if lacking:
        raise cutting.refusal_of(lacking)
    return lowering


def convert(request: Request) -> Conversion:
    if request.quantize:
        raise Refusal("tosim quantises only models of ONNX and PyTorch; use TFLite's converter")
    model, conversion = _read(request.model), Conversion(Graph())
    _cut(model, request.until, conversion)
    _require_numbers(model)
    declared = {model.names[number]: _open_shape(model, number) for number in model.inputs}
    settled = settle_shapes(declared, request.shapes, conversion.notes)
    shapes = dict(zip(model.inputs, settled.values(), strict=True))
    litert.settle(model, shapes)
    stored_count = len(model.tensors)
    lowering = _lowered(model, conversion)
    conversion = lowering.conversion
    conversion.twins = {
        name: twin for name, twin in conversion.twins.items() if int(twin.source) < stored_count
    }
    if not conversion.left_to_host:
        conversion.earlier_names = earlier_names(request.model, shapes, lowering.arm_names)
    return conversion


def run_framework(
    path: Path, _folder: Path, inputs: dict[str, Array], wanted: list[str]
) -> tuple[str, dict[str, Array]]:
    model = _read(path)
    _keep_needed(model, [model.names[int(number)] for number in dict.fromkeys(wanted)])
    feeds = {
        number: inputs[model.names[number]].astype(model.dtype(number)) for number in model.inputs
    }
    content = model.packed(
        model.operators, model.inputs, [n for n in model.outputs if not model.is_constant(n)]
    )
    results = litert.run(content, feeds, model.outputs)
    return litert.TITLE, {str(number): values for number, values in results.items()}
