"""Element-wise operators. Those that ONNX defines by others, such as Gelu, need nothing here."""

import functools
from collections.abc import Callable

import numpy as np
import onnx

from ..tosa import arithmetic
from ..tosa.arithmetic import cast, clamp, divide, select
from ..tosa.graph import Tensor, elementwise
from ..tosa.quantized import stored_type
from .node import Lowering, Node
from .values import Known, Value, aligned, from_number


def _operator(kind: str) -> Callable[..., Tensor]:
    return functools.partial(elementwise, kind)


def _folded(kind: str) -> Callable[..., Tensor]:
    return lambda *terms: functools.reduce(_operator(kind), terms)


def _equal(left: Tensor, right: Tensor) -> Tensor:
    if left.dtype == np.bool_:
        return elementwise("LOGICAL_NOT", elementwise("LOGICAL_XOR", left, right))
    return elementwise("EQUAL", left, right)


# Those of TOSA, by ONNX's names.
SAME = {
    **{
        name: name.upper()
        for name in ("Abs", "Add", "Ceil", "Cos", "Erf", "Exp", "Floor", "Greater")
    },
    **{
        name: name.upper() for name in ("Log", "Mul", "Reciprocal", "Sigmoid", "Sin", "Sub", "Tanh")
    },
    **{name: f"LOGICAL_{name.upper()}" for name in ("And", "Not", "Or", "Xor")},
    **{f"Bitwise{name}": f"BITWISE_{name.upper()}" for name in ("And", "Not", "Or", "Xor")},
    "GreaterOrEqual": "GREATER_EQUAL",
}
FUNCTIONS: dict[str, Callable[..., Tensor]] = {
    **{name: _operator(kind) for name, kind in SAME.items()},
    "Cosh": lambda x: (elementwise("EXP", x) + elementwise("EXP", -x)) * 0.5,
    "Div": divide,
    "Equal": _equal,
    "Expm1": lambda x: elementwise("EXP", x) - 1,
    "IsNaN": lambda x: elementwise("LOGICAL_NOT", _equal(x, x)),
    "Less": lambda left, right: left < right,
    "LessOrEqual": lambda left, right: elementwise("GREATER_EQUAL", right, left),
    "Log1p": lambda x: elementwise("LOG", x + 1),
    "Max": _folded("MAXIMUM"),
    "Mean": lambda *terms: _folded("ADD")(*terms) * (1 / len(terms)),
    "Min": _folded("MINIMUM"),
    "Neg": lambda x: -x,
    "Pow": arithmetic.power,
    "Relu": lambda x: clamp(x, 0, np.inf),
    "Round": arithmetic.round_to_even,
    "Sign": arithmetic.sign,
    "Sinh": lambda x: (elementwise("EXP", x) - elementwise("EXP", -x)) * 0.5,
    "Softplus": lambda x: (
        clamp(x, 0, np.inf) + elementwise("LOG", elementwise("EXP", -elementwise("ABS", x)) + 1)
    ),
    "Sqrt": arithmetic.square_root,
    "Sum": _folded("ADD"),
    "Tan": lambda x: divide(elementwise("SIN", x), elementwise("COS", x)),
}


def _applied(function: Callable[..., Tensor], values: list[Value], like: int = 0) -> Value:
    operands = aligned([value.number() for value in values])
    result = function(*(operand.tensor for operand in operands))
    return from_number(result, values[like].dtype, operands[0].order)


def clip(node: Node) -> Known:
    if node.is_constant(1) and node.is_constant(2):
        low, high = node.argument("min", 1, -np.inf), node.argument("max", 2, np.inf)
        high = np.ravel(high)[0]
        return _applied(lambda x: clamp(x, min(np.ravel(low)[0], high), high), [node.value()])
    value = node.value()
    for index, kind in ((1, "MAXIMUM"), (2, "MINIMUM")):
        if node.has(index):
            value = _applied(_operator(kind), [value, node.value(index)])
    return value


def _cast_to(value: Value, dtype: np.dtype[np.generic]) -> Value:
    if value.dtype == dtype:
        return value
    tensor = value.number().tensor
    if dtype.kind in "iu":
        tensor = cast(arithmetic.truncate(tensor) if tensor.is_float else tensor, np.int32)
    else:
        tensor = cast(tensor, stored_type(dtype))
    return from_number(tensor, dtype, value.order)


def is_inf(node: Node) -> Known:
    signs = {"detect_positive": np.inf, "detect_negative": -np.inf}
    ends = [end for name, end in signs.items() if node.attribute(name, 1)] or [np.nan]
    return _applied(
        lambda x: _folded("LOGICAL_OR")(*(elementwise("EQUAL", x, end) for end in ends)),
        node.values(),
    )


LOWERINGS: dict[str, Lowering] = {
    **dict.fromkeys(FUNCTIONS, lambda node: _applied(FUNCTIONS[node.kind], node.values())),
    "Cast": lambda node: _cast_to(
        node.value(), onnx.helper.tensor_dtype_to_np_dtype(node.attribute("to"))
    ),
    "CastLike": lambda node: _cast_to(node.value(), node.value(1).dtype),
    "Clip": clip,
    "IsInf": is_inf,
    "Mod": lambda node: _applied(
        functools.partial(arithmetic.remainder, follows_divisor=not node.attribute("fmod")),
        node.values(),
    ),
    "Where": lambda node: _applied(select, node.values(), like=1),
}
