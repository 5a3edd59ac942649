"""Arrays to try: grown from smaller ones, laid out in patterns, or rounded until they are easy to read."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

Shape = tuple[int, ...]
LONGEST_PERIOD = 12


@lru_cache(maxsize=256)
def _neighbours(old: int, new: int) -> tuple[Any, Any, Any]:
    place = np.linspace(0, old - 1, new)
    return place.astype(int), np.ceil(place).astype(int), place % 1


def stretched(array: Any, shape: Shape) -> Any:
    """The array interpolated to another shape. Axes in front of those of `shape` are left alone."""
    for axis, length in enumerate(shape, array.ndim - len(shape)):
        if not array.shape[axis]:
            return np.zeros(array.shape[: array.ndim - len(shape)] + shape)
        if array.shape[axis] != length:
            below, above, share = _neighbours(array.shape[axis], length)
            low, high = array.take(below, axis), array.take(above, axis)
            array = low + (high - low) * share.reshape(-1, *[1] * (array.ndim - axis - 1))
    return array


def tiled(array: Any, shape: Shape) -> Any:
    """The array repeated, or cut, to another shape. Axes in front of those of `shape` are left alone."""
    for axis, length in enumerate(shape, array.ndim - len(shape)):
        if not array.shape[axis]:
            return np.zeros(array.shape[: array.ndim - len(shape)] + shape)
        if array.shape[axis] != length:
            array = array.take(np.arange(length) % array.shape[axis], axis)
    return array


def period(array: Any) -> int:
    """After how few rows the rows repeat, the first apart, or 0 if there is no short period."""
    for rows in range(1, min(LONGEST_PERIOD, (len(array) - 1) // 2) + 1) if np.ndim(array) else ():
        if np.array_equal(array[1:-rows], array[1 + rows :]):
            return rows
    return 0


def continued(array: Any, shape: Shape, rows: int = 0) -> Any:
    """The array tiled to another shape: its first row, and then its period, or `rows`, over and over."""
    if np.ndim(array) and len(array) > 1 and (rows := rows or period(array)) and shape[0]:
        array = np.concatenate([array[:1], tiled(array[1 : 1 + rows], (shape[0] - 1, *array.shape[1:]))])
    return tiled(array, shape)


@cache
def words() -> tuple[tuple[int, ...], ...]:
    """Periods of -1s and 1s, the likeliest to do harm first: all up to length 8, and longer square waves."""

    def turns(word: tuple[int, ...]) -> list[tuple[int, ...]]:
        return [word[shift:] + word[:shift] for shift in range(len(word))]

    def every(*lengths: int) -> list[tuple[int, ...]]:
        """Of the words that differ by a shift, the first. None repeats a shorter one."""
        found = (word for length in lengths for word in product((-1, 1), repeat=length))
        return [word for word in found if word < min(turns(word)[1:])]

    def waves(*phases: float) -> list[tuple[int, ...]]:
        squares = [(1,) * (n // 2) + (-1,) * (n - n // 2) for n in range(2, LONGEST_PERIOD + 1)]
        return [turns(square)[int(phase * len(square))] for phase in phases for square in squares]

    return tuple(
        dict.fromkeys([*every(2, 3, 4, 5), *waves(0, 0.5), *every(6), *waves(0.25, 0.75), *every(7, 8)])
    )


def cycled(word: tuple[int, ...], shape: Shape, lag: int) -> Any:
    """An array with a word repeated down each column, `lag` letters ahead of the column before."""
    starts = lag * np.arange(math.prod(shape[1:]))
    return np.array(word, dtype=float)[(np.arange(shape[0])[:, None] + starts) % len(word)].reshape(shape)


def patterned(shape: Shape, rng: np.random.Generator) -> Any:
    """A random array in [-1, 1] of the kind that adversaries use: a cycle, blocks or a rotation.

    Most have only the entries -1 and 1, the ends of whatever range they are mapped onto.
    """
    if not shape or not all(shape):
        return rng.integers(-1, 2, shape).astype(float)
    cell = tuple(_period(length, rng) for length in shape)
    kind = rng.random()
    if kind < 0.25 and len(shape) > 1:
        # One entry of each row stands out, and the entries take turns.
        turn = np.arange(shape[0]).reshape(-1, *[1] * (len(shape) - 1))
        width = shape[-1] if rng.random() < 0.7 else cell[-1]
        motif = rng.choice([-1.0, 1.0]) * (2.0 * (turn % width == np.arange(shape[-1])) - 1)
    elif kind < 0.25:
        motif = cycled(words()[rng.integers(len(words()))], shape, int(rng.integers(LONGEST_PERIOD)))
    elif kind < 0.7:
        motif = 2.0 * rng.integers(2, size=cell) - 1
    elif kind < 0.85:
        motif = rng.integers(-1, 2, size=cell).astype(float)
    else:
        motif = rng.uniform(-1, 1, cell)
    if rng.random() < 0.25:
        motif = np.repeat(motif, int(np.ceil(shape[0] ** rng.random() ** 2)), axis=0)[: shape[0]]
    if rng.random() < 0.25:
        # Where the range is unbounded or symmetric, its middle is as special as its ends.
        motif = rng.choice([-1, 1]) * (motif + 1) / 2
    array = np.array(tiled(motif, shape))
    if rng.random() < 0.25:
        # A first round of its own breaks the ties in all later ones.
        array[0] = rng.uniform(-1, 1, shape[1:]) if rng.random() < 0.5 else rng.integers(-1, 2, shape[1:])
    return array


def _period(length: int, rng: np.random.Generator) -> int:
    if rng.random() < 0.2:
        return length
    return min(length, (1, 2, 2, 3, int(rng.integers(4, LONGEST_PERIOD + 1)))[rng.integers(5)])


def roundings(values: Any) -> Iterator[Any]:
    """Ever closer roundings of a number or an array, from whole numbers to nine digits, none twice."""
    seen = set()
    for digits in (1, 2, 3, 4, 6, 9):
        significant = [float(f"{x:.{digits}g}") for x in np.ravel(values)]
        for rounded in (np.round(values, digits - 1) + 0.0, np.reshape(significant, np.shape(values))):
            if rounded.tobytes() not in seen:
                seen.add(rounded.tobytes())
                yield rounded
