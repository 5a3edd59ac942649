"""A claim and its hypotheses, as goals to prove and as a test of single points."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from verify.errors import VerifyError
from verify.formula.tree import Assertion, Node, conjuncts
from verify.prover.kernel.algebra import EMPTY, domain_of
from verify.prover.kernel.definitions import without_definitions
from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.goals import Goal, require
from verify.prover.kernel.logic import spread
from verify.prover.kernel.meaning import Point, Sides, Translator, is_scalar, switches
from verify.prover.kernel.terms import ONE, Rejected, Term, Undefined
from verify.prover.kernel.validity import require_real

MAX_CASES = 256
_FALSE = Node("any")
Facts = tuple[Fact, ...]


class Obligation(NamedTuple):
    goal: Goal
    node: Node | None  # the part of a formula that the goal shows to be defined


class Failure(NamedTuple):
    """At a point, `node` is a link whose comparison is false or, without a comparison, has no value."""

    node: Node
    comparison: Sides | None = None


@dataclass(frozen=True)
class Problem:
    """The domain is the set of points at which every hypothesis has a value and is true.

    The names in `fixed` are not variables: each stands for its term, a real number or another variable.
    """

    claim: Node
    hypotheses: tuple[Node, ...]
    integers: frozenset[str]
    fixed: Point = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        require(self.integers.isdisjoint(self.fixed))
        for term in self.fixed.values():
            if term.op != "variable":
                require_real(term)

    @staticmethod
    def of(assertion: Assertion) -> Problem:
        assertion = without_definitions(assertion)
        formulas = (assertion.claim, *assertion.conditions)
        if not all(map(is_scalar, formulas)):
            raise VerifyError("the scalar prover takes only comparisons of numbers")
        names = [n for f in formulas for n in f.walk() if n.kind == "variable" and n.text in f.free]
        reals = {node.text for node in names if not node.declared.whole}
        integers = {x for x, node in assertion.symbols.items() if node.declared.whole} - reals
        return Problem(
            assertion.claim, tuple(p for c in formulas[1:] for p in conjuncts(c)), frozenset(integers)
        )

    @cached_property
    def variables(self) -> list[str]:
        names = self.claim.free.union(*[h.free for h in self.hypotheses], self.integers)
        return sorted(names.difference(self.fixed).union(*[term.variables for term in self.fixed.values()]))

    @cached_property
    def _unfolding(self) -> _Unfolding:
        return _Unfolding(self)

    @property
    def obligations(self) -> list[Obligation]:
        """Goals that together say that the claim is defined and true on the whole domain."""
        return list(self._unfolding.obligations)

    @property
    def auxiliaries(self) -> dict[tuple[str, Term], str]:
        """The names of the variables that stand for a function's value at an argument."""
        return dict(self._unfolding.auxiliaries)

    def link(self, goal: Goal) -> Node:
        """The part of the claim that an obligation stands for. Only messages use it."""
        return self._unfolding.links.get(goal, self.claim)

    @property
    def domains(self) -> list[Domain]:
        """One for each case of the hypotheses. They cover the domain if the obligations hold."""
        return list(self._unfolding.domains) or [EMPTY]

    @property
    def emptiness(self) -> list[Goal]:
        """Goals that together say that no point meets the hypotheses."""
        return [*self._unfolding.groundwork, *[Goal(-ONE, False, domain) for domain in self.domains]]

    def contains(self, point: Point) -> bool:
        """Whether the point is in the domain. Raises Rejected if that cannot be told."""
        values = self._values(point)
        if any((value := point[n].rational) is None or value.q != 1 for n in self.integers):
            return False
        return all(_failure(spread(hypothesis), values) is None for hypothesis in self.hypotheses)

    def failure(self, point: Point) -> Failure | None:
        """How the claim fails at a point of the domain, if it does."""
        return _failure(spread(self.claim), self._values(point)) if self.contains(point) else None

    def _values(self, point: Point) -> Point:
        require(all(x in point for x in self.variables))
        values = {x: require_real(point[x]) for x in self.variables}
        return values | {x: values[t.name] if t.variables else t for x, t in self.fixed.items()}


def _failure(formula: Node, point: Point) -> Failure | None:
    if formula.kind in ("all", "any"):
        failures = []
        for part in formula.args:
            failure = _failure(part, point)
            if failure is None if formula.kind == "any" else failure and failure.comparison:
                return failure
            failures += [failure] if failure else []
        if formula.kind == "any" and not failures:
            return Failure(formula, Sides(ONE, "<", ONE))
        return next((f for f in failures if not f.comparison), failures[-1] if failures else None)
    try:
        comparison = Translator(point, on_the_spot=True).comparison(formula)
    except Undefined as error:
        return Failure(error.args[0] if isinstance(error.args[0], Node) else formula)
    return None if comparison.holds() else Failure(formula, comparison)


class _Unfolding:
    """Follows the formulas from left to right, gathering facts in each case and goals on the way."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.auxiliaries, self.count = problem, dict[tuple[str, Term], str](), 0
        self.translated: dict[tuple[Node, frozenset[Node]], tuple[Translator, Facts]] = {}
        self.obligations: dict[Obligation, None] = {}
        self.links: dict[Goal, Node] = {}
        cases = list(self._assume(spread(Node("all", args=problem.hypotheses)), (), owed=False))
        self.domains = list(dict.fromkeys(map(self._domain, cases)))
        self.groundwork = [obligation.goal for obligation in self.obligations]
        for facts in cases:
            self._demand(spread(problem.claim), facts)

    def _domain(self, facts: Facts) -> Domain:
        floors = [name for (function, _), name in self.auxiliaries.items() if function == "floor"]
        return domain_of(facts, self.problem.integers.union(floors))

    def _demand(self, formula: Node, facts: Facts, choice: Node | None = None) -> None:
        if formula.kind == "all":
            for part in formula.args:
                self._demand(part, facts, choice)
        elif formula == _FALSE:
            self.obligations[Obligation(Goal(-ONE, False, self._domain(facts)), None)] = None
        elif formula.kind == "any":  # one alternative must hold where the others are defined and false
            *others, last = sorted(formula.args, key=self._fragility)
            for case in self._assume(spread(Node("any", args=tuple(others)), False), facts, owed=True):
                self._demand(last, case, choice or formula)
        else:
            for case, found in self._link(formula, facts, owed=True):
                for goal in (Goal(*fact, self._domain(case)) for fact in found):
                    self.obligations[Obligation(goal, None)], self.links[goal] = None, choice or formula

    def _assume(self, formula: Node, facts: Facts, owed: bool) -> Iterator[Facts]:
        """The cases in which the formula holds. If `owed`, it must also be shown to be defined."""
        if formula.kind == "all":
            cases = [facts]
            # A formula whose term is right only under further conditions is used once those are proved.
            for part in sorted(formula.args, key=lambda p: self._fragility(p) > (0 if owed else 1)):
                cases = [after for before in cases for after in self._assume(part, before, owed)]
            yield from cases
        elif formula.kind == "any":
            for part in formula.args:
                yield from filter(self._possible, self._assume(part, facts, owed))
        else:
            yield from (case + found for case, found in self._link(formula, facts, owed))

    def _possible(self, facts: Facts) -> bool:
        possible = self._domain(facts) != EMPTY
        self.count += possible
        if self.count > MAX_CASES:
            raise Rejected(f"the problem falls into more than {MAX_CASES} cases")
        return possible

    def _link(self, link: Node, facts: Facts, owed: bool) -> Iterator[tuple[Facts, Facts]]:
        """For each setting of its switches: the facts there, and the facts that the link then states."""
        cases = [(facts, frozenset[Node]())]
        for switch in switches(link):
            cases = [
                (after, on | {switch} if truth else on)
                for before, on in cases
                for truth in (True, False)
                for after in self._assume(spread(switch, truth), before, owed)
                if self._possible(after)
            ]
        for case, on in cases:
            translator, found = self._read(link, on)
            for fact, node, role, given in translator.conditions:
                if role == "definition" or (role == "necessary" and not owed):
                    case += (fact,)
                else:
                    self.obligations[Obligation(Goal(*fact, self._domain(case + given)), node)] = None
            yield case, found

    def _read(self, link: Node, on: frozenset[Node]) -> tuple[Translator, Facts]:
        if (link, on) not in self.translated:
            translator = Translator(self.problem.fixed, auxiliaries=self.auxiliaries, on=on)
            self.translated[link, on] = translator, translator.comparison(link).facts()
        return self.translated[link, on]

    def _fragility(self, formula: Node) -> int:
        """0 if it is defined everywhere, 2 if some condition is only sufficient or it has cases, else 1."""
        if formula.kind in ("all", "any"):
            return max(map(self._fragility, formula.args), default=0)
        if switches(formula):
            return 2
        roles = {condition.role for condition in self._read(formula, frozenset())[0].conditions}
        return 2 if "sufficient" in roles else int("necessary" in roles)
