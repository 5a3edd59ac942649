"""Quotients of polynomials in the parameters, in lowest terms, and linear equations over them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from verify.formula.tree import Node, negated, number
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.normal import Polynomial, is_zero, normal, order, tree
from verify.prover.kernel.statements.trees import ONE, ZERO, raised
from verify.prover.work import spend

LONGEST = 600


@dataclass(frozen=True)
class Quotient:
    top: Any
    bottom: Any

    @staticmethod
    def of(top: Any, bottom: Any) -> Quotient:
        spend(12 + len(top) * len(bottom) // 4)
        require(len(top) + len(bottom) < LONGEST and not bottom.is_zero())
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return Quotient(top / common, bottom / common)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __add__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + Quotient(-other.top, other.bottom) if other else self

    def __mul__(self, other: Quotient) -> Quotient:
        if not (self and other):
            return other if self else self
        return Quotient.of(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Quotient) -> Quotient:
        return self * Quotient(other.bottom, other.top)


class Field:
    """Each generator is an atom or one of its roots."""

    def __init__(self, polynomials: Iterable[Polynomial]) -> None:
        self._roots: dict[Node, int] = {}
        for p in polynomials:
            self._collect(p)
        self._atoms = sorted(self._roots, key=order)
        self._context = fmpq_mpoly_ctx.get(("p", max(len(self._atoms), 1)), "lex")
        self._generators = dict(zip(self._atoms, self._context.gens(), strict=False))

    def _collect(self, p: Polynomial) -> None:
        for a, e in {pair for m in p for pair in m}:
            if a.kind == "sum" and e.denominator == 1:
                self._collect(normal(a.args[0]))
            else:
                self._roots[a] = math.lcm(self._roots.get(a, 1), e.denominator)

    def constant(self, value: Any) -> Quotient:
        return Quotient(
            self._context.constant(fmpq(value.numerator, value.denominator)), self._context.constant(1)
        )

    def element(self, p: Polynomial) -> Quotient:
        total, one = self.constant(0), self._context.constant(1)
        for m, c in p.items():
            top, bottom = one * c, one
            for a, e in m:
                if a.kind == "sum" and e.denominator == 1:
                    base, count = self.element(normal(a.args[0])), int(e)
                else:
                    base, count = Quotient(self._generators[a], one), int(e * self._roots[a])
                require(abs(count) < 200)
                up, down = (base.top, base.bottom) if count > 0 else (base.bottom, base.top)
                top, bottom = top * up ** abs(count), bottom * down ** abs(count)
            total += Quotient(top, bottom)
        return total

    def _polynomial(self, polynomial: Any) -> Polynomial:
        return {
            frozenset(
                (a, Fraction(int(n), self._roots[a])) for a, n in zip(self._atoms, powers, strict=False) if n
            ): c
            for powers, c in polynomial.terms()
        }

    def vanishes(self, value: Quotient) -> bool:
        """Also by the relations between roots."""
        return not value or (
            max(self._roots.values(), default=1) > 1 and is_zero(normal(tree(self._polynomial(value.top))))
        )

    def tree(self, value: Quotient, is_negative: Callable[[Polynomial], bool] = lambda _: False) -> Node:
        """The value as a product of its factors, each turned so as not to be negative."""
        scale, sides = fmpq(1), list[list[Node]]()
        for polynomial, sign in ((value.top, 1), (value.bottom, -1)):
            spend(60 + 10 * len(polynomial))
            content, parts = polynomial.factor()
            scale *= content**sign
            sides.append([])
            for part, count in parts:
                if len(part) == 1:
                    part, count = part**count, 1
                if len(part) > 1 and is_negative(self._polynomial(part)):
                    part, scale = -part, scale * (-1) ** int(count)
                base = tree(self._polynomial(part))
                sides[-1].append(base if count == 1 else raised(base, number(int(count))))
        above = [number(abs(int(scale.p)))] * (abs(scale.p) != 1) + sides[0] or [ONE]
        below = [number(int(scale.q))] * (scale.q != 1) + sides[1]
        product = Node("product", args=(*above, *below), signs=("*",) * len(above) + ("/",) * len(below))
        product = above[0] if len(product.args) == 1 else product
        return negated(product) if scale < 0 else product


def reduced(term: Node) -> Node:
    """A number in lowest terms."""
    field = Field([normal(term)])
    return field.tree(value) if (value := field.element(normal(term))) else ZERO


def solved(field: Field, equations: Sequence[Sequence[Quotient]], guesses: Sequence[float]) -> list[Quotient]:
    """Each equation lists its coefficients and then its right side. An unknown left free takes its guess.

    Equations that clash are passed over: the kernel will refuse the result.
    """
    pivots: dict[int, list[Quotient]] = {}
    for equation in sorted(equations, key=lambda row: sum(map(bool, row[:-1]))):
        if len(pivots) == len(guesses):
            break
        row = list(equation)
        for column, pivot in pivots.items():
            row = _eliminated(row, pivot, column)
        lead = next((j for j, value in enumerate(row[:-1]) if not field.vanishes(value)), None)
        if lead is not None:
            row = [value / row[lead] for value in row]
            pivots = {column: _eliminated(pivot, row, lead) for column, pivot in pivots.items()} | {lead: row}
    free = {
        j: field.constant(Fraction(g).limit_denominator(10_000))
        for j, g in enumerate(guesses)
        if j not in pivots
    }
    values = dict(free)
    for column, row in pivots.items():
        values[column] = row[-1]
        for j, value in free.items():
            values[column] -= row[j] * value
    return [values[j] for j in range(len(guesses))]


def _eliminated(row: list[Quotient], pivot: list[Quotient], column: int) -> list[Quotient]:
    return [a - row[column] * b for a, b in zip(row, pivot, strict=True)] if row[column] else row
