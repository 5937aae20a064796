"""Operators that only move elements, and those that ask for a shape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..refusal import Unsupported
from ..tosa import layout
from ..tosa.arithmetic import cast, select
from ..tosa.graph import Shape, Tensor, elementwise, reshape
from ..tosa.limits import require_size
from ..tosa.quantized import stored_values
from .node import Lowering, Node
from .quantization import byte_scaling, requantized
from .values import Known, QuantizedArray, aligned, channels_last


def _plainly(move: Callable[[Node, Tensor], Tensor]) -> Lowering:
    """For a move that is told in ONNX's order of axes."""

    def lowering(node: Node) -> Known:
        value = node.value().movable()
        return value.holding_plain(move(node, value.plain))

    return lowering


def _new_shape(node: Node, shape: Shape) -> Sequence[int]:
    if node.kind == "Flatten":
        return math.prod(shape[: node.attribute("axis", 1)]), -1
    if node.kind == "Reshape":
        wanted = node.argument("shape", 1)
        return [extent or shape[axis] for axis, extent in enumerate(wanted)]
    stand_in, axes = np.broadcast_to(False, shape), node.argument("axes", 1)
    axes = None if axes is None else tuple(np.ravel(axes))
    return (
        np.squeeze(stand_in, axes).shape
        if node.kind == "Squeeze"
        else np.expand_dims(stand_in, axes or ()).shape
    )


def transpose(node: Node) -> Known:
    known = node.known(0)
    if isinstance(known, QuantizedArray):
        return known.transposed(node.attribute("perm", range(known.integers.ndim)[::-1]))
    value = node.value().movable()
    permutation = list(node.attribute("perm", range(value.rank)[::-1]))
    return replace(value, order=tuple(permutation.index(axis) for axis in value.order))


def concat(node: Node) -> Known:
    values = [value.movable() for value in node.values() if 0 not in value.shape]
    scaling = byte_scaling(node.follower())
    if scaling and all(value.is_bytes for value in values):
        scale, zero_point = scaling
        values = [
            replace(
                value,
                tensor=requantized(value, *scaling),
                scale=np.array(scale),
                zero_point=zero_point,
            )
            for value in values
        ]
    else:
        values = [value.real() for value in values]
    values = aligned(values)
    first = values[0]
    return first.holding(
        layout.concat([value.tensor for value in values], first.axis(node.attribute("axis", 1)))
    )


def split(node: Node) -> list[Known]:
    value = node.value().movable()
    axis = value.axis(node.attribute("axis", 0))
    extent = value.tensor.shape[axis]
    even = -(-extent // len(node.proto.output))
    sizes = node.argument("split", 1) or [
        min(even, extent - start) for start in range(0, extent, even)
    ]
    starts = np.cumsum([0, *sizes[:-1]])
    return [
        value.holding(layout.narrow(value.tensor, axis, start, size))
        for start, size in zip(starts, sizes, strict=True)
    ]


def slice_(node: Node) -> Known:
    value = node.value().movable()
    starts, ends = node.argument("starts", 1), node.argument("ends", 2)
    axes = node.argument("axes", 3, range(len(starts)))
    steps = node.argument("steps", 4, [1] * len(starts))
    for number, start, end, step in zip(axes, starts, ends, steps, strict=True):
        indices = np.arange(value.shape[number])[start:end:step]
        if indices.size == 0:
            return np.empty(layout.with_extent(value.shape, number, 0), value.dtype)
        value = value.holding(layout.take(value.tensor, value.axis(number), indices))
    return value


def pad(node: Node) -> Known:
    value = node.value().movable()
    fill = np.ravel(node.argument("value", 2, 0) or 0)[0]
    value = value.real() if fill != 0 else value
    pads = np.reshape(node.argument("pads", 1), (2, -1))
    mode = node.attribute("mode", "constant")
    tensor, widths = value.tensor, [(0, 0)] * value.rank
    for number, before, after in zip(
        node.argument("axes", 3, range(value.rank)), *pads, strict=True
    ):
        axis = value.axis(number)
        kept = np.arange(max(0, -before), tensor.shape[axis] - max(0, -after))
        width = (max(0, before), max(0, after))
        padded = layout.with_extent(tensor.shape, axis, len(kept) + sum(width))
        require_size(node.graph.origin, tensor.dtype, padded)
        if mode == "constant":
            widths[axis] = width
        tensor = layout.take(
            tensor, axis, kept if mode == "constant" else np.pad(kept, width, mode)
        )
    stored = (
        value.zero_point if value.is_bytes else stored_values(np.array(fill, value.dtype)).item()
    )
    return value.holding(layout.pad(tensor, widths, stored))


def _indices(node: Node, extent: int) -> Tensor:
    """ONNX counts negative ones from the end."""
    if node.is_constant(1):
        return node.graph.constant(node.constant(1) % extent, np.int32)
    indices = node.value(1).number().plain
    node.graph.index_limits.append((indices, extent))
    return select(indices < 0, indices + extent, indices)


def gather(node: Node, x: Tensor) -> Tensor:
    axis = node.attribute("axis", 0)
    if node.is_constant(1):
        return layout.take(x, axis, node.constant(1))
    return layout.gather(x, axis, _indices(node, x.shape[axis]))


def gather_elements(node: Node, x: Tensor) -> Tensor:
    axis = node.attribute("axis", 0) % x.rank
    indices = _indices(node, x.shape[axis])
    places = np.indices(indices.shape)
    places[axis] = 0
    offsets = np.ravel_multi_index(tuple(places), x.shape)
    return layout.gather(reshape(x, [-1]), 0, indices * math.prod(x.shape[axis + 1 :]) + offsets)


def gather_nd(node: Node, x: Tensor) -> Tensor:
    batches = node.attribute("batch_dims", 0)
    indices = node.value(1).number().plain
    extents = np.array(x.shape[batches : batches + indices.shape[-1]])
    wrapped = select(indices < 0, indices + extents, indices)
    places = layout.split(wrapped, -1, len(extents))
    rows = places[0]
    for place, extent in zip(places[1:], extents[1:], strict=True):
        rows = rows * extent + place
    batch = math.prod(x.shape[:batches])
    taken = layout.gather_rows(reshape(x, (batch, extents.prod(), -1)), reshape(rows, (batch, -1)))
    return reshape(taken, indices.shape[:-1] + x.shape[batches + len(extents) :])


def scatter_nd(node: Node) -> Known:
    """With indices that are known, each row comes from the data or from the updates."""
    if node.attribute("reduction", "none") != "none":
        raise Unsupported("with a reduction")
    value, indices = node.value().real(), node.constant(1)
    extents = value.shape[: indices.shape[-1]]
    rows = math.prod(extents)
    places = tuple(indices.reshape(-1, len(extents)).T)
    updated = np.ravel(np.ravel_multi_index(places, extents, mode="wrap"))
    sources = np.arange(rows)
    sources[updated] = rows + np.arange(len(updated))
    both = [
        reshape(value.plain, (rows, -1)),
        reshape(node.value(2).real().plain, (len(updated), -1)),
    ]
    return value.holding_plain(
        reshape(layout.take(layout.concat(both, 0), 0, sources), value.shape)
    )


def rearrange_pixels(node: Node) -> Known:
    value = node.value().movable().in_order(channels_last(4))
    batch, height, width, _ = value.tensor.shape
    side = node.attribute("blocksize")
    is_pixels_first = node.attribute("mode", "DCR") == "DCR"
    if node.kind == "SpaceToDepth":
        size = (height // side, width // side)
        parts = (size[0], side, size[1], side, -1)
        order = (0, 1, 3, 2, 4, 5) if is_pixels_first else (0, 1, 3, 5, 2, 4)
    else:
        size = (height * side, width * side)
        parts = (
            (height, width, side, side, -1) if is_pixels_first else (height, width, -1, side, side)
        )
        order = (0, 1, 3, 2, 4, 5) if is_pixels_first else (0, 1, 4, 2, 5, 3)
    moved = layout.transpose(reshape(value.tensor, (batch, *parts)), order)
    return value.holding(reshape(moved, (batch, *size, -1)))


def one_hot(node: Node) -> Known:
    indices, depth, choices = (
        node.value().number().plain,
        int(node.constant(1).item()),
        node.value(2),
    )
    indices = cast(indices, np.int32)
    axis = node.attribute("axis", -1) % (indices.rank + 1)
    wrapped = reshape(select(indices < 0, indices + depth, indices), (*indices.shape, 1))
    require_size(node.graph.origin, choices.tensor.dtype, (*indices.shape, depth))
    is_hot = layout.move_axis(elementwise("EQUAL", wrapped, np.arange(depth)), -1, axis)
    cold, hot = layout.split(choices.tensor, 0, 2)
    return choices.holding_plain(select(is_hot, hot, cold))


def trilu(node: Node) -> Known:
    value = node.value().real()
    keep = np.triu if node.attribute("upper", 1) else np.tril
    is_kept = node.graph.constant(keep(np.ones(value.shape[-2:], bool), node.constant(1, 0).item()))
    return value.holding_plain(
        select(is_kept, value.plain, stored_values(np.zeros((), value.dtype)))
    )


def dropout(node: Node) -> Known:
    if node.constant(2, False).any():
        raise Unsupported("in training")
    return node.known(0)


def _shape_of(node: Node) -> Shape:
    known = node.known(0)
    return known.integers.shape if isinstance(known, QuantizedArray) else known.shape


LOWERINGS: dict[str, Lowering] = {
    **dict.fromkeys(
        ("Flatten", "Reshape", "Squeeze", "Unsqueeze"),
        _plainly(lambda node, x: reshape(x, _new_shape(node, x.shape))),
    ),
    **dict.fromkeys(("DepthToSpace", "SpaceToDepth"), rearrange_pixels),
    "Concat": concat,
    "Dropout": dropout,
    "Expand": _plainly(lambda node, x: layout.broadcast(x, node.constant(1).tolist())),
    "Gather": _plainly(gather),
    "GatherElements": _plainly(gather_elements),
    "GatherND": _plainly(gather_nd),
    "Identity": lambda node: node.known(0),
    "OneHot": one_hot,
    "Pad": pad,
    "ScatterND": scatter_nd,
    "Shape": lambda node: np.array(
        _shape_of(node)[node.attribute("start") : node.attribute("end")], np.int64
    ),
    "Size": lambda node: np.array(math.prod(_shape_of(node)), np.int64),
    "Slice": slice_,
    "Split": split,
    "Tile": _plainly(lambda node, x: layout.tile(x, node.constant(1).tolist())),
    "Transpose": transpose,
    "Trilu": trilu,
}
