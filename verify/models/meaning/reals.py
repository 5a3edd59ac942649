"""Exact real numbers: a rational, or the way in which a number was computed, with an Arb ball around it.

The same computation gives the same object, so a definition holds by construction. Where a ball cannot tell
two numbers apart, algebra may show that they are equal. A truth is a bool, or a `Real` while it is open.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any
from weakref import WeakValueDictionary

from flint import arb, fmpq

from verify.formula.functions import FUNCTIONS
from verify.formula.tree import Node
from verify.models.meaning.identities import tally, vanishes
from verify.numbers.scalar import on_balls

BITS = 320
LONGEST = 1500  # bits of a rational that is still computed with
TOO_CLOSE = "two numbers are too close to compare"
ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_OPPOSITE = {">": ">=", ">=": ">", "==": "!=", "!=": "==", "all": "any", "any": "all"}
_TOTAL = ("exp", "expm1", "sin", "cos", "atan", "sinh", "cosh", "tanh", "sech", "asinh", "erf", "erfc", "Phi")


class Undefined(Exception):
    """Something certainly has no value. `part` is the smallest such part of the formula."""

    part: Node | None = None


class Unsettled(Exception):
    """This model cannot be judged. The message says what is in the way."""


class Real:
    __slots__ = ("__weakref__", "args", "ball", "height", "op", "unknowns")

    def __init__(self, op: str, args: tuple[Any, ...], ball: arb | None) -> None:
        parts = [arg for arg in args if isinstance(arg, Real)]
        self.op, self.args, self.ball = op, args, ball
        self.height: int = 1 + max((part.height for part in parts), default=0)
        self.unknowns: frozenset[Unknown] = frozenset().union(*[part.unknowns for part in parts])

    def __add__(self, other: Any) -> Any:
        return self if other == 0 else made("add", (self, _lifted(other)), arb.__add__)

    def __mul__(self, other: Any) -> Any:
        if other == 0 or other == 1:
            return self if other == 1 else ZERO
        return made("mul", (self, _lifted(other)), arb.__mul__)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self.args[0] if self.op == "mul" and self.args[1] == -1 else self * -1

    def __sub__(self, other: Any) -> Any:
        return ZERO if other is self else self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other


class Unknown(Real):
    """Any number for which `facts` hold. What was computed from it is defined if its `needs` hold too.

    With a `law`, it is a random variable of its own: standard "normal", or "uniform" between 0 and 1.
    """

    def __init__(self, whole: bool = False, law: str = "") -> None:
        super().__init__("unknown", (), None)
        self.unknowns, self.whole, self.law = frozenset([self]), whole, law
        self.facts: list[Any] = []
        self.needs: list[Any] = []


_known: WeakValueDictionary[tuple[Any, ...], Real] = WeakValueDictionary()


def made(op: str, args: tuple[Any, ...], enclose: Callable[..., arb] | None = None) -> Any:
    """The one object for this computation. `enclose` gives its ball from those of the arguments."""
    tally.steps += 7
    result = _known.get((op, *args))
    if result is None:
        result = Real(op, args, None)
        if enclose and not result.unknowns:
            result.ball = enclose(*map(ball, args))
            if not result.ball.is_finite():
                raise Unsettled("a number is too large, or too near the edge of a domain")
        _known[op, *args] = result
    return result


def _lifted(x: Any) -> Any:
    return x if isinstance(x, Real) else fmpq(x)


def ball(x: Any) -> arb:
    if isinstance(x, Real) and x.ball is None:
        raise Unsettled("a number depends on an unknown")
    return x.ball if isinstance(x, Real) else arb(x)


def unknowns(x: Any) -> frozenset[Unknown]:
    return x.unknowns if isinstance(x, Real) else frozenset()


def parts(x: Any) -> Iterator[Real]:
    """All that went into x and depends on an unknown, arguments first."""
    found, pending = dict[Real, None](), [x]
    while pending:
        if unknowns(part := pending.pop()) and part not in found:
            found[part] = None
            pending += part.args
    tally.steps += 1.5 * len(found)
    return iter(sorted(found, key=lambda part: part.height))


def shortened(x: Any) -> Any:
    """A very long rational becomes a ball, or a recursion would double its digits at every step."""
    return made("long", (x,), arb) if isinstance(x, fmpq) and x.height_bits() > LONGEST else x


def simplest(x: Any) -> Any:
    """As a rational, if it is a short one."""
    if isinstance(x, Real) and x.ball is not None and abs(x.ball) < 1e12:
        tally.steps += 20
        near = fmpq(*Fraction(float(x.ball)).limit_denominator(10**6).as_integer_ratio())
        if x.ball.overlaps(arb(near)) and order(x, near) == 0:
            return near
    return x


def order(a: Any, b: Any = ZERO) -> int | None:
    """The sign of a - b, if it can be shown."""
    if not isinstance(a, Real) and not isinstance(b, Real):
        return int(a > b) - int(a < b)
    if shortened(a) is shortened(b):
        return 0
    if unknowns(a) or unknowns(b):
        return None
    if not ball(a).overlaps(ball(b)):
        return 1 if ball(a) > ball(b) else -1
    if vanishes(a - b) or (ball(a) * ball(b) > 0 and vanishes(a * a - b * b)):
        return 0
    return None


def holds(a: Any, sign: str, b: Any = ZERO) -> Any:
    if sign in ("<", "<="):
        return holds(b, sign.replace("<", ">"), a)
    found = order(a, b)
    if found is None:
        return made(sign, (a, b))
    return {">": found > 0, ">=": found >= 0, "==": found == 0, "!=": found != 0}[sign]


def both(a: Any, b: Any) -> Any:
    if isinstance(a, Real) and isinstance(b, Real):
        return made("all", (a, b))
    return b and a if isinstance(a, Real) else a and b


def either(a: Any, b: Any) -> Any:
    return negated(both(negated(a), negated(b)))


def negated(truth: Any) -> Any:
    if not isinstance(truth, Real):
        return not truth
    args = map(negated, truth.args) if truth.op in ("all", "any") else reversed(truth.args)
    return made(_OPPOSITE[truth.op], tuple(args))


def chosen(truth: Any, a: Any, b: Any) -> Any:
    if not isinstance(truth, Real):
        return a if truth else b
    if not truth.unknowns:
        raise Unsettled(TOO_CLOSE)
    return made("where", (truth, a, b))


def require(truth: Any) -> None:
    """What is being computed is defined only if this holds."""
    if truth is False:
        raise Undefined
    if truth is not True and not truth.unknowns:
        raise Unsettled("a number is too near the edge of a domain")
    for unknown in unknowns(truth):
        unknown.needs.append(truth)


def divided(a: Any, b: Any) -> Any:
    require(holds(b, "!="))
    return a * made("inverse", (b,), lambda x: 1 / x) if isinstance(b, Real) else a * (ONE / b)


def maximum(a: Any, b: Any) -> Any:
    found = order(a, b)
    return made("max", (a, b), arb.max) if found is None else a if found >= 0 else b


def root(x: Any) -> Any:
    x = simplest(x)
    require(holds(x, ">="))
    if isinstance(x, fmpq) and x.p.is_square() and x.q.is_square():
        return x.sqrt()
    return made("sqrt", (x,), arb.sqrt)


def power(base: Any, exponent: Any) -> Any:
    exponent = simplest(exponent)
    if isinstance(exponent, fmpq) and exponent.q <= 2 and exponent.height_bits() < 64:
        base = root(base) if exponent.q == 2 else base
        result: Any = ONE
        for bit in bin(abs(int(exponent.p)))[2:]:
            result = shortened(result * result * base if bit == "1" else result * result)
        return divided(ONE, result) if exponent < 0 else result
    if order(base) == 0 and order(exponent) == 1:
        return ZERO
    if isinstance(exponent, fmpq) and exponent.q > 1:
        require(holds(base, ">=" if exponent > 0 else ">"))
    elif unknowns(base) or order(base) == 1:
        require(holds(base, ">"))
    else:
        raise Unsettled("a power has a base that is not positive")
    return _tidied(made("power", (base, exponent), arb.__pow__))


def function(name: str, *args: Any) -> Any:
    args = tuple(map(simplest, args))
    x = args[0]
    counts = all(isinstance(a, fmpq) and a.q == 1 and 0 <= a <= 10_000 for a in args)
    match name:
        case "sqrt":
            return root(x)
        case "abs":
            return maximum(x, -x)
        case "max":
            return reduce(maximum, args)
        case "min":
            return -reduce(maximum, [-a for a in args])
        case "floor" | "ceil" if isinstance(x, fmpq):
            return fmpq(getattr(x, name)())
        case "factorial" | "binomial" if counts:
            tally.steps += float(x) / 10 + float(x) ** 2 / 1e4
            return fmpq((math.comb if args[1:] else math.factorial)(*[int(a.p) for a in args]))
        case "factorial" if unknowns(x) and is_whole(x):
            require(holds(x, ">="))
        case "log2" | "log10" | "log" if name != "log" or args[1:]:
            return _logarithm(x, args[1] if args[1:] else fmpq(int(name[3:])))
        case "log":
            require(holds(x, ">"))
            if isinstance(x, Real) and x.op == "exp":
                return x.args[0]
        case _ if (record := FUNCTIONS[name]).domain != (-math.inf, math.inf):
            for end, sign in zip(record.domain, "><", strict=True):
                if math.isfinite(end):
                    require(holds(x, sign + "=" * record.closed, fmpq(*end.as_integer_ratio())))
        case _ if name not in (*_TOTAL, "floor", "ceil") and any(map(unknowns, args)):
            raise Unsettled(f"{name} may have a pole")
    return _tidied(made(name, args, lambda *balls: on_balls(name, *balls)))


def _logarithm(x: Any, base: Any) -> Any:
    result = divided(function("log", x), function("log", base))
    if isinstance(result, Real) and isinstance(base, fmpq) and result.ball is not None:
        near = round(float(result.ball))
        if abs(near) < 1000 and base**near == x:
            return fmpq(near)
    return result


def _tidied(x: Real) -> Any:
    """Arb knows that exp(0) is 1."""
    if x.ball is None or not x.ball.is_exact():
        return x
    mantissa, exponent = x.ball.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent) if abs(exponent) < LONGEST else x


def enclosed(op: str, args: tuple[Any, ...], low: Any, high: Any) -> Any:
    """The number that `op` names, which is known to lie between two others."""
    return made(op, (*args, low, high), lambda *balls: balls[-2].union(balls[-1]))


def is_whole(x: Any) -> bool:
    """Whether its form shows that x is an integer."""
    if not isinstance(x, Real):
        return bool(x.q == 1)
    if isinstance(x, Unknown):
        return x.whole
    kept = x.op in ("add", "mul", "max", "where", "long")
    return x.op in ("floor", "ceil") or (kept and all(map(is_whole, x.args[x.op == "where" :])))
