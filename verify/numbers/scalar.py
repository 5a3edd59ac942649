"""The functions of `verify.formula.functions` on plain floats and on single Arb balls."""

from collections.abc import Callable
from functools import cache, partial
from math import inf
from types import SimpleNamespace
from typing import Any

import numpy as np
from flint import arb

from verify.formula.functions import FUNCTIONS, NATURAL_LOG, Function


def namespace(primitive: Callable[..., Any], maximum: Callable[..., Any], lift: Callable[[Any], Any]) -> Any:
    """Every function in one arithmetic. `primitive(record, *arguments)` computes those with no formula."""
    functions = SimpleNamespace(maximum=maximum)

    def bound(record: Function) -> Callable[..., Any]:
        compute = partial(record.formula, functions) if record.formula else partial(primitive, record)

        def function(*arguments: Any) -> Any:
            return compute(*map(lift, arguments))

        function.__name__ = function.__qualname__ = record.name
        return function

    vars(functions).update({record.name: bound(record) for record in (*FUNCTIONS.values(), NATURAL_LOG)})
    return functions


@cache
def library(record: Function) -> Any:
    """What NumPy or SciPy has for this function, or None. SciPy is slow to import, and is asked last."""
    name = record.floats or record.name
    if isinstance(name, str) and hasattr(np, name):
        return getattr(np, name)
    from scipy import special

    return getattr(special, name, None) if isinstance(name, str) else partial(name, special)


def inside(record: Function, x: Any) -> Any:
    """Whether floats, or all of a ball, lie in the function's domain."""
    low, high = record.domain
    if record.closed:
        return (low <= x) & (x <= high)
    return low < x if high == inf else (low < x) & (x < high)


def _floats(record: Function, *arguments: Any) -> Any:
    value = library(record)(*arguments)
    return (
        value if record.domain == (-inf, inf) else np.where(inside(record, arguments[0]), value, np.nan)[()]
    )


def enclosure(record: Function, *balls: arb) -> arb:
    method = record.arb or record.name
    return arb((getattr(arb, method) if isinstance(method, str) else method)(*balls))


def _ball(record: Function, *balls: arb) -> arb:
    defined = all(ball.is_finite() for ball in balls) and inside(record, balls[0])
    return enclosure(record, *balls) if defined else arb("nan")


_ON_FLOATS = namespace(_floats, np.maximum, partial(np.asarray, dtype=float))
_ON_BALLS = namespace(_ball, arb.max, arb)


def on_floats(name: str, *arguments: Any) -> Any:
    """Entry by entry, with no bound on the error. It is NaN outside the domain, or infinite at a pole."""
    with np.errstate(all="ignore"):
        return getattr(_ON_FLOATS, name)(*arguments)


def on_balls(name: str, *arguments: Any) -> arb:
    """A ball that holds every value on the arguments. It is finite only if all of those are defined."""
    return arb(getattr(_ON_BALLS, name)(*arguments))
