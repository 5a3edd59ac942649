"""A claim and its hypotheses, as goals to prove and as a test of single points."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from verify.formula.tree import Node
from verify.prover.kernel.algebra import domain_of
from verify.prover.kernel.domains import Fact
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.meaning import Point, Reading, exact_sign
from verify.prover.kernel.terms import ONE, Term, Undefined

# The signs of left - right that each relation allows.
_ALLOWED = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


class Obligation(NamedTuple):
    goal: Goal
    node: Node | None  # the part of a formula that the goal shows to be defined


class Failure(NamedTuple):
    """At a point, either a comparison is false or a node has no value."""

    comparison: tuple[Term, str, Term] | None
    node: Node | None = None


def facts_of(comparisons: list[tuple[Term, str, Term]]) -> list[Fact]:
    facts = []
    for left, relation, right in comparisons:
        if relation == "!=":
            facts.append(Fact((left - right) ** 2, True))
        for side in (1, -1):
            if -side not in _ALLOWED[relation]:
                facts.append(Fact((left - right) * side, 0 not in _ALLOWED[relation]))
    return facts


@dataclass(frozen=True)
class Problem:
    """The domain is the set of points at which every hypothesis has a value and is true."""

    claim: Node
    hypotheses: tuple[Node, ...]
    integers: frozenset[str]

    @cached_property
    def variables(self) -> list[str]:
        return sorted(self.claim.variables().union(*[h.variables() for h in self.hypotheses]))

    @cached_property
    def obligations(self) -> list[Obligation]:
        """Goals that together say that the claim is defined and true on the whole domain."""
        floors: dict[Term, str] = {}
        readings = []
        for formula in (*self.hypotheses, self.claim):
            reading = Reading(floors=floors)
            readings.append((reading, facts_of(reading.comparisons(formula))))
        *hypotheses, claim = readings
        integers, obligations = self.integers | set(floors.values()), []
        facts: list[Fact] = []
        # A hypothesis whose term is right only under further conditions is used once those are proved.
        hypotheses.sort(key=lambda pair: any(c.role == "sufficient" for c in pair[0].conditions))
        for reading, found in (*hypotheses, claim):
            for fact, node, role, given in reading.conditions:
                if role == "definition" or (role == "necessary" and reading is not claim[0]):
                    facts.append(fact)
                else:
                    obligations.append(Obligation(Goal(*fact, domain_of([*facts, *given], integers)), node))
            if reading is not claim[0]:
                facts += found
        domain = domain_of(facts, integers)
        return obligations + [Obligation(Goal(*fact, domain), None) for fact in claim[1] or [Fact(ONE, True)]]

    @property
    def emptiness(self) -> Goal:
        """True only if the domain is empty, given the obligations that say where formulas are defined."""
        return Goal(-ONE, False, self.obligations[-1].goal.domain)

    def contains(self, point: Point) -> bool:
        """Whether the point is in the domain. Raises Rejected if that cannot be told."""
        if any((value := point[n].rational) is None or value.q != 1 for n in self.integers):
            return False
        return all(_failure(hypothesis, point) is None for hypothesis in self.hypotheses)

    def failure(self, point: Point) -> Failure | None:
        """How the claim fails at a point of the domain, if it does."""
        return _failure(self.claim, point) if self.contains(point) else None


def _failure(formula: Node, point: Point) -> Failure | None:
    try:
        comparisons = Reading(point).comparisons(formula)
    except Undefined as error:
        return Failure(None, error.args[0] if isinstance(error.args[0], Node) else formula)
    for left, relation, right in comparisons:
        if exact_sign(left - right) not in _ALLOWED[relation]:
            return Failure((left, relation, right))
    return None
