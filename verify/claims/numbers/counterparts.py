"""What NumPy's functions do when they are given a `Real`. Any other works on plain floats, and says so."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.claims.numbers import functions, linear
from verify.claims.numbers.real import COUNTERPARTS, Real, arrange, real

NAMESAKES = (
    "exp expm1 log log1p sqrt sin cos tan sinh cosh tanh power where maximum minimum stack concatenate "
    "sum cumsum sort"
)
LAYOUTS = "transpose reshape ravel flip diag roll repeat diagonal tril triu broadcast_to expand_dims delete"


def _dot(x: Real, y: Any) -> Real:
    return x @ real(y) if x.ndim and real(y).ndim else x * real(y)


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
    np.arctan: functions.atan,
    np.square: lambda x: x * x,
    np.log2: lambda x: functions.log(x) / functions.log(2),
    np.clip: lambda x, low, high: functions.minimum(functions.maximum(x, low), high),
    np.diff: lambda x: x[..., 1:] - x[..., :-1],
    np.prod: lambda x: functions.prod(x.reshape(-1)),
    np.shape: lambda x: x.shape,
    np.zeros_like: lambda x: real(np.zeros(x.shape)),
    np.ones_like: lambda x: real(np.ones(x.shape)),
    np.mean: Real.mean,
    np.max: Real.max,
    np.min: Real.min,
    np.dot: _dot,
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
