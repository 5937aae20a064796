"""Products and pools. Images have their channels last, and one to three axes of pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .arithmetic import cast
from .graph import Tensor, reshape, with_rank
from .layout import concat, move_axis, narrow, split, with_extent


@dataclass(frozen=True)
class WindowAxis:
    kernel: int = 1
    stride: int = 1
    dilation: int = 1
    before: int = 0
    after: int = 0

    @property
    def span(self) -> int:
        return (self.kernel - 1) * self.dilation + 1

    def outputs(self, inputs: int) -> int:
        return (inputs + self.before + self.after - self.span) // self.stride + 1

    def keeping_size(self, inputs: int, more_before: bool = False) -> "WindowAxis":
        """With the padding that gives an output for each stride of the input."""
        total = max(0, (inputs - 1) // self.stride * self.stride + self.span - inputs)
        before = (total + more_before) // 2
        return replace(self, before=before, after=total - before)


Window = Sequence[WindowAxis]


def _fitted(x: Tensor, window: Window) -> tuple[Tensor, list[int], list[int]]:
    """TOSA wants the last window to end at the edge. Gives the input, its padding and the sizes."""
    padding, sizes = [], []
    for number, axis in enumerate(window, start=1):
        inputs = x.shape[number]
        sizes.append(axis.outputs(inputs))
        end = (sizes[-1] - 1) * axis.stride + axis.span - axis.before
        padding += [axis.before, max(0, end - inputs)]
        x = narrow(x, number, 0, min(inputs, end))
    return x, padding, sizes


def _as_rows(x: Tensor) -> Tensor:
    """Makes a line of pixels an image of one row."""
    return reshape(x, with_extent(x.shape, 0, x.shape[0], 1))


def _sum_types(x: Tensor) -> tuple[np.dtype[np.generic], str]:
    return (x.dtype, "FP32") if x.is_float else (np.dtype(np.int32), "INT32")


def _operands(
    x: Tensor, weights: Tensor, bias: Tensor | None, zero_points: tuple[int, int]
) -> list[Tensor]:
    graph = x.graph
    zeros = [graph.constant([zero_point], x.dtype) for zero_point in zero_points]
    return [x, weights, bias or graph.constant([0], _sum_types(x)[0]), *zeros]


def _grouped(
    x: Tensor, weights: Tensor, bias: Tensor | None, groups: int
) -> list[tuple[Tensor, Tensor, Tensor | None]]:
    kernels = split(weights, 0, groups)
    biases = split(bias, 0, groups) if bias else [None] * groups
    return list(zip(split(x, -1, groups), kernels, biases, strict=True))


def convolve(
    x: Tensor,
    weights: Tensor,
    bias: Tensor | None,
    window: Window,
    zero_points: tuple[int, int] = (0, 0),
) -> Tensor:
    """The weights are [outputs, kernel..., inputs of a group]. Integers give int32 sums."""
    if len(window) == 1:
        image = convolve(_as_rows(x), _as_rows(weights), bias, [WindowAxis(), *window], zero_points)
        return reshape(image, with_extent(image.shape, 1))
    groups = x.shape[-1] // weights.shape[-1]
    is_depthwise = groups > 1 and weights.shape[-1] == 1 and len(window) == 2
    if groups > 1 and not is_depthwise:
        parts = _grouped(x, weights, bias, groups)
        return concat([convolve(*part, window, zero_points) for part in parts], -1)
    channels = weights.shape[0]
    if is_depthwise:
        weights = reshape(move_axis(weights, 0, -1), (*weights.shape[1:3], groups, -1))
    x, padding, sizes = _fitted(x, window)
    dtype, accumulator = _sum_types(x)
    return x.graph.add(
        "DEPTHWISE_CONV2D" if is_depthwise else f"CONV{len(window)}D",
        _operands(x, weights, bias, zero_points),
        dtype,
        (x.shape[0], *sizes, channels),
        pad=padding,
        stride=[axis.stride for axis in window],
        dilation=[axis.dilation for axis in window],
        acc_type=accumulator,
    )


def convolve_transposed(
    x: Tensor,
    weights: Tensor,
    bias: Tensor | None,
    window: Window,
    zero_points: tuple[int, int] = (0, 0),
) -> Tensor:
    """Likewise, for one or two axes without dilation. The padding is taken off the output."""
    if len(window) == 1:
        rows = [WindowAxis(), *window]
        image = convolve_transposed(_as_rows(x), _as_rows(weights), bias, rows, zero_points)
        return reshape(image, with_extent(image.shape, 1))
    if (groups := x.shape[-1] // weights.shape[-1]) > 1:
        parts = _grouped(x, weights, bias, groups)
        return concat([convolve_transposed(*part, window, zero_points) for part in parts], -1)
    sizes = [
        (inputs - 1) * axis.stride + axis.kernel - axis.before - axis.after
        for inputs, axis in zip(x.shape[1:3], window, strict=True)
    ]
    dtype, accumulator = _sum_types(x)
    return x.graph.add(
        "TRANSPOSE_CONV2D",
        _operands(x, weights, bias, zero_points),
        dtype,
        (x.shape[0], *sizes, weights.shape[0]),
        out_pad=[-width for axis in window for width in (axis.before, axis.after)],
        stride=[axis.stride for axis in window],
        acc_type=accumulator,
    )


def dense(
    x: Tensor, weights: Tensor, bias: Tensor | None, zero_points: tuple[int, int] = (0, 0)
) -> Tensor:
    """Along the last axis, by [outputs, inputs]. As a convolution it has an output stage."""
    outputs, inputs = weights.shape
    pixels = reshape(x, (1, 1, -1, inputs))
    kernels = reshape(weights, (outputs, 1, 1, inputs))
    sums = convolve(pixels, kernels, bias, [WindowAxis()] * 2, zero_points)
    return reshape(sums, (*x.shape[:-1], outputs))


def matmul(left: Tensor, right: Tensor, zero_points: tuple[int, int] = (0, 0)) -> Tensor:
    """As numpy.matmul."""
    if right.rank == 1:
        return reshape(matmul(left, reshape(right, (-1, 1)), zero_points), left.shape[:-1])
    if left.rank == 1:
        return reshape(matmul(with_rank(left, 2), right, zero_points), with_extent(right.shape, -2))
    if right.rank == 2 and right.values is not None:
        return dense(left, move_axis(right, 0, 1), None, zero_points)
    graph = left.graph
    shape = (
        *np.broadcast_shapes(left.shape[:-2], right.shape[:-2]),
        left.shape[-2],
        right.shape[-1],
    )
    zeros = [graph.constant([zero_point], left.dtype) for zero_point in zero_points]
    sums = graph.add(
        "MATMUL", [left, right, *zeros], np.float32 if left.is_float else np.int32, shape
    )
    return cast(sums, _sum_types(left)[0])


def pool(kind: str, x: Tensor, window: Window, zero_point: int = 0) -> Tensor:
    """MAX_POOL2D or AVG_POOL2D, for one or two axes. Padding counts in neither."""
    if len(window) == 1:
        image = pool(kind, _as_rows(x), [WindowAxis(), *window], zero_point)
        return reshape(image, with_extent(image.shape, 1))
    x, padding, sizes = _fitted(x, window)
    averages = kind == "AVG_POOL2D"
    zeros = [x.graph.constant([zero_point], x.dtype)] * 2 if averages else []
    return x.graph.add(
        kind,
        [x, *zeros],
        x.dtype,
        (x.shape[0], *sizes, x.shape[3]),
        kernel=[axis.kernel for axis in window],
        stride=[axis.stride for axis in window],
        pad=padding,
        **({"acc_type": _sum_types(x)[1]} if averages else {"nan_mode": "PROPAGATE"}),
    )
