"""NumPy's functions of whole arrays, for a `Real`. A near tie in an index is handled as in an `if`."""

import operator
from collections.abc import Callable
from functools import cmp_to_key
from typing import Any

import numpy as np

from verify.errors import VerifyError
from verify.numbers import functions
from verify.numbers.floats import Floats
from verify.numbers.real import Axis, Real, arrange, exact, real
from verify.numbers.trial import Unsettled


def _rows(x: Real, axis: Axis) -> Real:
    """With the axes that are to be reduced as one, and last."""
    if x.ndim == 1 and axis in (None, 0, -1):
        return +x
    axes = list(range(x.ndim)) if axis is None else np.atleast_1d(axis).tolist()
    moved = arrange(lambda array: np.moveaxis(array, axes, range(-len(axes), 0)), x)
    kept = moved.shape[: x.ndim - len(axes)]
    return moved.reshape(*kept, int(np.prod(moved.shape[len(kept) :])))


def _reduction(of_rows: Callable[[Real], Any]) -> Callable[..., Any]:
    def reduce(x: Real, axis: Axis = None, *, keepdims: bool = False) -> Any:
        result = of_rows(_rows(x, axis))
        return np.expand_dims(result, tuple(range(x.ndim)) if axis is None else axis) if keepdims else result

    return reduce


def _each_row(function: Callable[[Real], Any], rows: Real) -> Any:
    return function(rows) if rows.ndim == 1 else np.array([_each_row(function, row) for row in rows])


def _plainly_first(data: Any, index: int) -> bool:
    """A learner asks for its leader in every round, and floats seldom leave the answer open."""
    if type(data) is not Floats:
        return False
    excess = (data - Floats(data.value[index], data.error[index])).bounds()[1]
    excess[index] = 0
    return bool(excess.max() <= 0 and excess[:index].all())


def _first_largest(entries: Real) -> int:
    data = entries.data
    for index in np.argsort(-data.value, kind="stable").tolist():
        if _plainly_first(data, index) or (
            ((entries[:index] < entries[index]) & (entries[index + 1 :] <= entries[index])).all()
        ):
            return int(index)
    raise Unsettled("no entry is certainly the largest")


def _order(entries: Real) -> Any:
    order = np.argsort(entries.data.value, kind="stable")
    before, after = entries[order[:-1]], entries[order[1:]]
    if ((before < after) | ((before <= after) & (order[:-1] < order[1:]))).all():
        return order
    by_size = cmp_to_key(lambda i, j: -1 if entries[i] < entries[j] else 1)
    return np.array(sorted(range(len(entries)), key=by_size))


def _middle(rows: Real) -> Real:
    ordered, count = functions.sort(rows), rows.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2


argmax = _reduction(lambda rows: _each_row(_first_largest, rows))
argmin = _reduction(lambda rows: _each_row(_first_largest, -rows))
median = _reduction(_middle)
prod = _reduction(lambda rows: functions.prod(rows.T).T if rows.size else exact(np.ones(rows.shape[:-1])))


def argsort(x: Real, axis: int | None = -1, kind: str | None = None) -> Any:
    """Equal entries keep their order."""
    return np.moveaxis(_each_row(_order, _rows(x, axis)), -1, axis or 0)


def cumprod(x: Real, axis: int | None = None) -> Real:
    return functions.running(operator.mul, x.reshape(-1) if axis is None else x, axis or 0)


def clip(x: Real, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Real:
    low, high = (a_min if min is None else min), (a_max if max is None else max)
    x = +x if low is None else functions.maximum(x, low)
    return x if high is None else functions.minimum(x, high)


def diff(x: Real, n: int = 1, axis: int = -1, *, prepend: Any = None, append: Any = None) -> Real:
    def along(part: Any) -> Real:
        return _rows(real(part), axis) if real(part).ndim else real(np.broadcast_to(real(part), edge))

    edge = (*_rows(x, axis).shape[:-1], 1)
    rows = functions.concatenate([along(part) for part in (prepend, x, append) if part is not None], -1)
    for _ in range(n):
        rows = rows[..., 1:] - rows[..., :-1]
    return arrange(lambda array: np.moveaxis(array, -1, axis), rows)


def average(x: Real, axis: int | None = None, weights: Any = None) -> Real:
    if weights is None:
        return x.mean(axis)
    weights = real(weights)
    if weights.shape == x.shape:
        return real((x * weights).sum(axis) / weights.sum(axis))
    if axis is None:
        raise VerifyError("weights of another shape than the array need an axis")
    return real(_rows(x, axis) @ weights / weights.sum())


def truncated(x: Real) -> Real:
    return functions.where(x < 0, -1, 1) * functions.floor(abs(x))


def converted(x: Any, dtype: Any = None) -> Any:
    """A copy: plain integers or bools if those are asked for, and otherwise a `Real`."""
    x, kind = real(x), np.dtype(dtype).kind
    if kind not in "biufO":
        raise VerifyError(f"a real number cannot become {np.dtype(dtype)}")
    if kind == "b":
        return (x != 0).mask()
    if kind in "fO":
        return x.copy()
    whole = truncated(x).data.value
    if np.any(whole != whole.astype(dtype)):
        raise VerifyError(f"a number is too large for {np.dtype(dtype)}")
    return whole.astype(dtype)


def linspace(start: Real, stop: Any, num: int = 50, endpoint: bool = True) -> Real:
    return real(start + np.multiply.outer(np.arange(num), stop - start) / max(num - endpoint, 1))


def arange(start: Real, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    start, stop = (real(0), start) if stop is None else (start, stop)
    return converted(start + np.arange(-int(functions.floor((start - stop) / step))) * real(step), dtype)
