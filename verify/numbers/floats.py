"""Floats with a running bound on their error. They guide the search and never refute a claim."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np
from scipy import special

EPS = 2.0**-52
TINY = 2.0**-1022
GROW = 1 + 8 * EPS

# Monotone functions, each with the relative error that we allow its implementation.
MONOTONE: dict[str, tuple[Callable[..., Any], float]] = {
    "exp": (np.exp, 4 * EPS),
    "expm1": (np.expm1, 4 * EPS),
    "log": (np.log, 4 * EPS),
    "log1p": (np.log1p, 4 * EPS),
    "sqrt": (lambda x: np.sqrt(np.maximum(x, 0)), EPS),
    "sinh": (np.sinh, 4 * EPS),
    "tanh": (np.tanh, 4 * EPS),
    "atan": (np.arctan, 4 * EPS),
    "erf": (special.erf, 16 * EPS),
    "erfc": (special.erfc, 1024 * EPS),
}


class Floats:
    __slots__ = ("error", "value")

    def __init__(self, value: Any, error: Any) -> None:
        self.value = value
        self.error = error

    @classmethod
    def around(cls, value: Any, error: Any) -> Self:
        value = np.asarray(value, dtype=float)[()]
        return cls(value, np.zeros(value.shape) + error)

    @classmethod
    def rational(cls, number: int | Fraction) -> Self:
        value = np.float64(float(number) if -1e308 < number < 1e308 else np.nan)
        return cls(value, np.float64(0 if float(value) == number else EPS * abs(value) + TINY))

    @classmethod
    def arrange(cls, layout: Callable[..., Any], parts: Sequence[Self]) -> Self:
        return cls(layout(*(part.value for part in parts)), layout(*(part.error for part in parts)))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(np.shape(self.value))

    def bounds(self) -> tuple[Any, Any]:
        """Two arrays with the signs of the lower and upper ends, or NaN."""
        return self.value - self.error, self.value + self.error

    def shares(self, left: Self, right: Self) -> tuple[Any, Any, Any, Any]:
        """Two values, this difference of theirs and its error, as shares of the larger magnitude."""
        scale = np.maximum(abs(left.value), abs(right.value)) + 5e-324
        return left.value / scale, right.value / scale, self.value / scale, self.error / scale

    def __neg__(self) -> Self:
        return type(self)(-self.value, self.error)

    def __abs__(self) -> Self:
        return type(self)(abs(self.value), self.error)

    def __add__(self, other: Self) -> Self:
        value = self.value + other.value
        return type(self)(value, (self.error + other.error) * GROW + EPS * abs(value))

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __mul__(self, other: Self) -> Self:
        value = self.value * other.value
        mine, theirs = abs(self.value), abs(other.value) + other.error
        underflow = TINY * ((mine + self.error > 0) & (theirs > 0))
        error = (mine * other.error + self.error * theirs) * GROW
        return type(self)(value, error + EPS * abs(value) + underflow)

    def __truediv__(self, other: Self) -> Self:
        value = self.value / other.value
        room = np.maximum(abs(other.value) - other.error, 0)
        underflow = TINY * (abs(self.value) + self.error > 0)
        error = (self.error + abs(value) * other.error) / room * GROW
        return type(self)(value, error + EPS * abs(value) + underflow)

    def __matmul__(self, other: Self) -> Self:
        rounding = (self.shape[-1] + 2) * EPS
        mine, theirs = abs(self.value), abs(other.value)
        error = mine @ (other.error + rounding * theirs) + self.error @ (theirs + other.error)
        return type(self)(self.value @ other.value, error * (1 + rounding) + TINY)

    def accumulate(self, total: Callable[..., Any], axis: int | None) -> Self:
        """`total` is `np.sum` or `np.cumsum`."""
        rounding = np.size(self.value, axis) * EPS
        error = total(self.error + rounding * abs(self.value), axis) * (1 + rounding)
        return type(self)(total(self.value, axis), error)

    def maximum(self, other: Self) -> Self:
        value = np.maximum(self.value, other.value)
        error = np.maximum(self.value - value + self.error, other.value - value + other.error)
        return type(self)(value, error * GROW)

    def max(self, axis: int | None) -> Self:
        value = np.max(self.value, axis, keepdims=True)
        # An entry counts for as much as its error can lift it above the largest value.
        return type(self)(np.max(self.value, axis), np.max(self.value - value + self.error, axis) * GROW)

    def apply(self, name: str) -> Self:
        if name in ("sin", "cos"):
            value = getattr(np, name)(self.value)
            return type(self)(value, self.error + 4 * EPS * abs(value))
        reach = self.error * GROW + EPS * abs(self.value) * (self.error > 0)
        low, high = self.value - reach, self.value + reach
        if name == "loggamma":
            value = special.gammaln(self.value)
            slope = np.maximum(abs(special.digamma(low)), abs(special.digamma(high)))
            error = reach * slope + 16 * EPS * (1 + abs(value))
            return type(self)(value, np.where(low > 0, error, np.nan))
        function, accuracy = MONOTONE[name]
        value = function(self.value)
        spread = np.maximum(abs(function(high) - value), abs(value - function(low)))
        underflow = TINY * (self.value != 0)
        return type(self)(value, spread * (1 + accuracy) + 3 * accuracy * abs(value) + underflow)

    def solve(self, right: Self) -> Self:
        """Bounds the error through the residual, so ill conditioning shows."""
        inverse, defect = self._inverse()
        guess = self.around(inverse.value @ right.value, 0)
        correction = inverse @ (right - self @ guess)
        size = abs(correction.value) + correction.error
        spill = size.max(axis=0) * defect / (1 - defect)
        return guess + type(self)(correction.value, correction.error + spill)

    def logdet(self) -> Self:
        """NaN unless the determinant is positive."""
        inverse, defect = self._inverse()
        sign, value = np.linalg.slogdet(self.value)
        rounding = 4 * len(self.value) * EPS
        blur = self.error + rounding * abs(self.value).max()
        error = (abs(inverse.value.T) * blur).sum() / (1 - defect) ** 2
        error += rounding * (abs(value) + abs(np.log(abs(self.value).max())) * len(self.value))
        return self.around(value if sign > 0 else np.nan, error)

    def _inverse(self) -> tuple[Self, Any]:
        """An approximate inverse R and the norm of I - RA, which is NaN unless well below 1."""
        try:
            inverse = self.around(np.linalg.inv(self.value), 0)
        except np.linalg.LinAlgError:
            inverse = self.around(self.value * np.nan, 0)
        product = inverse @ self
        defect = (abs(product.value - np.eye(len(self.value))) + product.error).sum(axis=1).max()
        return inverse, defect if defect < 0.5 else np.nan

    def __str__(self) -> str:
        if np.ndim(self.value):
            return f"{self.value} ± {np.max(self.error, initial=0):.1e}"
        return f"{self.value:.12g} ± {self.error:.1e}" if self.error else f"{self.value:.17g}"
