"""Asymptotic expansions as t falls to 0, with exact coefficients and an enclosed remainder."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import arb, fmpq

from verify.prover.kernel.balls import taylor, value
from verify.prover.kernel.domains import Domain, Fact, sign
from verify.prover.kernel.functions import SPECIAL, derivative, exp, log, psi, psi_step, put, rebuild
from verify.prover.kernel.intervals import LINE, NOUGHT, Interval, enclose
from verify.prover.kernel.monomials import CONSTANT, Monomial, Scale, as_base, as_monomial
from verify.prover.kernel.terms import HALF, ONE, PI, ZERO, Rejected, Term, lift, summands, total, variable
from verify.prover.work import cached, spend

Z = variable("#")


class Expansion(NamedTuple):
    """The sum of `terms`, largest first, and of a monomial times some number in an interval."""

    terms: tuple[tuple[Monomial, Term], ...]
    rest: tuple[Monomial, Interval] | None = None


def constant(term: Term) -> Expansion:
    return Expansion(() if term is ZERO else ((CONSTANT, term),))


class Expander(Scale):
    """Expands terms as x = end + side*t, or as x = -side/t if there is no end.

    The other variables lie in `domain`. With a `reach`, the remainder's interval holds for all
    0 < t <= reach. Without one, the remainder is only known to be of its monomial's order at each point.
    Either way the expansion is valid only where the facts in `needs` hold.
    """

    def __init__(
        self, x: str, end: Term | None, side: int, domain: Domain, length: int, reach: arb | None = None
    ) -> None:
        super().__init__(domain, reach)
        self.x, self.length = x, length
        self.needs: list[Fact] = []
        step = Expansion(((((1, -ONE if end else ONE),), lift(side if end else -side)),))
        self.known = {variable(x): self.add(constant(end or ZERO), step)}

    # Arithmetic

    def relative(self, series: Expansion, scale: Monomial) -> Interval:
        """The range of a series over a monomial that is at least as large as its terms."""
        return self._fold(series.terms, [series.rest] if series.rest else [], scale)

    def _fold(
        self, terms: Iterable[tuple[Monomial, Term]], rests: list[tuple[Monomial, Interval]], scale: Monomial
    ) -> Interval:
        if self.reach is None:
            return LINE
        result = Interval(NOUGHT, NOUGHT)
        for monomial, size in [*[(m, self.domain.range(c)) for m, c in terms], *rests]:
            spend(25)
            result = result.plus(size.times(self.height(self.product(monomial, scale, -1))))
        return result

    def _gather(
        self, terms: Iterable[tuple[Monomial, Term]], rests: list[tuple[Monomial, Interval]]
    ) -> Expansion:
        groups: dict[Monomial, list[Term]] = {}
        for monomial, c in terms:
            if monomial not in groups:  # the same monomial may be written differently
                monomial = next(
                    (known for known in groups if not self.product(known, monomial, -1)), monomial
                )
            groups.setdefault(monomial, []).append(c)
        by_size = functools.cmp_to_key(self.compare)
        scale = max((monomial for monomial, _ in rests), key=by_size, default=None)
        kept: list[tuple[Monomial, Term]] = []
        dropped = []
        for monomial in sorted(groups, key=by_size, reverse=True):
            c = total(groups[monomial])
            if scale is not None and self.compare(monomial, scale) <= 0:
                dropped.append((monomial, c))
            elif (c := self.tidy(c)) is not ZERO:
                if len(kept) < self.length:
                    kept.append((monomial, c))
                else:
                    scale = monomial
                    dropped.append((monomial, c))
        return Expansion(tuple(kept), None if scale is None else (scale, self._fold(dropped, rests, scale)))

    def add(self, *parts: Expansion) -> Expansion:
        return self._gather([term for s in parts for term in s.terms], [s.rest for s in parts if s.rest])

    def multiply(self, a: Expansion, b: Expansion) -> Expansion:
        rests = []
        for rest, other in ((a.rest, b), (b.rest, Expansion(a.terms))):
            if rest and (lead := _lead(other)) is not None:
                rests.append((self.product(rest[0], lead), rest[1].times(self.relative(other, lead))))
        return self._gather([(self.product(m, n), c * d) for m, c in a.terms for n, d in b.terms], rests)

    def scale(self, series: Expansion, c: Term, monomial: Monomial = CONSTANT) -> Expansion:
        return self.multiply(series, Expansion(((monomial, c),)))

    def _polynomial(self, coefficients: Sequence[Term], last: Interval, u: Expansion) -> Expansion:
        """sum of coefficients[k] * u^k, and one more power of u times a number in `last`."""
        result = Expansion((), (CONSTANT, last))
        for c in reversed(coefficients):
            result = self.add(constant(c), self.multiply(result, u))
        return result

    def _taylor(self, f: Term, centre: Term, u: Expansion, entire: bool) -> Expansion:
        """f(centre + u) for small u, with Lagrange's remainder. f is entire, or analytic for z > 0."""
        coefficients, f = _coefficients(f, centre, self.length)
        shift = self.relative(u, CONSTANT)
        span = self.domain.range(centre).plus(Interval(min(shift.low, NOUGHT), max(shift.high, NOUGHT)))
        return self._polynomial(coefficients, enclose(f, {Z: span}) if entire or span.low > 0 else LINE, u)

    # Functions

    def expand(self, term: Term) -> Expansion:
        if self.x not in term.variables:
            return constant(term)
        if term not in self.known:
            self.known[term] = self._apply(term, [self.expand(arg) for arg in term.args])
        return self.known[term]

    def _apply(self, term: Term, args: list[Expansion]) -> Expansion:
        pairs, u = zip(args, term.weights, strict=False), args[0]
        match term.op:
            case "sum":
                return self.add(*[self.scale(arg, lift(weight)) for arg, weight in pairs])
            case "product":
                return functools.reduce(self.multiply, [self.power(arg, weight) for arg, weight in pairs])
            case "log":
                return self.log(u)
            case "exp":
                return self.exp(u)
            case "max":
                gap = self.add(u, self.scale(args[1], -ONE))
                side = sign(self._leading(gap)[1], self.domain)
                if not side or (self.reach is not None and not self.positive(self.scale(gap, lift(side)))):
                    raise Rejected("the larger argument is not known")
                return u if side > 0 else args[1]
            case "pow":
                raise Rejected("a power's base may be 0")
        if term.integrand or term.op in SPECIAL:
            return self._at_inner_point(term, u)
        if term.op not in ("sin", "cos", "atan", "erfc", "psi"):
            raise Rejected(f"no expansion is known for {term.op}")
        lead = _lead(u)
        if lead is not None and self.compare(lead, CONSTANT) > 0:
            return self._at_infinity(term, u)
        _, centre, small = self._parts(u)
        if term.op == "psi":
            order = int(term.weights[0].p)
            if centre is ZERO:
                step = (
                    self.log(u)
                    if order < 0
                    else self.scale(self.power(u, -fmpq(order + 1)), psi_step(order, ONE))
                )
                return self.add(self._taylor(psi(order, Z), ONE, small, False), self.scale(step, -ONE))
            self.needs.append(Fact(centre, True))
        return self._taylor(rebuild(term, [Z]), centre, small, term.op != "psi")

    def _at_inner_point(self, term: Term, u: Expansion) -> Expansion:
        """A function of which only derivatives are known. A finite Taylor series shows that it is smooth."""
        (large, centre, small), f = self._parts(u), rebuild(term, [Z])
        if large.terms or centre.variables:
            raise Rejected(f"{term.op} is expanded only at a fixed point")
        span = self.domain.range(centre)
        if self.reach is not None:
            span = span.plus(self.relative(small, CONSTANT))
        ball = span.low.union(span.high).union(value(centre, {}))
        last, coefficients = (
            taylor(f, Z.name, ball, self.length + 2)[-1],
            _coefficients(f, centre, self.length)[0],
        )
        return self._polynomial(coefficients, Interval.around(last), small)

    def positive(self, series: Expansion) -> bool:
        """Whether the series is positive all the way to `reach`, by Horner's scheme over its monomials."""
        rest = series.rest
        for monomial, c in reversed(series.terms):
            rest = monomial, self._fold([(monomial, c)], [rest] if rest else [], monomial)
        return rest is not None and rest[1].positive()

    def _leading(self, u: Expansion) -> tuple[Monomial, Term]:
        if not u.terms:
            raise Rejected("every known term cancels")
        return u.terms[0]

    def _parts(self, u: Expansion) -> tuple[Expansion, Term, Expansion]:
        """The growing terms, the constant, and what tends to 0."""
        if u.rest and self.compare(u.rest[0], CONSTANT) >= 0:
            raise Rejected("the remainder is not small")
        large, small = (tuple(t for t in u.terms if self.compare(t[0], CONSTANT) == side) for side in (1, -1))
        return Expansion(large), dict(u.terms).get(CONSTANT, ZERO), Expansion(small, u.rest)

    def _factor(self, u: Expansion, signed: bool) -> tuple[Monomial, Term, Expansion]:
        """u as monomial * c * (1 + small), where c is positive if `signed` and otherwise not 0."""
        monomial, c = self._leading(u)
        self.needs.append(Fact(c if signed else c**2, True))
        return (
            monomial,
            c,
            self.scale(Expansion(u.terms[1:], u.rest), 1 / c, self.product(CONSTANT, monomial, -1)),
        )

    def power(self, u: Expansion, exponent: fmpq) -> Expansion:
        if exponent.q == 1 and 0 < exponent <= 8:
            return functools.reduce(self.multiply, [u] * int(exponent.p))
        monomial, c, small = self._factor(u, exponent.q != 1)
        raised = tuple((base, weight * exponent) for base, weight in monomial)
        return self.scale(self._taylor(Z**exponent, ONE, small, False), c**exponent, raised)

    def log(self, u: Expansion) -> Expansion:
        monomial, c, small = self._factor(u, True)
        large = Expansion(tuple((as_monomial(base), weight) for base, weight in monomial))
        return self.add(large, constant(log(c)), self._taylor(log(Z), ONE, small, False))

    def exp(self, u: Expansion) -> Expansion:
        large, centre, small = self._parts(u)
        monomial = tuple((as_base(m), c) for m, c in large.terms)
        return self.scale(self._taylor(exp(Z), ZERO, small, True), exp(centre), monomial)

    def _at_infinity(self, term: Term, u: Expansion) -> Expansion:
        """For real arguments, each classical series below errs by a fraction of its first omitted term."""
        if term.op in ("sin", "cos"):
            return Expansion((), (CONSTANT, Interval(arb(-1), arb(1))))
        side = sign(self._leading(u)[1], self.domain)
        u = self.scale(u, lift(side))
        if not side or (side < 0 and term.op == "psi") or (self.reach is not None and not self.positive(u)):
            raise Rejected("the sign of a large argument is not known")
        inverse, count = self.power(u, fmpq(-1)), self.length // 2 + 1

        def enveloped(coefficients: list[fmpq], power: int) -> Expansion:
            omitted = Interval.around(arb(coefficients[-1])).times(Interval(NOUGHT, arb(1)))
            body = self._polynomial(
                [lift(c) for c in coefficients[:-1]], omitted, self.power(inverse, fmpq(2))
            )
            return self.multiply(body, self.power(inverse, fmpq(power)))

        if term.op == "atan":
            tail = enveloped([fmpq((-1) ** (k + 1), 2 * k + 1) for k in range(count + 1)], 1)
            return self.scale(self.add(constant(PI / 2), tail), lift(side))
        if term.op == "erfc":
            ratio = enveloped([fmpq(math.prod(range(1, 2 * k, 2)), (-2) ** k) for k in range(count + 1)], 1)
            tail = self.multiply(self.exp(self.scale(self.multiply(u, u), -ONE)), ratio)
            return self.add(constant(lift(1 - side)), self.scale(tail, side / PI**HALF))
        if term.op != "psi":
            raise Rejected(f"no expansion at infinity is known for {term.op}")
        # Stirling's series, differentiated term by term.
        order, main = int(term.weights[0].p), (Z - HALF) * log(Z) - Z + log(2 * PI) / 2
        for _ in range(order + 1):
            main = derivative(main, Z.name)
        corrections = [
            fmpq.bernoulli(k) * fmpq((-1) ** (order + 1) * math.factorial(k + order - 1), math.factorial(k))
            for k in range(2, 2 * count + 3, 2)
        ]
        return self.add(self._compose(main, u), enveloped(corrections, order + 2))

    def _compose(self, f: Term, u: Expansion) -> Expansion:
        if f is Z or not f.variables:
            return u if f is Z else constant(f)
        return self._apply(f, [self._compose(arg, u) for arg in f.args])


@cached
def _coefficients(f: Term, centre: Term, degree: int) -> tuple[tuple[Term, ...], Term]:
    """Taylor's coefficients up to the degree, and the next one as a function of the centre."""
    coefficients = []
    for k in range(degree + 1):
        coefficients.append(put(f, Z.name, centre))
        f = derivative(f, Z.name) / (k + 1)
    return tuple(coefficients), f


def _lead(series: Expansion) -> Monomial | None:
    return series.terms[0][0] if series.terms else series.rest[0] if series.rest else None


@cached
def limit(term: Term, x: str, end: Term | None, side: int, domain: Domain) -> tuple[Term, bool, list[Fact]]:
    """(c, infinite, needs): where the needs hold, the limit is c; or, if infinite and c > 0, it is +inf."""
    for length in (2, 4, 7):
        expander = Expander(x, end, side, domain, length)
        try:
            series = expander.expand(term)
            if series.terms and expander.compare(series.terms[0][0], CONSTANT) > 0:
                return series.terms[0][1], True, expander.needs
            return expander._parts(series)[1], False, expander.needs
        except Rejected:
            continue
    if term.op == "sum" and len(term.args) > 1:  # summands may vanish at rates that cannot be ordered
        parts = [limit(part * weight, x, end, side, domain) for part, weight in summands(term)]
        if not any(infinite for _, infinite, _ in parts):
            return total(height for height, _, _ in parts), False, [f for _, _, needs in parts for f in needs]
    raise Rejected("the limit was not found")
