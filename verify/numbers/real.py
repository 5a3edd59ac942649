"""The number that a check computes with: a scalar or array that knows its error."""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb

from verify.errors import VerifyError
from verify.numbers.balls import Balls
from verify.numbers.comparison import Comparison
from verify.numbers.floats import EPS, TINY, Floats
from verify.numbers.literals import is_exact, is_literal
from verify.numbers.trial import Unsettled, trial

# NumPy's functions that have a counterpart which keeps the error; `counterparts` fills it.
COUNTERPARTS: dict[Any, Callable[..., Any]] = {}


def arithmetic() -> Any:
    return Balls if trial().bits else Floats


def _divide(top: Any, bottom: Any) -> Any:
    if trial().bits and np.any(np.equal(bottom.bounds(), 0).all(axis=0)):
        trial().undefined = "a division by zero"
    return top / bottom


def _in_place(operation: Callable[[Any, Any], Any]) -> Callable[["Real", Any], "Real"]:
    def method(self: "Real", other: Any) -> "Real":
        result = real(operation(self, other))
        # NumPy would change this array, and each that it is a row or slice of.
        changed = self if self.shape else None
        while changed is not None:
            trial().replaced[id(changed)] = changed
            changed = changed._base
        return result

    return method


class Real:
    """Works like a NumPy array of floats; comparing two gives a `Comparison`."""

    __slots__ = ("_base", "_data")

    def __init__(self, data: Any, base: "Real | None" = None) -> None:
        self._data = data
        self._base = base

    @property
    def data(self) -> Any:
        """The number in the arithmetic of the running trial, whichever it was made in."""
        state = trial()
        state.operands += 1
        if id(self) in state.replaced:
            state.stale = True
        kind: Any = Balls if state.bits else Floats
        return self._data if type(self._data) is kind else kind.around(self._data.value, self._data.error)

    @property
    def value(self) -> Any:
        """The nearest floats, to hand to code that accounts for its own error."""
        trial().unwrapped.append(self._data)
        return self._data.value

    @property
    def error(self) -> Any:
        return self._data.error

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._data.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> "Real":
        return arrange(np.transpose, self)

    def reshape(self, *shape: Any) -> "Real":
        return arrange(lambda array: np.asarray(array).reshape(*shape), self)

    def __getitem__(self, index: Any) -> "Real":
        chosen = index.mask() if isinstance(index, Comparison) else index
        return Real(arrange(lambda array: np.asarray(array)[chosen], self)._data, base=self)

    def __setitem__(self, index: Any, value: Any) -> None:
        raise VerifyError("these arrays cannot be changed; build a new one with where() or stack()")

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a scalar has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator["Real"]:
        return (self[index] for index in range(len(self)))

    def sum(self, axis: int | None = None, *, keepdims: bool = False) -> "Real":
        return self._reduced(self.data.accumulate(np.sum, axis), axis, keepdims)

    def cumsum(self, axis: int | None = None) -> "Real":
        return Real(self.data.accumulate(np.cumsum, axis))

    def mean(self, axis: int | None = None, *, keepdims: bool = False) -> "Real":
        return self.sum(axis, keepdims=keepdims) / (self.size if axis is None else self.shape[axis])

    def var(self, axis: int | None = None, *, ddof: int = 0) -> "Real":
        deviations = self - self.mean(axis, keepdims=True)
        return (deviations**2).sum(axis) / ((self.size if axis is None else self.shape[axis]) - ddof)

    def dot(self, other: Any) -> "Real":
        return self @ real(other) if self.ndim and real(other).ndim else self * real(other)

    def copy(self) -> "Real":
        return Real(self.data)

    def max(self, axis: int | None = None, *, keepdims: bool = False) -> "Real":
        return self._reduced(self.data.max(axis), axis, keepdims)

    def min(self, axis: int | None = None, *, keepdims: bool = False) -> "Real":
        return -(-self).max(axis, keepdims=keepdims)

    def _reduced(self, data: Any, axis: int | None, keepdims: bool) -> "Real":
        axes = tuple(range(self.ndim)) if axis is None else axis
        return arrange(lambda array: np.expand_dims(array, axes), Real(data)) if keepdims else Real(data)

    def argmax(self) -> int:
        """The first largest entry of the flattened array. A near tie is handled as in an `if`."""
        entries = self.reshape(-1)
        for index in np.argsort(-entries.data.value, kind="stable").tolist():
            if ((entries[:index] < entries[index]) & (entries[index + 1 :] <= entries[index])).all():
                return int(index)
        raise Unsettled("no entry is certainly the largest")

    def argmin(self) -> int:
        return (-self).argmax()

    def __add__(self, other: Any) -> "Real":
        return Real(self.data + real(other).data)

    def __radd__(self, other: Any) -> "Real":
        return Real(real(other).data + self.data)

    def __sub__(self, other: Any) -> "Real":
        return Real(self.data - real(other).data)

    def __rsub__(self, other: Any) -> "Real":
        return Real(real(other).data - self.data)

    def __mul__(self, other: Any) -> "Real":
        return Real(self.data * real(other).data)

    def __rmul__(self, other: Any) -> "Real":
        return Real(real(other).data * self.data)

    def __truediv__(self, other: Any) -> "Real":
        return Real(_divide(self.data, real(other).data))

    def __rtruediv__(self, other: Any) -> "Real":
        return Real(_divide(real(other).data, self.data))

    def __matmul__(self, other: Any) -> "Real":
        return Real(self.data @ real(other).data)

    def __rmatmul__(self, other: Any) -> "Real":
        return Real(real(other).data @ self.data)

    def __pow__(self, exponent: Any) -> "Real":
        from verify.numbers.functions import power

        return power(self, exponent)

    def __rpow__(self, base: Any) -> "Real":
        return real(base) ** self

    def __floordiv__(self, other: Any) -> "Real":
        from verify.numbers.functions import floor

        return floor(self / other)

    def __rfloordiv__(self, other: Any) -> "Real":
        return real(other) // self

    def __mod__(self, other: Any) -> "Real":
        return self - self // real(other) * real(other)

    def __rmod__(self, other: Any) -> "Real":
        return real(other) % self

    def __floor__(self) -> int:
        return int((self // 1).data.value)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    def __round__(self) -> int:
        up, down = math.floor((2 * self + 1) / 2), math.ceil((2 * self - 1) / 2)
        return down if up % 2 else up

    __iadd__, __isub__ = _in_place(operator.add), _in_place(operator.sub)
    __imul__, __itruediv__ = _in_place(operator.mul), _in_place(operator.truediv)

    def __neg__(self) -> "Real":
        return Real(-self.data)

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return Real(abs(self.data))

    def __le__(self, other: Any) -> Comparison:
        return Comparison.of(self.data, "<=", real(other).data)

    def __lt__(self, other: Any) -> Comparison:
        return Comparison.of(self.data, "<", real(other).data)

    def __ge__(self, other: Any) -> Comparison:
        return Comparison.of(self.data, ">=", real(other).data)

    def __gt__(self, other: Any) -> Comparison:
        return Comparison.of(self.data, ">", real(other).data)

    def __eq__(self, other: Any) -> Comparison:  # type: ignore[override]
        return Comparison.of(self.data, "==", real(other).data)

    def __ne__(self, other: Any) -> Comparison:  # type: ignore[override]
        return ~(self == real(other))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:
        trial().untracked = "a number became a plain float, as the math module and float() make it"
        return float(self.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        trial().untracked = "a number became a plain NumPy array"
        return np.array(self.value, dtype=dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            raise VerifyError("a NumPy array cannot hold errors: write V = V + x, not V += x")
        return self.__array_function__(
            ufunc if method == "__call__" else getattr(ufunc, method), (), inputs, options
        )

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        import verify.numbers.counterparts  # noqa: F401

        if function in COUNTERPARTS:
            with suppress(TypeError):  # An option that the counterpart lacks.
                return COUNTERPARTS[function](*arguments, **options)
        trial().untracked = f"NumPy's {function.__name__} works in plain floats"
        return function(*_plain(arguments), **{name: _plain(option) for name, option in options.items()})

    def __repr__(self) -> str:
        return str(self._data)

    def __format__(self, style: str) -> str:
        return format(self._data.value, style) if style else repr(self)


class Constant(Real):
    """A number that is computed anew at the precision of each trial."""

    __slots__ = ("_compute",)

    def __init__(self, value: float, compute: Callable[[], arb]) -> None:
        super().__init__(Floats.around(value, EPS * value))
        self._compute = compute

    @property
    def data(self) -> Any:
        return Balls(self._compute()) if trial().bits else self._data


def _plain(thing: Any) -> Any:
    if isinstance(thing, list | tuple):
        return type(thing)(map(_plain, thing))
    return thing.value if isinstance(thing, Real) else thing


def arrange(layout: Callable[..., Any], *parts: Any) -> Real:
    """Apply a function that moves entries about and computes nothing."""
    return Real(arithmetic().arrange(layout, [real(part).data for part in parts]))


def _lift(thing: Any, floats: Callable[[Any], Real]) -> Real:
    if isinstance(thing, Real):
        return thing
    if isinstance(thing, int | np.integer):
        return Real(arithmetic().rational(int(thing)))
    if isinstance(thing, Fraction | Decimal):
        return Real(arithmetic().rational(Fraction(thing)))
    if isinstance(thing, Comparison):
        thing = thing.mask()
    if isinstance(thing, list | tuple | range) or (isinstance(thing, np.ndarray) and thing.dtype == object):
        entries = [_lift(entry, floats) for entry in thing]
        return arrange(lambda *rows: np.stack(rows), *entries) if entries else floats(np.zeros(0))
    array = np.asarray(thing)
    if array.dtype.kind in "biu":
        return Real(arithmetic().around(array, EPS * abs(array * 1.0) * (abs(array * 1.0) >= 2**53)))
    if array.dtype.kind != "f":
        raise VerifyError(f"expected a number, not {type(thing).__name__} {thing!r:.40}")
    if np.isnan(array).any():
        trial().undefined = "a NaN"
    return floats(array)


def rounded(thing: Any) -> Real:
    """Floats that stand for what they were rounded from: 0.1 covers 1/10, while 0.5 is exact."""

    def blur(array: Any) -> Real:
        inexact = ~is_exact(array)
        reach = 4 * np.finfo(array.dtype).eps * np.where(inexact, abs(array), 0) + TINY * inexact
        return Real(arithmetic().around(array, reach))

    return _lift(thing, blur)


def real(thing: Any) -> Real:
    """Whatever a check mixes into its arithmetic. A computed float has an error that nobody knows."""

    def vet(array: Any) -> Real:
        if trial().bits and not trial().untracked:
            trial().plain.append(array)
            stranger = next((x for x in np.unique(array).tolist() if not is_literal(x)), None)
            if stranger is not None:
                trial().untracked = f"{stranger!r} was computed in plain floats"
        return rounded(array)

    if isinstance(thing, Real):
        return thing
    return (
        _typed(thing)
        if type(thing) in (int, float) and not trial().bits and thing == thing
        else _lift(thing, vet)
    )


@lru_cache(maxsize=1024, typed=True)
def _typed(number: float) -> Real:
    """The search meets the same few constants again and again."""
    return rounded(number)


def exact(number: Any) -> Real:
    """A number or array taken as exact. Text such as "0.1" or "1/3" is read as a fraction."""
    if isinstance(number, str):
        number = Fraction(number)
    return _lift(number, lambda array: Real(arithmetic().around(array, 0)))


def estimate(value: Any, error: Any = None) -> Real:
    """The result of your own numerics, with a bound on its absolute error that you vouch for.

    An Arb ball needs no `error`.
    """
    trial().estimated = True
    if isinstance(value, arb):
        return Real(Balls(value))
    if error is None or np.any(np.asarray(_plain(error)) < 0):
        raise VerifyError("estimate() needs an error bound that is not negative")
    value = np.asarray(_plain(value), dtype=float)
    error = np.asarray(_plain(error), dtype=float)
    if np.isnan(value).any() or np.isnan(error).any():
        trial().undefined = "a NaN"
    return Real(arithmetic().around(value, error + EPS * abs(value)))
