"""Derivatives, and means over normal and uniform variables, of numbers that were computed from unknowns."""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from flint import acb, arb, ctx, fmpq

from verify.models.meaning import reals
from verify.models.meaning.arithmetic import Arithmetic, Array
from verify.models.meaning.polynomials import expanded, is_affine, replaced
from verify.models.meaning.reals import (
    HALF,
    ONE,
    ZERO,
    Real,
    Unknown,
    Unsettled,
    ball,
    function,
    parts,
    unknowns,
)
from verify.models.meaning.unknowns import least, proves

_ENTIRE = ("exp", "expm1", "sin", "cos", "sinh", "cosh", "tanh", "erf", "erfc")
_BOUNDED = ("sin", "cos", "tanh", "erf", "erfc", "Phi")
_DERIVATIVES: dict[str, Callable[[Any, Any], Any]] = {
    "inverse": lambda x, y: -y * y,
    "sqrt": lambda x, y: reals.divided(HALF, y),
    "exp": lambda x, y: y,
    "log": lambda x, y: reals.divided(ONE, x),
    "sin": lambda x, y: function("cos", x),
    "cos": lambda x, y: -function("sin", x),
    "sinh": lambda x, y: function("cosh", x),
    "cosh": lambda x, y: function("sinh", x),
    "tanh": lambda x, y: 1 - y * y,
    "atan": lambda x, y: reals.divided(ONE, 1 + x * x),
}


def _derivative(y: Any, x: Unknown) -> Any:
    rates: dict[Any, Any] = {x: ONE}
    for part in parts(y):
        if part is not x and x in part.unknowns:
            a, b = part.args[0], part.args[-1]
            da, db = (rates.get(arg, ZERO) if isinstance(arg, Real) else ZERO for arg in (a, b))
            if part.op in ("add", "mul"):
                rates[part] = da + db if part.op == "add" else da * b + a * db
            elif part.op == "power":
                rates[part] = part * (reals.divided(da * b, a) + db * function("log", a))
            elif part.op in _DERIVATIVES:
                rates[part] = da * _DERIVATIVES[part.op](a, part)
            else:
                raise Unsettled("a function may have no derivative")
    return rates.get(y, ZERO) if isinstance(y, Real) else ZERO


def derivative_at(numbers: Arithmetic, f: Callable[[Array], Array], x: Array) -> Array:
    """The gradient of a function with one value, and otherwise the matrix of derivatives."""
    size = x.shape[-3]
    if numbers.exact:
        names = [Unknown() for _ in range(size)]
        y = f(numbers.lift(names).reshape(size, 1, 1))

        def at(rate: Any, *point: Any) -> Any:
            values: dict[Real, Any] = dict(zip(names, point, strict=True))
            for need in [need for name in names for need in name.needs]:
                # Strictly inside the domain, so that the function is defined on both sides.
                inside = reals.holds(need.args[0], ">", need.args[1]) if need.op == ">=" else need
                if not proves(None, need) and not proves(None, replaced(inside, values)):
                    raise Unsettled("a function may have no derivative")
            return replaced(rate, values)

        rates = [np.frompyfunc(lambda one, name=name: _derivative(one, name), 1, 1)(y) for name in names]
        point = [x[..., k : k + 1, :, :] for k in range(size)]
        columns = [np.frompyfunc(at, size + 1, 1)(rate, *point) for rate in rates]
    else:
        steps = [1e-4 * (np.abs(x) + 0.01) * numbers.identity(size)[:, k : k + 1] for k in range(size)]
        columns = [
            (8 * (f(x + h) - f(x - h)) - f(x + 2 * h) + f(x - 2 * h)) / (12 * numbers.total(h)) for h in steps
        ]
    return np.concatenate(np.broadcast_arrays(*columns), -3 if columns[0].shape[-3] == 1 else -2)


def mean(x: Any, over: frozenset[Unknown], spend: Callable[[float], None]) -> Any:
    """Over independent unknowns, each with its law. It is certainly finite."""
    result: Any = ZERO
    for monomial, weight in expanded(x, over).items():
        groups: list[list[Real]] = []
        for factor in monomial:
            joined = [g for g in groups if any(factor.unknowns & other.unknowns & over for other in g)]
            groups = [g for g in groups if g not in joined] + [[*(f for g in joined for f in g), factor]]
        for group in groups:
            first, count = group[0], len(group)
            if not isinstance(first, Unknown) or set(group) != {first}:
                weight = weight * _joint_mean(reduce(Real.__mul__, group), over, spend)
            elif first.law == "uniform":
                weight = weight * fmpq(1, count + 1)
            else:
                weight = weight * fmpq(0 if count % 2 else math.prod(range(1, count, 2)))
        result = result + weight
    return result


def _joint_mean(x: Any, over: frozenset[Unknown], spend: Callable[[float], None]) -> Any:
    """Of a function of several variables, where it depends on them through one number whose law is known."""
    if not unknowns(x) <= over:
        raise Unsettled("a mean depends on an unknown number")
    if len(unknowns(x)) < 2:
        return _integral(x, spend)
    for part in reversed(list(parts(x))):
        if len(part.unknowns) > 1 and part.op in ("add", "mul", "max") and _uses_only_through(x, part):
            ways = _largest(part) if part.op == "max" else _normal_form(part) or _uniform_form(part)
            if ways:
                spend(100 * len(ways))
                return sum(
                    (mean(replaced(x, {part: y}) * w, over | y.unknowns, spend) for y, w in ways),
                    ZERO,
                )
    # Two affine forms that are only compared count as their difference.
    for part in parts(x):
        if part.op in (">", ">=", "==", "!=", "max") and all(
            unknowns(a) and is_affine(a, over) for a in part.args
        ):
            a, b = part.args
            y = b + reals.maximum(a - b, ZERO) if part.op == "max" else reals.holds(a - b, part.op)
            spend(200)
            return mean(replaced(x, {part: y}), over, spend)
    raise Unsettled("a mean over several continuous variables has no closed form")


def _uses_only_through(x: Real, part: Real) -> bool:
    """Whether x depends on the unknowns of a part only through that part."""
    pending, seen = [x], {part}
    while pending:
        if (here := pending.pop()) not in seen and not unknowns(here).isdisjoint(part.unknowns):
            if isinstance(here, Unknown):
                return False
            seen.add(here)
            pending += [arg for arg in here.args if isinstance(arg, Real)]
    return True


# Each of these gives pairs (y, w) in one new variable, such that E[g(x)] is the sum of the E[g(y) w].


def _normal_form(x: Real) -> list[tuple[Real, Any]]:
    """An affine function of normal variables is normal, and a sum of their squares has a chi-square law."""
    if any(z.law != "normal" for z in x.unknowns):
        return []
    weights, z = expanded(x, x.unknowns), Unknown(law="normal")
    offset = weights.get((), ZERO)
    weights = {monomial: w for monomial, w in weights.items() if monomial and w != 0}
    if not weights or not all(isinstance(part, Unknown) for monomial in weights for part in monomial):
        return []
    if all(len(monomial) == 1 for monomial in weights):
        return [(offset + reals.root(sum((w * w for w in weights.values()), ZERO)) * z, ONE)]
    first, count = next(iter(weights.values())), len(weights) - 1
    if all(len(m) == 2 and m[0] is m[1] and reals.order(w, first) == 0 for m, w in weights.items()):
        moment = arb(2) ** (arb(count) / 2) * (arb(count + 1) / 2).gamma() / arb.pi().sqrt()
        density = reals.power(function("abs", z), fmpq(count)) * Real("moment", (), 1 / moment)
        return [(offset + first * (z * z), density)]
    return []


def _uniform_form(x: Real) -> list[tuple[Real, Any]]:
    """The density of an affine function of two uniform variables is a trapezoid."""
    if [z.law for z in x.unknowns] != ["uniform"] * 2 or not is_affine(x, x.unknowns):
        return []
    weights, u = expanded(x, x.unknowns), Unknown(law="uniform")
    slopes = [w for monomial, w in weights.items() if monomial]
    if len(slopes) != 2 or not all(map(reals.order, slopes)):
        return []
    a, b = (function("abs", w) for w in slopes)
    low = sum((function("min", w, ZERO) for w in slopes), weights.get((), ZERO))
    height = function("min", (a + b) * u, (a + b) * (1 - u), a, b)
    return [(low + (a + b) * u, height * reals.divided(a + b, a * b))]


def _largest(x: Real) -> list[tuple[Real, Any]]:
    """Of a maximum of terms, each affine in one variable. One of the variables attains it."""
    lines: dict[Unknown, list[tuple[Any, Any]]] = {}
    pending = [x]
    while pending:
        term = pending.pop()
        if unknowns(term) and term.op == "max":
            pending += term.args
            continue
        if len(unknowns(term)) != 1 or not is_affine(term, term.unknowns):
            return []
        (z,), weights = term.unknowns, expanded(term, term.unknowns)
        lines.setdefault(z, []).append((weights.get((), ZERO), weights.get((z,), ZERO)))
    if not all(reals.order(slope) for own in lines.values() for _, slope in own):
        return []

    def below(law: str, own: tuple[tuple[Any, Any], ...], y: Any) -> Any:
        """The chance that all the terms of one variable are at most y."""
        low, high = ZERO, ONE
        for offset, slope in own:
            end = reals.divided(y - offset, slope)
            chance = (
                function("Phi", end) if law == "normal" else function("min", ONE, reals.maximum(end, ZERO))
            )
            if reals.order(slope) == 1:
                high = chance if high == 1 else function("min", high, chance)
            else:
                low = chance if low == 0 else reals.maximum(low, chance)
        return high - low if len(own) == 1 else reals.maximum(high - low, ZERO)

    kinds, ways = Counter((z.law, tuple(own)) for z, own in lines.items()), []
    for kind, count in kinds.items():
        z = Unknown(law=kind[0])
        y = reduce(reals.maximum, [offset + slope * z for offset, slope in kind[1]])
        others = [reals.power(below(*other, y), fmpq(k - (other == kind))) for other, k in kinds.items()]
        ways.append((y, math.prod(others, start=fmpq(count))))
    return ways


def _integral(x: Any, spend: Callable[[float], None]) -> Any:
    if not unknowns(x):
        return x
    steps, (z,) = list(parts(x)), x.unknowns
    normal, obstacles = z.law == "normal", list[Unsettled]()
    reach, rest = _tail(steps) if normal else (1, arb(0))

    def integrand(point: acb, analytic: bool) -> acb:
        try:
            return acb(0) if obstacles else value_at(point, analytic)
        except Unsettled as error:  # it must not be raised through Arb
            obstacles.append(error)
            return acb(0)

    def value_at(point: acb, analytic: bool) -> acb:
        spend(8 + 4 * len(steps))
        values: dict[Real, acb] = {z: point}
        for part in steps[1:]:
            args = [values[arg] if unknowns(arg) else acb(ball(arg)) for arg in part.args]
            values[part] = _continued(part.op, args, analytic)
            if not values[part].is_finite():
                return acb("nan")
        return values[x] * (-point * point / 2).exp() / (2 * arb.pi()).sqrt() if normal else values[x]

    cuts = range(-reach * normal, reach + 1, reach) if reach < 20 else (-reach, -10, 0, 10, reach)
    with ctx.workprec(64):
        options = {"rel_tol": 2**-30, "abs_tol": 2**-110, "eval_limit": 6000}
        result = sum(acb.integral(integrand, a, b, **options) for a, b in itertools.pairwise(cuts))
    if obstacles:
        raise obstacles[0]
    wide = result.real + arb(0, rest.upper())
    if not wide.is_finite():
        raise Unsettled("an integral could not be enclosed")
    return Real("mean", (), wide)


def _continued(op: str, args: list[acb], analytic: bool) -> acb:
    """An operation on complex balls. With `analytic`, it is NaN unless it is analytic on all of them."""
    a, b = args[0], args[-1]
    match op:
        case "add":
            return a + b
        case "mul" | "all":
            return a * b
        case "any":
            return a + b - a * b
        case "where":
            return a * args[1] + (1 - a) * b
        case ">" | ">=" | "==" | "!=":
            if not (a - b).real.contains(0):
                return acb(int(op == "!=" or (op != "==" and (a - b).real > 0)))
            return acb("nan") if analytic else acb(arb(0.5, 0.5))
        case "max":
            return a.real_max(b, analytic=analytic)
        case "inverse":
            return 1 / a
        case "sqrt":
            return a.real_sqrt(analytic=analytic)
        case "log":
            return a.log(analytic=analytic)
        case "power":
            return a.pow(b, analytic=analytic)
        case "floor" | "ceil":
            return getattr(a, f"real_{op}")(analytic=analytic)
        case "Phi":
            return (-a / arb(2).sqrt()).erfc() / 2
    if op not in _ENTIRE:
        raise Unsettled(f"{op} cannot be integrated")
    return getattr(a, op)()


def _tail(steps: list[Real]) -> tuple[int, arb]:
    """A reach R, and a bound on the part of the mean that comes from |z| > R.

    Each step is bounded by c r^n exp(k r + q r^2) for r = |z| >= 10, and stands as (c, n, k, q).
    """
    bounds: dict[Real, tuple[Any, ...]] = {steps[0]: (arb(1), 1, arb(0), arb(0))}
    for part in steps[1:]:
        args = part.args[1:] if part.op == "where" else part.args
        if part.op in (*_BOUNDED, ">", ">=", "==", "!=", "all", "any"):
            bounds[part] = arb(2), 0, arb(0), arb(0)
            continue
        known = [bounds[a] if unknowns(a) else (abs(ball(a)), 0, arb(0), arb(0)) for a in args]
        (c, n, k, q), (d, m, l, p) = known[0], known[-1]
        floor = least(args[0]) if part.op in ("inverse", "log") else None
        if part.op in ("add", "max", "where"):
            top = max(n, m)
            bounds[part] = c / 10 ** (top - n) + d / 10 ** (top - m), top, k.max(l), q.max(p)
        elif part.op == "mul":
            bounds[part] = c * d, n + m, k + l, q + p
        elif part.op == "sqrt" or (part.op == "power" and isinstance(args[1], fmpq) and 0 < args[1] < 50):
            times = 1 if part.op == "sqrt" else int(args[1].ceil())
            bounds[part] = (c + 1) ** times, n * times, k * times, q * times
        elif part.op in ("exp", "cosh", "sinh") and n <= 2 and k == 0 and q == 0:
            bounds[part] = (c.exp() if n == 0 else arb(1)), 0, c * (n == 1), c * (n == 2)
        elif floor is not None and ball(floor) > 0:
            low = ball(floor)
            bounds[part] = (1 / low, 0, arb(0), arb(0)) if part.op == "inverse" else (c + 1 / low, n, k, q)
        else:
            raise Unsettled("the tail of a normal variable could not be bounded")
    c, n, k, q = bounds[steps[-1]]
    room = 0.5 - q
    if not room > 0.001 or not k + n < 1000:
        raise Unsettled("a mean may be infinite")
    reach = math.ceil(float((k + n) / room + 10 / room.sqrt()))
    rate = room * reach - k - n  # so that the integrand is at most c exp(-rate r)
    return reach, 2 * c * (-rate * reach).exp() / rate
