"""Summing all that is known of a general term, so that one combination can choose among the sums."""

from collections.abc import Iterator

from flint import fmpq

from verify.formula.tree import Node, binder, minus, plus, substituted, times
from verify.prover.kernel.statements import logic, sums
from verify.prover.kernel.statements.normal import (
    UNIT,
    Monomial,
    Polynomial,
    is_linear_sum,
    normal,
    parted,
    rank,
    tree,
)
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    applied,
    body_at,
    is_binder,
    is_call,
    is_number,
    squared,
)
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.gathering import Gathering
from verify.prover.reasoning.laws import law
from verify.prover.reasoning.multiplying import times_fact
from verify.prover.reasoning.proving import directly
from verify.prover.reasoning.scope import DIRECT, Fact, Scope, is_comparison
from verify.prover.reasoning.spans import coordinates
from verify.prover.reasoning.terms import Pool, atoms_of, distinct, key, subterms
from verify.prover.reasoning.unfolding import unfolded

MOST_RANGES, MOST_LIFTED = 3, 60
_TANGENTS = {
    "log": (
        "log(a) <= log(b) + a/b - 1 if a > 0 and b > 0",
        "log(a) >= 1 - 1/(a*b) - log(b) if a > 0 and b > 0",
    ),
    "sqrt": ("2*sqrt(a)*sqrt(b) <= a + b if a >= 0 and b >= 0",),
    "exp": ("exp(a) >= exp(b)*(1 + a - b)",),
}


def summed(scope: Scope, t: Node, over: Node, proof: Proof | None) -> Proof | None:
    """A comparison at a general element t, summed over the set."""
    general = scope.generalise(t, over, proof)
    return general and scope.derive(sums.termwise, general.claim, using=[general])


def spread(m: Monomial, over: Node, t: Node) -> Node | None:
    """A monomial that is linear in a sum over the set, with the sum's term at t in its place."""
    places = [
        (a, e, part)
        for a, e in m
        for part in (a.args if is_call(a, "inner") else (a,))
        if is_linear_sum(part) and part.args[1] == over
    ]
    if len(places) != 1 or places[0][1] != 1:
        return None
    a, e, part = places[0]
    return times(tree({m - {(a, e)}: fmpq(1)}), logic.replaced(a, part, body_at(part, t)))


def parted_by(p: Polynomial, over: Node, t: Node) -> tuple[list[Node], Polynomial]:
    """The terms at t of the sums over the set, and what is not such a sum."""
    bodies = {m: spread(m, over, t) for m in sorted(p, key=rank)}
    terms = [times(tree({UNIT: p[m]}), body) for m, body in bodies.items() if body]
    return terms, {m: p[m] for m, body in bodies.items() if not body}


class Lifts(Family):
    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        after, _ = unfolded(scope, claim)
        near = [k.leaf for k in scope.known if is_comparison(k.leaf) and not k.symbols.isdisjoint(after.free)]
        stated = [t for leaf in near for t in leaf.walk() if is_linear_sum(t)]
        sets = [t.args[1] for t in (*Pool(after).binders("sum", "min", "max"), *stated)]
        if effort == DIRECT and any(over.free.isdisjoint(scope.inquiry.busy) for over in sets):
            yield from _by_lifting(scope, claim, after)


def _by_lifting(scope: Scope, claim: Node, after: Node) -> Iterator[Proof | None]:
    outer = Gathering(scope, [claim, after], DIRECT)
    groups: dict[Node, list[Node]] = {}
    for term in outer.pool.binders("sum", "min", "max"):
        for part in subterms(key(term)):
            if is_linear_sum(part) or (is_binder(part, "min", "max") and is_call(part.args[1], "range")):
                groups.setdefault(part.args[1], []).append(part)
    liftings = [
        _Lifting(scope, distinct(terms), outer.pool, after) for terms in list(groups.values())[:MOST_RANGES]
    ]
    for wide in (False, True)[: 1 + scope.inquiry.thorough]:
        helpers = [proof for lifting in liftings for proof in lifting.lifted(wide)]
        if any(helpers):
            yield directly(scope, claim, DIRECT, helpers)


def at_start(term: Node, start: Node, index: Node) -> Node:
    """The term with another index where a family has the index `start`."""
    if term.kind == "binder":
        return term
    args = [
        index if term.kind == "indexed" and key(a) == start else at_start(a, start, index) for a in term.args
    ]
    return Node(term.kind, term.text, tuple(args), term.signs, term.declared)


def is_measure(term: Node) -> bool:
    """Whether a term is a number that a recursion may drive."""
    plain = term.kind in ("indexed", "apply") or is_call(term, "norm", "inner", "log", "expectation", "KL")
    return plain and is_number(term)


def measured(term: Node) -> Node:
    return squared(term.args[0]) if is_call(term, "norm") else term


class _Lifting:
    def __init__(self, scope: Scope, terms: list[Node], pool: Pool, goal: Node) -> None:
        self.scope, self.over, self.pool = scope, terms[0].args[1], pool
        self.inner, self.t, _ = scope.within(terms[0])
        self.bodies = [body_at(term, self.t) for term in terms]
        self.potentials: list[Node] = []
        if is_call(self.over, "range"):
            moved = (at_start(term, key(self.over.args[0]), self.t) for term in pool if is_measure(term))
            self.potentials = distinct(measured(term) for term in moved if self.t.text in term.free)
        near = [term for term in subterms(goal) if term.kind in ("apply", "binder") or is_call(term, "norm")]
        near = [term for term in near if not is_binder(term, "sum")]
        for f, *points in [term.args for term in near if term.kind == "apply" and len(term.args) == 2]:
            # Where a function is taken at an average, its values at the points matter too.
            inside, _ = parted_by(normal(points[0]), self.over, self.t)
            moving = [
                v
                for body in inside
                for v in (coordinates(body) if not is_number(body) else atoms_of(normal(body)))
            ]
            near += [applied(f, v) for v in moving if self.t.text in v.free]
        steps = [minus(self._next(potential), potential) for potential in self.potentials]
        self.gathering = Gathering(self.inner, [*self.bodies, *near, *steps], DIRECT)

    def _next(self, term: Node) -> Node:
        return substituted(term, {self.t.text: plus(self.t, ONE)})

    def lifted(self, wide: bool) -> Iterator[Proof | None]:
        gathering, t = self.gathering, self.t
        if wide:
            gathering.extend(self._tangents())
            gathering.widen()
        facts = [fact for fact in gathering.facts if t.text in fact.proof.claim.free][:MOST_LIFTED]
        for fact in facts:
            if any(t.text in a.free and a != t for a in atoms_of(fact.gap)):
                yield summed(self.scope, t, self.over, fact.proof)
                yield from (summed(self.scope, t, self.over, proof) for proof in self._weighted(fact))
        if is_call(self.over, "range"):
            present = {key(term) for term in gathering.pool}
            moving = [term for term in gathering.pool if is_measure(term) and t.text in term.free]
            pairs = [measured(term) for term in moving if key(self._next(term)) in present]
            for potential in distinct([*self.potentials, *pairs]):
                yield self.scope.once(sums.telescoped, binder("sum", t, self.over, potential))

    def _weighted(self, fact: Fact) -> Iterator[Proof | None]:
        """The fact times each weight that makes one of its terms a term of a sum."""
        weights: dict[Monomial, None] = {}
        for body in self.bodies:
            for m in normal(unfolded(self.inner, body)[0]):
                for n in fact.gap:
                    _, varying = parted(n, lambda a: self.t.text in a.free)
                    _, weight = parted(m - varying, lambda a: self.t.text in a.free)
                    if varying and varying < m and weight and all(is_number(a) for a, _ in weight):
                        weights[weight] = None
        products = (times_fact(self.inner, tree({m: fmpq(1)}), fact) for m in weights)
        return (product.proof for product in products if product)

    def _tangents(self) -> Iterator[Proof | None]:
        """Of the functions in the terms, at the other points where they are taken."""
        for term in self.gathering.pool.calls(*_TANGENTS):
            others = [t for t in self.gathering.pool.calls("log") if term.text == "log" and t != term][:2]
            for fixed in [*self.pool.calls(term.text), *others] if self.t.text in term.free else ():
                yield from (
                    law(self.inner, text, term.args[0], fixed.args[0]) for text in _TANGENTS[term.text]
                )
