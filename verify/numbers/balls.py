"""Arrays of Arb balls, with the methods of `Floats`. Every refutation by a check rests on this file."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, Self

import numpy as np
from flint import arb, arb_mat, fmpq

from verify.formula.functions import Function
from verify.numbers.formatting import significant
from verify.numbers.scalar import enclosure
from verify.numbers.trial import trial

NAN = arb("nan")
LONGEST = 2048
"""Bits. A longer fraction becomes a ball."""


def _each(function: Callable[..., Any], *arrays: Any) -> Any:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def _entry(number: Any) -> Any:
    """A ball, or a short fraction if the trial keeps those."""
    if type(number) is arb:
        return number
    number = number.item() if isinstance(number, np.generic) else number
    return fmpq(number) if trial().fractions and fmpq(number).height_bits() <= LONGEST else arb(number)


def _larger(one: Any, other: Any) -> Any:
    return max(one, other) if type(one) is type(other) is fmpq else arb(one).max(arb(other))


def _sign(ball: arb) -> float:
    # A comparison that Arb cannot decide is False both ways.
    return 1.0 if ball > 0 else -1.0 if ball < 0 else 0.0 if ball == 0 else np.nan


def _image(function: Function, *balls: arb) -> arb:
    """A ball that straddles a closed end of the domain stands for its part inside."""
    ball = balls[0]
    if function.closed and ball.is_finite() and any(map(ball.contains, function.domain)):
        low, high = function.domain
        ends = (
            arb(low) if ball.contains(low) else ball.lower(),
            arb(high) if ball.contains(high) else ball.upper(),
        )
        return enclosure(function, ends[0]).union(enclosure(function, ends[1]))
    return ball if function.name == "sqrt" and ball == arb.pos_inf() else enclosure(function, *balls)


class Balls:
    __slots__ = ("doubt", "entries", "fractions")

    def __init__(self, balls: Any, *sources: "Balls") -> None:
        self.fractions: bool = trial().fractions or any(source.fractions for source in sources)
        self.entries = np.asarray(_each(_entry, balls) if self.fractions else balls, dtype=object)
        # Why the balls may miss the true values, if a number of unknown error went into them.
        self.doubt: str = next((source.doubt for source in sources if source.doubt), "")

    def doubted(self, reason: str) -> Self:
        """The same balls with this doubt, or with none."""
        result = type(self)(self.entries, self)
        result.doubt = reason
        return result

    @classmethod
    def around(cls, value: Any, error: Any) -> Self:
        fractions = trial().fractions

        def ball(middle: float, radius: float) -> Any:
            if fractions and radius == 0 and np.isfinite(middle):
                return fmpq(*middle.as_integer_ratio())
            return arb(middle, radius) if radius >= 0 else NAN

        return cls(_each(ball, np.asarray(value, dtype=float), np.asarray(error, dtype=float)))

    @classmethod
    def rational(cls, number: int | Fraction) -> Self:
        return cls(_entry(fmpq(number.numerator, number.denominator)))

    @classmethod
    def arrange(cls, layout: Callable[..., Any], parts: Sequence[Self], *, padded: bool = True) -> Self:
        balls = layout(*(part.entries for part in parts))
        # Some layouts, such as a diagonal matrix, pad with the integer 0.
        return cls(_each(_entry, balls) if padded else balls, *parts)

    @classmethod
    def multilinear(cls, form: Callable[..., Any], parts: Sequence[Self]) -> Self:
        return cls.arrange(form, parts)

    @property
    def balls(self) -> Any:
        return np.asarray(_each(arb, self.entries), dtype=object) if self.fractions else self.entries

    @property
    def shape(self) -> tuple[int, ...]:
        return self.entries.shape

    @property
    def value(self) -> Any:
        return self._floats(float)

    @property
    def error(self) -> Any:
        return self._floats(lambda ball: np.nextafter(float(abs(ball - float(ball)).upper()), np.inf))

    def _floats(self, function: Callable[[arb], float]) -> Any:
        return np.asarray(_each(function, self.balls), dtype=float)[()]

    def bounds(self) -> tuple[Any, Any]:
        """Two arrays with the signs of the lower and upper ends, or NaN."""
        return self._floats(lambda b: _sign(b.lower())), self._floats(lambda b: _sign(b.upper()))

    def shares(self, left: Self, right: Self) -> tuple[Any, ...]:
        """Two values, this difference of theirs and its error, as shares of the larger magnitude."""

        def divided(gap: arb, first: arb, second: arb) -> tuple[float, ...]:
            scale = abs(first.mid()).max(abs(second.mid())).mid()
            if scale == 0:
                return 0.0, 0.0, 0.0, 0.0 if gap == 0 else np.inf
            return tuple(float(part / scale) for part in (first.mid(), second.mid(), gap.mid(), gap.rad()))

        columns = np.frompyfunc(divided, 3, 4)(self.balls, left.balls, right.balls)
        return tuple(np.asarray(column, dtype=float)[()] for column in columns)

    def __neg__(self) -> Self:
        return type(self)(-self.entries, self)

    def __abs__(self) -> Self:
        return type(self)(abs(self.entries), self)

    def __add__(self, other: Self) -> Self:
        return type(self)(self.entries + other.entries, self, other)

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.entries - other.entries, self, other)

    def __mul__(self, other: Self) -> Self:
        return type(self)(self.entries * other.entries, self, other)

    def __truediv__(self, other: Self) -> Self:
        try:
            return type(self)(self.entries / other.entries, self, other)
        except ZeroDivisionError:
            return type(self)(self.balls / other.balls, self, other)

    def __matmul__(self, other: Self) -> Self:
        return type(self)(_each(_entry, self.entries @ other.entries), self, other)

    def accumulate(self, total: Callable[..., Any], axis: Any) -> Self:
        """`total` is `np.sum` or `np.cumsum`."""
        return type(self)(_each(_entry, total(self.entries, axis)), self)

    def maximum(self, other: Self) -> Self:
        return type(self)(_each(_larger, self.entries, other.entries), self, other)

    def max(self, axis: Any) -> Self:
        return type(self)(np.frompyfunc(_larger, 2, 1, identity=None).reduce(self.entries, axis), self)

    def apply(self, function: Function, *others: Self) -> Self:
        arguments = (self, *others)
        return type(self)(_each(partial(_image, function), *(part.balls for part in arguments)), *arguments)

    def solve(self, right: Self) -> Self:
        columns = arb_mat(right.balls.reshape(len(right.balls), -1).tolist())
        solution = arb_mat(self.balls.tolist()).solve(columns, nonstop=True)
        return type(self)(np.array(solution.entries(), dtype=object).reshape(right.shape), self, right)

    def det(self) -> Self:
        return type(self)(arb_mat(self.balls.tolist()).det(), self)

    def logdet(self) -> Self:
        """NaN unless the determinant is positive."""
        return type(self)(self.det().balls.item().log(), self)

    def __str__(self) -> str:
        if self.shape:
            return f"{self.value} ± {np.max(self.error, initial=0):.1e}"
        return significant(self.balls.item(), 12)
