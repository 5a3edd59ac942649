"""A term as a quotient of polynomials in its atoms, which FLINT cancels and factors exactly."""

import math
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from verify.prover.kernel.terms import (
    UNIT,
    Pairs,
    Rejected,
    Term,
    add,
    factors,
    lift,
    make,
    multiply,
    summands,
)
from verify.prover.work import cached, spend

MAX_DEGREE = 120
MAX_TERMS = 2500
MAX_ATOMS = 40
Polynomial = Any


def _powers(term: Term) -> Pairs:
    """One level of a term as a product of powers: exp(2a + b) is exp(a)^2 exp(b)."""
    if term.op == "exp":
        return [(make("exp", (part,)), weight) for part, weight in summands(term.args[0])]
    return list(zip(term.args, term.weights, strict=True)) if term.op == "product" else [(term, UNIT)]


class Ring:
    """Each generator is a power of an atom: a variable, a function value, or the base of a root."""

    def __init__(self, term: Term) -> None:
        self._exponents: dict[Term, list[fmpq]] = {}
        self._seen: set[Term] = set()
        self._collect(term)
        self._places: dict[tuple[Term, fmpq], tuple[int, int]] = {}
        roots: dict[tuple[Term, fmpq], int] = {}
        # Outer atoms come first, so that dividing by a relation lowers the outer one.
        for base in sorted(self._exponents, key=lambda t: (t.size, t.op == "sin", t.key), reverse=True):
            exponents = self._exponents[base]
            unit = fmpq(math.gcd(*[int(e.p) for e in exponents]), math.lcm(*[int(e.q) for e in exponents]))
            if base.op != "exp" and unit.q <= MAX_DEGREE >= unit.p:
                unit = fmpq(1, unit.q)
            if max(abs(e) for e in exponents) > MAX_DEGREE * unit:
                units = [fmpq(1, e.q) if abs(e.p) <= 8 else abs(e) for e in exponents]
            else:
                units = [unit] * len(exponents)
            for exponent, own in zip(exponents, units, strict=True):
                self._places[base, exponent] = (
                    roots.setdefault((base, own), len(roots)),
                    int((exponent / own).p),
                )
        if len(roots) > MAX_ATOMS:
            raise Rejected("the algebra is too large")
        self._roots = list(roots)
        self.atoms = [base**unit for base, unit in roots]
        self.context = fmpq_mpoly_ctx.get(("g", max(len(roots), 1)), "lex")
        self.one, self.generators = self.context.constant(1), self.context.gens()
        self._done: dict[Term, tuple[Polynomial, Polynomial]] = {}
        self.numerator, self.denominator = self._reduced(*self._convert(term))

    def _collect(self, term: Term) -> None:
        if term in self._seen or term.op == "number":
            return
        self._seen.add(term)
        spend(10)
        if term.op == "sum":
            for part in term.args:
                self._collect(part)
            return
        for base, exponent in _powers(term):
            compound = base.op in ("sum", "product") or (base.op == "exp" and term.op == "product")
            if compound:
                self._collect(base)
            if not compound or exponent.q != 1 or abs(exponent) > MAX_DEGREE:
                self._exponents.setdefault(base, []).append(exponent)

    def _convert(self, term: Term) -> tuple[Polynomial, Polynomial]:
        if term.op == "number":
            return self.one * term.weights[0], self.one
        if term not in self._done:
            top, bottom = self.one * int(term.op != "sum"), self.one
            for part, weight in summands(term) if term.op == "sum" else _powers(term):
                if term.op == "sum":
                    a, b = self._convert(part)
                    if b.is_one() and bottom.is_one():
                        top += a * weight
                        continue
                    common = bottom.gcd(b)
                    top = times(top, b / common) + times(a, bottom / common) * weight
                    bottom = times(bottom, b / common)
                    continue
                if (part, weight) in self._places:
                    index, count = self._places[part, weight]
                    a, b = self.generators[index], self.one
                else:
                    (a, b), count = self._convert(part), int(weight.p)
                a, b = (a, b) if count > 0 else (b, a)
                top, bottom = _times_power(top, a, abs(count)), _times_power(bottom, b, abs(count))
            if bottom.is_zero():
                raise Rejected("a division by zero")
            self._done[term] = top, bottom
        return self._done[term]

    def _reduced(self, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
        """Cancel, and use that a root's power is its base and that sin^2 + cos^2 = 1."""
        relations = []
        for (base, unit), g in zip(self._roots, self.generators, strict=False):
            if base.op in ("sum", "product", "number") and unit.p == 1 and unit.q <= MAX_DEGREE:
                a, b = self._convert(base)
                relations.append(g ** int(unit.q) * b - a)
            elif (
                base.op == "sin" and unit == 1 and (partner := (make("cos", base.args), UNIT)) in self._roots
            ):
                relations.append(g**2 + self.generators[self._roots.index(partner)] ** 2 - 1)
        for relation in [None, *relations]:
            if relation is not None:
                top, bottom = _remainder(top, relation), _remainder(bottom, relation)
            if bottom.is_zero():
                raise Rejected("a division by zero")
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return top, bottom

    def term(self, polynomial: Polynomial) -> Term:
        return add(
            (multiply([(a, fmpq(n)) for a, n in zip(self.atoms, powers, strict=False) if n]), coefficient)
            for powers, coefficient in polynomial.terms()
        )


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    spend(3 + len(a) * len(b) // 10)
    product = a * b
    if len(product) > MAX_TERMS or product.total_degree() > 4 * MAX_DEGREE:
        raise Rejected("the algebra is too large")
    return product


def _times_power(product: Polynomial, base: Polynomial, count: int) -> Polynomial:
    if len(base) == 1 and count <= 4 * MAX_DEGREE:
        return product if base.is_one() else times(product, base**count)
    for _ in range(count):
        product = times(product, base)
    return product


def _remainder(polynomial: Polynomial, relation: Polynomial) -> Polynomial:
    depth = max(polynomial.total_degree(), 0) // 2
    if len(polynomial) * math.comb(depth + len(relation) - 2, depth) > 1000 * MAX_TERMS:
        return polynomial
    return times(polynomial % relation, relation.context().constant(1))


@cached
def ring(term: Term) -> Ring:
    return Ring(term)


@cached
def factored(term: Term) -> Term:
    """The term as a product of powers of irreducible polynomials, or unchanged if that is too much work."""
    if not term.args:
        return term
    scale, pairs = factors(term)
    if all(power.q == 1 for _, power in pairs) and any(b.op == "sum" and abs(p) > 4 for b, p in pairs):
        return lift(scale) * multiply(
            (factored(base), power) for base, power in pairs
        )  # never multiplied out
    try:
        algebra = ring(term)
    except Rejected:
        return term
    scale, pairs = UNIT, []
    for polynomial, sign in ((algebra.numerator, 1), (algebra.denominator, -1)):
        cost = len(polynomial) * max(int(polynomial.total_degree()), 1)
        spend(40 + 3 * cost)
        content, parts = polynomial.factor() if cost < 10_000 else (UNIT, [(polynomial, 1)])
        scale *= content**sign
        pairs += [(algebra.term(part), fmpq(sign * count)) for part, count in parts]
    return add([(multiply(pairs), scale)])


@cached
def expanded(term: Term) -> Term:
    """The term as a sum, each summand over the common denominator."""
    try:
        algebra = ring(term)
    except Rejected:
        return term
    bottom = factored(algebra.term(algebra.denominator))
    return add((part / bottom, weight) for part, weight in summands(algebra.term(algebra.numerator)))
