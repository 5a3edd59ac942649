"""Entrywise functions and reductions that keep track of error, in either arithmetic."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from flint import arb

from verify.formula.functions import Function
from verify.numbers.comparison import Comparison
from verify.numbers.real import Axis, Constant, Real, arithmetic, arrange, exact, plain, real
from verify.numbers.scalar import namespace
from verify.numbers.trial import Unsettled, trial

pi = Constant(math.pi, arb.pi)
e = Constant(math.e, arb.const_e)


def _primitive(function: Function, x: Real, *others: Real) -> Real:
    result = Real(x.data.apply(function, *(other.data for other in others)))
    outside = np.False_
    for end, side in zip(function.domain, (1, -1), strict=True):
        if math.isfinite(end):
            room = x - exact(end) if end else x
            most = (room if side > 0 else -room).data.bounds()[1]
            outside = outside | (most < 0 if function.closed else most <= 0)
    if not np.count_nonzero(outside):
        return result
    trial().undefined = f"{'log' if function.name == 'ln' else function.name} outside its domain"
    return where(outside, Real(arithmetic().around(np.nan, np.nan)), result)


def maximum(x: Any, y: Any) -> Real:
    return Real(real(x).data.maximum(real(y).data))


def minimum(x: Any, y: Any) -> Real:
    return -maximum(-real(x), -real(y))


def floor(x: Any) -> Real:
    """A number within its error of an integer is handled as in an `if`."""
    x = real(x)
    near = exact(np.floor(x.data.value))
    below = near - (x < near)
    if not ((below <= x) & (x < below + 1) & (abs(below) < 2**53)).all():
        raise Unsettled("a number is too large for its floor to be known")
    return exact(below.data.value)


def nearest(x: Any, decimals: int = 0) -> Real:
    """NumPy's `round`, which takes a half to the even neighbour."""
    scale = Fraction(10) ** decimals
    twice = 2 * scale * real(x)
    up, down = floor((twice + 1) / 2), -floor((1 - twice) / 2)
    return where(up.data.value % 2 == 1, down, up) / scale


SCALAR = namespace(_primitive, maximum, real)
"""Each function of `verify.formula.functions`, by its name."""
SCALAR.floor = floor
exp: Callable[..., Real] = SCALAR.exp
log: Callable[..., Real] = SCALAR.log
sqrt: Callable[..., Real] = SCALAR.sqrt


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
    if isinstance(exponent, int | np.integer):
        return _whole_power(base, int(exponent))
    exponent = real(exponent)
    near = np.rint(2 * exponent.data.value) / 2
    known = np.isfinite(near) & _is_zero(exponent - exact(np.nan_to_num(near)))
    if not exponent.shape and known and (near == 0.5 or (abs(near) < 1024 and near % 1 == 0)):
        result = sqrt(base) if near == 0.5 else _whole_power(base, int(near))
        return Real(result.data.doubted(result.data.doubt or exponent.data.doubt))
    negative = known & (near % 1 == 0) & (base.data.bounds()[1] < 0)
    if np.count_nonzero(negative):
        return where(negative & (near % 2 == 1), -1, 1) * power(where(negative, -base, base), exponent)
    if not np.count_nonzero(_is_zero(base)):
        return exp(exponent * log(base))
    vanishes = _is_zero(base) & (exponent.data.bounds()[0] > 0)
    one = _is_zero(base) & _is_zero(exponent)
    return where(vanishes, 0, exp(exponent * log(where(vanishes | one, 1, base))))


def _whole_power(base: Real, exponent: int) -> Real:
    if exponent < 0:
        return 1 / _whole_power(base, -exponent)
    if exponent < 2:
        return +base if exponent else 0 * base + 1
    half = _whole_power(base * base, exponent // 2)
    return half * base if exponent % 2 else half


def where(condition: Any, yes: Any, no: Any) -> Real:
    if not (isinstance(condition, Comparison) or np.asarray(plain(condition)).dtype.kind in "biu"):
        condition = real(condition) != 0
    mask = condition.mask() if isinstance(condition, Comparison) else condition
    return arrange(lambda first, second: np.where(mask, first, second), yes, no)


def stack(rows: Any, axis: int = 0) -> Real:
    return arrange(lambda *parts: np.stack(parts, axis), *rows)


def concatenate(rows: Any, axis: int = 0) -> Real:
    return arrange(lambda *parts: np.concatenate(parts, axis), *rows)


def sum(terms: Any, axis: Axis = None, *, keepdims: bool = False) -> Real:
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
    return stack(accumulate(rows, combine), axis) if len(rows) else +real(x)


def logsumexp(x: Any, axis: Axis = None, *, keepdims: bool = False) -> Real:
    x = real(x)
    shift = exact(np.max(x.data.value, axis, keepdims=True))
    return log(exp(x - shift).sum(axis, keepdims=keepdims)) + shift.sum(axis, keepdims=keepdims)


def give_or_take(x: Real, reach: Real) -> Real:
    return x + reach * Real(arithmetic().around(0, 1))


def sort(x: Any, axis: int | None = -1) -> Real:
    """Ascending."""
    if axis != -1:
        return (
            sort(real(x).reshape(-1))
            if axis is None
            else real(sort(real(x).swapaxes(axis, -1)).swapaxes(axis, -1))
        )
    order = np.argsort(real(x).data.value, axis=-1, kind="stable")
    rows = arrange(lambda array: np.take_along_axis(array, order, -1), x)
    # Errors may hide inversions, and no entry is further from its place than their total.
    return give_or_take(rows, maximum(rows[..., :-1] - rows[..., 1:], 0).sum(-1, keepdims=True))


def at_most(left: Any, right: Any) -> Comparison:
    """`left <= right` as a `Comparison`, even if both are plain numbers."""
    return real(left) <= real(right)
