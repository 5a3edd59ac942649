"""What the functions of NumPy and SciPy do with a `Real`. Any other works on plain floats, and says so."""

import inspect
import operator
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import numpy as np
from scipy import special

from verify.errors import VerifyError
from verify.formula.functions import FUNCTIONS
from verify.numbers import arrays, linear
from verify.numbers import functions as functions
from verify.numbers.functions import SCALAR, exp, log, maximum, minimum, sqrt, xlogy
from verify.numbers.real import Real, arrange, exact, plain, real
from verify.numbers.scalar import library
from verify.numbers.trial import trial

# Functions that move the entries of one array, of a list of arrays, or of two; and sums of products.
LAYOUTS = """
    transpose reshape ravel flip flipud fliplr diag diagflat roll repeat tile diagonal tril triu take
    delete broadcast_to expand_dims squeeze swapaxes moveaxis take_along_axis atleast_1d atleast_2d
    matrix_transpose
"""
JOINS = """
    stack concatenate hstack vstack column_stack
"""
PRODUCTS = """
    inner tensordot kron convolve
"""
METHODS = """
    all any argmax argmin argsort cumprod diagonal dot nonzero prod ravel repeat round squeeze std
    swapaxes take trace
"""
WRITERS = (np.fill_diagonal, np.copyto, np.put, np.place, np.putmask, np.put_along_axis)


def _matrix_power(x: Real, n: int) -> Real:
    return reduce(operator.matmul, [x if n > 0 else linear.inv(x)] * abs(n), 0 * x + linear.eye(x.shape[-1]))


def _svd(x: Real, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    return NotImplemented if compute_uv else linear.svdvals(x)


def _slogdet(x: Real) -> Any:
    determinant = linear.det(x)
    return type(np.linalg.slogdet([[1]]))(np.sign(determinant), log(abs(determinant)))


def _filled(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return arrays.converted(np.broadcast_to(real(fill_value), shape), dtype)


# The first argument of each becomes a Real.
ON_REALS: dict[Any, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.floor_divide: operator.floordiv,
    np.remainder: operator.mod,
    np.matmul: operator.matmul,
    np.negative: operator.neg,
    np.positive: operator.pos,
    np.fabs: abs,
    np.less_equal: operator.le,
    np.less: operator.lt,
    np.greater_equal: operator.ge,
    np.greater: operator.gt,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.power: functions.power,
    np.float_power: functions.power,
    np.square: lambda x: x * x,
    np.reciprocal: lambda x: 1 / x,
    np.exp2: lambda x: 2**x,
    np.hypot: lambda x, y: sqrt(x * x + real(y) ** 2),
    np.sign: lambda x: real(x > 0) - (x < 0),
    np.trunc: arrays.truncated,
    np.rint: functions.nearest,
    np.round: functions.nearest,
    np.logaddexp: lambda x, y: maximum(x, y) + SCALAR.log1p(exp(-abs(x - y))),
    special.expit: lambda x: 1 / (1 + exp(-x)),
    special.logit: lambda p: log(p / (1 - p)),
    special.xlogy: xlogy,
    special.entr: lambda p: -xlogy(p, p),
    special.rel_entr: lambda p, q: xlogy(p, p) - xlogy(p, q),
    np.all: lambda x, axis=None: (x != 0).all(axis),
    np.any: lambda x, axis=None: (x != 0).any(axis),
    np.nonzero: lambda x: (x != 0).nonzero(),
    np.count_nonzero: lambda x, axis=None: (x != 0).sum(axis),
    np.sum: Real.sum,
    np.cumsum: Real.cumsum,
    np.mean: Real.mean,
    np.var: Real.var,
    np.std: lambda x, axis=None, *, ddof=0, keepdims=False: sqrt(x.var(axis, ddof=ddof, keepdims=keepdims)),
    **dict.fromkeys([np.max, np.amax], Real.max),
    **dict.fromkeys([np.min, np.amin], Real.min),
    np.ptp: lambda x, axis=None: x.max(axis) - x.min(axis),
    np.add.reduce: lambda x, axis=0: x.sum(axis),
    np.maximum.accumulate: partial(functions.running, maximum),
    np.minimum.accumulate: partial(functions.running, minimum),
    np.add.outer: lambda x, y: x.reshape(x.shape + (1,) * real(y).ndim) + y,
    np.subtract.outer: lambda x, y: x.reshape(x.shape + (1,) * real(y).ndim) - y,
    np.multiply.outer: lambda x, y: x.reshape(x.shape + (1,) * real(y).ndim) * y,
    np.append: lambda x, values, axis=None: arrange(partial(np.append, axis=axis), x, values),
    np.sort: functions.sort,
    np.copy: Real.copy,
    np.shape: lambda x: x.shape,
    np.ndim: lambda x: x.ndim,
    np.size: lambda x: x.size,
    **dict.fromkeys([np.zeros_like, np.empty_like], lambda x, dtype=None: _filled(x.shape, 0, dtype)),
    np.ones_like: lambda x, dtype=None: _filled(x.shape, 1, dtype),
    np.full_like: lambda x, fill_value: _filled(x.shape, fill_value),
    np.array: arrays.converted,
    np.asarray: lambda x, dtype=None: x if np.dtype(dtype).kind == "f" else arrays.converted(x, dtype),
    **{
        getattr(np, name): getattr(arrays, name)
        for name in "argmax argmin argsort median prod cumprod clip diff average linspace arange".split()  # noqa: SIM905
    },
    np.dot: linear.dot,
    np.vdot: lambda x, y: x.reshape(-1) @ real(y).reshape(-1),
    np.outer: linear.outer,
    np.trace: linear.trace,
    np.linalg.matrix_power: _matrix_power,
    np.linalg.svd: _svd,
    np.linalg.slogdet: _slogdet,
    **{
        getattr(np.linalg, name): getattr(linear, name)
        for name in ("solve", "inv", "norm", "eigvalsh", "det", "cholesky", "svdvals")
    },
}


@cache
def _fits(function: Callable[..., Any], count: int, *keywords: str) -> bool:
    if inspect.isbuiltin(function) and count <= 2 and not keywords:
        return True
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def _lifting(function: Callable[..., Any]) -> Callable[..., Any]:
    def lifted(first: Any, *rest: Any, **options: Any) -> Any:
        fits = _fits(function, 1 + len(rest), *options)
        return function(real(first), *rest, **options) if fits else NotImplemented

    return lifted


def _moving(layout: Callable[..., Any], x: Any, *rest: Any, **options: Any) -> Any:
    if any(isinstance(other, Real) for other in rest):
        return NotImplemented
    return real(x).laid_out(lambda array: layout(array, *rest, **options))


def _joining(join: Callable[..., Any], parts: Any, *rest: Any, **options: Any) -> Real:
    return arrange(lambda *arrays: join(arrays, *rest, **options), *parts)


def _summing(form: Callable[..., Any], x: Any, y: Any, *rest: Any, **options: Any) -> Real:
    return linear.multilinear(lambda first, second: form(first, second, *rest, **options), x, y)


def _writing(write: Callable[..., Any], target: Any, *rest: Any, **options: Any) -> None:
    """Let NumPy write the numbers of the new entries among those of the old."""
    if not isinstance(target, Real):
        raise VerifyError(CANNOT_HOLD)
    at = 0 if write in (np.fill_diagonal, np.copyto) else 1
    values = real(rest[at])
    numbers = np.arange(target.size).reshape(target.shape)
    new = target.size + np.arange(values.size).reshape(values.shape)
    write(numbers, *rest[:at], new, *rest[at + 1 :], **options)
    target[...] = functions.concatenate([target.reshape(-1), values.reshape(-1)])[numbers]


def _made(make: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    array = make(*arguments, **options)
    return exact(array) if array.dtype.kind == "f" else array


CANNOT_HOLD = (
    "a NumPy array cannot hold errors: make it with exact(np.zeros(...)), or write V = V + x, not V += x"
)
COUNTERPARTS: dict[Any, Callable[..., Any]] = {
    **{
        library(record): getattr(SCALAR, name)
        for name, record in FUNCTIONS.items()
        if isinstance(library(record), np.ufunc)
    },
    **{numpys: _lifting(ours) for numpys, ours in ON_REALS.items()},
    **{getattr(np, name): partial(_moving, getattr(np, name)) for name in LAYOUTS.split()},
    **{getattr(np, name): partial(_joining, getattr(np, name)) for name in JOINS.split()},
    **{getattr(np, name): partial(_summing, getattr(np, name)) for name in PRODUCTS.split()},
    **{write: partial(_writing, write) for write in WRITERS},
    **{make: partial(_made, make) for make in (np.zeros, np.ones, np.eye, np.identity, np.tri)},
    np.empty: partial(_made, np.zeros),
    np.full: _filled,
    np.where: lambda condition, *rest: (
        functions.where(condition, *rest) if rest else real(condition).nonzero()
    ),
    np.einsum: lambda *arguments, optimize=False: linear.einsum(*arguments),
}


def _targets(options: dict[str, Any]) -> tuple[Any, ...]:
    return out if isinstance(out := options["out"], tuple) else (out,)


def counterpart(function: Any, arguments: Any, options: dict[str, Any]) -> Any:
    """NumPy's answer with its error, or NotImplemented if the function or an option has no counterpart."""
    ours = COUNTERPARTS.get(function)
    if ours is None or not arguments:
        return NotImplemented
    if "out" not in options:
        return NotImplemented if options and isinstance(function, np.ufunc) else ours(*arguments, **options)
    (target,) = _targets(options)
    options = {name: option for name, option in options.items() if name != "out"}
    chosen = options.pop("where", None) if isinstance(function, np.ufunc) else None
    result = counterpart(function, arguments, options)
    if target is None or result is NotImplemented:
        return result
    if not isinstance(target, Real):
        raise VerifyError(CANNOT_HOLD)
    target[...] = result if chosen is None else functions.where(chosen, result, target)
    return target


def dispatch(function: Any, arguments: Any, options: dict[str, Any]) -> Any:
    result = counterpart(function, arguments, options)
    if result is not NotImplemented:
        return result
    trial().doubt(f"NumPy's {function.__name__} works in plain floats")
    return in_floats(function, arguments, options)


def in_floats(function: Any, arguments: Any, options: dict[str, Any]) -> Any:
    """Call a function on the nearest floats. It may not write to those, as the `Real` would not change."""
    if "out" in options and any(isinstance(target, Real) for target in _targets(options)):
        raise VerifyError(f"{function.__name__} cannot write here: drop out=, and assign its result")
    floats = plain(tuple(arguments))
    result = function(*floats, **plain(options))
    for thing, copy in zip(arguments, floats, strict=True):
        if isinstance(thing, Real) and not np.array_equal(copy, thing.value, equal_nan=True):
            raise VerifyError(
                f"{function.__name__} cannot change these numbers in place: write x[index] = ..."
            )
    return result


def _listed(x: Real) -> Any:
    return [_listed(row) for row in x] if x.ndim else x


def method(x: Real, name: str) -> Any:
    """An attribute of NumPy's arrays, for a `Real`."""
    if name in METHODS.split():
        return partial(getattr(np, name), x)
    attributes: dict[str, Callable[[], Any]] = {
        "astype": lambda: partial(arrays.converted, x),
        "clip": lambda: partial(arrays.clip, x),  # np.clip takes `min` and `max` only from NumPy 2.1
        "dtype": lambda: np.dtype(float),
        "fill": lambda: partial(x.__setitem__, ...),
        "flat": lambda: iter(x.reshape(-1)),
        "flatten": lambda: lambda order="C": x.ravel(order).copy(),
        "item": lambda: (
            lambda *index: x[index] if len(index) > 1 else x.reshape(-1 if index else 1)[index or 0]
        ),
        "mT": lambda: x.swapaxes(-1, -2),
        "sort": lambda: lambda axis=-1: x.__setitem__(..., functions.sort(x, axis)),
        "tolist": lambda: partial(_listed, x),
        "transpose": lambda: lambda *axes: x.laid_out(lambda array: array.transpose(*axes)),
    }
    if name not in attributes:
        raise AttributeError(
            f"a Real has no .{name}: use the functions of verify.math, or .value for its floats"
        )
    return attributes[name]()
