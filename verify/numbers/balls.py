"""Arrays of Arb balls, with the methods of `Floats`. Every refutation by a check rests on this file."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np
from flint import arb, arb_mat, fmpq

NAN = arb("nan")


def _each(function: Callable[..., Any], *arrays: Any) -> Any:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def _sign(ball: arb) -> float:
    # A comparison that Arb cannot decide is False both ways.
    return 1.0 if ball > 0 else -1.0 if ball < 0 else 0.0 if ball == 0 else np.nan


def _sqrt(ball: arb) -> arb:
    if ball.is_finite() and ball.contains(0):
        return ball.upper().sqrt().union(arb(0))
    return ball if ball == arb.pos_inf() else ball.sqrt()


FUNCTIONS: dict[str, Callable[[arb], arb]] = {"sqrt": _sqrt, "loggamma": arb.lgamma}


class Balls:
    __slots__ = ("balls",)

    def __init__(self, balls: Any) -> None:
        self.balls = np.asarray(balls, dtype=object)

    @classmethod
    def around(cls, value: Any, error: Any) -> Self:
        def ball(middle: float, radius: float) -> arb:
            return arb(middle, radius) if radius >= 0 else NAN

        return cls(_each(ball, np.asarray(value, dtype=float), np.asarray(error, dtype=float)))

    @classmethod
    def rational(cls, number: int | Fraction) -> Self:
        return cls(arb(fmpq(number.numerator, number.denominator)))

    @classmethod
    def arrange(cls, layout: Callable[..., Any], parts: Sequence[Self]) -> Self:
        # Some layouts, such as a diagonal matrix, pad with the integer 0.
        return cls(_each(arb, layout(*(part.balls for part in parts))))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.balls.shape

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
        return type(self)(-self.balls)

    def __abs__(self) -> Self:
        return type(self)(abs(self.balls))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.balls + other.balls)

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.balls - other.balls)

    def __mul__(self, other: Self) -> Self:
        return type(self)(self.balls * other.balls)

    def __truediv__(self, other: Self) -> Self:
        return type(self)(self.balls / other.balls)

    def __matmul__(self, other: Self) -> Self:
        return type(self)(_each(arb, self.balls @ other.balls))

    def accumulate(self, total: Callable[..., Any], axis: int | None) -> Self:
        """`total` is `np.sum` or `np.cumsum`."""
        return type(self)(_each(arb, total(self.balls, axis)))

    def maximum(self, other: Self) -> Self:
        return type(self)(_each(arb.max, self.balls, other.balls))

    def max(self, axis: int | None) -> Self:
        balls = self.balls.ravel() if axis is None else self.balls
        return type(self)(np.frompyfunc(arb.max, 2, 1).reduce(balls, axis or 0))

    def apply(self, name: str) -> Self:
        return type(self)(_each(FUNCTIONS.get(name) or getattr(arb, name), self.balls))

    def solve(self, right: Self) -> Self:
        columns = arb_mat(right.balls.reshape(len(right.balls), -1).tolist())
        solution = arb_mat(self.balls.tolist()).solve(columns, nonstop=True)
        return type(self)(np.array(solution.entries(), dtype=object).reshape(right.shape))

    def logdet(self) -> Self:
        """NaN unless the determinant is positive."""
        return type(self)(arb_mat(self.balls.tolist()).det().log())

    def __str__(self) -> str:
        if self.shape:
            return f"{self.value} ± {np.max(self.error, initial=0):.1e}"
        return self.digits(12)

    def digits(self, count: int) -> str:
        """At most `count` digits, all of them right up to a unit in the last."""
        text = str(self.balls.item().str(count, radius=False))
        digits, marker, exponent = text.partition("e")
        return (digits.rstrip("0").rstrip(".") if "." in digits else digits) + marker + exponent
