"""Norms, inner products and projections."""

import itertools

from flint import fmpq

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, minus, negated
from verify.prover.kernel.statements import combining, logic, vectors
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import (
    Polynomial,
    added,
    is_zero,
    normal,
    order,
    parted,
    rank,
    tree,
)
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    dot,
    equal,
    is_call,
    is_number,
    length,
    squared,
)
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.instances import bridged, properties
from verify.prover.reasoning.laws import law, positive
from verify.prover.reasoning.scope import DIRECT, Fact, Scope
from verify.prover.reasoning.terms import Pool, atoms_of, distinct, is_value, key
from verify.prover.reasoning.unfolding import carried, unfolded

MOST_NORMS = 9
NORMS = vectors.NORMS


def members(scope: Scope, pool: Pool, within: Node) -> list[Node]:
    """The points present that lie in a set."""
    element = type_of(within).parts[0]
    points = [t for t in pool if t.kind in ("variable", "indexed") or is_call(t, "project")]
    points = [t for t in points if is_value(t) and type_of(t).shape == element.shape]
    return [t for t in points if scope.prove(call("member", t, within))]


class Vectors(Family):
    def equation(self, scope: Scope, term: Node) -> Proof | None:
        if is_call(term, *NORMS) and (common := _common_factor(normal(term.args[0]), term.text == "abs")):
            proof = scope.derive(vectors.scaled, term.text, *common)
            return proof and scope.restate(proof, equal(term, proof.claim.args[1]))
        if is_call(term, "KL"):
            return scope.derive(vectors.by_entries, term)
        return None

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        term = claim.args[0] if claim.args else claim
        if claim == has_value(term):
            if is_call(term, "project"):
                return scope.derive(vectors.projection_exists, *term.args)
            return scope.derive(vectors.divergence_exists, *term.args) if is_call(term, "KL") else None
        if is_call(claim, "member"):
            return _member(scope, claim)
        if claim.signs == ("==",) and type_of(term).kind == "vector" and effort >= DIRECT:
            if is_zero(normal(combining.gap(unfolded(scope, claim)[0]))):
                return None
            difference = combining.gap(claim)
            if square := scope.prove(at_most(squared(difference), ZERO), effort):
                short = law(scope, "a <= 0 if a^2 <= 0", length(difference), using=[square])
                return scope.restate(
                    short and scope.derive(vectors.null, "norm", difference, using=[short]), claim
                )
        return None

    def signs(self, scope: Scope, term: Node) -> Proofs:
        if is_call(term, *NORMS):
            yield scope.derive(vectors.nonnegative_norm, term.text, *term.args)
        if is_call(term, "norm", "frobenius") or (
            is_call(term, "inner") and key(term.args[0]) == key(term.args[1])
        ):
            yield scope.derive(combining.square, term.args[0])

    def consequences(self, scope: Scope, fact: Fact) -> Proofs:
        """A bound on a norm, squared."""
        for m, c in fact.gap.items():
            if (
                len(m) == 1
                and (pair := next(iter(m)))[1] == 1
                and is_call(pair[0], "norm", "abs", "frobenius")
                and len(fact.gap) <= 3
            ) and (c < 0 or fact.sign == "=="):
                bound = tree(added([({n: v for n, v in fact.gap.items() if n != m}, -1 / c)]))
                below = scope.combine(at_most(pair[0], bound), (tree({frozenset(): -1 / c}), fact.proof))
                if below and not (pair[0].text == "abs" and bound.free & pair[0].free):
                    yield law(scope, "a^2 <= b^2 if a <= b and a >= 0", pair[0], bound, using=[below])

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        for p in pool.calls("project"):
            within, y = p.args
            for u in members(scope, pool, within):
                if key(u) != key(p) and (angle := scope.once(vectors.obtuse, within, y, u)):
                    yield angle
                    nearer = at_most(squared(minus(p, u)), squared(minus(y, u)))
                    yield scope.combine(
                        nearer, (TWO, angle), (ONE, scope.once(combining.square, minus(y, p)))
                    )
        yield from _projected_equations(scope, pool)

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        for name in NORMS:
            yield from _triangles(scope, name, distinct(t.args[0] for t in pool.calls(name))[:MOST_NORMS])
        inners = {a for t in pool.calls("inner") for a in atoms_of(normal(t))}
        measured = {a for fact in facts for a in atoms_of(fact.gap) if len(fact.gap) > 1} | pool.wanted
        ordinary = [t.args[0] for t in pool.calls("norm") if not measured.isdisjoint(atoms_of(normal(t)))][
            :MOST_NORMS
        ]
        pairs = [(vectors.cauchy_schwarz, u, v) for u, v in itertools.combinations(ordinary, 2)]
        pairs += [
            (vectors.hoelder, u.args[0], v.args[0])
            for u in pool.calls("norminf")
            for v in pool.calls("norm1")
        ]
        for rule, u, v in pairs:
            if type_of(u) == type_of(v) and any(
                a in inners and len(set(a.args)) > 1 for a in atoms_of(normal(dot(u, v)))
            ):
                yield from (scope.once(rule, u, w) for w in (v, negated(v)))
        for v in distinct(t.args[0] for t in pool.calls("norm1", "norminf")):
            yield from (scope.once(vectors.norms_compared, v, which) for which in range(5))
        entries = {t.args[0].text for formula in pool for t in formula.walk() if is_call(t, "entry")}
        for term in pool.calls("inner", "norm1", "norminf", "norm") if entries else ():
            term = call("inner", *term.args * 2) if term.text == "norm" else term
            if not entries.isdisjoint(term.free):
                yield scope.once(vectors.by_entries, term)

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        if claim.signs[0] not in ("<=", ">="):
            return
        small, large = claim.args[:: 1 if claim.signs == ("<=",) else -1]
        roots = [
            a
            for side in (small, large)
            for m in normal(side)
            for a, e in m
            if (e == 1 and is_call(a, "norm")) or e.denominator == 2
        ]
        if roots and len(normal(small)) == len(normal(large)) == 1 and positive(scope, large, False):
            yield scope.restate(
                law(scope, "a <= b if a^2 <= b^2 and b >= 0", small, large, effort=effort), claim
            )


def _common_factor(p: Polynomial, is_scalar: bool) -> tuple[Node, Node] | None:
    """A number that divides every term, and what is left."""
    shared = [parted(m, is_number)[1] for m in p]
    common = frozenset.intersection(*shared) if shared else frozenset()
    if is_scalar and len(p) == 1:
        common = frozenset(sorted(common, key=lambda pair: rank(frozenset([pair])))[:-1])
    return (tree({common: fmpq(1)}), tree({m - common: c for m, c in p.items()})) if common else None


def _member(scope: Scope, claim: Node) -> Proof | None:
    x, within = claim.args
    if is_call(x, "project") and x.args[0] == within:
        return scope.derive(vectors.projection_inside, *x.args)
    for known in scope.known:
        if (
            is_call(known.leaf, "subset")
            and known.leaf.args[1] == within
            and (not known.variables)
            and (proof := scope.derive(logic.included, x, *known.leaf.args))
        ):
            return proof
    for best in properties(scope, x, "member"):
        if best.claim.args[1].kind == "binder" and claim in (logic.pieces(best.claim) or ()):
            return scope.derive(logic.extracted, best.claim, claim, using=[best])
    if x.kind == "sum" and len(parts := coordinates(normal(x))) == 2:
        (u, share), (v, _) = parts.items()
        return bridged(scope, scope.derive(vectors.segment, within, u, v, tree(share)), claim)
    return None


def coordinates(p: Polynomial) -> dict[Node, Polynomial]:
    """A vector as coefficients of its atoms."""
    found: dict[Node, dict] = {}
    for m in sorted(p, key=rank):
        scale, array = parted(m, lambda a: not is_number(a))
        found.setdefault(next(iter(array))[0] if array else ONE, {})[scale] = p[m]
    return dict(found)


def _triangles(scope: Scope, name: str, terms: list[Node]) -> Proofs:
    """Where one of the vectors present is the sum or difference of two others."""
    forms = {term: normal(term) for term in terms}
    known = {frozenset(added([(p, sign)]).items()) for p in forms.values() for sign in (1, -1)}
    for u, v in itertools.combinations(terms, 2):
        for sign in (1, -1) if type_of(u).shape == type_of(v).shape else ():
            if frozenset(added([(forms[u], 1), (forms[v], sign)]).items()) in known:
                yield scope.once(vectors.triangle, name, u, v if sign == 1 else negated(v))
    for term in terms:  # and as it is written
        if term.kind == "sum" and len(term.args) > 1 and len(forms[term]) > 1:
            head = Node("sum", args=term.args[:-1], signs=term.signs[:-1])
            last = Node("sum", args=term.args[-1:], signs=term.signs[-1:])
            yield scope.once(vectors.triangle, name, head, last)
            if len(head.args) > 1:
                yield from _triangles(scope, name, [head])


def _projected_equations(scope: Scope, pool: Pool) -> Proofs:
    """An equation between vectors that defines none of them, times each vector present."""
    for known in scope.known:
        leaf = known.leaf
        if (
            leaf.signs == ("==",)
            and (not known.path)
            and (type_of(leaf.args[0]).kind == "vector")
            and (not is_zero(normal(combining.gap(unfolded(scope, leaf)[0]))))
        ):
            present = {u for t in pool.calls("inner", "norm") for a in t.args for u in coordinates(normal(a))}
            own = coordinates(normal(combining.gap(leaf)))
            for v in sorted({*present, *own}, key=order) if not present.isdisjoint(own) else ():
                claim = equal(dot(leaf.args[0], v), dot(leaf.args[1], v))
                after = logic.replaced(claim, *leaf.args)
                yield carried(scope, claim, scope.combine(after), [known.source])
