"""Hooks for the runs of a simulation, which are too many for intervals.

The code computes what it computes as written, in plain numbers. Each operation is only watched for a result
that left the range of its type.
"""

import math
import operator
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import partial, reduce
from itertools import accumulate, starmap
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from verify.numbers.audit.arithmetic import OPERATORS, holds_fixed
from verify.numbers.audit.kinds import Kind, kinds
from verify.numbers.audit.reach import Audit
from verify.numbers.audit.sources import is_users

INTERPRETED = 2_000_000
"""The most operations that are done in Python in the place of Numba."""
_GROWING = ("Add", "Sub", "Mult", "Pow", "MatMult", "LShift")
_NAMES = {pair[0]: name for name, pair in OPERATORS.items()}


class Overflow(BaseException):
    """A number left its range, or may have. A check's `except Exception` lets this through."""


class _Watch(Audit):
    """Numbers from before the run stay as they are: the audit of the bound answers for those."""

    def _named(self, value: Any, *_: Any, **__: Any) -> Any:
        self.adopt(value)
        return value

    _found = _global = _distrust = _named

    def _without_source(self, function: FunctionType, names: set[str]) -> CodeType:
        raise Overflow(f"Python has not kept the source of {function.__name__}(). Save the check in a file")


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(check: Any, inputs: Any) -> Iterator[None]:
    """Within this, the user's code raises `Overflow` where it would go on with a wrong number."""
    with ExitStack() as undo:
        watch = _Watch(sys.modules[__name__], undo, claims=False, budget=math.inf)
        undo.callback(_watch.reset, _watch.set(watch))
        watch.adopt([watch.entered(check), inputs])
        yield


def flagging() -> AbstractContextManager[Any]:
    """Has NumPy tell of its floats while they are watched. The user's own `np.errstate` prevails."""
    return np.errstate(over="call", under="call", call=_flagged) if _watch.get() else nullcontext()


def _flagged(event: str, _: int) -> None:
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__", "").startswith("numpy"):
        frame = frame.f_back
    # Another library, or an engine, answers for its own floats.
    if frame and (frame.f_globals is globals() or is_users(frame.f_code.co_filename)):
        advice = f'If that is harmless, put the line under `with np.errstate({event[:-4]}="ignore")`'
        raise Overflow(f"a number {event}ed in {_place()}. {advice}")


def _place() -> str:
    frame = sys._getframe()
    while frame.f_back and not (
        frame.f_code.co_consts and frame.f_code.co_consts[-1] is sys.modules[__name__]
    ):
        frame = frame.f_back
    return f"line {frame.f_lineno}"


def _float(result: float, operands: Any, vanishes: bool) -> None:
    """Python's own floats raise no flag."""
    if all(type(x) in (int, float) and 0 < abs(x) < math.inf for x in operands):
        kind = "over" if result else "under"
        if (result or vanishes) and np.geterr().get(kind) == "call":
            _flagged(f"{kind}flow", 0)


def _widened(thing: Any, scalars: bool = False) -> Any:
    """In floats, which do not wrap around. Python's integers may be axes, and stay unless `scalars`."""
    whole = kinds(thing) in Kind.EXACT | Kind.FIXED and kinds(thing)
    return np.asarray(thing, float) if whole and (scalars or not isinstance(thing, int)) else thing


def _fixed(result: Any, in_floats: Callable[[], Any]) -> None:
    """Compare NumPy's integers with the same operation in floats, if it has a meaning there."""
    if getattr(getattr(result, "dtype", None), "kind", "") in ("i", "u"):
        with suppress(TypeError, ValueError, IndexError, ArithmeticError), np.errstate(all="ignore"):
            wide, limits = np.asarray(in_floats(), float), np.iinfo(result.dtype)
            if np.any((wide >= limits.max + 1.0) | (wide <= limits.min - 1.0)):
                raise Overflow(f"NumPy's {result.dtype} overflowed in {_place()}. Use floats or a wider type")


def _operation(name: str, left: Any, right: Any) -> Any:
    left, right = _widened(left, scalars=True), _widened(right, scalars=True)
    return left * 2**right if name == "LShift" else OPERATORS[name][0](left, right)


def binary(name: str, left: Any, right: Any) -> Any:
    result = OPERATORS[name][0](left, right)
    if not (watch := _watch.get()):
        return result
    watch.budget -= 1
    if watch.budget < 0:
        raise Overflow("Numba's integers can overflow unseen, and the runs are too long to repeat without it")
    if type(result) is float:
        if not 0 < abs(result) < math.inf:
            _float(result, (left, right), vanishes=name in ("Mult", "Div", "Pow"))
    elif type(result) is not int and name in _GROWING:
        if holds_fixed(result):
            raise Overflow(f"a library's array of integers may have overflowed in {_place()}")
        _fixed(result, partial(_operation, name, left, right))
    return result


def updated(name: str, left: Any, right: Any) -> Any:
    if isinstance(left, int | float | np.generic):
        return binary(name, left, right)
    if _watch.get() and name in _GROWING:
        _fixed(left, partial(_operation, name, left, right))
    return OPERATORS[name][1](left, right)


def negative(value: Any) -> Any:
    return binary("Sub", 0, value) if kinds(value) is Kind.FIXED else -value


class Target:
    def __init__(self, container: Any) -> None:
        self.container = container

    def __setitem__(self, index: Any, value: Any) -> None:
        if _watch.get():
            _fixed(self.container, lambda: value)
        self.container[index] = value


def caught() -> None:
    if _watch.get() and isinstance(sys.exception(), OverflowError):
        raise Overflow(f"the check caught OverflowError in {_place()}")


def _numpy(function: Any, *arguments: Any, **options: Any) -> Any:
    owner, name = getattr(function, "__self__", None), function.__name__
    method = isinstance(owner, np.ndarray | np.generic)

    def in_floats() -> Any:
        if name in ("astype", "array", "asarray") or isinstance(function, type):
            return owner if method else arguments[0]
        # The first argument of `at` is written to, and its second is an index.
        wide = [_widened(x, isinstance(function, np.ufunc)) for x in arguments]
        if name == "at":
            function(wide[0], *arguments[1:])
            return wide[0]
        rest = {key: value for key, value in options.items() if key not in ("dtype", "out")}
        return (getattr(_widened(owner), name) if method else function)(*wide, **rest)

    if name == "at" or "out" in options:
        _fixed(options.get("out", arguments[0] if arguments else None), in_floats)
        return function(*arguments, **options)
    result = function(*arguments, **options)
    _fixed(result, in_floats)
    return result


def _exp(x: Any) -> float:
    if not (result := math.exp(x)):
        _float(result, [float(x)], vanishes=True)
    return result


_REPLACED: dict[Any, Callable[..., Any]] = {
    **{operation: partial(binary, name) for operation, name in _NAMES.items()},
    abs: lambda x: _numpy(np.abs, x) if kinds(x) is Kind.FIXED else abs(x),
    sum: lambda terms, start=0: reduce(partial(binary, "Add"), terms, start),
    pow: lambda base, exp, mod=None: binary("Pow", base, exp) if mod is None else pow(base, exp, mod),
    math.prod: lambda factors, start=1: reduce(partial(binary, "Mult"), factors, start),
    math.pow: lambda x, y: binary("Pow", float(x), float(y)),
    math.exp: _exp,
    accumulate: lambda terms, func=operator.add, **options: accumulate(terms, called(func), **options),
    **{
        each: partial(lambda each, function, *rest: each(called(function), *rest), each)
        for each in (map, reduce, starmap)
    },
}


def called(function: Any) -> Any:
    if not (watch := _watch.get()):
        return function
    if isinstance(function, partial):
        return partial(called(function.func), *function.args, **function.keywords)
    if isinstance(getattr(function, "py_func", None), FunctionType) and watch.owns(function.py_func):
        watch.budget, function = min(watch.budget, INTERPRETED), function.py_func
    owner, home = getattr(function, "__self__", None), getattr(function, "__module__", None) or ""
    if isinstance(function, np.ufunc) or isinstance(owner, np.ndarray | np.generic | np.ufunc):
        return partial(_numpy, function)
    if home in ("numpy", "numpy.linalg") and not function.__name__.startswith(("apply", "from", "load")):
        return partial(_numpy, function)
    if isinstance(function, FunctionType):
        watch.adopt(function)
    return _REPLACED.get(function, function) if isinstance(function, Hashable) else function


def constant(value: Any, *_: Any) -> Any:
    return value


Side = deciding = keyed = constant
typed = float
answering = nullcontext
