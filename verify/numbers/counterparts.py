"""What the functions of NumPy and SciPy do with a `Real`. Any other works on plain floats, and says so."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from verify.numbers import functions, linear
from verify.numbers.real import COUNTERPARTS, Real, arrange, real

NAMESAKES = (
    "exp expm1 log log1p sqrt sin cos tan sinh cosh tanh power where maximum minimum stack concatenate "
    "sum cumsum sort floor"
)
LAYOUTS = "transpose reshape ravel flip diag roll repeat diagonal tril triu broadcast_to expand_dims delete"


def _clip(x: Real, low: Any, high: Any) -> Real:
    x = x if low is None else functions.maximum(x, low)
    return x if high is None else functions.minimum(x, high)


def _cumprod(x: Real, axis: int | None = None) -> Real:
    return functions.running(operator.mul, x.reshape(-1) if axis is None else x, axis or 0)


ON_REALS: dict[Any, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.matmul: operator.matmul,
    np.negative: operator.neg,
    np.absolute: abs,
    np.less_equal: operator.le,
    np.less: operator.lt,
    np.greater_equal: operator.ge,
    np.greater: operator.gt,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.ceil: lambda x: -functions.floor(-x),
    np.sign: lambda x: real(x > 0) - (x < 0),
    np.log10: lambda x: functions.log(x) / functions.log(10),
    np.logaddexp: lambda x, y: functions.log(functions.exp(x) + functions.exp(y)),
    np.cumprod: _cumprod,
    np.maximum.accumulate: partial(functions.running, functions.maximum),
    np.minimum.accumulate: partial(functions.running, functions.minimum),
    np.var: Real.var,
    np.std: lambda x, *rest, **options: functions.sqrt(x.var(*rest, **options)),
    special.erf: functions.erf,
    special.erfc: functions.erfc,
    special.ndtr: functions.normal_cdf,
    special.gammaln: functions.loggamma,
    special.expit: lambda x: 1 / (1 + functions.exp(-x)),
    special.xlogy: functions.xlogy,
    special.entr: lambda p: -functions.xlogy(p, p),
    special.rel_entr: lambda p, q: functions.xlogy(p, p) - functions.xlogy(p, q),
    np.arctan: functions.atan,
    np.square: lambda x: x * x,
    np.log2: lambda x: functions.log(x) / functions.log(2),
    np.clip: _clip,
    np.diff: lambda x: x[..., 1:] - x[..., :-1],
    np.prod: lambda x: functions.prod(x.reshape(-1)),
    np.shape: lambda x: x.shape,
    np.zeros_like: lambda x: real(np.zeros(x.shape)),
    np.ones_like: lambda x: real(np.ones(x.shape)),
    np.mean: Real.mean,
    np.max: Real.max,
    np.min: Real.min,
    np.dot: Real.dot,
    np.outer: linear.outer,
    np.trace: linear.trace,
    np.linalg.solve: linear.solve,
    np.linalg.inv: linear.inv,
    np.linalg.norm: linear.norm,
    np.linalg.eigvalsh: linear.eigvalsh,
    np.argmax: Real.argmax,
    np.argmin: Real.argmin,
}


def _lifting(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda first, *rest, **options: function(real(first), *rest, **options)


def _moving(layout: Callable[..., Any]) -> Callable[..., Real]:
    return lambda x, *rest, **options: arrange(lambda array: layout(array, *rest, **options), x)


COUNTERPARTS.update({getattr(np, name): getattr(functions, name) for name in NAMESAKES.split()})
COUNTERPARTS.update({getattr(np, name): _moving(getattr(np, name)) for name in LAYOUTS.split()})
COUNTERPARTS.update({numpys: _lifting(ours) for numpys, ours in ON_REALS.items()})
