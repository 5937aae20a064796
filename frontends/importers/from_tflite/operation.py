"""A TFLite operator that tosim lowers itself, and the arithmetic that its kernels share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import ArrayLike, DTypeLike

from ..refusal import Unsupported
from ..tosa.arithmetic import clamp
from ..tosa.graph import Array, Graph, Shape, Tensor, elementwise
from ..tosa.quantized import UNSIGNED_OFFSET, rescale
from ..tosa.windows import WindowAxis
from .model import ABSENT, Model, numbers

ACTIVATIONS = schema.ActivationFunctionType
BOUNDS = {
    ACTIVATIONS.RELU: (0, np.inf),
    ACTIVATIONS.RELU6: (0, 6),
    ACTIVATIONS.RELU_N1_TO_1: (-1, 1),
}


def round_away(values: ArrayLike) -> Array:
    """As C rounds: a half goes away from zero."""
    return np.asarray(np.sign(values) * np.floor(np.abs(values) + 0.5))


def multiply_quantized(
    x: Tensor, scale: ArrayLike, dtype: DTypeLike, zero_points: tuple[int, int] = (0, 0)
) -> Tensor:
    """TFLite's MultiplyByQuantizedMultiplier, which rounds twice."""
    return rescale(x, scale, dtype, zero_points, rounding_mode="DOUBLE_ROUND")


def shift_rounding_away(x: Tensor, bits: int) -> Tensor:
    """gemmlowp's RoundingDivideByPOT, of an int32."""
    less_if_negative = x + elementwise("ARITHMETIC_RIGHT_SHIFT", x, 31, round=False)
    return elementwise("ARITHMETIC_RIGHT_SHIFT", less_if_negative, bits, round=True)


@dataclass(frozen=True)
class Operation:
    model: Model
    operator: Any
    graph: Graph
    tensor_numbered: Callable[[int], Tensor]

    @property
    def kind(self) -> str:
        return self.model.kind(self.operator)

    @property
    def options(self) -> Any:
        return self.operator.builtinOptions

    @property
    def inputs(self) -> list[int]:
        return numbers(self.operator.inputs)

    @property
    def output(self) -> int:
        return numbers(self.operator.outputs)[0]

    @property
    def shape(self) -> Shape:
        return self.model.shape(self.output)

    def has(self, index: int) -> bool:
        return index < len(self.inputs) and self.inputs[index] != ABSENT

    def type_of(self, index: int) -> str:
        return self.model.type_name(self.inputs[index]) if self.has(index) else ""

    def input(self, index: int = 0) -> Tensor:
        return self.tensor_numbered(self.inputs[index])

    def constant(self, index: int) -> Array:
        return self.model.values(self.inputs[index])

    def scales(self, number: int) -> Array:
        scaling = self.model.scaling(number)
        if scaling is None:
            raise Unsupported(f"of {self.model.type_name(number)} without a scale")
        return scaling[0]

    def scale(self, number: int) -> np.float32:
        return np.float32(self.scales(number)[0])

    def zero_point(self, number: int) -> int:
        """As the graph holds it."""
        scaling = self.model.scaling(number)
        offset = UNSIGNED_OFFSET if self.model.type_name(number) == "uint8" else 0
        return (int(scaling[1][0]) if scaling else 0) - offset

    def window(self, x: Tensor, kernel: Shape) -> list[WindowAxis]:
        options = self.options
        dilations = (getattr(options, name, 1) for name in ("dilationHFactor", "dilationWFactor"))
        window = list(map(WindowAxis, kernel, (options.strideH, options.strideW), dilations))
        if options.padding == schema.Padding.VALID:
            return window
        return [axis.keeping_size(size) for axis, size in zip(window, x.shape[1:3], strict=True)]

    def activated(self, x: Tensor) -> Tensor:
        activation = getattr(self.options, "fusedActivationFunction", ACTIVATIONS.NONE)
        if activation == ACTIVATIONS.NONE:
            return x
        if activation not in BOUNDS:
            raise Unsupported("with this activation")
        if x.is_float or self.model.scaling(self.output) is None:
            return clamp(x, *BOUNDS[activation])
        steps = round_away(np.array(BOUNDS[activation], np.float32) / self.scale(self.output))
        ends = np.iinfo(x.dtype)
        return clamp(x, *(steps + self.zero_point(self.output)).clip(ends.min, ends.max))


# None leaves the operator to Arm's converter.
OwnLowering = Callable[[Operation], Tensor | None]
