"""Intervals whose ends may be open or infinite, and the range of a term over a box of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, fmpq

from verify.prover.kernel.balls import Singular, polygamma, value
from verify.prover.kernel.functions import SPECIAL
from verify.prover.kernel.terms import Rejected, Term
from verify.prover.work import spend

INF, MINUS_INF = arb.pos_inf(), arb.neg_inf()
NOUGHT = arb(0)


def _down(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else MINUS_INF


def _up(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else INF


class Interval(NamedTuple):
    """The ends are exact, so comparing them is never undecided."""

    low: arb
    high: arb
    low_open: bool = False
    high_open: bool = False

    @staticmethod
    def around(ball: arb) -> Interval:
        return Interval(_down(ball), _up(ball))

    def positive(self, strict: bool = True) -> bool:
        return bool(self.low > 0 or (self.low == 0 and (self.low_open or not strict)))

    def negated(self) -> Interval:
        return Interval(self.high.neg(exact=True), self.low.neg(exact=True), self.high_open, self.low_open)

    def plus(self, other: Interval) -> Interval:
        low, high = _down(self.low + other.low), _up(self.high + other.high)
        return Interval(low, high, self.low_open or other.low_open, self.high_open or other.high_open)

    def times(self, other: Interval) -> Interval:
        if self.low > NOUGHT and other.low > NOUGHT:  # the commonest case
            low, high = _down(self.low * other.low), _up(self.high * other.high)
            return Interval(low, high, self.low_open or other.low_open, self.high_open or other.high_open)
        lows, highs = [], []
        for a, a_open in ((self.low, self.low_open), (self.high, self.high_open)):
            for b, b_open in ((other.low, other.low_open), (other.high, other.high_open)):
                if a.is_zero() or b.is_zero():
                    low = high = NOUGHT
                    reached = (a.is_zero() and not a_open) or (b.is_zero() and not b_open)
                elif a.is_finite() and b.is_finite():
                    low, high, reached = (ball := a * b).lower(), ball.upper(), not (a_open or b_open)
                else:
                    low = high = INF if (a > 0) == (b > 0) else -INF
                    reached = False
                lows.append((low, not reached))
                highs.append((high, reached))
        (low, low_open), (high, reached) = min(lows), max(highs)
        return Interval(low, high, low_open, not reached)

    def meet(self, other: Interval) -> Interval:
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, reached = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not reached)

    def maximum(self, other: Interval) -> Interval:
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, reached = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not reached)

    def absolute(self) -> Interval:
        return self.maximum(self.negated()).meet(NONNEGATIVE)

    def empty(self) -> bool:
        return bool(self.low > self.high or (self.low == self.high and (self.low_open or self.high_open)))

    def through(self, f: Callable[[arb], arb], source: Interval, target: Interval) -> Interval:
        """The image under a strictly increasing map of `source` into `target`, where that is defined."""
        part = self.meet(source)
        if part.empty():
            return target
        low = _down(f(part.low)) if part.low > source.low else target.low
        high = _up(f(part.high)) if part.high < source.high else target.high
        return Interval(low, high, part.low_open, part.high_open).meet(target)

    def power(self, exponent: fmpq) -> Interval:
        if exponent == 1:
            return self
        if exponent < 0:
            base = self.power(-exponent)
            if base.positive(strict=False):
                return base.through(lambda x: -1 / x, POSITIVE, POSITIVE.negated()).negated()
            return base.negated().power(fmpq(-1)).negated() if base.high <= 0 else LINE
        if exponent.q == 1 and exponent.p % 2 == 1:
            return self.through(lambda x: x ** int(exponent.p), LINE, LINE)
        base = self.absolute() if exponent.q == 1 else self
        return base.through(lambda x: x ** arb(exponent), NONNEGATIVE, NONNEGATIVE)


LINE = Interval(-INF, INF, True, True)
POSITIVE = Interval(NOUGHT, INF, True, True)
NONNEGATIVE = Interval(NOUGHT, INF, False, True)
Box = dict[Term, Interval]


def enclose(term: Term, box: Box) -> Interval:
    """The range of a term where it is defined. `box` holds the variables, and gathers the subterms."""
    if term not in box:
        args = [enclose(arg, box) for arg in term.args]
        spend(10 + 22 * len(args))
        box[term] = _apply(term, args)
    return box[term]


def _apply(term: Term, args: list[Interval]) -> Interval:
    match term.op:
        case "variable":
            return LINE
        case "number":
            return Interval.around(arb(term.weights[0]))
        case "pi":
            return Interval.around(arb.pi())
        case "sum":
            result = Interval(NOUGHT, NOUGHT)
            for arg, weight in zip(args, term.weights, strict=True):
                scaled = arg if abs(weight) == 1 else arg.times(Interval.around(arb(abs(weight))))
                result = result.plus(scaled if weight > 0 else scaled.negated())
            return result
        case "product":
            result = args[0].power(term.weights[0])
            for arg, weight in zip(args[1:], term.weights[1:], strict=True):
                result = result.times(arg.power(weight))
            return result
        case "max":
            return args[0].absolute() if term.args[0] is -term.args[1] else args[0].maximum(args[1])
        case "pow":
            return NONNEGATIVE
        case "exp":
            return args[0].through(arb.exp, LINE, POSITIVE)
        case "log":
            return args[0].through(arb.log, POSITIVE, LINE)
        case "atan":
            edge = (arb.pi() / 2).upper()
            return args[0].through(arb.atan, LINE, Interval(-edge, edge, True, True))
        case "erfc":
            return (
                args[0].negated().through(lambda x: (-x).erfc(), LINE, Interval(NOUGHT, arb(2), True, True))
            )
        case "psi":
            return _polygamma(int(term.weights[0].p), args[0])
        case "sin" | "cos":
            return _wave(term.op, args[0])
    if term.op in SPECIAL or term.integrand:
        return _analytic(term, args[0])
    raise Rejected(f"no range is known for {term.op}")


def _analytic(term: Term, x: Interval) -> Interval:
    def at(ball: arb) -> arb:
        try:
            return arb(value(term, {term.args[0]: ball}))
        except Singular:
            return arb("nan")

    if term.integrand or term.weights[0]:
        return Interval.around(at(x.low.union(x.high))) if x.high - x.low < 100 else LINE
    record = SPECIAL[term.op]
    source, image = (
        Interval(*map(arb, record.domain)),
        Interval(arb(record.least), INF, not record.closed, True),
    )
    source = source.meet(LINE)
    if record.trend > 0:
        return x.through(at, source, image)
    return x.through(lambda ball: -at(ball), source, image.negated()).negated()


def _polygamma(order: int, x: Interval) -> Interval:
    if order == 0:
        return x.through(arb.digamma, POSITIVE, LINE)
    if order > 0:
        sign = (-1) ** order
        rising = x.through(lambda t: sign * polygamma(order, t), POSITIVE, POSITIVE.negated())
        return rising if sign > 0 else rising.negated()
    # Log gamma is convex, and its least value, -0.1215, lies between 1.46 and 1.47.
    ends = [t.lgamma() if t > 0 and t.is_finite() else arb.nan() for t in (x.low, x.high)]
    low = _down(ends[0]) if x.low > 1.47 else _down(ends[1]) if x.high < 1.46 else arb(-0.125)
    return Interval(low, max(_up(ends[0]), _up(ends[1])))


def _wave(op: str, x: Interval) -> Interval:
    whole = Interval(arb(-1), arb(1))
    if not x.high - x.low < 7:
        return whole
    # Monotone between its peaks and troughs, where `turns` is an even or odd integer.
    shift = 0.5 if op == "sin" else 0
    turns = (x.low / arb.pi() - shift).union(x.high / arb.pi() - shift)
    a, b = getattr(x.low, op)(), getattr(x.high, op)()
    low, low_open = min((_down(a), x.low_open), (_down(b), x.high_open))
    high, reached = max((_up(a), not x.low_open), (_up(b), not x.high_open))
    if (turns / 2).contains_integer():
        high, reached = whole.high, True
    if ((turns + 1) / 2).contains_integer():
        low, low_open = whole.low, False
    return Interval(low, high, low_open, not reached).meet(whole)
