"""Draws the strided arrays of the sweep from a seed.

Each kind of view is drawn once in each sixth of the range of sizes, on a logarithmic
scale. The element and the sides are random, so few sides are powers of two.
"""

import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SMALLEST, LARGEST, STRATA = 1e3, 2e8, 6
# Bytes and `float32` are twice as likely as the others.
DTYPES = ["uint8", "uint8", "int16", "float32", "float32", "float64", "complex128"]
# No image is complex.
PIXEL_DTYPES = DTYPES[:-1]


def filled(shape: list[int], dtype: str) -> Array:
    """A new array whose bytes repeat only with a long, odd period."""
    period = np.random.default_rng(0).integers(0, 256, 100_003, np.uint8)
    size = math.prod(shape) * np.dtype(dtype).itemsize
    array = np.empty(shape, dtype)
    octets = array.reshape(-1).view(np.uint8)
    for start in range(0, size, period.size):
        octets[start : start + period.size] = period[: size - start]
    return array


class Draw:
    """Makes one view of each kind, whose copy has about `size` bytes."""

    def __init__(self, seeded: random.Random, size: float) -> None:
        self.seeded, self.size = seeded, size

    def sides(self, dtype: str, rank: int, inner: int = 1) -> list[int]:
        """Sides up to 16 times one another, for elements that come `inner` at a time."""
        count = self.size / np.dtype(dtype).itemsize / inner
        weights = [4 ** self.seeded.uniform(-1, 1) for _ in range(rank)]
        sides = []
        while weights:
            scale = (count / math.prod(weights)) ** (1 / len(weights))
            sides.append(max(2, round(weights.pop() * scale)))
            count /= sides[-1]
        return sides

    def array(self, rank: int) -> Array:
        dtype = self.seeded.choice(DTYPES)
        return filled(self.sides(dtype, rank), dtype)

    def image(self, channels: int, kept: int) -> Array:
        dtype = self.seeded.choice(PIXEL_DTYPES)
        return filled([*self.sides(dtype, 2, kept), channels], dtype)

    def transpose(self) -> Array:
        return self.array(2).T

    def small_transposes(self) -> Array:
        dtype = self.seeded.choice(DTYPES)
        most = min(16, math.isqrt(int(self.size) // np.dtype(dtype).itemsize // 2))
        rows, columns = self.seeded.randint(2, most), self.seeded.randint(2, most)
        batch = self.sides(dtype, 1, rows * columns)
        return filled([*batch, rows, columns], dtype).mT

    def permutation(self) -> Array:
        array = self.array(self.seeded.randint(3, 5))
        axes = list(range(array.ndim))
        while axes == sorted(axes):
            self.seeded.shuffle(axes)
        return array.transpose(axes)

    def step(self) -> Array:
        dtype, step = self.seeded.choice(DTYPES), self.seeded.choice([2, 2, 3, 4, 5])
        steps = self.seeded.choice([[step], [1, step], [step, 1], [2, 2]])
        sides = self.sides(dtype, len(steps))
        whole = filled([side * step for side, step in zip(sides, steps)], dtype)
        return whole[tuple(slice(None, None, step) for step in steps)]

    def one_channel(self) -> Array:
        channels = self.seeded.choice([3, 3, 4])
        return self.image(channels, 1)[..., self.seeded.randrange(channels)]

    def channel_shuffle(self) -> Array:
        channels = self.seeded.choice([3, 3, 4])
        match self.seeded.randrange(4):
            case 0:
                return self.image(channels, channels).transpose(2, 0, 1)
            case 1:
                planes = self.image(channels, channels).transpose(2, 0, 1).copy()
                return planes.transpose(1, 2, 0)
            case 2:
                return self.image(channels, 3)[..., 2::-1]
            case _:
                return self.image(4, 3)[..., :3]

    def reversal(self) -> Array:
        match self.seeded.randrange(4):
            case 0:
                return self.array(1)[::-1]
            case 1:
                return np.flip(self.array(2), self.seeded.randrange(2))
            case 2:
                return self.image(3, 3)[:, ::-1]
            case _:
                return np.rot90(self.array(2), self.seeded.choice([1, 3]))

    def broadcast(self) -> Array:
        dtype = self.seeded.choice(DTYPES)
        if self.seeded.randrange(4) == 0:
            grey = self.image(1, 3)
            return np.broadcast_to(grey, (*grey.shape[:2], 3))
        shape = self.sides(dtype, self.seeded.randint(2, 3))
        repeated = self.seeded.randrange(len(shape))
        small = [1 if axis == repeated else side for axis, side in enumerate(shape)]
        return np.broadcast_to(filled(small, dtype), shape)

    def crop(self) -> Array:
        dtype = self.seeded.choice(DTYPES)
        if self.seeded.randrange(4) == 0:
            # A few columns of a table.
            columns = self.seeded.randint(2, 12)
            return self.cropped([*self.sides(dtype, 1, columns), columns], dtype)
        return self.cropped(self.sides(dtype, self.seeded.randint(2, 3)), dtype)

    def cropped(self, sides: list[int], dtype: str, *inner: int) -> Array:
        margins = [self.seeded.randint(1, max(1, side // 2)) for side in sides]
        whole = filled([*map(sum, zip(sides, margins)), *inner], dtype)
        starts = [self.seeded.randint(0, margin) for margin in margins]
        return whole[tuple(slice(at, at + side) for at, side in zip(starts, sides))]

    def augmentation(self) -> Array:
        """A crop of an image, perhaps mirrored and in BGR, with its channels first."""
        dtype = self.seeded.choice(PIXEL_DTYPES)
        image = self.cropped(self.sides(dtype, 2, 3), dtype, 3)
        mirror, swap = self.seeded.choice([1, -1]), self.seeded.choice([1, -1])
        return image[:, ::mirror, ::swap].transpose(2, 0, 1)


KINDS: list[Callable[[Draw], Array]] = [
    Draw.transpose,
    Draw.small_transposes,
    Draw.permutation,
    Draw.step,
    Draw.one_channel,
    Draw.channel_shuffle,
    Draw.reversal,
    Draw.broadcast,
    Draw.crop,
    Draw.augmentation,
]


def sweep(seed: int) -> Iterator[tuple[str, Array]]:
    """Each layout, with the name of its kind."""
    seeded = random.Random(seed)
    for kind in KINDS:
        for stratum in range(STRATA):
            place = (stratum + seeded.random()) / STRATA
            size = SMALLEST * (LARGEST / SMALLEST) ** place
            yield kind.__name__.replace("_", " "), kind(Draw(seeded, size))
