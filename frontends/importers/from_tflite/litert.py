"""What LiteRT works out for tosim: shapes, constants, tables, and the results to compare with."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from ai_edge_litert import __version__
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from ..refusal import Refusal, first_line
from ..tosa.graph import Array, Shape
from ..tosa.limits import require_size
from .model import ABSENT, Model, numbers

TITLE = f"the reference kernels of LiteRT {__version__}"
# These need no values of their inputs, and those are never worked out beforehand.
OF_SHAPES = ("RANK", "SHAPE", "ZEROS_LIKE")
WITH_EFFECTS = (
    "CALL_ONCE",
    "RANDOM_STANDARD_NORMAL",
    "RANDOM_UNIFORM",
    "READ_VARIABLE",
    "VAR_HANDLE",
)


def run(
    content: bytes, inputs: Mapping[int, Array], wanted: Sequence[int], exactly: bool = True
) -> dict[int, Array]:
    """The optimised kernels are much faster, but not exact."""
    kernels = (
        OpResolverType.BUILTIN_REF if exactly else OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    )
    try:
        interpreter = Interpreter(
            model_content=content,
            experimental_op_resolver_type=kernels,
            experimental_preserve_all_tensors=True,
        )
        for number, values in inputs.items():
            interpreter.resize_tensor_input(number, values.shape)
        interpreter.allocate_tensors()
        for number in wanted:
            details = interpreter._get_tensor_details(number, 0)
            require_size(details["name"], details["dtype"], details["shape"])
        for number, values in inputs.items():
            interpreter.set_tensor(number, values)
        interpreter.invoke()
        results = {}
        for number in wanted:
            details = interpreter._get_tensor_details(number, 0)
            is_empty = 0 in details["shape"]
            results[number] = (
                np.empty(details["shape"], details["dtype"])
                if is_empty
                else interpreter.get_tensor(number)
            )
        return results
    except (RuntimeError, ValueError) as error:
        raise Refusal(f"LiteRT cannot run it: {first_line(error)}") from error


def _known_beforehand(model: Model) -> list[Any]:
    known: set[int] = {ABSENT}
    operators = []
    for operator in model.operators:
        kind, outputs = model.kind(operator), numbers(operator.outputs)
        has_constants = all(
            number in known or model.is_constant(number) for number in numbers(operator.inputs)
        )
        if outputs and kind not in WITH_EFFECTS and (has_constants or kind in OF_SHAPES):
            known.update(outputs)
            operators.append(operator)
    return operators


def settle(model: Model, shapes: Mapping[int, Shape]) -> None:
    """Gives every tensor its shape, and makes constants of all that needs no input's values."""
    folded = _known_beforehand(model)
    made = [
        number
        for operator in model.operators
        if model.kind(operator) != "VAR_HANDLE"
        for number in numbers(operator.outputs)
    ]
    for number, shape in shapes.items():
        require_size(model.names[number], model.dtype(number), shape)
    # Ones are valid indices and divisors.
    inputs = {number: np.ones(shape, model.dtype(number)) for number, shape in shapes.items()}
    content = model.packed(model.operators, model.inputs, model.outputs)
    results = inputs | run(content, inputs, made, exactly=False)
    for number, values in results.items():
        model.tensors[number].shape, model.tensors[number].shapeSignature = list(values.shape), None
    for number in (number for operator in folded for number in numbers(operator.outputs)):
        model.tensors[number].buffer = model.add_buffer(results[number])
    model.operators = [operator for operator in model.operators if operator not in folded]


def table_of(model: Model, operator: Any) -> Array:
    """What an element-wise operator makes of each value of 8 bits, from the least on."""
    source, target = numbers(operator.inputs)[0], numbers(operator.outputs)[0]
    tensors = list(model.tensors)
    for number in (source, target):
        tensors[number] = copy.copy(tensors[number])
        tensors[number].shape = [1, 256]
    dtype = model.dtype(source)
    values = np.arange(np.iinfo(dtype).min, np.iinfo(dtype).max + 1).reshape(1, -1)
    if model.kind(operator) in ("LOG", "RSQRT", "SQRT") and (scaling := model.scaling(source)):
        values = values.clip(scaling[1][0], None)  # LiteRT stops at a negative number.
    content = model.packed([operator], [source], [target], tensors)
    return run(content, {source: values.astype(dtype)}, [target])[target].ravel()
