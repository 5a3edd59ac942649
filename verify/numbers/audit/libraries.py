"""What an audit computes in place of more functions of NumPy, SciPy and Python's library.

Each takes the commonest options only. With any other the library's own function runs, in plain floats.
"""

import math
import statistics
import sys
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partial, reduce
from inspect import signature
from typing import Any

import numpy as np
import scipy.linalg
from scipy import special

from verify.numbers import functions, linear
from verify.numbers.functions import SCALAR, exp, log, maximum, minimum, sqrt, stack, where
from verify.numbers.real import Real, arrange, exact, plain, real
from verify.numbers.trial import Unsettled

StandIn = Callable[..., Any]


def _close(a: Any, b: Any, rtol: Any = Fraction(1, 10**5), atol: Any = Fraction(1, 10**8)) -> Any:
    return (abs(real(a) - b) <= atol + rtol * abs(real(b))).mask()


def _pythons_close(a: Any, b: Any, *, rel_tol: Any = Fraction(1, 10**9), abs_tol: Any = 0) -> bool:
    return bool(abs(real(a) - b) <= maximum(rel_tol * maximum(abs(a), abs(b)), abs_tol))


def _finite(x: Any) -> Any:
    """Only of numbers that certainly are."""
    x = real(x)
    if not (np.isfinite(x.data.error).all() and (abs(x) < 10**300).all()):
        raise Unsettled("a number is beyond the range of floats")
    return np.ones(x.shape, bool)[()]


def _covariance(m: Any, *, rowvar: bool = True, ddof: int = 1) -> Any:
    rows = np.atleast_2d(real(m) if rowvar else real(m).T)
    centred = rows - rows.mean(1, keepdims=True)
    return np.squeeze(centred @ centred.T / (rows.shape[1] - ddof))


def _trapezoid(y: Any, x: Any = None, dx: Any = 1) -> Any:
    y = real(y)
    return ((y[..., 1:] + y[..., :-1]) * (dx if x is None else np.diff(real(x)))).sum(-1) / 2


def _searched(a: Any, v: Any, side: str = "left") -> Any:
    values = np.expand_dims(real(v), -1)
    return (real(a) < values if side == "left" else real(a) <= values).sum(-1)


def _counted(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    if weights is None:
        return NotImplemented
    return (np.arange(max(np.max(x) + 1, minlength))[:, None] == np.asarray(x)) @ real(weights)


def _pieces(split: StandIn, ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Real]:
    count = len(split(plain(ary), indices_or_sections, axis))
    return [real(ary).laid_out(lambda a, i=i: split(a, indices_or_sections, axis)[i]) for i in range(count)]  # type: ignore[misc]


def _grids(*axes: Any, indexing: Any = "xy") -> tuple[Real, ...]:
    places = np.meshgrid(*(np.arange(np.size(axis)) for axis in axes), indexing=indexing)
    return tuple(real(axis).reshape(-1)[place] for axis, place in zip(axes, places, strict=True))


def _blocks(arrays: Any) -> Any:
    if not all(isinstance(row, list) and not any(isinstance(x, list) for x in row) for row in arrays):
        return NotImplemented
    return np.vstack([np.hstack([np.atleast_2d(real(block)) for block in row]) for row in arrays])


def _folded(combine: StandIn, array: Any, axis: int = 0) -> Any:
    tracked: Any = real(array)
    return reduce(combine, np.moveaxis(tracked, axis, 0))


def _log_softmax(x: Any, axis: Any = None) -> Any:
    return real(x) - functions.logsumexp(x, axis, keepdims=True)


def _entropy(pk: Any, qk: Any = None, base: Any = None) -> Any:
    p = real(pk) / real(pk).sum(0)
    terms = special.entr(p) if qk is None else special.rel_entr(p, real(qk) / real(qk).sum(0))
    return terms.sum(0) / (1 if base is None else log(base))


def _binomial(counted: StandIn, k: Any, n: Any, p: Any) -> Any:
    """The chance that the number of successes is among those that are `counted`."""
    if not isinstance(n, int | np.integer) or np.ndim(p) or not 0 <= n <= 20_000:
        return NotImplemented
    p, q, n = real(p), 1 - real(p), int(n)
    if ((p < 0) | (q < 0)).any():
        return NotImplemented
    ups, downs, ways = [exact(1)], [exact(1)], [1]
    for j in range(n):
        ups.append(ups[-1] * p)
        downs.append(downs[-1] * q)
        ways.append(ways[-1] * (n - j) // (j + 1))
    masses = stack(ups) * stack(downs[::-1]) * ways
    return where(counted(np.arange(n + 1), np.expand_dims(real(k), -1)), masses, 0).sum(-1)


def _normal(of: StandIn, x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return of((real(x) - loc) / scale, real(scale)) if (real(scale) > 0).all() else NotImplemented


_STAND_INS: dict[Any, StandIn] = {
    math.hypot: lambda *sides: linear.norm(sides),
    math.dist: lambda p, q: linear.norm(real(p) - real(q)),
    math.copysign: lambda x, y: abs(real(x)) * (-1 if real(y) < 0 else 1) if real(y) else NotImplemented,
    math.isclose: _pythons_close,
    math.isfinite: lambda x: bool(_finite(x)),
    **dict.fromkeys([math.isnan, math.isinf], lambda x: not _finite(x)),
    **dict.fromkeys([statistics.mean, statistics.fmean], lambda data: real(list(data)).mean()),
    np.isclose: _close,
    np.allclose: lambda a, b, rtol=Fraction(1, 10**5), atol=Fraction(1, 10**8): bool(
        np.all(_close(a, b, rtol, atol))
    ),
    np.array_equal: lambda a, b: np.shape(a) == np.shape(b) and bool((real(a) == b).all()),
    np.isfinite: _finite,
    **dict.fromkeys([np.isnan, np.isinf], lambda x: ~_finite(x)),
    np.isscalar: lambda element: not element.shape if isinstance(element, Real) else NotImplemented,
    np.resize: lambda a, new_shape: arrange(lambda x: np.resize(x, new_shape), a),
    np.fmax: lambda x, y: maximum(x, y),
    np.fmin: lambda x, y: minimum(x, y),
    np.cbrt: lambda x: np.sign(real(x)) * abs(real(x)) ** Fraction(1, 3),
    np.heaviside: lambda x, middle: where(real(x) == 0, middle, real(x) > 0),
    np.maximum.reduce: partial(_folded, maximum),
    np.minimum.reduce: partial(_folded, minimum),
    np.logaddexp.reduce: partial(_folded, np.logaddexp),
    np.logspace: lambda start, stop, num=50, base=10: base ** np.linspace(real(start), stop, num),
    np.geomspace: lambda start, stop, num=50: start * (real(stop) / start) ** np.linspace(exact(0), 1, num),
    np.meshgrid: _grids,
    np.block: _blocks,
    np.split: partial(_pieces, np.split),
    np.array_split: partial(_pieces, np.array_split),
    np.pad: lambda array, pad_width: arrange(lambda x: np.pad(x, pad_width), array),
    np.insert: lambda arr, obj, values, axis=None: (
        arrange(lambda x, new: np.insert(x, obj, new, axis), arr, values)
        if np.asarray(plain(arr)).dtype.kind == "f"
        else NotImplemented
    ),
    np.searchsorted: _searched,
    np.bincount: _counted,
    np.cov: _covariance,
    np.trapezoid: _trapezoid,
    np.polyval: lambda p, x: reduce(lambda total, c: total * x + c, real(p), 0 * real(x)),
    np.vander: lambda x, N: stack([real(x) ** power for power in reversed(range(N))], 1),
    np.linalg.multi_dot: lambda arrays: reduce(linear.dot, arrays),
    scipy.linalg.solve: lambda a, b: linear.solve(a, b),
    scipy.linalg.inv: lambda a: linear.inv(a),
    scipy.linalg.det: lambda a: linear.det(a),
    scipy.linalg.eigvalsh: lambda a: linear.eigvalsh(a),
    scipy.linalg.norm: lambda a, ord=None, axis=None: linear.norm(a, ord, axis),
    special.comb: lambda N, k: SCALAR.binomial(N, k),
    special.factorial: lambda n: SCALAR.factorial(n),
    special.logsumexp: functions.logsumexp,
    special.log_softmax: _log_softmax,
    special.softmax: lambda x, axis=None: exp(_log_softmax(x, axis)),
}
# By name, as `scipy.stats` is slow to import.
_LAWS: dict[tuple[str, str], StandIn] = {
    ("norm", "cdf"): partial(_normal, lambda z, _: SCALAR.Phi(z)),
    ("norm", "sf"): partial(_normal, lambda z, _: SCALAR.Phi(-z)),
    ("norm", "pdf"): partial(_normal, lambda z, scale: exp(-z * z / 2) / (scale * sqrt(2 * functions.pi))),
    ("binom", "pmf"): partial(_binomial, lambda j, k: j == k),
    ("binom", "cdf"): partial(_binomial, lambda j, k: j <= k),
    ("binom", "sf"): partial(_binomial, lambda j, k: j > k),
}


def stand_in(function: Any) -> StandIn | None:
    """It gives NotImplemented for arguments that it does not take."""
    ours = _STAND_INS.get(function) if isinstance(function, Hashable) else None
    if not ours and (stats := sys.modules.get("scipy.stats")):
        laws = (
            law for law in ("norm", "binom") if getattr(function, "__self__", None) is getattr(stats, law)
        )
        ours = (
            _entropy
            if function is stats.entropy
            else _LAWS.get((next(laws, ""), getattr(function, "__name__", "")))
        )
    return partial(_if_it_fits, ours) if ours else None


def _if_it_fits(ours: StandIn, *arguments: Any, **options: Any) -> Any:
    try:
        signature(ours).bind(*arguments, **options)
    except TypeError:
        return NotImplemented
    return ours(*arguments, **options)
