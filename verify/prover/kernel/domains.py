"""Sets of points cut out by inequalities, and the signs that can be read off them at once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from flint import fmpq

from verify.prover.kernel.balls import constant_sign, exact
from verify.prover.kernel.intervals import INF, LINE, Box, Interval, enclose
from verify.prover.kernel.polynomials import Polynomial, Ring, ring, times
from verify.prover.kernel.terms import ZERO, Rejected, Term, factors, linear, summands, variable
from verify.prover.work import cached, spend


class Fact(NamedTuple):
    """The term is defined and is >= 0, or > 0 if strict."""

    term: Term
    strict: bool

    def opposite(self) -> Fact:
        return Fact(-self.term, not self.strict)


class Bound(NamedTuple):
    """A fact solved for x: side * (x - end) >= 0, where `end` is free of x."""

    end: Term
    side: int
    fact: Fact


@dataclass(frozen=True)
class Domain:
    facts: tuple[Fact, ...] = ()
    integers: frozenset[str] = frozenset()

    @cached_property
    def variables(self) -> list[str]:
        return sorted({x for fact in self.facts for x in fact.term.variables})

    @cached_property
    def box(self) -> Mapping[Term, Interval]:
        """Intervals that contain the domain."""
        box: Box = {}
        for _ in range(3 if any(len(f.term.variables) > 1 for f in self.facts) else 1):
            known = dict(box)
            for x in self.variables:
                for end, side, fact in _solve(self.facts, x, known):
                    reach = enclose(end * side, known)
                    ray = Interval(reach.low, INF, reach.low_open or fact.strict, True)
                    box[variable(x)] = box.get(variable(x), LINE).meet(ray if side > 0 else ray.negated())
        return MappingProxyType(box)

    @cached_property
    def _ranges(self) -> Box:
        return dict(self.box)

    def range(self, term: Term) -> Interval:
        return enclose(term, self._ranges)

    def bounds(self, x: str) -> list[Bound]:
        return _solve(self.facts, x, self._ranges)

    def end(self, x: str, side: int) -> Bound | None:
        """A constant bound on x, from below if side is 1."""
        return next((b for b in self.bounds(x) if b.side == side and not b.end.variables), None)


@cached
def _root(term: Term, x: str) -> tuple[Term, Term] | None:
    line = linear(term, x)
    return None if line is None or line[0] is ZERO else (line[0], -line[1] / line[0])


def _solve(facts: tuple[Fact, ...], x: str, box: Box) -> list[Bound]:
    bounds = []
    for fact in facts:
        if x in fact.term.variables and (root := _root(fact.term, x)):
            slope = enclose(root[0], box)
            if slope.positive() or slope.negated().positive():
                bounds.append(Bound(root[1], 1 if slope.positive() else -1, fact))
    return bounds


def sign(term: Term, domain: Domain, strict: bool = True) -> int:
    """1 or -1 if the term evidently has that sign (or is zero, unless strict); otherwise 0."""
    return 1 if evident(term, strict, domain) else -1 if evident(-term, strict, domain) else 0


@cached
def evident(term: Term, strict: bool, domain: Domain) -> bool:
    """Whether term >= 0 (> 0 if strict) follows without search."""
    reach = domain.range(term)
    if reach.positive(strict) or reach.high < 0:
        return reach.positive(strict)
    if not term.variables:
        return constant_sign(term) in ((1,) if strict else (0, 1))
    scale, parts = factors(term)
    if len(summands(term)) == 1 and (len(parts) > 1 or parts[0][1] != 1):
        for base, exponent in parts:
            even = exponent.p % 2 == 0 or exponent.q != 1
            if not even or (strict and exponent > 0):
                side = sign(base, domain, strict and exponent > 0)
                scale *= abs(side) if even else side
        if scale > 0:
            return True
    weights = dict(summands(term))
    for fact in domain.facts:
        for part, weight in summands(fact.term):
            if part.variables and (ratio := weights.get(part, 0) / weight) > 0:
                if domain.range(term - fact.term * ratio).positive(strict and not fact.strict):
                    return True
                break
    try:
        return len(weights) > 1 and term.size < 400 and _by_coefficients(ring(term), strict, domain)
    except Rejected:
        return False


def _by_coefficients(algebra: Ring, strict: bool, domain: Domain) -> bool:
    """Map each atom's range onto (0, inf); a polynomial with positive coefficients is then positive."""
    sides = []
    ends = [_ends(atom, domain) for atom in algebra.atoms]
    for polynomial in (algebra.numerator, algebra.denominator):
        for index, (low, high, _) in enumerate(ends):
            polynomial = _to_half_line(polynomial, index, low, high)
        sides.append({1 if c > 0 else -1 for c in polynomial.coeffs()})
    if len(sides[0] | sides[1]) != 1:
        return False
    # The inside of the box is covered, and its faces follow by continuity, though not strictly.
    return not strict or (bool(sides[0]) and all(is_open for _, _, is_open in ends))


def _ends(atom: Term, domain: Domain) -> tuple[fmpq | None, fmpq | None, bool]:
    reach = domain.range(atom)
    ends, is_open = [], True
    for side, end, end_open in ((1, reach.low, reach.low_open), (-1, reach.high, reach.high_open)):
        bound = domain.end(atom.name, side) if atom.op == "variable" else None
        if bound and bound.end.rational is not None and abs(end - bound.end.rational) < 1e-30:
            ends.append(bound.end.rational)
            is_open &= bound.fact.strict
        elif end.is_finite():
            # Rounded outwards, to keep the coefficients short.
            scaled = exact(end) * side * 2**40
            ends.append(fmpq(scaled.floor(), side * 2**40))
            is_open &= end_open or scaled.q != 1
        else:
            ends.append(None)
    if ends[0] is not None and ends[1] is not None and ends[0] >= ends[1]:
        raise Rejected
    return ends[0], ends[1], is_open


def _to_half_line(polynomial: Polynomial, index: int, low: fmpq | None, high: fmpq | None) -> Polynomial:
    context = polynomial.context()
    g, one, degree = context.gen(index), context.constant(1), int(polynomial.degrees()[index])
    if degree <= 0:
        return polynomial
    if low is None and high is None:
        raise Rejected
    top, bottom = (
        (high - g, one) if low is None else (low + g, one) if high is None else (low + high * g, 1 + g)
    )
    spend(20 + 2 * len(polynomial))
    result, scale = one * 0, one
    for k in range(degree, -1, -1):
        coefficient, polynomial = divmod(polynomial, g**k)
        result, scale = times(result, top) + times(coefficient, scale), times(scale, bottom)
    return result
