"""The number that a check computes with: a scalar or array that knows its error."""

import math
import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from flint import arb

from verify.errors import VerifyError
from verify.numbers.balls import Balls
from verify.numbers.comparison import Comparison
from verify.numbers.floats import EPS, TINY, Floats, is_short
from verify.numbers.stored import Stored
from verify.numbers.trial import trial

Axis = int | tuple[int, ...] | None


def arithmetic() -> Any:
    return Balls if trial().bits else Floats


@cache
def _numpy() -> Any:
    """What NumPy's functions do with a `Real`. They are written with it, and so are imported late."""
    from verify.numbers import counterparts

    return counterparts


def _divide(top: Any, bottom: Any) -> Any:
    if trial().bits and np.any(np.equal(bottom.bounds(), 0).all(axis=0)):
        trial().undefined = "a division by zero"
    return top / bottom


def _in_place(operation: Callable[[Any, Any], Any]) -> Callable[["Real", Any], "Real"]:
    def method(self: "Real", other: Any) -> "Real":
        result = real(operation(self, other))
        if not self.shape:
            return result
        if result.shape != self.shape:
            raise VerifyError(f"an update in place cannot change the shape {self.shape}: write V = V + x")
        self[...] = result
        return self

    return method


class Real(Stored):
    """Works like a NumPy array of floats; comparing two gives a `Comparison`."""

    __slots__ = ()

    @property
    def value(self) -> Any:
        """The nearest floats, to hand to code that accounts for its own error."""
        trial().unwrapped.append(self._data)
        return np.array(self._data.value)[()]

    @property
    def error(self) -> Any:
        return np.array(self._data.error)[()]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._held.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> "Real":
        return self.laid_out(np.transpose)

    def laid_out(self, layout: Callable[[Any], Any]) -> "Real":
        """`arrange` for one array, of which the result is a view if it would be in NumPy."""
        data = self.data
        return self._viewed(layout, data.arrange(layout, [data]))

    def reshape(self, *shape: Any, **options: Any) -> "Real":
        return self.laid_out(lambda array: np.asarray(array).reshape(*shape, **options))

    def __getitem__(self, index: Any) -> "Real":
        chosen = _index(index)
        return self.laid_out(lambda array: np.asarray(array)[chosen])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._write(_index(index), real(value).data)

    def __contains__(self, other: Any) -> bool:
        return bool((self == other).any())

    def __getattr__(self, name: str) -> Any:
        """The methods of an array that are not written here."""
        if name.startswith("_"):
            raise AttributeError(name)
        return _numpy().method(self, name)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a scalar has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator["Real"]:
        return (self[index] for index in range(len(self)))

    def sum(self, axis: Axis = None, *, keepdims: bool = False) -> "Real":
        return self._reduced(self.data.accumulate(np.sum, axis), axis, keepdims)

    def cumsum(self, axis: int | None = None) -> "Real":
        return Real(self.data.accumulate(np.cumsum, axis))

    def mean(self, axis: Axis = None, *, keepdims: bool = False) -> "Real":
        return self.sum(axis, keepdims=keepdims) / self._count(axis)

    def var(self, axis: Axis = None, *, ddof: int = 0, keepdims: bool = False) -> "Real":
        deviations = self - self.mean(axis, keepdims=True)
        return (deviations**2).sum(axis, keepdims=keepdims) / max(self._count(axis) - ddof, 0)

    def max(self, axis: Axis = None, *, keepdims: bool = False) -> "Real":
        return self._reduced(self.data.max(axis), axis, keepdims)

    def min(self, axis: Axis = None, *, keepdims: bool = False) -> "Real":
        return -(-self).max(axis, keepdims=keepdims)

    def copy(self) -> "Real":
        return arrange(lambda array: np.array(array, order="C")[()], self)

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> "Real":
        return self.copy()

    def _count(self, axis: Axis) -> int:
        return self.size if axis is None else math.prod(self.shape[index] for index in np.atleast_1d(axis))

    def _reduced(self, data: Any, axis: Axis, keepdims: bool) -> "Real":
        axes = tuple(range(self.ndim)) if axis is None else axis
        return arrange(lambda array: np.expand_dims(array, axes), Real(data)) if keepdims else Real(data)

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
        return real(_numpy().functions.power(self, exponent))

    def __rpow__(self, base: Any) -> "Real":
        return real(base) ** self

    def __floordiv__(self, other: Any) -> "Real":
        return real(_numpy().functions.floor(self / other))

    def __rfloordiv__(self, other: Any) -> "Real":
        return real(other) // self

    def __mod__(self, other: Any) -> "Real":
        return self - self // real(other) * real(other)

    def __rmod__(self, other: Any) -> "Real":
        return real(other) % self

    def __divmod__(self, other: Any) -> tuple["Real", "Real"]:
        return self // other, self % other

    def __floor__(self) -> int:
        return int((self // 1).data.value)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    __trunc__ = __int__

    def __round__(self, digits: int | None = None) -> Any:
        nearest = _numpy().functions.nearest(self, digits or 0)
        return int(nearest.data.value) if digits is None else nearest

    __iadd__, __isub__ = _in_place(operator.add), _in_place(operator.sub)
    __imul__, __itruediv__ = _in_place(operator.mul), _in_place(operator.truediv)
    __ipow__, __imatmul__ = _in_place(operator.pow), _in_place(operator.matmul)
    __imod__, __ifloordiv__ = _in_place(operator.mod), _in_place(operator.floordiv)

    def __neg__(self) -> "Real":
        return Real(-self.data)

    def __pos__(self) -> "Real":
        return Real(self.data)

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
        if other is None or isinstance(other, str):
            return NotImplemented
        return Comparison.of(self.data, "==", real(other).data)

    def __ne__(self, other: Any) -> Comparison:  # type: ignore[override]
        return NotImplemented if other is None or isinstance(other, str) else ~(self == real(other))

    def __hash__(self) -> int:
        """Under an audit it stands in for the floats that a check uses as keys."""
        if self.shape or not trial().audit:
            raise TypeError("a number with an error cannot be a key or a member of a set")
        trial().doubt(self.data.doubt)
        return hash(float(self.data.value))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:
        trial().doubt("a number became a plain float")
        return float(self.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        trial().doubt("a number became a plain NumPy array")
        return np.array(self.value, dtype=dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return _numpy().dispatch(ufunc if method == "__call__" else getattr(ufunc, method), inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return _numpy().dispatch(function, arguments, options)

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

    def _viewed(self, layout: Callable[[Any], Any], data: Any) -> Any:
        return Real(data)


def _index(index: Any) -> Any:
    if isinstance(index, tuple):
        return tuple(map(_index, index))
    if isinstance(index, Real):
        raise VerifyError("an index must be an integer: write int(x), or x.astype(int)")
    return index.mask() if isinstance(index, Comparison) else index


def plain(thing: Any) -> Any:
    """With the nearest floats in place of each `Real`."""
    if type(thing) in (list, tuple):
        return type(thing)(map(plain, thing))
    if type(thing) is dict:
        return {name: plain(entry) for name, entry in thing.items()}
    return thing.value if isinstance(thing, Real) else thing


def arrange(layout: Callable[..., Any], *parts: Any) -> Real:
    """Apply a function that moves entries about and computes nothing."""
    return Real(arithmetic().arrange(layout, [real(part).data for part in parts]))


def _lift(thing: Any, floats: Callable[[Any], Real]) -> Real:
    if isinstance(thing, Real):
        return thing
    if isinstance(thing, int | np.integer):
        return Real(arithmetic().rational(int(thing)))
    if type(thing) is np.ndarray and thing.dtype != object:
        return _lift_array(thing, floats)
    if isinstance(thing, Fraction | Decimal):
        doubt = "a Decimal is rounded" if floats is _unvouched and isinstance(thing, Decimal) else ""
        return Real(arithmetic().rational(Fraction(thing)).doubted(doubt))
    if isinstance(thing, Comparison):
        thing = thing.mask()
    if isinstance(thing, list | tuple | range) or (isinstance(thing, np.ndarray) and thing.dtype == object):
        if isinstance(thing, np.ndarray) and not thing.ndim:
            return _lift(thing.item(), floats)
        entries = [_lift(entry, floats) for entry in thing]
        return arrange(lambda *rows: np.stack(rows), *entries) if entries else floats(np.zeros(0))
    return _lift_array(thing, floats)


def _lift_array(thing: Any, floats: Callable[[Any], Real]) -> Real:
    array = np.asarray(thing)
    if array.dtype.kind in "biu":
        size = abs(array * 1.0)
        return Real(arithmetic().around(array, EPS * size * (size >= 2**53)))
    if array.dtype.kind != "f":
        raise VerifyError(f"expected a number, not {type(thing).__name__} {thing!r:.40}")
    if np.count_nonzero(np.isnan(array)):
        trial().undefined = "a NaN"
    return floats(array)


def rounded(thing: Any) -> Real:
    """Floats that stand for what they were rounded from: 0.1 covers 1/10, while 0.5 is exact."""

    def blur(array: Any) -> Real:
        inexact = ~is_short(array)
        reach = 4 * np.finfo(array.dtype).eps * np.where(inexact, abs(array), 0) + TINY * inexact
        return Real(arithmetic().around(array, reach))

    return _lift(thing, blur)


def real(thing: Any) -> Real:
    """Whatever a check mixes into its arithmetic. Nobody knows the error of a plain float."""
    if isinstance(thing, Real):
        return thing
    if type(thing) in (int, float) and not trial().bits and thing == thing:
        return _constant(thing)
    return _lift(thing, _unvouched)


def _unvouched(array: Any) -> Real:
    if not (array.size and trial().bits):
        return rounded(array)
    return Real(rounded(array).data.doubted(f"{float(array.flat[0])!r} was computed in plain floats"))


@lru_cache(maxsize=1024, typed=True)
def _constant(number: float) -> Real:
    """The search meets the same few constants again and again."""
    return rounded(number)


def exact(number: Any) -> Real:
    """A number or array taken as exact. Text such as "0.1" or "1/3" is read as a fraction."""
    if isinstance(number, str):
        number = Fraction(number)
    if isinstance(number, Constant):
        return number
    return Real(_lift(number, lambda array: Real(arithmetic().around(array, 0))).data.doubted(""), given=True)


def estimate(value: Any, error: Any = None) -> Real:
    """The result of your own numerics, with a bound on its absolute error that you vouch for.

    An Arb ball needs no `error`.
    """
    trial().estimated = True
    if isinstance(value, arb):
        return Real(Balls(value), given=True)
    if error is None or np.any(np.asarray(plain(error)) < 0):
        raise VerifyError("estimate() needs an error bound that is not negative")
    value = np.asarray(plain(value), dtype=float)
    error = np.asarray(plain(error), dtype=float)
    if np.isnan(value).any() or np.isnan(error).any():
        trial().undefined = "a NaN"
    return Real(arithmetic().around(value, error + EPS * abs(value)), given=True)
