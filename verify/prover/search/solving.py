"""Candidate solutions of equations, and exact guesses for approximate numbers."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from flint import arb, fmpq

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import exact
from verify.prover.kernel.domains import Bound, Domain, Fact, sign
from verify.prover.kernel.functions import atan, cos, derivative, exp, log, sin
from verify.prover.kernel.polynomials import expanded
from verify.prover.kernel.terms import (
    HALF,
    ONE,
    PI,
    ZERO,
    Rejected,
    Term,
    factors,
    lift,
    multiply,
    summands,
    total,
    variable,
)
from verify.prover.work import cached


def separated(term: Term, x: str) -> tuple[Term, Term]:
    """A product as (the factor free of x, the factor with x)."""
    scale, parts = factors(term)
    inner = []
    for base, power in parts:
        if base.op == "exp":
            inner.append((exp(total(p * w for p, w in summands(base.args[0]) if x in p.variables)), power))
        elif x in base.variables:
            inner.append((base, power))
    kernel = multiply(inner)
    return multiply(parts) * scale / kernel, kernel


def collected(term: Term, x: str) -> dict[Term, Term]:
    """A sum as {factor with x: its coefficient}."""
    groups: dict[Term, Term] = {}
    for part, weight in summands(term):
        coefficient, kernel = separated(part * weight, x)
        groups[kernel] = groups.get(kernel, ZERO) + coefficient
    return groups


@cached
def roots(term: Term, x: str, domain: Domain, depth: int = 6) -> tuple[Term, ...]:
    """Values of x at which the term may be 0. Some may be spurious, and some missed."""
    found: list[Term] = []
    try:
        for base, power in factors(normal(term, domain))[1] if depth and term.size < 300 else ():
            if power > 0 and x in base.variables:
                found += [normal(root, domain) for root in _factor_roots(base, x, domain, depth - 1)]
    except Rejected:
        pass
    return tuple(dict.fromkeys(found))


def _factor_roots(term: Term, x: str, domain: Domain, depth: int) -> Iterator[Term]:
    groups = collected(term, x)
    rest = groups.pop(ONE, ZERO)
    kernels = sorted(groups, key=lambda k: k.key)
    if len(kernels) == 1:
        yield from _preimages(kernels[0], -rest / groups[kernels[0]], x, domain, depth)
        return
    if len(kernels) == 2:
        for low, high in (kernels, kernels[::-1]):
            a, b = groups[high], groups[low]
            if high is low**2 and not sign(discriminant := normal(b**2 - 4 * a * rest, domain), domain) < 0:
                for side in (1, -1):
                    yield from _preimages(low, (side * discriminant**HALF - b) / (2 * a), x, domain, depth)
                return
        if rest is ZERO and (ratio := kernels[1] / kernels[0]).size <= kernels[1].size + 1:
            yield from _preimages(ratio, -groups[kernels[0]] / groups[kernels[1]], x, domain, depth)
    unit = groups[kernels[0]]
    if all(k.op == "log" and normal(groups[k] / unit, domain).rational is not None for k in kernels):
        inner = exp(total(k * normal(groups[k] / unit, domain) for k in kernels))
        yield from roots(inner - exp(-rest / unit), x, domain, depth)
        return
    for root in (b**p for k in kernels for b, p in factors(k)[1] if p == HALF and b.op == "sum"):
        radical = total(k * groups[k] for k in kernels if (root.args[0], HALF) in factors(k)[1])
        yield from roots(radical**2 - (term - radical) ** 2, x, domain, depth - 1 if depth else 0)
        return


def _preimages(kernel: Term, target: Term, x: str, domain: Domain, depth: int) -> Iterator[Term]:
    if kernel.op == "variable":
        yield target
        return
    targets = []
    try:
        match kernel.op:
            case "product" if len(kernel.args) == 1:
                power = kernel.weights[0]
                flip = -1 if power.q == 1 and power.p % 2 and sign(target, domain) < 0 else 1
                if sign(target * flip, domain) >= 0:
                    root = (target * flip) ** (1 / power) * flip
                    targets = [root, -root] if power.q == 1 and power.p % 2 == 0 else [root]
            case "exp" if sign(target, domain, False) >= 0:
                targets = [log(target)]
            case "log":
                targets = [exp(expanded(target))]
            case "atan":
                targets = [sin(target) / cos(target)]
            case "erfc" if target is ONE:
                targets = [ZERO]
            case "max":
                for arg in kernel.args:
                    yield from roots(arg - target, x, domain, depth)
            case "sin" | "cos" if not target.variables:
                angle = 2 * atan(normal(target / (1 + (1 - target**2) ** HALF), domain))
                angle = angle if kernel.op == "sin" else PI / 2 - angle
                mirror = (PI if kernel.op == "sin" else ZERO) - angle
                targets = [a + PI * turn for turn in (0, 2, -2) for a in (angle, mirror)]
    except Rejected:
        return
    for value in targets:
        yield from roots(kernel.args[0] - value, x, domain, depth)


@cached
def solved(fact: Fact, x: str, domain: Domain) -> Bound | None:
    """A bound on x that the fact probably amounts to, if the fact is monotone in x."""
    for bound in domain.bounds(x):
        if bound.fact == fact:
            return bound
    try:
        side = sign(normal(derivative(fact.term, x), domain), domain, False)
    except Rejected:
        return None
    candidates = roots(fact.term, x, domain)
    reach = domain.range(variable(x))
    candidates = tuple(
        c for c in candidates if not domain.range(c).meet(reach).empty() or len(candidates) == 1
    )
    return Bound(candidates[0], side, fact) if side and len(candidates) == 1 else None


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator in a closed interval."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest(-high, -low)
    quotients = []
    while low.ceil() > high:
        quotients.append(low.floor())
        low, high = 1 / (high - quotients[-1]), 1 / (low - quotients[-1])
    result = fmpq(low.ceil())
    for quotient in reversed(quotients):
        result = quotient + 1 / result
    return result


def _surd(point: arb, product: int, total: Term) -> Term:
    """The root of x + product/x = total that is on the point's side."""
    side = 1 if 2 * point > arb(total.rational) else -1
    root: Term = (total**2 - 4 * product) ** HALF
    return (total + root * side) / 2


def recognised(point: arb, digits: int) -> list[Term]:
    """Short exact numbers that agree with a point to so many digits."""
    found = []
    forms: tuple[tuple[arb, Callable[[Term], Term]], ...] = (
        (point, lambda q: q),
        (point / arb.pi(), lambda q: q * PI),
        (point * point, lambda q: q**HALF * (1 if point > 0 else -1)),
        *[(point + k * (1 / point), functools.partial(_surd, point, k)) for k in (1, -1, 2, -2)],
        (abs(point).log(), lambda q: exp(q) * (1 if point > 0 else -1)),
        (point.exp(), log),
    )
    for image, inverse in forms:
        if image.is_finite() and abs(image) < 1e9:
            centre, slack = exact(image) if abs(image) > 1e-300 else fmpq(0), fmpq(1, 10**digits)
            guess = simplest(centre - slack, centre + slack)
            if guess.q**2 * 100 < 10**digits and (guess > 0 or inverse is not log):
                with contextlib.suppress(Rejected):
                    found.append(inverse(lift(guess)))
    return list(dict.fromkeys(found))
