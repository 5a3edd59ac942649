"""Sets of inputs, each the image of a cube in which Hypothesis and an optimiser can both move.

Every value that a space yields lies in its set exactly: a claim is never blamed for an input's rounding.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.special import expit

from verify.errors import VerifyError
from verify.numbers.floats import EPS, is_short
from verify.numbers.real import Real, arithmetic, exact

Length = int | str
"""A number, the name of another input such as "T", or an attribute of one such as "X.d"."""

NEAR_ZERO = 1e-300
"""Stands for an open end at 0, which is approached on the usual scales but never visited."""


def _spread(z: Any) -> Any:
    """[-1, 1] onto the logarithms of [1e-12, 1e12], with half of the room for moderate values."""
    return 0.6785 * np.sinh(4.4 * z)


def _unspread(logarithm: Any) -> Any:
    return np.clip(np.arcsinh(logarithm / 0.6785) / 4.4, -1, 1)


def _inward(bound: float, direction: float, closed: bool) -> float:
    """The float nearest to a bound that is surely inside: the float 0.1 lies above 1/10."""
    if np.isinf(bound) or (closed and is_short(bound)):
        return bound
    return float(bound + direction * max(4 * EPS * abs(bound), NEAR_ZERO))


class Space:
    @property
    def lengths(self) -> tuple[Length, ...]:
        return ()

    def decode(self, z: Any) -> Any:
        """The values at coordinates in [-1, 1], of the same shape; leading axes hold independent values."""
        raise NotImplementedError

    def encode(self, values: Any) -> Any:
        """Coordinates that decode to nearly these values, if they lie in the space."""
        raise NotImplementedError

    def contains(self, values: Any) -> bool:
        raise NotImplementedError

    def lift(self, values: Any) -> Real:
        return Real(arithmetic().around(values, 0), given=True)


@dataclass(frozen=True)
class Reals(Space):
    low: float
    high: float
    text: str

    def decode(self, z: Any) -> Any:
        low, high = self.low, self.high
        if math.isinf(low) and math.isinf(high):
            return 2 * z**2 * np.sinh(_spread(z))
        if math.isinf(high):
            values = low + np.exp(_spread(z)) * (z > -1 if abs(low) != NEAR_ZERO else 1)
        elif math.isinf(low):
            values = high - np.exp(_spread(-z)) * (z < 1 if abs(high) != NEAR_ZERO else 1)
        elif low < 0 < high:
            values = z**3 * np.where(z < 0, -low, high)
        elif low > NEAR_ZERO and high > 100 * low:
            values = np.exp(np.log(low) + (z + 1) / 2 * (np.log(high) - np.log(low)))
        else:
            share = np.where(z == 1, 1, expit(_spread(z)) * (z > -1 if low != NEAR_ZERO else 1))
            values = low * (1 - share) + high * share
        return np.minimum(np.maximum(values, low), high)

    def encode(self, values: Any) -> Any:
        z = np.zeros(np.shape(values))
        for step in 0.5 ** np.arange(1, 56):
            z = z + step * np.sign(values - self.decode(z))
        return np.where(values <= self.low, -1.0, np.where(values >= self.high, 1.0, z))

    def contains(self, values: Any) -> bool:
        return bool(np.all((self.low <= values) & (values <= self.high) & np.isfinite(values)))

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Arrays(Space):
    entry: Space
    length: Length

    @property
    def lengths(self) -> tuple[Length, ...]:
        return (self.length, *self.entry.lengths)

    def decode(self, z: Any) -> Any:
        return self.entry.decode(z)

    def encode(self, values: Any) -> Any:
        return self.entry.encode(values)

    def contains(self, values: Any) -> bool:
        return self.entry.contains(values)

    def lift(self, values: Any) -> Real:
        return self.entry.lift(values)

    def __str__(self) -> str:
        return f"{self.length} entries from {self.entry}"


@dataclass(frozen=True)
class Vectors(Space):
    dim: Length

    @property
    def lengths(self) -> tuple[Length, ...]:
        return (self.dim,)


@dataclass(frozen=True)
class Ball(Vectors):
    radius: float

    def decode(self, z: Any) -> Any:
        length = np.linalg.norm(z**3, axis=-1, keepdims=True)
        # Scaling onto the sphere rounds, so it stops a little short.
        inside = length * (1 + 4 * (z.shape[-1] + 2) * EPS * (z.shape[-1] > 1))
        return z**3 / np.maximum(inside, 1) * _inward(self.radius, -1, closed=True)

    def encode(self, values: Any) -> Any:
        return np.clip(np.cbrt(values / self.radius), -1, 1)

    def contains(self, values: Any) -> bool:
        limit = Fraction(_inward(self.radius, -1, closed=True)) ** 2
        rows = np.reshape(values, (-1, values.shape[-1])).tolist()
        return all(sum(Fraction(x) ** 2 for x in row) <= limit for row in rows)

    def __str__(self) -> str:
        return f"the ball of radius {self.radius:g} in dimension {self.dim}"


@dataclass(frozen=True)
class Simplex(Vectors):
    interior: bool

    def decode(self, z: Any) -> Any:
        weights = np.exp(_spread(z)) * (self.interior | (z > -1))
        weights = np.where(weights.sum(axis=-1, keepdims=True) > 0, weights, 1)
        return weights / weights.sum(axis=-1, keepdims=True)

    def encode(self, values: Any) -> Any:
        return _unspread(np.log(np.maximum(values, NEAR_ZERO)))

    def contains(self, values: Any) -> bool:
        signs = values > 0 if self.interior else values >= 0
        return bool(np.all(signs) and np.all(abs(values.sum(axis=-1) - 1) < 1e-12))

    def lift(self, values: Any) -> Real:
        # Floats seldom sum to 1. The point that a check sees is their exact quotient by their sum.
        weights = exact(values)
        return weights / weights.sum(values.ndim - 1)[..., None]

    def __str__(self) -> str:
        return f"the {'open ' * self.interior}simplex on {self.dim} points"


@dataclass(frozen=True)
class PositiveDefinite(Space):
    dim: Length
    condition: float

    @property
    def lengths(self) -> tuple[Length, ...]:
        return (self.dim, self.dim)

    def decode(self, z: Any) -> Any:
        """The diagonal of z sets the eigenvalues, and the part below it turns their axes."""
        spectrum = self.condition ** (_spread(np.diagonal(z, axis1=-2, axis2=-1)) / _spread(1) * 0.499)
        axes = np.linalg.qr(np.eye(z.shape[-1]) + np.tril(np.tan(1.5 * z), -1))[0]
        matrix = axes * spectrum[..., None, :] @ axes.swapaxes(-1, -2)
        return (matrix + matrix.swapaxes(-1, -2)) / 2

    def encode(self, values: Any) -> Any:
        from scipy.linalg import lu

        if values.ndim > 2:
            return np.array([self.encode(matrix) for matrix in values])
        spectrum, axes = np.linalg.eigh(values)
        # In the order that pivoting picks, the axes are those of a triangle with ones on its diagonal.
        order, _, upper = lu(axes.T)
        shares = np.log(np.maximum(spectrum @ order, NEAR_ZERO)) / np.log(self.condition) / 0.499
        turns = np.clip(np.arctan(upper.T / np.diagonal(upper)) / 1.5, -1, 1)
        return np.tril(turns, -1) + np.diag(_unspread(shares * _spread(1)))

    def contains(self, values: Any) -> bool:
        spectrum = np.linalg.eigvalsh(values)
        definite = np.all(spectrum[..., 0] * self.condition > abs(spectrum[..., -1]))
        return bool(definite and np.array_equal(values, values.swapaxes(-1, -2)))

    def __str__(self) -> str:
        return f"positive definite matrices of order {self.dim}, condition up to {self.condition:g}"


@dataclass(frozen=True)
class Sizes:
    values: range
    usual: int | None = None
    """If the user gave no range: past this many of the values, go on only while the check is cheap."""

    @property
    def safe(self) -> range:
        return self.values[: self.usual]

    def __str__(self) -> str:
        step = f" in steps of {self.values.step}" * (self.values.step > 1)
        return f"{self.values[0]} to {self.values[-1]}{step}"


@dataclass(frozen=True)
class Every:
    produce: Callable[[], Iterable[Any]]
    text: str

    def __str__(self) -> str:
        return self.text


def reals(
    low: float | None = None,
    high: float | None = None,
    *,
    above: float | None = None,
    below: float | None = None,
) -> Space:
    """Numbers with `low <= x <= high` or `above < x < below`, on scales from 1e-12 to 1e12."""
    if (low is not None and above is not None) or (high is not None and below is not None):
        raise VerifyError("reals() takes one lower and one upper bound")
    start = float(next(end for end in (low, above, -np.inf) if end is not None))
    stop = float(next(end for end in (high, below, np.inf) if end is not None))
    text = f"{'(' if low is None else '['}{start:g}, {stop:g}{')' if high is None else ']'}"
    space = Reals(_inward(start, 1, above is None), _inward(stop, -1, below is None), text)
    if not space.low <= space.high:
        raise VerifyError(f"the range {text} is empty")
    return space


def sizes(low: int, high: int, *, step: int = 1) -> Sizes:
    """Whole numbers from `low` to `high`. The search climbs them, and the report plots against them."""
    if low > high or step < 1:
        raise VerifyError(f"there are no sizes from {low} to {high} in steps of {step}")
    return Sizes(range(low, high + 1, step))


def sequences(of: Space | None = None, length: Length = "T") -> Space:
    """Arrays with one entry of `of` per round."""
    if not isinstance(of, Space | None):
        raise VerifyError("entries must come from a space of verify.strategies, such as reals(0, 1)")
    return Arrays(of or reals(), length)


def vectors(of: Space | None = None, dim: Length = "d", *, norm: float | None = None) -> Space:
    """Vectors with entries from `of`, or with Euclidean norm at most `norm`."""
    if norm is None:
        return sequences(of, dim)
    if of is not None or not 0 < norm < np.inf:
        raise VerifyError("vectors() takes either a space of entries or a positive norm")
    return Ball(dim, float(norm))


def simplex(dim: Length = "d", *, interior: bool = False) -> Space:
    """Probability vectors, with exact zeros among them unless `interior`."""
    return Simplex(dim, interior)


def positive_definite(dim: Length = "d", *, condition: float = 1e8) -> Space:
    """Symmetric matrices with eigenvalues between 1/sqrt(condition) and sqrt(condition)."""
    if not 1 < condition <= 1e12:
        raise VerifyError("the condition number must lie in (1, 1e12]: beyond it, floats lose definiteness")
    return PositiveDefinite(dim, condition)


def every(produce: Callable[[], Iterable[Any]], description: str) -> Every:
    """A list that is built only when the check runs, with the words that the report uses for it."""
    return Every(produce, description)
