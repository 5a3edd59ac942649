"""What every convex body offers, and the two bodies that have closed forms: the ball and the box."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.arguments import numbers, positive, whole
from verify.errors import VerifyError
from verify.online.arrays import Floats
from verify.online.bandit.kernels import BodyShape

EPS = float(np.finfo(float).eps)
FLAT = "is flat: it has no interior, or is too thin for its size or its distance from the origin"


class Barrier(NamedTuple):
    """A self-concordant barrier at one point."""

    value: float
    gradient: Floats
    hessian: Floats


class Body(ABC):
    """A compact convex set of vectors of length `d`, with an interior in its own `dimension`."""

    d: int
    dimension: int
    nu: int
    """The barrier's parameter."""
    centre: Floats
    """The analytic centre, where the barrier is least."""
    inradius: float
    """The radius of the largest ball about the centre that lies in the body."""
    margin: float
    """Learners shrink the body about its centre by this share, so that rounding cannot carry a play out."""

    @property
    @abstractmethod
    def outradius(self) -> float:
        """The radius of a ball about the centre that holds the body."""

    def contains(self, points: ArrayLike) -> Any:
        """Whether a point lies in the body; for a matrix of points, whether each row does."""
        inside = self._contains(numbers(points, "points", self.d, ndim=(1, 2)).astype(float))
        return inside if inside.ndim else bool(inside)

    def project(self, point: ArrayLike) -> Floats:
        """The nearest point of the body, exact but for rounding, which errs inwards."""
        point = self._point(point)
        if self._contains(point):
            return point
        nearest, shrink = self._project(point), EPS
        while not self._contains(nearest):
            nearest, shrink = nearest + min(shrink, 1) * (self.centre - nearest), 2 * shrink
        return nearest

    def barrier(self, point: ArrayLike) -> Barrier:
        """The barrier's value, gradient and Hessian at an interior point."""
        point = self._point(point)
        if not (self._contains(point) and np.all(self._slacks(point) > 0)):
            raise VerifyError("the barrier is defined only strictly inside the body")
        return self._barrier(point)

    def oracle(self, weights: ArrayLike) -> NDArray[Any]:
        """A point x with the least <x, weights>; for a matrix of weights, one for each row."""
        array = numbers(weights, "weights", self.d, ndim=(1, 2)).astype(float)
        rows = array.reshape(-1, self.d)
        sizes = np.abs(rows).max(axis=1, keepdims=True)
        return self._oracle(rows / np.where(sizes > 0, sizes, 1)).reshape(array.shape)

    @abstractmethod
    def shape(self, rounded: bool) -> BodyShape:
        """The body in coordinates that keep distances or, if `rounded`, that make it well conditioned."""

    def _point(self, point: ArrayLike) -> Floats:
        return numbers(point, "the point", self.d, ndim=(1,)).astype(float)

    def _contains(self, points: Floats) -> Any:
        return np.minimum.reduce(self._slacks(points), axis=-1) >= 0

    def _set_margin(self, reach: float) -> None:
        """`reach` is the size of the numbers in a constraint over its slack at the centre."""
        self.margin = 2.0**-36 + 4 * (self.d + 2) * EPS * reach
        if not self.margin < 1e-3:
            raise VerifyError(f"the {type(self).__name__.lower()} {FLAT}")

    @abstractmethod
    def _slacks(self, points: Floats) -> Floats: ...

    @abstractmethod
    def _project(self, point: Floats) -> Floats: ...

    @abstractmethod
    def _barrier(self, point: Floats) -> Barrier: ...

    @abstractmethod
    def _oracle(self, rows: Floats) -> NDArray[Any]: ...


def vector(values: ArrayLike, name: str) -> Floats:
    """`values` as a vector of one or more finite numbers."""
    array = numbers(values, name, None, ndim=(1,)).astype(float)
    if not array.size:
        raise VerifyError(f"{name} must be a list of one or more numbers")
    return array


def _balls(centre: Floats, radii: Floats, rounded: bool) -> BodyShape:
    block, ones = len(centre) // len(radii), np.ones(len(radii))
    kept, scales = (ones, radii) if rounded else (radii, ones)
    return BodyShape(block, kept, np.zeros((0, 0)), centre, scales.repeat(block)[None])


class Ball(Body):
    """The Euclidean ball, with the barrier -log(1 - |x - centre|^2 / radius^2)."""

    def __init__(self, d: int, radius: float = 1.0, centre: ArrayLike | None = None) -> None:
        self.d = self.dimension = whole(d, "d")
        self.nu = 1
        self.radius = self.inradius = positive(radius, "radius")
        self.centre = np.zeros(self.d) if centre is None else self._point(centre)
        self._set_margin(float(np.abs(self.centre).max()) / self.radius)

    @property
    def outradius(self) -> float:
        return self.radius

    def shape(self, rounded: bool) -> BodyShape:
        return _balls(self.centre, np.array([self.radius]), rounded)

    def _slacks(self, points: Floats) -> Floats:
        return np.asarray(
            self.radius - np.sqrt(np.add.reduce((points - self.centre) ** 2, -1, keepdims=True))
        )

    def _project(self, point: Floats) -> Floats:
        offset = point - self.centre
        return self.centre + offset * float(self.radius / np.linalg.norm(offset))

    def _barrier(self, point: Floats) -> Barrier:
        distance = self._slacks(point)[0]
        room = distance * (2 * self.radius - distance)
        gradient = 2 * (point - self.centre) / room
        hessian = 2 / room * np.eye(self.d) + np.outer(gradient, gradient)
        return Barrier(float(np.log(self.radius**2 / room)), gradient, hessian)

    def _oracle(self, rows: Floats) -> Floats:
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(self.centre - self.radius * rows / np.where(lengths > 0, lengths, 1))

    def __repr__(self) -> str:
        return f"Ball({self.d}, {self.radius!r}, {self.centre.tolist()})"


class Box(Body):
    """lower <= x <= upper, with the barrier -sum log((x - lower)(upper - x)).

    It is a product of one-dimensional balls, so its parameter is d and not 2d.
    """

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        self.lower = vector(lower, "lower")
        self.d = self.dimension = self.nu = len(self.lower)
        self.upper = numbers(upper, "upper", self.d, ndim=(1,)).astype(float)
        self.centre, self._halves = (self.lower + self.upper) / 2, (self.upper - self.lower) / 2
        self.inradius, at = float(self._halves.min()), self._halves.argmin()
        if self.inradius <= 0:
            fault = "empty: lower exceeds" if self.inradius else "flat: lower equals"
            raise VerifyError(f"the box is {fault} upper in coordinate {at}")
        self._set_margin(float((np.abs(self.centre) / self._halves).max()))

    @property
    def outradius(self) -> float:
        return float(np.linalg.norm(self._halves))

    def shape(self, rounded: bool) -> BodyShape:
        return _balls(self.centre, self._halves, rounded)

    def _slacks(self, points: Floats) -> Floats:
        return np.concatenate([points - self.lower, self.upper - points], axis=-1)

    def _project(self, point: Floats) -> Floats:
        return point.clip(self.lower, self.upper)

    def _barrier(self, point: Floats) -> Barrier:
        below, above = slacks = self._slacks(point).reshape(2, -1)
        return Barrier(-float(np.log(slacks).sum()), 1 / above - 1 / below, np.diag(above**-2 + below**-2))

    def _oracle(self, rows: Floats) -> Floats:
        return np.where(rows < 0, self.upper, self.lower)

    def __repr__(self) -> str:
        return f"Box({self.lower.tolist()}, {self.upper.tolist()})"
