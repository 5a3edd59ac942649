"""A claim and its facts as linear forms in unknown monomials, with coefficients in the parameters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from verify.formula.operations import type_of
from verify.formula.tree import Node, relation
from verify.prover.kernel.statements.normal import (
    UNIT,
    Monomial,
    Polynomial,
    added,
    multiplied,
    normal,
    order,
    parted,
    rank,
    rational,
)
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, ZERO, equal, is_call
from verify.prover.reasoning.laws import positive, signed
from verify.prover.reasoning.parameters import Floats, Samples, by_numbers, is_light, squares_of_norms
from verify.prover.reasoning.quotients import Field, Quotient
from verify.prover.reasoning.scope import EVIDENT, SIDE, Fact, Scope, fact_of
from verify.prover.reasoning.terms import atoms_of, bases, is_computed
from verify.prover.work import spend

Form = dict[Monomial, dict[Monomial, fmpq]]  # for each unknown monomial, its coefficient
Summand = tuple[Any, ...]


def choices(goal: Polynomial, facts: Sequence[Fact]) -> Iterator[frozenset[Node]]:
    """Sets of parameters, each larger than the last: none, the coefficients, and all that is not linear."""
    monomials = sorted({m for p in (goal, *[fact.gap for fact in facts]) for m in p}, key=rank)
    found: list[frozenset[Node]] = [frozenset()]
    chosen: set[Node] = set()
    partners = Counter(a for m in monomials if len(m) > 1 for a, _ in m)
    ranged = {a for fact in facts if len(own := atoms_of(fact.gap)) == 1 for a in own}

    def weight(a: Node) -> tuple[Any, ...]:
        """The heaviest factor of a monomial stays unknown."""
        return (
            not is_light(a),
            not is_computed(a),
            a not in ranged,
            a.kind != "variable",
            -partners[a],
            order(a),
        )

    for wide in (False, True):
        for m in monomials:
            for a, e in m:
                if e < 0 or e.denominator > 1 or type_of(a).whole or (wide and (is_computed(a) or e > 1)):
                    chosen.update(bases(a) if not is_call(a, "indicator") else ())
        for m in monomials:
            rest = sorted((a for a, _ in m if not chosen.issuperset(bases(a))), key=weight)
            kept = [a for a in rest if not is_light(a)] if not wide else []
            chosen.update(b for a in rest[:-1] if a not in kept for b in bases(a))
        found.append(frozenset(chosen))
    yield from dict.fromkeys(found)


class Tableau:
    """`goal - sum of multiplier * column` is to vanish in every row but the last, which is the constant."""

    def __init__(
        self, scope: Scope, goal: Polynomial, facts: Sequence[Fact], parameters: frozenset[Node]
    ) -> None:
        self.scope, self.parameters = scope, parameters
        self.goal = self._form(goal)
        pairs = [
            (fact, self._form(fact.gap))
            for fact in (*facts, *squares_of_norms(scope, parameters), *self._signs(facts))
        ]
        self.conditions = [fact for fact, form in pairs if set(form) == {UNIT}]
        pending = [(fact, form) for fact, form in pairs if set(form) != {UNIT}]
        reached: set[Monomial] = set(self.goal) - {UNIT}
        linked: list[tuple[Fact, Form]] = []
        while near := [pair for pair in pending if not reached.isdisjoint(pair[1])]:
            pending = [pair for pair in pending if reached.isdisjoint(pair[1])]
            reached |= {m for _, form in near for m in form if m}
            linked += near
        self.unlinked = pending
        self.columns, self.forms = [fact for fact, _ in linked], [form for _, form in linked]

    def _form(self, p: Polynomial) -> Form:
        spend(4 * len(p))
        form: Form = {}
        for m, c in p.items():
            unknown, known = parted(m, self.is_parameter)
            form.setdefault(unknown, {})[known] = c
        return form

    def is_parameter(self, a: Node) -> bool:
        return self.parameters.issuperset(bases(a))

    def _signs(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        """Of the parameters that the facts bound only by way of other atoms."""
        for a in sorted(self.parameters, key=order):
            bounding = [fact for fact in facts if frozenset([(a, 1)]) in fact.gap]
            if (
                bounding
                and all(len(atoms_of(fact.gap)) > 1 for fact in bounding)
                and (fact := fact_of(positive(self.scope, a) or positive(self.scope, a, False)))
            ):
                yield fact

    def keep(self, columns: Sequence[int]) -> None:
        self.columns, self.forms = [self.columns[j] for j in columns], [self.forms[j] for j in columns]
        for name in ("rows", "numbers"):
            self.__dict__.pop(name, None)

    @cached_property
    def rows(self) -> list[Monomial]:
        return sorted({UNIT, *self.goal, *[m for form in self.forms for m in form]}, key=rank)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.parameters, self.conditions)

    @cached_property
    def numbers(self) -> Floats:
        """By sample, row and column, with the goal as the last column. The tamest samples come first."""
        count = self.samples.count if self.parameters else 1
        table = np.zeros((count, len(self.rows), len(self.forms) + 1))
        place = {m: i for i, m in enumerate(self.rows)}
        spend(table.size // 50)
        with np.errstate(all="ignore"):
            for j, form in enumerate([*self.forms, self.goal]):
                for m, coefficient in form.items():
                    table[:, place[m], j] = self.samples.of(coefficient)
            finite = np.flatnonzero(np.isfinite(table).all(axis=(1, 2)))
            table = table[finite]
            table[np.abs(table) < 1e-13] = 0
            spread = np.abs(np.log(np.abs(table), where=table != 0, out=np.zeros_like(table))).max(
                axis=(1, 2), initial=0
            )
        # A sample at which a coefficient happens to vanish is not typical.
        ranked = np.lexsort((spread, (table == 0).sum(axis=(1, 2))))
        self.chosen = finite[ranked]
        return table[ranked]

    def subtract(self, j: int, weight: Polynomial) -> None:
        """Take a multiple of a column from the goal."""
        for m, coefficient in self.forms[j].items():
            self.goal[m] = dict(added([(self.goal.get(m, {}), 1), (multiplied(coefficient, weight), -1)]))
        del self.numbers

    def exactly(self, columns: Sequence[int]) -> tuple[Field, list[list[Quotient]]]:
        """The rows of these columns and of the goal."""
        forms = [*[self.forms[j] for j in columns], self.goal]
        field = Field(p for form in forms for p in form.values())
        return field, [[field.element(form.get(m, {})) for form in forms] for m in self.rows]

    def written(self, field: Field, value: Quotient) -> Node:
        with np.errstate(all="ignore"):
            return field.tree(value, lambda p: bool(np.all(self.samples.of(p) <= 0)))

    def weighted(self, weight: Node, fact: Proof | None, sign: str, effort: int = SIDE) -> Summand | None:
        """A summand for the kernel, with a proof of the sign of its weight if it needs one."""
        facts = [fact] if fact else []
        if sign == "==" or (not weight.free and (rational(normal(weight)) or 0) > 0):
            return (weight, *facts)
        claim = relation(weight, sign, ZERO)
        proof = self.scope.prove(claim, EVIDENT) or signed(self.scope, weight, sign == ">")
        proof = proof or by_numbers(self.scope, claim, self.conditions, effort)
        return (ONE, proof, *facts) if proof else None

    def summands(
        self, field: Field, columns: Sequence[int], values: Sequence[Quotient], effort: int
    ) -> list[Summand] | None:
        found = []
        for j, value in zip(columns, values, strict=True):
            if not field.vanishes(value):
                fact = self.columns[j]
                summand = (
                    self.weighted(self.written(field, value), fact.proof, fact.sign, SIDE)
                    if fact.sign == ">"
                    else None
                )
                summand = summand or self.weighted(
                    self.written(field, value),
                    fact.proof,
                    fact.sign.replace(">=", ">").replace(">", ">="),
                    effort,
                )
                if summand is None:
                    return None
                found.append(summand)
        return found

    def finished(
        self, claim: Node, sign: str, summands: list[Summand], field: Field, rest: Quotient, effort: int
    ) -> Proof | None:
        """The claim, if what the summands leave of it has the right sign."""
        if not field.vanishes(rest):
            strict = any(all(p.claim.signs[0] in "<>" for p in summand[1:]) for summand in summands)
            wanted = ">=" if strict and sign == ">" else sign
            if wanted == "==":
                zero = by_numbers(self.scope, equal(self.written(field, rest), ZERO), self.conditions, effort)
                last = (ONE, zero) if zero else None
            else:
                last = self.weighted(self.written(field, rest), None, wanted, effort)
            if last is None:
                return None
            summands = [*summands, last]
        return self.scope.combine(claim, *summands)


def mentioned(p: Polynomial) -> set[Node]:
    return {b for a in atoms_of(p) for b in bases(a)}
