"""A goal as homogeneous polynomials in coordinates of its own, and the way back to a step of proof."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.polynomials import Polynomial
from verify.prover.kernel.quotients import Quotients
from verify.prover.kernel.squares import Squares
from verify.prover.kernel.terms import ONE, ZERO, Term, add, multiply, subterms
from verify.prover.search.plans import Move
from verify.prover.work import cached, spend

Exponents = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Constraint:
    """A polynomial that is >= 0 (> 0 if strict), and a term that has its value on the domain."""

    polynomial: Polynomial
    term: Term
    strict: bool

    @property
    def degree(self) -> int:
        return int(self.polynomial.total_degree())


class Summand(NamedTuple):
    """coefficient * the product of the weights * root^2."""

    coefficient: fmpq
    weights: tuple[Constraint, ...]
    root: Polynomial


@dataclass(frozen=True, eq=False)
class System:
    """On the domain, `target` is the goal's term times the multipliers. Each coordinate has a `meaning`."""

    target: Polynomial
    strict: bool
    meanings: tuple[Term, ...]
    constraints: tuple[Constraint, ...]
    equations: tuple[Polynomial, ...]
    multipliers: tuple[Term, ...]
    given_equations: tuple[Term, ...]
    squared: bool = False  # whether the coordinates stand for squares

    @property
    def degree(self) -> int:
        return max(int(self.target.total_degree()), 0)

    @cached_property
    def one(self) -> Polynomial:
        return self.target.context().constant(1)

    @cached_property
    def coordinates(self) -> tuple[Polynomial, ...]:
        return tuple(self.target.context().gens())

    @cached_property
    def signs(self) -> dict[int, Constraint]:
        """The coordinates that are >= 0."""
        ranked = sorted(self.constraints, key=lambda c: c.strict)
        return {i: c for c in ranked for i, u in enumerate(self.coordinates) if c.polynomial == u}

    @cached_property
    def others(self) -> list[Constraint]:
        """The constraints that the signs of the coordinates do not imply."""
        return [c for c in self.constraints if not self.plain(c.polynomial)]

    def plain(self, polynomial: Polynomial) -> bool:
        """Whether each monomial is >= 0."""
        spend(2 + len(polynomial))
        free = [i for i in range(len(self.meanings)) if i not in self.signs]
        return all(c > 0 for c in polynomial.coeffs()) and not any(
            powers[i] % 2 for i in free for powers in polynomial.monoms()
        )

    def product(self, weights: Sequence[Constraint]) -> Polynomial:
        return math.prod([weight.polynomial for weight in weights], start=self.one)

    def positives(self, degree: int) -> list[tuple[Constraint, ...]]:
        """Some products of strict constraints that have this degree."""
        strict = [c for c in self.constraints if c.strict and c.degree]
        lines = [c for c in self.signs.values() if c.strict]
        found = list(itertools.islice(itertools.combinations_with_replacement(lines, degree), 40))
        for first, second in itertools.product(strict, repeat=2):
            count, left = divmod(degree - first.degree, second.degree)
            found += [(first, *[second] * count)] if count >= 0 and not left else []
        return list({frozenset((c, row.count(c)) for c in row): row for row in found}.values())

    def mapped(self, change: Callable[[Polynomial], Polynomial], meanings: Sequence[Term]) -> System:
        return replace(
            self,
            target=change(self.target),
            meanings=tuple(meanings),
            constraints=tuple(replace(c, polynomial=change(c.polynomial)) for c in self.constraints),
            equations=tuple(map(change, self.equations)),
        )

    def term(self, polynomial: Polynomial) -> Term:
        return as_term(polynomial, self.meanings)

    def step(self, summands: list[Summand], multiplier: list[Summand] | None = None) -> Move | None:
        """The step that writes the target, times the multiplier's sum, as the sum of the summands."""
        rule = self._rule(summands, self.strict)
        if rule is None:
            return None
        rule = replace(rule, multipliers=self.multipliers, equations=self.given_equations)
        if multiplier is None:
            return Move(rule)
        if (positive := self._rule(multiplier, True)) is None:
            return None
        whole = add(
            (multiply([*[(w.term, fmpq(1)) for w in s.weights]]) * self.term(s.root) ** 2, s.coefficient)
            for s in multiplier
        )
        return Move(replace(rule, multipliers=(whole, *self.multipliers)), 0, (None, Move(positive)))

    def _rule(self, summands: list[Summand], strict: bool) -> Squares | None:
        rest = ZERO
        if strict:
            sure = (s for s in summands if s.root.is_constant() and all(w.strict for w in s.weights))
            if (first := next(sure, None)) is None:
                return None
            scale = first.coefficient * first.root.leading_coefficient() ** 2
            rest = multiply((w.term, fmpq(1)) for w in first.weights) * scale
            summands = [s for s in summands if s is not first]
        facts = tuple(dict.fromkeys(w.term for s in summands for w in s.weights if w.term is not ONE))
        parts = [
            (s.coefficient, tuple(map([w.term for w in s.weights].count, facts)), self.term(s.root))
            for s in summands
        ]
        return Squares(facts=facts, parts=tuple(parts), rest=rest)


def as_term(polynomial: Polynomial, meanings: Sequence[Term]) -> Term:
    spend(10 * len(polynomial))
    return add((_monomial(tuple(meanings), exponents(powers)), c) for powers, c in polynomial.terms())


@cached
def _monomial(meanings: tuple[Term, ...], powers: Exponents) -> Term:
    return multiply((meaning, fmpq(n)) for meaning, n in zip(meanings, powers, strict=False) if n)


def exponents(powers: Sequence[int]) -> Exponents:
    return tuple(map(int, powers))


def is_algebraic(term: Term) -> bool:
    return all(node.op in ("number", "variable", "sum", "product") for node in subterms(term))


def equations_of(domain: Domain) -> list[Term]:
    """One side of each equation, the simplest first."""
    found: list[Term] = []
    for term, strict in domain.facts:
        if not strict and Fact(-term, False) in domain.facts and -term not in found:
            found.append(term)
    return found


def generators_of(algebra: Quotients) -> list[Term]:
    """What the generators stand for."""
    meanings = [*algebra.roots, *algebra.atoms]
    for index, (base, order) in reversed(list(enumerate(algebra.roots.items()))):
        meanings[index] = base ** fmpq(1, order) * as_term(algebra.quotient(base)[1], meanings)
    return meanings
