"""Two arithmetics with one interface: floats for many candidates at once, and exact numbers for one.

Every value is an array whose last axes are rows, columns and candidates, so a number has one row and one
column, and a vector has one column. The three axes before those serve bound variables that take many values
at once. Any further axis lists the outcomes of one source of chance.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import zip_longest
from typing import Any

import numpy as np
from flint import arb, fmpq

from verify.models.meaning import reals
from verify.models.meaning.identities import tally
from verify.models.meaning.reals import Real, Unsettled
from verify.numbers.scalar import on_floats

Array = Any
ENTRIES = (-3, -2)
PROBES = (-4, -5, -6)
FIXED = 6  # an array with more axes is random
LARGEST_ARRAY = 3_000_000
TIE = 1e-200
"""In floats a truth is a margin, positive if it holds. This is the margin of a tie."""
ROUNDING = 1e-11
"""In floats, a sum this much smaller than its terms is taken to be 0."""


def affordable(*values: Any) -> None:
    """Refuse, before any memory is taken, arrays that are too large when they are combined."""
    arrays = [x for x in values if isinstance(x, np.ndarray)]
    if math.prod(x.size for x in arrays) > LARGEST_ARRAY:
        shapes = zip_longest(*[x.shape[::-1] for x in arrays], fillvalue=1)
        if math.prod(map(max, shapes)) > LARGEST_ARRAY:
            raise Unsettled("the model is too large")


def outcomes(x: Array) -> tuple[int, ...]:
    return tuple(axis for axis in range(-x.ndim, -FIXED) if x.shape[axis] > 1)


def along(x: Array, axis: int) -> Array:
    """The first axis of x moved out to the given place."""
    return x.reshape(x.shape[:1] + (1,) * (-axis - x.ndim) + x.shape[1:])


def trimmed(x: Array) -> Array:
    while x.ndim > 3 and x.shape[0] == 1:
        x = x[0]
    return x


def transposed(x: Array) -> Array:
    return x.swapaxes(-3, -2)


class Floats:
    """An undefined value is NaN."""

    exact = False

    def lift(self, values: Any) -> Array:
        return np.asarray(values, dtype=float)

    @lru_cache(maxsize=4096)  # noqa: B019  There are two arithmetics, and they live for ever.
    def constant(self, value: int | Fraction) -> Array:
        return self.lift([[[value]]]) if self.exact or -1e300 < value < 1e300 else self.lift([[[math.nan]]])

    def named(self, name: str) -> Array:
        return self.lift([[[getattr(math, name)]]])

    def approximate(self, x: Array) -> Array:
        return x

    def add(self, a: Array, b: Array) -> Array:
        result = a + b
        tally.floats += result.size
        result[np.abs(result) < ROUNDING * np.abs(a)] = 0
        return result

    def total(self, x: Array, axis: Any = ENTRIES) -> Array:
        if axis is ENTRIES and x.shape[-3:-1] == (1, 1):
            return x
        result = x.sum(axis, keepdims=True)
        tally.floats += x.size
        result[np.abs(result) < ROUNDING * np.abs(x).sum(axis, keepdims=True)] = 0
        return result

    def divide(self, a: Array, b: Array) -> Array:
        return a / (b if b.all() else np.where(b == 0, np.nan, b))

    def power(self, a: Array, b: Array) -> Array:
        result = a**b
        return np.where(np.isinf(result) | np.isnan(a + b), np.nan, result)

    def function(self, name: str, *args: Array) -> Array:
        result = on_floats(name, *args)
        return np.where(np.isinf(result), np.nan, result)

    def root(self, x: Array) -> Array:
        return np.sqrt(x)

    def maximum(self, a: Array, b: Array) -> Array:
        return np.maximum(a, b)

    def largest(self, x: Array, axis: Any = ENTRIES) -> Array:
        return x.max(axis, keepdims=True)

    def compare(self, a: Array, sign: str, b: Array, scale: Array = 0) -> Array:
        gap = self.add(a, -b) if ">" in sign else self.add(b, -a)
        size = np.abs(gap)
        # The second factor leaves a slope to climb where the two sides differ in sign.
        margin = gap / (np.abs(a) + np.abs(b) + scale + TIE * TIE**0.5) * (1 - 0.1 / (1 + size))
        if sign in ("==", "!="):
            return TIE - np.abs(margin) if sign == "==" else np.abs(margin) - TIE
        return margin + TIE if "=" in sign else margin - TIE

    def truth(self, holds: bool) -> Array:
        return self.constant(1 if holds else -1)

    def both(self, a: Array, b: Array) -> Array:
        return np.minimum(a, b)

    def negate(self, truth: Array) -> Array:
        return -truth

    def every(self, truth: Array, axis: Any = ENTRIES) -> Array:
        return truth.min(axis, keepdims=True)

    def certain(self, truth: Array) -> bool | None:
        """True or False if that is the answer for every candidate and outcome."""
        return True if (truth > 0).all() else False if (truth < 0).all() else None

    def where(self, truth: Array, a: Array, b: Array) -> Array:
        return np.where(truth > 0, a, b) + 0 * truth

    def require(self, truth: Array, x: Array) -> Array:
        """x, which is defined only where the truth holds."""
        return np.where(truth > 0, x, np.nan)

    def exclude(self, truth: Array, x: Array, reason: str) -> Array:
        """x, but a candidate for which the truth fails is of no use."""
        return self.require(truth, x)

    def stored(self, x: Array) -> Array:
        return x

    def positions(self, x: Array) -> Array:
        """As machine integers."""
        return np.where((x % 1 == 0) & (np.abs(x) < 1e6), x, 1).astype(int)

    # The rest holds in both arithmetics.

    def picked(self, options: list[Array], places: Array) -> Array:
        """Of the options, the one at each place."""
        stack = np.stack(options if len({x.shape for x in options}) == 1 else np.broadcast_arrays(*options))
        depth = max(stack.ndim, places.ndim + 1)
        return np.take_along_axis(along(stack, -depth), along(places[None], -depth), 0)[0]

    def assembled(self, entries: list[Array], shape: tuple[int, ...]) -> Array:
        """A vector or a matrix from its entries, row by row."""
        column = np.concatenate(np.broadcast_arrays(*entries), -3)
        return column.reshape(*column.shape[:-3], *shape, -1)

    def minimum(self, a: Array, b: Array) -> Array:
        return -self.maximum(-a, -b)

    def absolute(self, x: Array) -> Array:
        return self.maximum(x, -x)

    def either(self, a: Array, b: Array) -> Array:
        return self.negate(self.both(self.negate(a), self.negate(b)))

    def all_of(self, truths: list[Array]) -> Array:
        return reduce(self.both, truths) if truths else self.truth(True)

    def equal(self, a: Array, b: Array) -> Array:
        return self.every(self.compare(a, "==", b))

    def sign_is(self, x: Array, sign: str) -> Array:
        return self.compare(x, sign, self.constant(0))

    def indicator(self, truth: Array) -> Array:
        return self.where(truth, self.constant(1), self.constant(0))

    def safely_divided(self, a: Array, b: Array) -> Array:
        """a/b, or a where b is 0."""
        return self.divide(a, self.where(self.sign_is(b, "=="), self.constant(1), b))

    def filled(self, value: int, shape: tuple[int, ...]) -> Array:
        return self.lift(np.full((*shape, 1, 1, 1)[:3], value))

    def identity(self, size: int) -> Array:
        affordable(column := np.empty((size, 1)), column.T)
        return self.lift(np.eye(size, dtype=int)[..., None])

    def norm(self, x: Array) -> Array:
        return self.absolute(x) if x.shape[-3:-1] == (1, 1) else self.root(self.total(x * x))

    def matmul(self, a: Array, b: Array) -> Array:
        affordable(a[..., :, :, None, :], b[..., None, :, :, :])
        return self.total(a[..., :, :, None, :] * b[..., None, :, :, :], -3)[..., 0, :, :]


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def _folded(function: Callable[..., Any], x: Array, axis: Any) -> Array:
    for one in axis if isinstance(axis, tuple) else (axis,):
        x = np.frompyfunc(function, 2, 1).reduce(x, one, keepdims=True)
    return x


def _rational(value: Any) -> Any:
    """A float stands for its shortest decimal."""
    if isinstance(value, Real | fmpq):
        return value
    if isinstance(value, int):
        return fmpq(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise Unsettled("a number is too large")
    return fmpq(*(Fraction(str(value)) if isinstance(value, float) else Fraction(value)).as_integer_ratio())


class Exact(Floats):
    """An undefined value raises Undefined, and one that cannot be certified raises Unsettled."""

    exact = True

    def lift(self, values: Any) -> Array:
        return _each(_rational, np.asarray(values).astype(object))

    def named(self, name: str) -> Array:
        return self.lift(
            [[[reals.made("pi", (), arb.pi) if name == "pi" else reals.function("exp", reals.ONE)]]]
        )

    def approximate(self, x: Array) -> Array:
        return _each(lambda one: float(reals.ball(one)), x).astype(float)

    def add(self, a: Array, b: Array) -> Array:
        return a + b

    def total(self, x: Array, axis: Any = ENTRIES) -> Array:
        return (
            _folded(lambda a, b: reals.shortened(a + b), x, axis)
            if x.size > 100
            else x.sum(axis, keepdims=True)
        )

    def divide(self, a: Array, b: Array) -> Array:
        return _each(reals.divided, a, b)

    def power(self, a: Array, b: Array) -> Array:
        return _each(reals.power, a, b)

    def function(self, name: str, *args: Array) -> Array:
        return _each(lambda *numbers: reals.function(name, *numbers), *args)

    def root(self, x: Array) -> Array:
        return _each(reals.root, x)

    def maximum(self, a: Array, b: Array) -> Array:
        return _each(reals.maximum, a, b)

    def largest(self, x: Array, axis: Any = ENTRIES) -> Array:
        return _folded(reals.maximum, x, axis)

    def compare(self, a: Array, sign: str, b: Array, scale: Array = 0) -> Array:
        return _each(lambda left, right: reals.holds(left, sign, right), a, b)

    def truth(self, holds: bool) -> Array:
        return np.array([[[holds]]], dtype=object)

    def both(self, a: Array, b: Array) -> Array:
        return _each(reals.both, a, b)

    def negate(self, truth: Array) -> Array:
        return _each(reals.negated, truth)

    def every(self, truth: Array, axis: Any = ENTRIES) -> Array:
        return _folded(reals.both, truth, axis)

    def certain(self, truth: Array) -> bool | None:
        return next((answer for answer in (True, False) if all(one is answer for one in truth.flat)), None)

    def where(self, truth: Array, a: Array, b: Array) -> Array:
        return _each(reals.chosen, truth, a, b)

    def require(self, truth: Array, x: Array) -> Array:
        _each(reals.require, truth)
        return x

    def exclude(self, truth: Array, x: Array, reason: str) -> Array:
        if not self.certain(truth):
            raise Unsettled(reason)
        return x

    def stored(self, x: Array) -> Array:
        return _each(reals.shortened, x)

    def positions(self, x: Array) -> Array:
        if not all(isinstance(one, fmpq) and one.q == 1 and abs(one) < 10**9 for one in x.flat):
            raise Unsettled("an index may be no integer")
        return _each(lambda one: int(one.p), x).astype(int)


FLOATS, EXACT = Floats(), Exact()
Arithmetic = Floats
