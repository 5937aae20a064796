"""Pools and resizes, and the windows that convolutions share with them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..refusal import Unsupported
from ..tosa import layout, resizing
from ..tosa.graph import reshape
from ..tosa.limits import require_size
from ..tosa.resizing import Sampling
from ..tosa.windows import WindowAxis, pool
from .node import Lowering, Node
from .quantization import byte_scaling
from .values import Known, channels_last

# A scale such as 0.3 is stored as the nearest fp32, and means the simple fraction.
LARGEST_DENOMINATOR = 100_000


def stated_window(node: Node, kernel: Sequence[int]) -> list[WindowAxis]:
    count = len(kernel)
    pads = node.attribute("pads", [0] * 2 * count)
    steps = (node.attribute(name, [1] * count) for name in ("strides", "dilations"))
    return list(map(WindowAxis, kernel, *steps, pads[:count], pads[count:]))


def window_of(node: Node, kernel: Sequence[int], sizes: Sequence[int]) -> list[WindowAxis]:
    window, padding = stated_window(node, kernel), node.attribute("auto_pad", "NOTSET")
    if not padding.startswith("SAME"):
        return window
    return [
        axis.keeping_size(size, padding == "SAME_LOWER")
        for axis, size in zip(window, sizes, strict=True)
    ]


def _overhang(node: Node, axis: WindowAxis, size: int) -> int:
    """How far past the padding the last window reaches, if the count of outputs is rounded up."""
    rest = (size + axis.before + axis.after - axis.span) % axis.stride
    starts_inside = axis.outputs(size) * axis.stride < size + axis.before
    return axis.stride - rest if node.attribute("ceil_mode") and rest and starts_inside else 0


def pool_windows(node: Node) -> Known:
    value = node.value().movable()
    averages = node.kind == "AveragePool"
    if (
        averages
        and value.is_bytes
        and byte_scaling(node.follower()) != (value.step, value.zero_point)
    ):
        value = value.real()
    window = window_of(node, node.attribute("kernel_shape"), value.shape[2:])
    if len(window) > 2 or any(axis.dilation > 1 for axis in window) or any(node.proto.output[1:]):
        raise Unsupported("with three axes, a dilation or indices")
    overhangs = [_overhang(node, *each) for each in zip(window, value.shape[2:], strict=True)]
    value = value.in_order(channels_last(value.rank))
    tensor = value.tensor
    if averages and node.attribute("count_include_pad"):
        widths = [(0, 0), *((axis.before, axis.after) for axis in window), (0, 0)]
        tensor = layout.pad(tensor, widths, value.zero_point)
        window = [replace(axis, before=0, after=0) for axis in window]
    window = [
        replace(axis, after=axis.after + more) for axis, more in zip(window, overhangs, strict=True)
    ]
    return value.holding(
        pool("AVG_POOL2D" if averages else "MAX_POOL2D", tensor, window, value.zero_point)
    )


def _sizes_and_steps(node: Node, shape: Sequence[int]) -> list[tuple[int, Fraction]]:
    """For each axis, how many outputs it has, and how far apart they lie in the input."""
    axes = [axis % len(shape) for axis in node.attribute("axes", range(len(shape)))]
    result = [(extent, Fraction(1)) for extent in shape]
    scales = node.argument("scales", 2 if len(node.proto.input) > 2 else 1)
    if scales:
        for axis, scale in zip(axes, scales, strict=True):
            step = 1 / Fraction(scale).limit_denominator(LARGEST_DENOMINATOR)
            result[axis] = (int(np.float32(shape[axis]) * np.float32(scale)), step)
    else:
        for axis, size in zip(axes, node.constant(3).tolist(), strict=True):
            result[axis] = (size, Fraction(shape[axis], size))
    return result


def _sampling(node: Node, inputs: int, outputs: int, step: Fraction) -> Sampling:
    is_early = node.kind == "Upsample" or node.scope.opset < 11
    mode = node.attribute(
        "coordinate_transformation_mode", "asymmetric" if is_early else "half_pixel"
    )
    if mode == "pytorch_half_pixel":
        mode = "half_pixel" if outputs > 1 else "asymmetric"
    if mode not in ("half_pixel", "align_corners", "asymmetric", "tf_half_pixel_for_nn"):
        raise Unsupported(f"in the mode {mode}")
    sampling = resizing.even_sampling(inputs, outputs, mode, step)
    if mode == "tf_half_pixel_for_nn":
        sampling = sampling.shifted(step / 2)
    if node.attribute("mode", "nearest") != "nearest":
        return sampling
    # Each rounding is the one that sends a half upwards, from a little further along.
    half, part = Fraction(1, 2), Fraction(1, sampling.parts)
    shifts = {"floor": -half, "ceil": half - part, "round_prefer_floor": -part / 2}
    rounding = node.attribute("nearest_mode", "floor" if is_early else "round_prefer_floor")
    return sampling.shifted(shifts.get(rounding, Fraction(0)))


def resize(node: Node) -> Known:
    mode = node.attribute("mode", "nearest")
    value = node.value().movable() if mode == "nearest" else node.value().real()
    if node.attribute("keep_aspect_ratio_policy", "stretch") != "stretch":
        raise Unsupported("that keeps the proportions")
    axes = _sizes_and_steps(node, value.shape)
    require_size(node.graph.origin, value.tensor.dtype, (size for size, _ in axes))
    is_filtered = node.attribute("antialias") and any(step > 1 for _, step in axes)
    if is_filtered or (mode == "cubic" and node.attribute("exclude_outside")):
        raise Unsupported("with antialias or exclude_outside")
    changed = [axis for axis, (_, step) in enumerate(axes) if step != 1]
    if not changed:
        return value
    # The axes that change go between those that stay, which become a batch and channels.
    staying = [axis for axis in value.order if axis not in changed]
    value = value.in_order([*staying[:-1], *changed, *staying[-1:]])
    shape = value.shape
    images = reshape(
        value.tensor,
        (math.prod(shape[axis] for axis in staying[:-1]), *(shape[axis] for axis in changed), -1),
    )
    samplings = [_sampling(node, shape[axis], *axes[axis]) for axis in changed]
    if mode == "nearest":
        resized = resizing.resize_nearest(images, samplings)
    elif mode == "cubic":
        resized = resizing.resize_cubic(images, samplings, node.attribute("cubic_coeff_a", -0.75))
    else:
        resized = resizing.resize_linear(images, samplings)
    return value.holding(reshape(resized, [axes[axis][0] for axis in value.order]))


LOWERINGS: dict[str, Lowering] = {
    **dict.fromkeys(("AveragePool", "MaxPool"), pool_windows),
    **dict.fromkeys(("Resize", "Upsample"), resize),
}
