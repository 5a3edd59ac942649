"""Entrywise functions and reductions that keep track of error, in either arithmetic."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from flint import arb

from verify.numbers.comparison import Comparison
from verify.numbers.real import Constant, Real, arithmetic, arrange, exact, real
from verify.numbers.trial import Unsettled, trial
from verify.numbers.whole import Whole

pi = Constant(math.pi, arb.pi)
e = Constant(math.e, arb.const_e)


def _elementary(name: str, above: int | None = None) -> Callable[[Any], Real]:
    def function(x: Any) -> Real:
        x = real(x)
        result = Real(x.data.apply(name))
        if above is None:
            return result
        high = (x - above if above else x).data.bounds()[1]
        outside = high < 0 if name == "sqrt" else high <= 0
        if not np.count_nonzero(outside):
            return result
        trial().undefined = f"{name} outside its domain"
        return where(outside, Real(arithmetic().around(np.nan, np.nan)), result)

    function.__name__ = name
    return function


exp, expm1, sinh, tanh = map(_elementary, ["exp", "expm1", "sinh", "tanh"])
sin, cos, atan, erf, erfc = map(_elementary, ["sin", "cos", "atan", "erf", "erfc"])
log, sqrt, loggamma = (_elementary(name, above=0) for name in ["log", "sqrt", "loggamma"])
log1p = _elementary("log1p", above=-1)


def cosh(x: Any) -> Real:
    return (exp(x) + exp(-real(x))) / 2


def tan(x: Any) -> Real:
    return sin(x) / cos(x)


def normal_cdf(x: Any) -> Real:
    return erfc(-real(x) / sqrt(2)) / 2


def _is_zero(x: Real) -> Any:
    low, high = x.data.bounds()
    return (low == 0) & (high == 0)


def xlogy(x: Any, y: Any) -> Real:
    """x log y as entropies need it: 0 where x = 0, and infinite where only y = 0."""
    x, y = real(x), real(y)
    absent, impossible = _is_zero(x), _is_zero(y)
    if not np.count_nonzero(absent | impossible):
        return real(x * log(y))
    logarithm = where(impossible & ~absent, -np.inf, log(where(absent | impossible, 1, y)))
    return real(x * logarithm)


def power(base: Any, exponent: Any) -> Real:
    base = real(base)
    if isinstance(exponent, int | np.integer | Whole) or (
        isinstance(exponent, float) and exponent.is_integer()
    ):
        return _whole_power(base, int(exponent))
    if isinstance(exponent, np.ndarray) and exponent.dtype.kind in "iu":
        sign = where((base.data.bounds()[1] < 0) & (exponent % 2 == 1), -1, 1)
        return where(exponent == 0, 1, sign * power(abs(base), real(exponent)))
    exponent = real(exponent)
    # A listed 2.0 arrives as a Real, and may still meet a negative base.
    near = np.nan if exponent.shape else float(exponent.data.value)
    if abs(near) < 1024 and near.is_integer() and _is_zero(exponent - int(near)):
        return _whole_power(base, int(near))
    if not np.count_nonzero(_is_zero(base)):
        return exp(exponent * log(base))
    vanishes = _is_zero(base) & (exponent.data.bounds()[0] > 0)
    one = _is_zero(base) & _is_zero(exponent)
    return where(vanishes, 0, exp(exponent * log(where(vanishes | one, 1, base))))


def _whole_power(base: Real, exponent: int) -> Real:
    if exponent < 0:
        return 1 / _whole_power(base, -exponent)
    if exponent < 2:
        return base if exponent else 0 * base + 1
    half = _whole_power(base * base, exponent // 2)
    return half * base if exponent % 2 else half


def where(condition: Any, yes: Any, no: Any) -> Real:
    mask = condition.mask() if isinstance(condition, Comparison) else condition
    return arrange(lambda first, second: np.where(mask, first, second), yes, no)


def floor(x: Any) -> Real:
    """A number within its error of an integer is handled as in an `if`."""
    x = real(x)
    near = exact(np.floor(x.data.value))
    below = near - (x < near)
    if not ((below <= x) & (x < below + 1) & (abs(below) < 2**53)).all():
        raise Unsettled("a number is too large for its floor to be known")
    return exact(below.data.value)


def maximum(x: Any, y: Any) -> Real:
    return Real(real(x).data.maximum(real(y).data))


def minimum(x: Any, y: Any) -> Real:
    return -maximum(-real(x), -real(y))


def stack(rows: Any, axis: int = 0) -> Real:
    return arrange(lambda *parts: np.stack(parts, axis), *rows)


def concatenate(rows: Any, axis: int = 0) -> Real:
    return arrange(lambda *parts: np.concatenate(parts, axis), *rows)


def sum(terms: Any, axis: int | None = None, *, keepdims: bool = False) -> Real:
    """NumPy's sum for an array; Python's, term by term, for a list or generator."""
    if isinstance(terms, Iterator | list | tuple):
        return real(list(terms)).sum(axis or 0, keepdims=keepdims)
    return real(terms).sum(axis, keepdims=keepdims)


def cumsum(terms: Any, axis: int | None = None) -> Real:
    return real(terms).cumsum(axis)


def prod(factors: Any) -> Real:
    """Along the first axis."""
    return math.prod(map(real, factors), start=exact(1))


def running(combine: Callable[[Real, Real], Real], x: Any, axis: int = 0) -> Real:
    """NumPy's `accumulate`."""
    rows = arrange(lambda array: np.moveaxis(array, axis, 0), x)
    return stack(accumulate(rows, combine), axis) if len(rows) else real(x)


def logsumexp(x: Any, axis: int | None = None) -> Real:
    x = real(x)
    shift = exact(np.max(x.data.value, axis, keepdims=True))
    return log(exp(x - shift).sum(axis)) + shift.sum(axis)


def give_or_take(x: Real, reach: Real) -> Real:
    return x + reach * Real(arithmetic().around(0, 1))


def sort(x: Any) -> Real:
    """Ascending, along the last axis."""
    order = np.argsort(real(x).data.value, axis=-1, kind="stable")
    rows = arrange(lambda array: np.take_along_axis(array, order, -1), x)
    # Errors may hide inversions, and no entry is further from its place than their total.
    return give_or_take(rows, maximum(rows[..., :-1] - rows[..., 1:], 0).sum(-1, keepdims=True))


def at_most(left: Any, right: Any) -> Comparison:
    """`left <= right` for plain floats, which can earn `checked` but never `refuted`."""
    for side in (left, right):
        if not isinstance(side, Real | int | Fraction):
            trial().untracked = "at_most() was given plain floats"
    return real(left) <= real(right)
