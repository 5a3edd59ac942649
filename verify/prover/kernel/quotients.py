"""Several terms multiplied out in one ring of polynomials, without factoring or cancelling."""

import math
from collections.abc import Iterable

from flint import fmpq, fmpq_mpoly_ctx

from verify.prover.kernel.goals import require
from verify.prover.kernel.polynomials import Polynomial
from verify.prover.kernel.terms import Term
from verify.prover.work import spend

MAX_DEGREE = 200
MAX_TERMS = 30_000
MAX_GENERATORS = 40
Quotient = tuple[Polynomial, Polynomial]


class Quotients:
    """Wherever the terms are defined, each equals its quotient, whose denominator is not 0 there.

    The first generators are the `roots`: for base^(1/q) with base = a/b, that is b * base^(1/q). The others
    are the `atoms`: variables, and whatever else is neither a number, a sum nor a product.
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        orders: dict[Term, int] = {}
        seen, pending = set[Term](), list(terms)
        while pending:
            if (term := pending.pop()) not in seen:
                seen.add(term)
                spend(2 + len(term.args))
                pending += term.args if term.op in ("sum", "product") else ()
                for base, power in zip(term.args, term.weights, strict=True) if term.op == "product" else ():
                    if power.q != 1:
                        orders[base] = math.lcm(orders.get(base, 1), int(power.q))
        # Outer roots come first, so that dividing by a root's relation lowers that root.
        self.roots = dict(sorted(orders.items(), key=lambda pair: pair[0].key, reverse=True))
        atoms = [term for term in seen if term.op not in ("number", "sum", "product")]
        self.atoms = sorted(atoms, key=lambda atom: (atom.name, atom.key))
        count = len(self.roots) + len(self.atoms)
        require(count <= MAX_GENERATORS and all(order <= MAX_DEGREE for order in orders.values()))
        self.context = fmpq_mpoly_ctx.get(("g", max(count, 1)), "lex")
        self.one, generators = self.context.constant(1), self.context.gens()
        self._radicals = dict(zip(self.roots, generators, strict=False))
        self._done = {a: (g, self.one) for a, g in zip(self.atoms, generators[len(orders) :], strict=False)}
        self._powers: dict[tuple[Term, int], Quotient] = {}

    def quotient(self, term: Term) -> Quotient:
        if term.op == "number":
            return self.one * term.weights[0], self.one
        if term not in self._done:
            result = self.one * int(term.op == "product"), self.one
            for part, weight in zip(term.args, term.weights, strict=True):
                if term.op == "sum":
                    result = self.plus(result, self.quotient(part), weight)
                    continue
                result = _multiplied(result, self._power(part, int(weight.floor())))
                for _ in range(int((weight - weight.floor()) * self.roots.get(part, 0))):
                    result = _multiplied(result, (self._radicals[part], self.quotient(part)[1]))
            self._done[term] = result
        return self._done[term]

    def product(self, powers: Iterable[tuple[Term, int]]) -> Quotient:
        result = self.one, self.one
        for base, count in powers:
            result = _multiplied(result, self._power(base, count)) if count else result
        return result

    def _power(self, base: Term, count: int) -> Quotient:
        if (base, count) not in self._powers:
            top, bottom = self.quotient(base)[:: -1 if count < 0 else 1]
            require(not bottom.is_zero())
            self._powers[base, count] = raised(top, abs(count)), raised(bottom, abs(count))
        return self._powers[base, count]

    def plus(self, first: Quotient, second: Quotient, weight: fmpq) -> Quotient:
        """first + weight * second."""
        (a, b), (c, d) = first, second
        spend(4 + (len(a) + len(c)) // 16)
        if b == d:
            return a + c * weight, b
        spend(20 + len(b) + len(d))
        common = b.gcd(d)
        return times(a, d / common) + times(c, b / common) * weight, times(b, d / common)

    def relations(self) -> list[Polynomial]:
        """For each root, a polynomial that is 0 because the root's power is its base."""
        found = []
        for base, order in self.roots.items():
            top, bottom = self.quotient(base)
            found.append(self._radicals[base] ** order - times(top, raised(bottom, order - 1)))
        return found

    def reduced(self, polynomial: Polynomial, equations: Iterable[Term] = ()) -> Polynomial:
        """A polynomial with the same value wherever the equations are 0."""
        divisors = self.relations()
        for equation in equations:
            divisors.append(remainder(self.quotient(equation)[0], divisors))
        return remainder(polynomial, divisors)


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    require(len(a) * len(b) <= 300 * MAX_TERMS and a.total_degree() + b.total_degree() <= MAX_DEGREE)
    spend(3 + len(a) * len(b) // 25)
    product = a * b
    require(len(product) <= MAX_TERMS)
    return product


def raised(polynomial: Polynomial, count: int) -> Polynomial:
    require(count <= MAX_DEGREE)
    if count < 2:
        return polynomial**count
    half = raised(polynomial, count // 2)
    return times(times(half, half), polynomial ** (count % 2))


def remainder(polynomial: Polynomial, divisors: Iterable[Polynomial]) -> Polynomial:
    for divisor in divisors:
        if not divisor.is_zero():
            lead = zip(polynomial.degrees(), divisor.monomial(0), strict=True)
            depth = max(min([int(degree // own) for degree, own in lead if own], default=0), 0)
            growth = math.comb(depth + max(len(divisor) - 2, 0), depth)  # the most that one term can give
            require(growth <= MAX_TERMS and growth * len(polynomial) <= 300 * MAX_TERMS)
            spend(3 + len(polynomial) * (1 + depth) * len(divisor) // 25)
            polynomial %= divisor
    return polynomial


def _multiplied(first: Quotient, second: Quotient) -> Quotient:
    return times(first[0], second[0]), times(first[1], second[1])
