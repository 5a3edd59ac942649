"""Floats with a running bound on their error. They guide the search and never refute a claim."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np

from verify.formula.functions import Function
from verify.numbers.formatting import significant
from verify.numbers.scalar import inside, library

EPS = 2.0**-52
TINY = 2.0**-1022
GROW = 1 + 8 * EPS


def is_short(array: Any) -> Any:
    """Whether a listed float is taken as exact, as 0.375 is, or else as rounded, as 0.1 is."""
    digits = max(np.finfo(np.asarray(array).dtype).nmant - 20, 3)
    return np.isinf(array) | (np.ldexp(np.frexp(array)[0], digits) % 1 == 0)


def _clipped(array: Any, function: Function) -> Any:
    low, high = function.domain
    return np.minimum(np.maximum(array, low), high)


def _tiny_where(truths: Any) -> Any:
    """A single truth of NumPy's takes a microsecond to multiply."""
    return TINY if truths is np.True_ else TINY * truths


def _nan_unless(truths: Any, error: Any) -> Any:
    return error if np.count_nonzero(truths) == truths.size else error + np.where(truths, 0, np.nan)


class Floats:
    __slots__ = ("error", "value")
    doubt = ""

    def __init__(self, value: Any, error: Any) -> None:
        self.value = value
        self.error = error

    def doubted(self, reason: str) -> Self:
        """Floats never refute, so they need not remember a doubt."""
        return self

    @classmethod
    def around(cls, value: Any, error: Any) -> Self:
        value = np.array(value, dtype=float)[()]
        return cls(value, np.zeros(value.shape) + error)

    @classmethod
    def rational(cls, number: int | Fraction) -> Self:
        value = np.float64(float(number) if -1e308 < number < 1e308 else np.nan)
        return cls(value, np.float64(0 if float(value) == number else EPS * abs(value) + TINY))

    @classmethod
    def arrange(cls, layout: Callable[..., Any], parts: Sequence[Self], *, padded: bool = True) -> Self:
        return cls(layout(*(part.value for part in parts)), layout(*(part.error for part in parts)))

    @classmethod
    def multilinear(cls, form: Callable[..., Any], parts: Sequence[Self]) -> Self:
        """`form` adds up products of entries, one from each part."""
        terms = form(*(np.ones(part.shape) for part in parts))
        size = form(*(abs(part.value) for part in parts))
        reach = form(*(abs(part.value) + part.error for part in parts))
        error = reach - size + 4 * (terms + len(parts)) * (EPS * reach + TINY)
        return cls(form(*(part.value for part in parts)), error)

    @property
    def entries(self) -> Any:
        return self.value

    @property
    def shape(self) -> tuple[int, ...]:
        shape: tuple[int, ...] = getattr(self.value, "shape", ())
        return shape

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
        # Knuth's two-sum gives the rounding itself, so that a tie between whole numbers is seen to be one.
        back = value - self.value
        rounding = abs((self.value - (value - back)) + (other.value - back))
        return type(self)(value, (self.error + other.error + np.fmin(rounding, abs(value))) * GROW)

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __mul__(self, other: Self) -> Self:
        value = self.value * other.value
        mine, theirs = abs(self.value), abs(other.value) + other.error
        underflow = _tiny_where((mine + self.error > 0) & (theirs > 0))
        error = (mine * other.error + self.error * theirs) * GROW
        return type(self)(value, error + EPS * abs(value) + underflow)

    def __truediv__(self, other: Self) -> Self:
        value = self.value / other.value
        room = np.maximum(abs(other.value) - other.error, 0)
        underflow = _tiny_where(abs(self.value) + self.error > 0)
        error = (self.error + abs(value) * other.error) / room * GROW
        return type(self)(value, error + EPS * abs(value) + underflow)

    def __matmul__(self, other: Self) -> Self:
        rounding = (self.shape[-1] + 2) * EPS
        mine, theirs = abs(self.value), abs(other.value)
        error = mine @ (other.error + rounding * theirs) + self.error @ (theirs + other.error)
        return type(self)(self.value @ other.value, error * (1 + rounding) + TINY)

    def accumulate(self, total: Callable[..., Any], axis: Any) -> Self:
        """`total` is `np.sum` or `np.cumsum`."""
        lengths = self.shape if axis is None else [self.shape[index] for index in np.atleast_1d(axis)]
        rounding, value = math.prod(lengths) * EPS, np.asarray(self.value)
        # The methods take a third of the time of the functions, and one entry settles most arrays.
        method = getattr(np.ndarray, total.__name__)
        fine = value.size and value.item(0) * 1024 % 1
        exact = not (fine or np.count_nonzero(value * 1024 % 1)) and abs(value).sum() < 2**40
        error = np.asarray(self.error if exact else self.error + rounding * abs(value))
        return type(self)(method(value, axis), method(error, axis) * (1 + rounding))

    def maximum(self, other: Self) -> Self:
        value = np.maximum(self.value, other.value)
        error = np.maximum(self.value - value + self.error, other.value - value + other.error)
        return type(self)(value, error * GROW)

    def max(self, axis: Any) -> Self:
        value = np.max(self.value, axis, keepdims=True)
        # An entry counts for as much as its error can lift it above the largest value.
        return type(self)(np.max(self.value, axis), np.max(self.value - value + self.error, axis) * GROW)

    def apply(self, function: Function, *others: Self) -> Self:
        """The error of each argument moves a simple function no further than to its two ends."""
        compute, accuracy = library(function), function.ulps * EPS
        arguments = (self, *others)
        middles = [part.value for part in arguments]
        if function.closed:
            middles[0] = _clipped(self.value, function)
        value = compute(*middles)
        error = 3 * accuracy * (abs(value) + function.cancels) + _tiny_where(self.value != 0)
        if function.shape == "wave":
            return type(self)(value, error + self.error)
        for index, part in enumerate(arguments):
            reach = part.error * GROW + EPS * abs(part.value) * (part.error > 0)
            low, high = part.value - reach, part.value + reach
            if function.closed:
                low, high = _clipped(low, function), _clipped(high, function)
            elif function.domain != (-np.inf, np.inf):
                error = _nan_unless(inside(function, low) & inside(function, high), error)
            if function.shape == "poles":
                error = error + np.where(np.ceil(low) <= np.minimum(high, 0), np.nan, 0)
            ends = [abs(compute(*middles[:index], end, *middles[index + 1 :]) - value) for end in (low, high)]
            error = error + np.maximum(*ends) * (1 + accuracy)
        return type(self)(value, error)

    def solve(self, right: Self) -> Self:
        """Bounds the error through the residual, so ill conditioning shows."""
        inverse, defect = self._inverse()
        guess = self.around(inverse.value @ right.value, 0)
        correction = inverse @ (right - self @ guess)
        size = abs(correction.value) + correction.error
        spill = size.max(axis=0) * defect / (1 - defect)
        return guess + type(self)(correction.value, correction.error + spill)

    def det(self) -> Self:
        """Elimination is exact for a nearby matrix, and Hadamard's inequality bounds the difference."""
        size = len(self.value)
        blur = (self.error + 4 * size**2 * EPS * abs(self.value).max()).sum(axis=1)
        reach = abs(self.value).sum(axis=1) + blur + TINY
        # NumPy goes through the logarithm, which costs up to 745 roundings more.
        error = reach.prod() * ((blur / reach).sum() + 1024 * size * EPS)
        return self.around(np.linalg.det(self.value), error + TINY)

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
        if self.error:
            return f"{significant(self.value, 12)} ± {significant(self.error, 2)}"
        return significant(self.value, 17)
