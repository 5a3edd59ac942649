"""The sets of a model."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from verify.models.meaning.arithmetic import Arithmetic, Array, affordable
from verify.models.meaning.reals import Unsettled

MOST_POINTS, FARTHEST = 4096, 1e6


@dataclass(eq=False)
class Set:
    numbers: Arithmetic
    shape: tuple[int, ...]
    """The rows and columns of an element."""

    def contains(self, x: Array) -> Array:
        raise NotImplementedError

    def place(self, shares: Array) -> Array:
        """A point that is likely to be an element, from a number between 0 and 1 for each entry."""
        raise Unsettled("no point of a set was found")

    def project(self, y: Array) -> Array:
        raise Unsettled("no projection on this kind of set is known")

    def corners(self) -> list[Array] | None:
        """Elements whose convex hull is the set."""
        return None

    def hull(self) -> tuple[Array, Array] | None:
        """The ends of a box that holds the set."""
        return None

    def has(self, quality: str) -> Array:
        raise Unsettled(f"it is not known whether a set is {quality}")


@dataclass(eq=False)
class Finite(Set):
    """Those of the points for which `present` holds. None stands for true. Points may repeat."""

    points: list[Array]
    present: list[Array | None]
    distinct: bool = False

    def contains(self, x: Array) -> Array:
        n = self.numbers
        found = [self._also(n.equal(x, point), there) for point, there in self.items()]
        return reduce(n.either, found, n.truth(False))

    def items(self) -> list[tuple[Array, Array | None]]:
        return list(zip(self.points, self.present, strict=True))

    def _also(self, truth: Array, there: Array | None) -> Array:
        return truth if there is None else self.numbers.both(truth, there)

    def filtered(self, truths: list[Array]) -> "Finite":
        present = [self._also(*pair) for pair in zip(truths, self.present, strict=True)]
        kept = [k for k, there in enumerate(present) if self.numbers.certain(there) is not False]
        points = [self.points[k] for k in kept]
        return Finite(self.numbers, self.shape, points, [present[k] for k in kept], self.distinct)

    @cached_property
    def once(self) -> "Finite":
        """With each element present only once."""
        if self.distinct:
            return self
        n = self.numbers
        earlier = [Finite(n, self.shape, self.points[:k], self.present[:k]) for k in range(len(self.points))]
        return self.filtered([n.negate(s.contains(x)) for s, x in zip(earlier, self.points, strict=True)])

    def size(self) -> Array:
        n = self.numbers
        ones = [n.constant(1) if there is None else n.indicator(there) for there in self.once.present]
        return reduce(n.add, ones, n.constant(0))

    def place(self, shares: Array) -> Array:
        if not self.points:
            raise Unsettled("a set is empty")
        n, wanted = self.numbers, self.numbers.approximate(shares[..., :1, :1, :]) * len(self.points)
        result = self.points[0]
        for reached in (False, True) if any(there is not None for there in self.present) else (True,):
            for k, (point, there) in enumerate(self.items()):
                take = n.sign_is(n.lift(wanted - k), ">=") if reached else n.truth(True)
                result = n.where(self._also(take, there), point, result)
        return result

    def project(self, y: Array) -> Array:
        n = self.numbers
        if any(there is not None for there in self.present):
            return super().project(y)
        distances = [n.total((point - y) * (point - y)) for point in self.points]
        least = reduce(n.minimum, distances)
        nearest = self.filtered([n.compare(distance, "<=", least) for distance in distances])
        return n.require(n.equal(nearest.size(), n.constant(1)), nearest.place(n.constant(0)))

    def has(self, quality: str) -> Array:
        n = self.numbers
        return n.compare(self.size(), "<=", n.constant(1)) if quality == "convex" else n.truth(True)


@dataclass(eq=False)
class Integers(Set):
    """Those from `low` to `high`. Either may be infinite."""

    low: float
    high: float

    def contains(self, x: Array) -> Array:
        n = self.numbers
        ends = [(end, sign) for end, sign in ((self.low, ">="), (self.high, "<=")) if math.isfinite(end)]
        whole = n.compare(n.function("floor", x), "==", x)
        return n.all_of([whole, *[n.compare(x, sign, n.constant(end)) for end, sign in ends]])

    def place(self, shares: Array) -> Array:
        n, share = self.numbers, self.numbers.approximate(shares)
        if math.isfinite(self.high - self.low):
            return n.lift(np.minimum(np.floor(self.low + share * (self.high - self.low + 1)), self.high))
        low, high = (n.constant(end) if math.isfinite(end) else None for end in (self.low, self.high))
        return n.function("floor", Box(n, (1, 1), low, high).place(shares))

    def listed(self) -> Finite:
        if self.high - self.low > MOST_POINTS:
            raise Unsettled("a set has too many elements")
        points = [self.numbers.constant(k) for k in range(int(self.low), int(self.high) + 1)]
        return Finite(self.numbers, self.shape, points, [None] * len(points), distinct=True)


@dataclass(eq=False)
class Box(Set):
    """Every entry lies between two ends. None is no end, and the signs say which ends belong."""

    low: Array | None
    high: Array | None
    signs: tuple[str, ...] = ("<=", "<=")

    def contains(self, x: Array) -> Array:
        n, pairs = self.numbers, ((self.low, self.signs[0], x), (x, self.signs[1], self.high))
        return n.all_of([n.every(n.compare(a, s, b)) for a, s, b in pairs if a is not None and b is not None])

    @property
    def is_closed(self) -> bool:
        return all(
            end is None or sign == "<=" for end, sign in zip((self.low, self.high), self.signs, strict=True)
        )

    def place(self, shares: Array) -> Array:
        n, share = self.numbers, self.numbers.approximate(shares)
        share = np.clip(share, 1e-6 * (self.signs[0] == "<"), 1 - 1e-6 * (self.signs[1] == "<"))
        if self.low is not None and self.high is not None:
            return n.add(self.low, (self.high - self.low) * n.lift(share))
        if self.low is None and self.high is None:
            return n.lift(np.round(np.sinh(16 * (share - 0.5)) / 4, 9))
        share = share if self.high is None else 1 - share
        distance = n.lift(np.round((share / np.maximum(1 - share, 1e-3)) ** 2, 13))
        return self.low + distance if self.low is not None else self.high - distance

    def hull(self) -> tuple[Array, Array] | None:
        zero = self.numbers.filled(0, self.shape)
        return None if self.low is None or self.high is None else (self.low + zero, self.high + zero)

    def clipped(self, y: Array) -> Array:
        y = y if self.low is None else self.numbers.maximum(y, self.low)
        return y if self.high is None else self.numbers.minimum(y, self.high)

    def project(self, y: Array) -> Array:
        return self.numbers.require(self.contains(self.clipped(y)), self.clipped(y))

    def corners(self) -> list[Array] | None:
        if self.low is None or self.high is None or not self.is_closed or math.prod(self.shape) > 5:
            return None
        picks = itertools.product((0, 1), repeat=math.prod(self.shape))
        shares = [self.numbers.lift(np.reshape(pick, (*self.shape, 1))) for pick in picks]
        return [self.low * (1 - share) + self.high * share for share in shares]

    def has(self, quality: str) -> Array:
        if quality == "convex" or (quality == "closed" and self.is_closed):
            return self.numbers.truth(True)
        return super().has(quality)


@dataclass(eq=False)
class Ball(Set):
    centre: Array
    radius: Array

    def contains(self, x: Array) -> Array:
        n, offset = self.numbers, self.numbers.add(x, -self.centre)
        inside = n.compare(n.total(offset * offset), "<=", self.radius * self.radius)
        return n.both(inside, n.sign_is(self.radius, ">="))

    def hull(self) -> tuple[Array, Array] | None:
        return self.centre - self.radius, self.centre + self.radius

    def place(self, shares: Array) -> Array:
        return self.project(self.centre + (2 * shares - 1) * self.radius)

    def project(self, y: Array) -> Array:
        n, offset = self.numbers, self.numbers.add(y, -self.centre)
        shrunk = offset * n.safely_divided(self.radius, n.maximum(n.norm(offset), self.radius))
        return n.require(n.sign_is(self.radius, ">="), n.add(self.centre, shrunk))

    def has(self, quality: str) -> Array:
        return super().has(quality) if quality == "finite" else self.numbers.truth(True)


@dataclass(eq=False)
class Simplex(Set):
    def contains(self, x: Array) -> Array:
        n = self.numbers
        return n.both(n.every(n.sign_is(x, ">=")), n.equal(n.total(x), n.constant(1)))

    def place(self, shares: Array) -> Array:
        n = self.numbers
        weights = n.where(n.sign_is(n.total(shares), ">"), shares, n.constant(1))
        return n.divide(weights, n.total(weights))

    def project(self, y: Array) -> Array:
        # The shift is the largest mean excess over 1 of the entries from some entry upwards.
        n = self.numbers
        affordable(y, y.swapaxes(-3, -2))
        above = n.indicator(n.compare(y, ">=", y.swapaxes(-3, -2)))
        shift = n.largest(n.divide(n.total(above * y, -3) - 1, n.total(above, -3)))
        return n.maximum(n.add(y, -shift), n.constant(0))

    def hull(self) -> tuple[Array, Array] | None:
        return self.numbers.filled(0, self.shape), self.numbers.filled(1, self.shape)

    def corners(self) -> list[Array] | None:
        unit = self.numbers.identity(self.shape[0])
        return [unit[:, k : k + 1] for k in range(self.shape[0])]

    def has(self, quality: str) -> Array:
        return self.numbers.truth(quality != "finite" or self.shape[0] == 1)


@dataclass(eq=False)
class Cube(Set):
    """Every entry lies in a set of numbers that is no interval."""

    side: Set

    def _entries(self, x: Array) -> list[Array]:
        return [x[..., i : i + 1, j : j + 1, :] for i, j in np.ndindex(self.shape)]

    def contains(self, x: Array) -> Array:
        return self.numbers.all_of(list(map(self.side.contains, self._entries(x))))

    def place(self, shares: Array) -> Array:
        return self.numbers.assembled(list(map(self.side.place, self._entries(shares))), self.shape)

    def listed(self) -> Finite:
        side = self.side.listed() if isinstance(self.side, Integers) else self.side
        if not isinstance(side, Finite) or any(there is not None for there in side.present):
            raise Unsettled("the elements of a set cannot be listed")
        if len(side.points) ** math.prod(self.shape) > MOST_POINTS:
            raise Unsettled("a set has too many elements")
        picks = itertools.product(side.points, repeat=math.prod(self.shape))
        points = [self.numbers.assembled(list(pick), self.shape) for pick in picks]
        return Finite(self.numbers, self.shape, points, [None] * len(points), side.distinct)


@dataclass(eq=False)
class Such(Set):
    """The elements of a set that pass a test. `guess` proposes one that does."""

    base: Set
    test: Callable[[Array], Array]
    guess: Callable[[], Array] | None = None

    def contains(self, x: Array) -> Array:
        inside = self.base.contains(x)
        return inside if self.numbers.certain(inside) is False else self.numbers.both(inside, self.test(x))

    def place(self, shares: Array) -> Array:
        return self.guess() if self.guess else self.base.place(shares)

    def hull(self) -> tuple[Array, Array] | None:
        return self.base.hull()


def as_finite(over: Set) -> Finite | None:
    if isinstance(over, Cube) or (isinstance(over, Integers) and math.isfinite(over.high - over.low)):
        return over.listed()
    return over if isinstance(over, Finite) else None


def is_subset(small: Set, large: Set) -> Array:
    n = small.numbers
    if small is large or (isinstance(large, Box) and large.low is None and large.high is None):
        return n.truth(True)
    if (finite := as_finite(small)) is not None:
        return n.negate(
            n.sign_is(finite.filtered([n.negate(large.contains(x)) for x in finite.points]).size(), ">")
        )
    if isinstance(large, Box | Ball | Simplex) and (corners := small.corners()):
        return n.all_of(list(map(large.contains, corners)))
    raise Unsettled("it is not known whether one set lies in another")


def whole_bounds(numbers: Arithmetic, x: Array) -> tuple[int, int]:
    """No integer that is at least x is below the first, and none that is at most x is above the second."""
    near = np.nan_to_num(numbers.approximate(x))
    if numbers.exact and np.abs(near).max() > FARTHEST:
        raise Unsettled("a range is too long")
    near = np.clip(near, -FARTHEST, FARTHEST)
    return math.floor(near.min()), math.ceil(near.max())
