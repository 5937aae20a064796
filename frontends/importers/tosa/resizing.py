"""Resamples images whose output pixels lie at even steps along the input."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..refusal import Unsupported
from .graph import INT48, Array, Tensor
from .layout import take, with_extent

# The limits of TOSA's RESIZE: on the parts of a pixel, on the step, and on the sides of an image.
MOST_PARTS = 2048
FARTHEST_STEP = 16
LONGEST_SIDE = 16383
SUM_TYPES = {"int8": np.dtype(np.int32), "int16": INT48}


@dataclass(frozen=True)
class Sampling:
    """Output `i` lies at `start + i * step`, and beyond the edges the input repeats them."""

    outputs: int
    start: Fraction
    step: Fraction

    def positions(self) -> Array:
        """In `parts` of a pixel."""
        return int(self.start * self.parts) + int(self.step * self.parts) * np.arange(self.outputs)

    @property
    def parts(self) -> int:
        """Into so many the positions cut a pixel."""
        return math.lcm(self.start.denominator, self.step.denominator)

    def shifted(self, distance: Fraction) -> "Sampling":
        return Sampling(self.outputs, self.start + distance, self.step)


def even_sampling(inputs: int, outputs: int, mode: str, step: Fraction | None = None) -> Sampling:
    """`mode` is "half_pixel", "align_corners" or "asymmetric"."""
    if mode == "align_corners":
        return Sampling(outputs, Fraction(0), Fraction(inputs - 1, max(1, outputs - 1)))
    step = step or Fraction(inputs, outputs)
    return Sampling(outputs, (step - 1) / 2 if mode == "half_pixel" else Fraction(0), step)


def _fits_resize(inputs: int, sampling: Sampling) -> bool:
    overhang = sampling.start + (sampling.outputs - 1) * sampling.step - (inputs - 1)
    return (
        sampling.parts <= MOST_PARTS
        and 0 < sampling.step < FARTHEST_STEP
        and -1 <= sampling.start < FARTHEST_STEP
        and -FARTHEST_STEP <= overhang < 1
        and max(inputs, sampling.outputs) <= LONGEST_SIDE
    )


def _by_operator(x: Tensor, samplings: list[Sampling], mode: str) -> Tensor | None:
    if x.rank != 4 or len(samplings) != 2 or not all(map(_fits_resize, x.shape[1:3], samplings)):
        return None
    scale, offset, border = [], [], []
    for inputs, sampling in zip(x.shape[1:3], samplings, strict=True):
        parts = sampling.parts
        step, start = int(sampling.step * parts), int(sampling.start * parts)
        scale += [parts, step]
        offset.append(start)
        border.append(start + step * (sampling.outputs - 1) - parts * (inputs - 1))
    dtype = SUM_TYPES.get(x.dtype.name, x.dtype) if mode == "BILINEAR" else x.dtype
    shape = (x.shape[0], samplings[0].outputs, samplings[1].outputs, x.shape[3])
    return x.graph.add(
        "RESIZE", [x, *map(x.graph.sizes, (scale, offset, border))], dtype, shape, mode=mode
    )


def _taken(x: Tensor, axis: int, indices: Array) -> Tensor:
    return take(x, axis, indices.clip(0, x.shape[axis] - 1))


def resize_nearest(x: Tensor, samplings: list[Sampling]) -> Tensor:
    """Along the axes from the second on. Halfway between two pixels, it takes the later."""
    if resized := _by_operator(x, samplings, "NEAREST"):
        return resized
    for axis, sampling in enumerate(samplings, start=1):
        nearest = (sampling.positions() + sampling.parts // 2) // sampling.parts
        x = _taken(x, axis, nearest)
    return x


def resize_linear(x: Tensor, samplings: list[Sampling]) -> Tensor:
    """Integers come out wider, times the `parts` of each axis."""
    if resized := _by_operator(x, samplings, "BILINEAR"):
        return resized
    if x.dtype == np.int16:
        raise Unsupported("of int16 at this ratio")
    if not x.is_float:
        x = x.graph.add("CAST", [x], np.int32, x.shape)
    for axis, sampling in enumerate(samplings, start=1):
        whole = 1 if x.is_float else sampling.parts
        if x.shape[axis] == 1:  # As after a global pool: there is nothing to interpolate.
            x = _taken(x if whole == 1 else x * whole, axis, np.zeros(sampling.outputs, int))
            continue
        below, beyond = np.divmod(sampling.positions(), sampling.parts)
        shares = beyond / sampling.parts if x.is_float else beyond
        shares = shares.reshape(with_extent([1] * x.rank, axis, -1))
        x = _taken(x, axis, below) * (whole - shares) + _taken(x, axis, below + 1) * shares
    return x


def resize_cubic(x: Tensor, samplings: list[Sampling], coefficient: float) -> Tensor:
    """With the kernel of Keys, which reaches two pixels to each side."""
    for axis, sampling in enumerate(samplings, start=1):
        positions = sampling.positions() / sampling.parts
        terms = []
        for tap in (-1, 0, 1, 2):
            indices = np.floor(positions) + tap
            distance = np.abs(positions - indices)
            near = ((coefficient + 2) * distance - (coefficient + 3)) * distance**2 + 1
            far = coefficient * (((distance - 5) * distance + 8) * distance - 4)
            weights = np.where(distance <= 1, near, far).reshape(
                with_extent([1] * x.rank, axis, -1)
            )
            terms.append(_taken(x, axis, indices.astype(int)) * weights)
        x = sum(terms[1:], terms[0])
    return x
