"""Steps that only move elements. Those of a constant are done at once."""

import math
from collections.abc import Sequence

import numpy as np

from .graph import Array, Tensor, reshape, with_rank
from .limits import require_operators

# Up to so many runs of neighbouring indices are cheaper as slices than as a GATHER.
MOST_SLICES = 8


def transpose(x: Tensor, order: Sequence[int]) -> Tensor:
    if x.values is not None:
        return x.graph.constant(x.values.transpose(order))
    shape = [x.shape[axis] for axis in order]
    moved = [axis for axis in order if x.shape[axis] > 1]
    if moved == sorted(moved):
        return reshape(x, shape)
    return x.graph.add("TRANSPOSE", [x], x.dtype, shape, perms=list(order))


def move_axis(x: Tensor, source: int, target: int) -> Tensor:
    order = list(range(x.rank))
    order.insert(target % x.rank, order.pop(source))
    return transpose(x, order)


def with_extent(shape: Sequence[int], axis: int, *extents: int) -> tuple[int, ...]:
    """The shape with any number of extents in place of one."""
    axis %= len(shape)
    return (*shape[:axis], *extents, *shape[axis + 1 :])


def narrow(x: Tensor, axis: int, start: int, size: int) -> Tensor:
    if size == x.shape[axis]:
        return x
    if x.values is not None:
        return x.graph.constant(x.values.take(range(start, start + size), axis))
    shape = with_extent(x.shape, axis, size)
    bounds = [x.graph.sizes(with_extent([0] * x.rank, axis, start)), x.graph.sizes(shape)]
    return x.graph.add("SLICE", [x, *bounds], x.dtype, shape)


def split(x: Tensor, axis: int, parts: int) -> list[Tensor]:
    size, rest = divmod(x.shape[axis], parts)
    if rest:
        raise ValueError(f"an extent of {x.shape[axis]} cannot have {parts} equal parts")
    require_operators(x.graph.origin, parts)
    return [narrow(x, axis, part * size, size) for part in range(parts)]


def reverse(x: Tensor, axis: int) -> Tensor:
    return x.graph.add("REVERSE", [x], x.dtype, x.shape, axis=axis % x.rank)


def concat(parts: Sequence[Tensor], axis: int) -> Tensor:
    first = parts[0]
    if len(parts) == 1:
        return first
    shape = with_extent(first.shape, axis, sum(part.shape[axis] for part in parts))
    return first.graph.add("CONCAT", parts, first.dtype, shape, axis=axis % first.rank)


def pad(x: Tensor, widths: Sequence[tuple[int, int]], value: float) -> Tensor:
    if not np.any(widths):
        return x
    shape = [extent + sum(width) for extent, width in zip(x.shape, widths, strict=True)]
    operands = [x, x.graph.sizes(np.ravel(widths)), x.graph.constant([value], x.dtype)]
    return x.graph.add("PAD", operands, x.dtype, shape)


def tile(x: Tensor, multiples: Sequence[int]) -> Tensor:
    if math.prod(multiples) == 1:
        return x
    return x.graph.add(
        "TILE", [x, x.graph.sizes(multiples)], x.dtype, np.multiply(x.shape, multiples)
    )


def broadcast(x: Tensor, shape: Sequence[int]) -> Tensor:
    whole = np.broadcast_shapes(x.shape, tuple(shape))
    x = with_rank(x, len(whole))
    return tile(x, [wanted // extent for wanted, extent in zip(whole, x.shape, strict=True)])


def gather_rows(table: Tensor, indices: Tensor) -> Tensor:
    """[batch, rows, channels] by [batch, count]."""
    shape = (*indices.shape, table.shape[2])
    return table.graph.add("GATHER", [table, indices], table.dtype, shape)


def gather(x: Tensor, axis: int, indices: Tensor) -> Tensor:
    """As numpy.take, for indices that are not negative."""
    axis %= x.rank
    rows = move_axis(x, axis, 0)
    taken = gather_rows(reshape(rows, (1, x.shape[axis], -1)), reshape(indices, (1, -1)))
    taken = move_axis(reshape(taken, (-1, *rows.shape[1:])), 0, axis)
    return reshape(taken, with_extent(x.shape, axis, *indices.shape))


def _every(x: Tensor, axis: int, start: int, step: int, count: int) -> Tensor:
    """A column of the axis when that is folded into periods. The last may lie beyond those."""
    # Where the last period would be cut short, they all start earlier.
    lead = min(start, max(0, start + count * step - x.shape[axis]))
    periods = min(count, (x.shape[axis] - start + lead) // step)
    parts = []
    if periods > 0:
        whole = narrow(x, axis, start - lead, periods * step)
        folded = reshape(whole, with_extent(x.shape, axis, periods, step))
        parts.append(
            reshape(narrow(folded, axis + 1, lead, 1), with_extent(x.shape, axis, periods))
        )
    if periods < count:
        parts.append(narrow(x, axis, start + periods * step, 1))
    return concat(parts, axis)


def take(x: Tensor, axis: int, indices: Array) -> Tensor:
    """As numpy.take, for indices that are known. It makes slices where it can."""
    axis %= x.rank
    extent = x.shape[axis]
    flat = np.ravel(indices).astype(np.int64, casting="same_kind")
    if flat.min() < -extent or flat.max() >= extent:
        raise IndexError(f"an index lies outside an axis of {extent}")
    flat %= extent
    steps = np.diff(flat)
    step = int(steps[0]) if steps.size and (steps == steps[0]).all() else 0
    run_starts = np.flatnonzero(steps != 1) + 1
    if extent == 1:
        taken = broadcast(x, with_extent(x.shape, axis, len(flat)))
    elif step < 0:
        taken = reverse(take(x, axis, flat[::-1]), axis)
    elif step > 1:
        taken = _every(x, axis, int(flat[0]), step, len(flat))
    elif len(run_starts) < MOST_SLICES:
        runs = np.split(flat, run_starts)
        taken = concat([narrow(x, axis, int(run[0]), len(run)) for run in runs], axis)
    else:
        taken = gather(x, axis, x.graph.constant(flat, np.int32))
    return reshape(taken, with_extent(x.shape, axis, *np.shape(indices)))
