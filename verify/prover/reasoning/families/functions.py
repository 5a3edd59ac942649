"""Convex, smooth, Lipschitz and monotone functions, at the points present."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, divided, minus, negated
from verify.prover.kernel.statements import functions, vectors
from verify.prover.kernel.statements.normal import normal, parted, rank, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    is_binder,
    is_call,
    squared,
    zero_like,
)
from verify.prover.reasoning.families.norms import vanishing
from verify.prover.reasoning.families.vectors import members, share
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.instances import said
from verify.prover.reasoning.proving import first
from verify.prover.reasoning.scope import Fact, Scope
from verify.prover.reasoning.terms import Pool, is_value, key
from verify.prover.reasoning.unfolding import unfolded

MOST_POINTS = 6


def _said(scope: Scope, f: Node, *names: str) -> list[Node]:
    return [proof.claim for proof in said(scope, f, *names)]


def _is_smooth(scope: Scope, f: Node) -> bool:
    return bool(_said(scope, f, "smooth", "differentiable"))


def _points(scope: Scope, pool: Pool) -> dict[Node, list[Node]]:
    """For each function, where it or its gradient is taken."""
    found: dict[Node, dict[Node, Node]] = {}
    for term in pool:
        if term.kind == "apply" and len(term.args) == 2:
            f, x = term.args
            f = key(f.args[0] if is_call(f, "gradient") else f)
            if f.kind != "call" and not f.text.startswith("#"):
                found.setdefault(f, {}).setdefault(key(unfolded(scope, x)[0]), x)
    return {f: list(points.values())[:MOST_POINTS] for f, points in found.items()}


def _minimisers(scope: Scope, pool: Pool) -> Iterator[Proof]:
    for x in pool:
        if x.kind in ("variable", "indexed") and is_value(x):
            found = said(scope, x, "member")
            yield from (proof for proof in found if is_binder(proof.claim.args[1], "argmin", "argmax"))


class Functions(Family):
    def equation(self, scope: Scope, term: Node) -> Proof | None:
        """The gradient vanishes at a minimiser over the whole space."""
        if term.kind == "apply" and is_call(term.args[0], "gradient"):
            for best in _minimisers(scope, Pool(term.args[1])):
                if best.claim.args[0] == term.args[1]:
                    slope = _optimal(scope, best, minus(term.args[1], term), True)
                    return vanishing(scope, term, scope.restate(slope, at_most(squared(term), ZERO)))
        return None

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        if is_call(claim, "differentiable"):
            return first(
                scope.derive(functions.differentiable, *s.args) for s in _said(scope, claim.args[0], "smooth")
            )
        return scope.derive(functions.evidently_convex, *claim.args) if is_call(claim, "convex") else None

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        for f, points in _points(scope, pool).items():
            smooth, shapes = (
                _is_smooth(scope, f),
                _said(scope, f, "strongly_convex") or _said(scope, f, "convex"),
            )
            for x, y in itertools.permutations(points, 2):
                yield from (scope.once(functions.above_tangent, shape, x, y, smooth) for shape in shapes)
                yield from (
                    scope.once(functions.near_tangent, *s.args, x, y, True) for s in _said(scope, f, "smooth")
                )
                yield from (
                    scope.once(functions.below_tangent, f, x, y, smooth) for _ in _said(scope, f, "concave")
                )
                yield from (
                    scope.once(functions.monotone, s, x, y)
                    for s in _said(scope, f, "increasing", "decreasing")
                )
            for bound in _said(scope, f, "lipschitz"):
                yield from (
                    scope.once(functions.lipschitz, *bound.args, *pair)
                    for pair in itertools.combinations(points, 2)
                )
                yield from (scope.once(functions.bounded_slope, *bound.args, x, smooth) for x in points)
        for best in _minimisers(scope, pool):
            x, (_, within, objective) = best.claim.args[0], best.claim.args[1].args
            if within.kind in ("variable", "indexed"):
                others = members(scope, pool, within)
            else:
                others = [t for t in pool if t.kind in ("variable", "indexed") and type_of(t) == type_of(x)]
                flat = (
                    objective.kind == "apply"
                    and is_call(within, "cube", "reals")
                    and _is_smooth(scope, objective.args[0])
                )
                others = [t for t in others if not flat and scope.prove(call("member", t, within))]
            for y in others[:MOST_POINTS]:
                yield from (_optimal(scope, best, y, smooth) for smooth in (True, False) if key(y) != key(x))

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        for f, points in _points(scope, pool).items():
            shapes = _said(scope, f, "strongly_convex") or _said(scope, f, "convex")
            for bound in _said(scope, f, "smooth"):
                L = bound.args[1]
                for x, y in itertools.permutations(points, 2):
                    yield from (scope.once(functions.interpolation, shape, L, x, y) for shape in shapes)
                    if not shapes:
                        yield scope.once(functions.near_tangent, f, L, x, y, False)
                yield from (
                    scope.once(functions.gradients_near, f, L, *pair)
                    for pair in itertools.combinations(points, 2)
                )
                for x in points if not shapes and len(points) <= 2 else ():
                    yield scope.once(
                        functions.near_tangent, f, L, x, minus(x, divided(functions.slope(f, x), L)), True
                    )
            for shape in shapes:
                for x, y in itertools.combinations(points, 2):
                    shares = (share(scope, z, x, y) for z in points if z not in (x, y))
                    yield from (scope.once(functions.below_chord, shape, x, y, s) for s in shares if s)


def _optimal(scope: Scope, best: Proof, y: Node, smooth: bool) -> Proof | None:
    z, _, objective = best.claim.args[1].args
    objective = objective if best.claim.args[1].text == "argmin" else negated(objective)
    parts = []
    for m, c in sorted(normal(objective).items(), key=lambda pair: rank(pair[0])):
        fixed, varying = parted(m, lambda a: z.text in a.free)
        if not (piece := _piece(scope, tree({varying: fmpq(1)}), z, smooth)):
            return None
        parts.append((piece[0], tree({fixed: c}), piece[1]))
    return scope.remembered(
        ("optimal", best.claim, y, tuple(parts)),
        lambda: scope.derive(functions.optimal, best.claim, y, tuple(parts), using=[best]),
    )


def _piece(scope: Scope, term: Node, z: Node, smooth: bool) -> tuple[str, Node] | None:
    if term in (ONE, z):
        return "constant" if term == ONE else "linear", ONE
    if key(term) == key(squared(z)):
        return "square", zero_like(z)
    if is_call(term, "inner") and z in term.args:
        return "linear", term.args[term.args[0] == z]
    if is_call(term, *vectors.NORMS) and term.args == (z,):
        return "norm", call(term.text, zero_like(z))
    if term.kind == "apply" and term.args[1:] == (z,):
        shapes = _said(scope, term.args[0], "strongly_convex") or _said(scope, term.args[0], "convex")
        if _is_smooth(scope, term.args[0]) and (smooth or not shapes):
            return "smooth", term.args[0]
        return ("convex", shapes[0]) if shapes else None
    return None
