"""Two rules for algebraic inequalities: an identity that shows the sign, and the use of a symmetry."""

from __future__ import annotations

from dataclasses import dataclass

from flint import fmpq

from verify.prover.kernel.domains import Fact
from verify.prover.kernel.functions import replace
from verify.prover.kernel.goals import Goal, defined, require
from verify.prover.kernel.quotients import Quotients
from verify.prover.kernel.rules import Rule
from verify.prover.kernel.terms import ZERO, Term, variable

# A coefficient, the power of each fact, and a term to be squared.
Part = tuple[fmpq, tuple[int, ...], Term]


@dataclass(frozen=True, eq=False)
class Squares(Rule):
    """term * multipliers = rest + the sum of the parts, wherever the equations are 0.

    The premises are, in order: rest >= 0 (> 0 for a strict goal), each multiplier > 0, each fact >= 0, and
    each equation >= 0 and <= 0. The `name` is for the outline, and is no part of the proof.
    """

    multipliers: tuple[Term, ...] = ()
    facts: tuple[Term, ...] = ()
    parts: tuple[Part, ...] = ()
    equations: tuple[Term, ...] = ()
    rest: Term = ZERO
    name: str | None = None

    def premises(self, goal: Goal) -> list[Goal]:
        squared = dict.fromkeys(root for _, _, root in self.parts)
        terms = [self.rest, *self.multipliers, *self.facts, *self.equations, *squared]
        algebra = Quotients([goal.term, *terms])
        gap = algebra.product([(goal.term, 1), *[(multiplier, 1) for multiplier in self.multipliers]])
        right = algebra.quotient(self.rest)
        for coefficient, powers, root in self.parts:
            require(type(coefficient) is fmpq and coefficient >= 0 and len(powers) == len(self.facts))
            require(all(type(power) is int and power >= 0 for power in powers))
            part = algebra.product([*zip(self.facts, powers, strict=True), (root, 2)])
            right = algebra.plus(right, part, coefficient)
        top, _ = algebra.plus(gap, right, fmpq(-1))
        require(algebra.reduced(top, self.equations).is_zero())
        return [
            goal._replace(term=self.rest),
            *[Goal(multiplier, True, goal.domain) for multiplier in self.multipliers],
            *[Goal(fact, False, goal.domain) for fact in self.facts],
            *[Goal(zero * side, False, goal.domain) for zero in self.equations for side in (1, -1)],
            *dict.fromkeys(defined(goal, *terms)),
        ]


@dataclass(frozen=True)
class Order(Rule):
    """Each image is a rearrangement of the names that takes every counterexample to a counterexample.

    Of the finitely many that one counterexample gives, take the last in dictionary order. In it, the first
    variable that an image moves is at least as large as what replaces it.
    """

    names: tuple[str, ...]
    images: tuple[tuple[str, ...], ...]

    def pairs(self) -> list[tuple[str, str]]:
        moved = [[(x, y) for x, y in zip(self.names, image, strict=True) if x != y] for image in self.images]
        return [pair for pairs in moved for pair in pairs[:1]]

    def premises(self, goal: Goal) -> list[Goal]:
        require(all(type(row) is tuple for row in (self.names, *self.images)))
        require(all(type(x) is str for x in self.names) and len(set(self.names)) == len(self.names))
        domain, invariant, terms = goal.domain, [], []
        for image in self.images:
            require(len(image) == len(self.names) and set(image) == set(self.names))
            pairs = list(zip(self.names, image, strict=True))
            require(all((x in domain.integers) == (y in domain.integers) for x, y in pairs))
            swap = {variable(x): variable(y) for x, y in pairs}
            term, facts = replace(goal.term, swap), [(replace(t, swap), s) for t, s in domain.facts]
            invariant += [Goal(goal.term - term, False, domain), *[Goal(*fact, domain) for fact in facts]]
            terms += [term, *[t for t, _ in facts]]
        ordered = goal.given(*[Fact(variable(x) - variable(y), False) for x, y in self.pairs()])
        return [ordered, *dict.fromkeys([*invariant, *defined(goal, *terms)])]
