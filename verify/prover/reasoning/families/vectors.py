"""Equations between vectors, convex sets and projections."""

import itertools

from verify.formula.operations import type_of
from verify.formula.tree import Node, binder, call, divided, minus, plus, times
from verify.prover.kernel.statements import combining, logic, vectors
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import is_zero, normal, order, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    dot,
    equal,
    is_call,
    squared,
    zero_like,
)
from verify.prover.reasoning.families.norms import vanishing
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.instances import bindings, bridged, lookup, said, stated_members
from verify.prover.reasoning.lifting import parted_by
from verify.prover.reasoning.proving import first
from verify.prover.reasoning.quotients import reduced
from verify.prover.reasoning.scope import DIRECT, Scope
from verify.prover.reasoning.spans import coordinates, expressed
from verify.prover.reasoning.terms import Pool, distinct, is_value, key
from verify.prover.reasoning.unfolding import carried, defining, unfolded

MOST_MEMBERS = 6


def members(scope: Scope, pool: Pool, within: Node) -> list[Node]:
    """The points present that lie in a set."""
    element = type_of(within).parts[0]
    points = [t for t in pool if t.kind in ("variable", "indexed") or is_call(t, "project")]
    points = [t for t in points if is_value(t) and type_of(t).shape == element.shape]
    return [t for t in points if scope.prove(call("member", t, within))][:MOST_MEMBERS]


def share(scope: Scope, z: Node, x: Node, y: Node) -> Node | None:
    """The s for which z = s x + (1 - s) y."""
    part, whole = (unfolded(scope, minus(point, y))[0] for point in (z, x))
    return weights[0] if (weights := expressed(part, [whole])) else None


class Vectors(Family):
    def equation(self, scope: Scope, term: Node) -> Proof | None:
        return scope.derive(vectors.by_entries, term) if is_call(term, "KL") else None

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        term = claim.args[0] if claim.args else claim
        if claim == has_value(term):
            if is_call(term, "project"):
                return scope.derive(vectors.projection_exists, *term.args)
            return scope.derive(vectors.divergence_exists, *term.args) if is_call(term, "KL") else None
        if is_call(claim, "member"):
            return _member(scope, claim, effort)
        if (
            claim.signs == ("==",)
            and type_of(term).kind == "vector"
            and effort >= DIRECT
            and _is_open(scope, claim)
        ):
            difference = combining.gap(claim)
            square = scope.prove(at_most(squared(difference), ZERO), effort)
            proof = scope.restate(vanishing(scope, difference, square), claim)
            spoken = any(is_call(t, "entry") for known in scope.known for t in known.leaf.walk())
            return proof or (
                scope.derive(vectors.same_entries, *claim.args, effort=effort) if spoken else None
            )
        return None

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        for p in pool.calls("project"):
            within, y = p.args
            for u in members(scope, pool, within):
                if key(unfolded(scope, u)[0]) != key(unfolded(scope, p)[0]) and (
                    angle := scope.once(vectors.obtuse, within, y, u)
                ):
                    yield angle
                    nearer = at_most(squared(minus(p, u)), squared(minus(y, u)))
                    yield scope.combine(
                        nearer, (TWO, angle), (ONE, scope.once(combining.square, minus(y, p)))
                    )
        for known in scope.known:
            equation = known.leaf.signs == ("==",) and type_of(known.leaf.args[0]).kind == "vector"
            if equation and not defining(scope, known):
                for binding in bindings(scope, known, pool)[:2] if known.variables else [{}]:
                    yield from (
                        _projected(scope, pool, proof) if (proof := scope.instance(known, binding)) else ()
                    )


def _is_open(scope: Scope, equation: Node) -> bool:
    return not is_zero(normal(combining.gap(unfolded(scope, equation)[0])))


def _member(scope: Scope, claim: Node, effort: int) -> Proof | None:
    x, within = claim.args
    if is_call(x, "project") and x.args[0] == within:
        return scope.derive(vectors.projection_inside, *x.args)
    subsets = [
        k.leaf for k in scope.known if is_call(k.leaf, "subset") and k.leaf.args[1] == within and not k.path
    ]
    if proof := first(scope.derive(logic.included, x, *subset.args) for subset in subsets):
        return proof
    for best in said(scope, x, "member"):
        if best.claim.args[1].kind == "binder" and claim in (logic.pieces(best.claim) or ()):
            return scope.derive(logic.extracted, best.claim, claim, using=[best])
    return _averaged(scope, claim) or (
        _between(scope, claim) if x.kind in ("sum", "product") or unfolded(scope, x)[1] else None
    )


def _averaged(scope: Scope, claim: Node) -> Proof | None:
    x, within = claim.args
    for total in Pool(key(x)).binders("sum")[-1:]:
        _, t, _ = scope.within(total)
        terms, rest = parted_by(normal(x), total.args[1], t)
        if terms and not rest and len(parts := coordinates(plus(*terms))) == 1:
            ((point, weight),) = parts.items()
            weights = binder("sum", t, total.args[1], tree(weight))
            return bridged(scope, scope.derive(vectors.average, within, weights, point), claim)
    return None


def _between(scope: Scope, claim: Node) -> Proof | None:
    """The point is a member by another name, or lies between two."""
    x, within = claim.args
    after, _ = unfolded(scope, x)
    near = members(scope, Pool(after), within) if after.kind in ("sum", "product") else []
    points = distinct([*near, *stated_members(scope, within)])[:MOST_MEMBERS]
    for u in points:
        if u != x and not _is_open(scope, equal(x, u)):
            return bridged(scope, scope.prove(call("member", u, within)), claim)
    for u, v in itertools.combinations(points, 2):
        if (s := share(scope, x, u, v)) and (proof := scope.derive(vectors.segment, within, u, v, s)):
            return bridged(scope, proof, claim)
    if not any(
        known.variables and is_call(known.leaf, "member") and known.leaf.args[1] == within
        for known in scope.known
    ):
        return None
    for u in points:  # the other end is what is left
        own, wanted = coordinates(unfolded(scope, u)[0]), coordinates(after)
        if len(own) == 1 and (a := next(iter(own))) in wanted and len(wanted) > 1:
            s = reduced(divided(tree(wanted[a]), tree(own[a])))
            v = plus(
                *[times(reduced(divided(tree(c), minus(ONE, s))), b) for b, c in wanted.items() if b != a]
            )
            if lookup(scope, call("member", v, within)) and (
                proof := scope.derive(vectors.segment, within, u, v, s)
            ):
                return bridged(scope, proof, claim)
    return None


def _projected(scope: Scope, pool: Pool, equation: Proof) -> Proofs:
    """An equation between vectors that defines none of them, times each vector present."""
    difference = combining.gap(equation.claim)
    zero = zero_like(difference)
    present = {u for t in pool.calls("inner", "norm") for a in t.args for u in coordinates(a)}
    own = coordinates(difference)
    if not present.isdisjoint(own) and (stated := scope.restate(equation, equal(difference, zero))):
        for v in sorted({*present, *own}, key=order):
            yield carried(
                scope, equal(dot(difference, v), ZERO), scope.combine(equal(dot(zero, v), ZERO)), [stated]
            )
