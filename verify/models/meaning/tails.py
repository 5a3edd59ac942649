"""Enclosing the tail of a series or of an improper integral, from the rate at which its terms fall."""

from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify.models.meaning.polynomials import expanded, is_affine
from verify.models.meaning.reals import ZERO, Real, Unknown, Unsettled, ball, order, parts, unknowns
from verify.numbers.scalar import on_balls

_LOGARITHM = fmpq(1, 16)  # a logarithm is treated as at most this power
_UNKNOWN = "the tail of a series or an integral could not be enclosed"


class Rate(NamedTuple):
    """For each t from some start on, the value is a number in `factor`, times t^power exp(growth t)."""

    factor: arb
    power: fmpq = ZERO
    growth: Any = ZERO


def _up_to(x: arb) -> arb:
    return x.union(0)


class Tail:
    """Of a number that was computed from t alone, for t >= start >= 3."""

    def __init__(self, x: Any, t: Unknown, start: int) -> None:
        self.t, self.start = t, arb(start)
        self.rates: dict[Real, Rate] = {t: Rate(arb(1), fmpq(1))}
        for part in parts(x):
            if part is not t and part.op != "factorial":
                self.rates[part] = self._step(part)
                if not self.rates[part].factor.is_finite():
                    raise Unsettled(_UNKNOWN)
        self.rate = self._of(x)

    def _of(self, x: Any) -> Rate:
        if unknowns(x) and x not in self.rates:
            raise Unsettled(_UNKNOWN)
        return self.rates[x] if unknowns(x) else Rate(ball(x))

    def _size(self, power: fmpq, growth: Any) -> arb:
        """All values of t^power exp(growth t), if that does not increase."""
        if order(growth) == 0 and power == 0:
            return arb(1)
        if (order(growth) == 0 and power < 0) or ball(growth) + max(power, ZERO) / self.start < 0:
            return _up_to(self.start ** arb(power) * (ball(growth) * self.start).exp())
        return arb("nan")

    def _range(self, rate: Rate) -> arb:
        return rate.factor * self._size(rate.power, rate.growth)

    def _step(self, part: Real) -> Rate:
        if not part.args or part.op in ("where", "all", "any"):
            raise Unsettled(_UNKNOWN)
        if part.op == "inverse" and part.args[0].op == "factorial" and part.args[0].args[0] is self.t:
            return Rate(_up_to(arb(1)), ZERO, Real("rate", (), 1 - self.start.log()))  # t! >= (t/e)^t
        a, b = self._of(part.args[0]), self._of(part.args[-1])
        match part.op:
            case "add" | "max":
                if (order(a.growth, b.growth) or order(a.power, b.power)) == -1:
                    a, b = b, a
                other = b.factor * self._size(b.power - a.power, b.growth - a.growth)
                return a._replace(factor=a.factor + other if part.op == "add" else a.factor.max(other))
            case "mul":
                return Rate(a.factor * b.factor, a.power + b.power, a.growth + b.growth)
            case "inverse":
                return Rate(1 / a.factor, -a.power, -a.growth)
            case "sqrt":
                return self._raised(a, fmpq(1, 2))
            case "power" if isinstance(part.args[1], fmpq):
                return self._raised(a, part.args[1])
            case "power" if not unknowns(part.args[0]):
                return self._exponential(part.args[1], Real("log", (), a.factor.log()))
            case "exp":
                return self._exponential(part.args[0], fmpq(1))
            case "log" if order(a.growth) == 0 and a.power:
                # log(t) is at most t^s / (e s).
                most = _up_to(1 / (arb(1).exp() * _LOGARITHM)) * a.power
                return Rate(most + a.factor.log() * self._size(-_LOGARITHM, ZERO), _LOGARITHM)
            case "sin" | "cos" | "tanh" | "erf" | "Phi":
                return Rate(arb(0, 1))
            case "log" if order(a.growth) == 0:
                return Rate(on_balls("log", a.factor))
        raise Unsettled(_UNKNOWN)

    def _raised(self, a: Rate, exponent: fmpq) -> Rate:
        if not a.factor > 0 and exponent > 0:  # it is defined, so the base is not negative
            return Rate(
                _up_to(arb(a.factor.abs_upper()) ** arb(exponent)), a.power * exponent, a.growth * exponent
            )
        ends = [end ** arb(exponent) for end in (a.factor.lower(), a.factor.upper())]
        return Rate(ends[0].union(ends[1]), a.power * exponent, a.growth * exponent)

    def _exponential(self, x: Any, times: Any) -> Rate:
        if is_affine(x, frozenset([self.t])):
            weights = expanded(x, frozenset([self.t]))
            return Rate(ball(weights.get((), ZERO) * times).exp(), ZERO, weights.get((self.t,), ZERO) * times)
        rate = self._of(x)._replace(factor=self._of(x).factor * ball(times))
        if rate.factor < 0 and rate.power > 0 and order(rate.growth) == 0:
            if rate.power >= 1:
                slope = float(rate.factor.upper() * self.start ** arb(rate.power - 1)) * 0.999
                return Rate(_up_to(arb(1)), ZERO, fmpq(*Fraction(slope).as_integer_ratio()))
            # exp(-y) is at most (k / (e y))^k.
            k = int((4 / rate.power).ceil())
            return Rate(_up_to((k / (arb(1).exp() * -rate.factor.upper())) ** k), -k * rate.power)
        return Rate(self._range(rate).exp())

    def total(self, discrete: bool) -> arb:
        """The sum over the integers from the start on, or the integral from there."""
        factor, power, growth = self.rate
        first = self.start ** arb(power) * (ball(growth) * self.start).exp()
        fall = -ball(growth) - max(power, ZERO) / self.start
        if factor.is_zero():
            return factor
        if order(growth) == 0 and power < -1:
            integral = first * self.start / arb(-power - 1)
            # For a convex function, the trapezoid rule and the midpoint rule lie on either side.
            middle = (self.start - 0.5) ** arb(power + 1) / arb(-power - 1)
            return factor * ((integral + first / 2).union(middle) if discrete else integral)
        if fall > 0:
            most = first / (1 - (-fall).exp() if discrete else fall)
            return factor * (most if power == 0 else _up_to(most))
        raise Unsettled("a series or an integral may diverge")
