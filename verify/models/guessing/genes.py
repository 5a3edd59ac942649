"""What a model is built from: a recipe that its candidates share, and numbers in [-1, 1] for each of them."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from verify.models.meaning.arithmetic import Array
from verify.optimise import Arrays, continued, patterned, stretched

FAR = 1e30
"""A bound that stands for none."""
SCALE = "scale"


class Recipe(NamedTuple):
    sizes: tuple[tuple[str, int], ...]
    warp: float = 1
    """How strongly values crowd towards 0 and towards the ends of their ranges."""
    spread: float = 1
    """The most decades by which the scale of a symbol differs from 1."""
    knots: int = 0
    outcomes: int = 2
    sets: str = "box"
    layered: bool = False
    """Each random variable adds a source of chance to those before it. Otherwise they share one."""
    coupled: bool = False
    """Variables with named laws share their source, unless they must be independent."""
    paired: bool = False
    """Independent variables are so only in pairs."""
    reflected: bool = False
    """Functions are no sums over the entries of their argument."""
    loose: bool = False
    """Rules that miss some instances are left out."""
    resolution: int = 2
    """The number of points that stand for a continuous variable in floats."""
    tail: str = "same"
    """How a sequence goes on past the members that matter: `same`, `zero`, `top` or `bottom`."""


class Slot(NamedTuple):
    name: str
    purpose: str
    shape: tuple[int, ...]


Layout = dict[Slot, dict[tuple[Any, ...], int]]
"""For each slot, the row of each member of the family."""
Choices = dict[tuple[str, str, tuple[Any, ...]], Array]


@dataclass
class Genes:
    """Each array runs over candidates, then members, and then the slot's shape."""

    layout: Layout
    arrays: Arrays
    pins: Choices = field(default_factory=dict)
    """Values that are taken in place of those that the genes give."""
    rng: np.random.Generator | None = None
    """If given, it draws the genes of `count` candidates for members that have none."""
    count: int = 1
    asked: dict[Slot, set[tuple[Any, ...]]] = field(default_factory=dict)
    choices: Choices = field(default_factory=dict)
    _tables: dict[Slot, Array] = field(default_factory=dict)

    def draw(self, name: str, purpose: str, indices: tuple[Any, ...], shape: tuple[int, ...]) -> Array:
        """Which source of chance an axis belongs to does not matter, so variables can share genes."""
        if (core := (*[k for k in shape[:-2] if k > 1], *shape[-2:])) != shape:
            return self.draw(name, purpose, indices, core).reshape(*shape, -1)
        slot = Slot(name, purpose, shape)
        if self.rng and indices not in self.layout.get(slot, ()):
            fresh = self.rng.uniform(-1, 1, (*shape, self.count)) * (purpose != SCALE)
            return self._tables.setdefault(Slot(name, f"{purpose} {indices}", shape), fresh)
        if slot not in self.arrays:
            self.asked.setdefault(slot, set()).add(indices)
            return np.full((*shape, 1), 0.0 if purpose == SCALE else 0.5)
        if slot not in self._tables:
            self._tables[slot] = np.ascontiguousarray(np.moveaxis(self.arrays[slot], 0, -1))
        return self._tables[slot][self.layout[slot].get(indices, -1)]

    def scale(self, name: str, spread: float) -> Array:
        """A factor that the members of a family share."""
        slot = Slot(name, "size", ())
        if slot not in self._tables:
            z = self.draw(name, SCALE, (), (1, 1))
            self._tables[slot] = 10 ** (z * (1 + (spread - 1) * z**2))
        return self._tables[slot]

    def chosen(self, name: str, purpose: str, indices: tuple[Any, ...], proposal: Array) -> Array:
        key = name, purpose, indices
        pinned = self.pins.get(key)
        fits = pinned is not None and math.prod(pinned.shape[:-1]) == math.prod(proposal.shape[:-1])
        self.choices[key] = self.pins[key].reshape(*proposal.shape[:-1], -1) if fits else proposal
        return self.choices[key]

    def seen(self) -> Layout:
        return {slot: {at: k for k, at in enumerate(sorted(rows))} for slot, rows in self.asked.items()}


def placed(
    z: Array, low: Array | None, high: Array | None, scale: Array, warp: float, open_: tuple[bool, bool]
) -> Array:
    """Numbers between two bounds. At -1 and 1 they pass a closed end, and stop short of an open one."""
    if low is None and high is None:
        return scale * np.sinh(warp * z) / math.sinh(warp)
    low, high = (-FAR if low is None else low), (FAR if high is None else high)
    below, above = low > -FAR, high < FAR
    first, last = (1e-7 if end else -1e-12 for end in open_)
    if np.any(between := below & above):
        share = (np.tanh(warp * z / 1.5) / math.tanh(warp / 1.5) + 1) / 2
        inside = low + (high - low) * (first + share * (1 - first - last))
        if np.all(between):
            return inside
    else:
        inside = 0
    end, least = np.where(below, low, high), np.where(below, first, last)
    distance = scale * np.sinh(warp * (1 + np.where(below, z, -z)) / 2) / math.sinh(warp)
    beyond = end + np.where(below, 1, -1) * (distance + least * (np.abs(end) + scale))
    return np.where(between, inside, np.where(below | above, beyond, scale * z))


def shape_of(layout: Layout, slot: Slot) -> tuple[int, ...]:
    return (len(layout[slot]), *slot.shape)


def scattered(layout: Layout, count: int, rng: np.random.Generator) -> Arrays:
    """Random candidates: some anywhere, some at corners, and some constant, smooth or periodic."""
    arrays, cornered = {}, rng.choice([0, 0, 0.3, 0.6, 1], count)
    wild = rng.choice([0, 0.3, 0.6, 1], count)
    for slot in layout:
        shape = (count, *shape_of(layout, slot))
        each = (count,) + (1,) * (len(shape) - 1)
        z = rng.uniform(-1, 1, shape)
        if slot.purpose == SCALE:
            arrays[slot] = z * wild.reshape(each)
            continue
        z = np.where(rng.random(shape) < cornered.reshape(each), np.round(1.4 * z), z)
        for axis, length in enumerate(shape[1:], 1):
            if length > 2:
                kind, along = rng.random(each), np.arange(length).reshape(-1, *[1] * (len(shape) - axis - 1))
                first, second = z.take([0], axis), z.take([1], axis)
                decay = (1.0 + along) ** -rng.choice([0.5, 1, 2], each)
                cut = np.where(
                    rng.random(each) < 0.6, rng.choice([1, length - 1], each), rng.integers(1, length, each)
                )
                shapes = [first, np.where(along % 2, first, second), np.where(along < cut, first, second)]
                shapes += [second + (first - second) * decay, first + (second - first) * along / (length - 1)]
                z = np.select([kind < 0.2, kind < 0.3, kind < 0.47, kind < 0.57, kind < 0.65], shapes, z)
        if slot.shape[-1] > 1:  # some matrices are diagonal, and some of those have one value
            kind = rng.random(each)
            z = np.where(kind < 0.06, z[..., :1, :1], z) * np.where(
                kind < 0.15, np.eye(slot.shape[-2], slot.shape[-1]), 1
            )
        if shape[1] > 3:
            for row in rng.integers(count, size=count // 16):
                z[row] = patterned(shape[1:], rng)
        arrays[slot] = z
    for slot, z in arrays.items():
        z[0] = 0 if slot.purpose in (SCALE, "chances") else 0.5  # the first is as plain as can be
    return arrays


def inherit(arrays: Arrays, parent: Arrays) -> None:
    """Make the first candidates like one of another size, by stretching it and by continuing it."""
    old = {slot[:2]: z for slot, z in parent.items()}
    for slot, z in arrays.items():
        if (source := old.get(slot[:2])) is not None and source.ndim == z.ndim - 1:
            shape = z.shape[1:]
            padded = source[
                np.ix_(*[np.minimum(np.arange(n), m - 1) for n, m in zip(shape, source.shape, strict=True)])
            ]
            for row, grown in enumerate(
                [stretched(source, shape), continued(source, shape), padded][: len(z)]
            ):
                z[row] = grown
