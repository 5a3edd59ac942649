"""Norms: their signs and scaling, and the inequalities of the triangle, Cauchy-Schwarz and Hölder."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, divided, negated, plus, relation, times
from verify.prover.kernel.statements import combining, extrema, vectors
from verify.prover.kernel.statements.normal import UNIT, added, normal, parted, rank, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    dot,
    equal,
    is_binder,
    is_call,
    is_number,
    length,
    raised,
    squared,
)
from verify.prover.kernel.statements.vectors import NORMS
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.instances import some_binding
from verify.prover.reasoning.laws import law, positive
from verify.prover.reasoning.proving import rewriting
from verify.prover.reasoning.scope import Fact, Scope
from verify.prover.reasoning.spans import coordinates, expressed
from verify.prover.reasoning.terms import Pool, atoms_of, distinct, key
from verify.prover.reasoning.unfolding import unfolded

MOST_NORMS = 9


def vanishing(scope: Scope, v: Node, square: Proof | None) -> Proof | None:
    """`v == 0`, from a proof that its square is at most 0."""
    size = length(v)
    stated = scope.restate(square, at_most(raised(size, TWO), ZERO))
    short = stated and law(scope, "a <= 0 if a^2 <= 0", size, using=[stated])
    return short and scope.derive(vectors.null, size.text, v, using=[short])


class Norms(Family):
    def equation(self, scope: Scope, term: Node) -> Proof | None:
        if is_call(term, *NORMS) and (common := _common_factor(term.args[0])):
            proof = scope.derive(vectors.scaled, term.text, *common)
            return proof and scope.restate(proof, equal(term, proof.claim.args[1]))
        if is_call(term, "sqrt") or (term.kind == "power" and key(term.args[1]) == key(divided(ONE, TWO))):
            inner = key(term.args[0])
            if is_call(inner, "inner") and inner.args[0] == inner.args[1]:
                size = length(inner.args[0])
                return scope.restate(law(scope, "sqrt(a^2) == a if a >= 0", size), equal(term, size))
        return None

    def signs(self, scope: Scope, term: Node) -> Proofs:
        for known in scope.known if term.kind == "variable" else ():  # a bound on a norm is not negative
            if (
                known.leaf.signs == ("<=",)
                and known.leaf.args[1] == term
                and is_call(known.leaf.args[0], *NORMS)
            ):
                bound = (
                    scope.instance(known, binding)
                    if (binding := some_binding(scope, known)) is not None
                    else None
                )
                size = bound and scope.derive(
                    vectors.nonnegative_norm, bound.claim.args[0].text, *bound.claim.args[0].args
                )
                yield scope.combine(at_most(ZERO, term), (ONE, bound), (ONE, size))
        if is_call(term, *NORMS):
            yield scope.derive(vectors.nonnegative_norm, term.text, *term.args)
        if is_call(term, "norm", "frobenius") or (
            is_call(term, "inner") and len({*map(key, term.args)}) == 1
        ):
            yield scope.derive(combining.square, term.args[0])

    def consequences(self, scope: Scope, fact: Fact) -> Proofs:
        """A bound on a norm, squared."""
        for a in atoms_of(fact.gap) if len(fact.gap) <= 3 else ():
            c = fact.gap.get(m := frozenset([(a, 1)]), 0)
            if not (c and is_call(a, "norm", "abs", "frobenius")):
                continue
            rest = added([({n: value for n, value in fact.gap.items() if n != m}, -1 / c)])
            if (len(rest) > 1 and any(is_call(b, *NORMS) for b in atoms_of(rest))) or (
                not rest and c > 0 and fact.sign == ">="
            ):
                continue
            sign, (small, large) = fact.sign.replace(">", "<"), (a, tree(rest))[:: 1 if c < 0 else -1]
            bound = scope.combine(
                relation(small, sign, large),
                (tree({UNIT: -1 / abs(c) if sign == "==" else 1 / abs(c)}), fact.proof),
            )
            text = f"a^2 {sign} b^2 if a {sign} b" + " and a >= 0" * (sign != "==")
            yield bound and law(scope, text, small, large, using=[bound])

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        for top in pool.calls("norminf"):
            for entry in pool.calls("entry"):
                if key(entry.args[0]) == key(top.args[0]) and (spelt := scope.once(vectors.by_entries, top)):
                    one = scope.once(extrema.bounds_term, spelt.claim.args[1], entry.args[1])
                    yield one and scope.combine(at_most(one.claim.args[1], top), (ONE, one), (ONE, spelt))

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        measured = {a for fact in facts for a in atoms_of(fact.gap) if len(fact.gap) > 1} | pool.wanted
        sized = {
            name: distinct(
                t.args[0] for t in pool.calls(name) if not measured.isdisjoint(atoms_of(normal(t)))
            )
            for name in NORMS
        }
        for name, terms in sized.items():
            yield from _triangles(scope, name, [v for v in terms if not unfolded(scope, v)[1]][:MOST_NORMS])
        yield from _products(scope, pool, sized, measured)
        for v in distinct(
            [*sized["norm1"], *sized["norminf"], *sized["norm"] * bool(sized["norm1"] or sized["norminf"])]
        ):
            yield from (scope.once(vectors.norms_compared, v, which) for which in range(5))
        yield from by_entries(scope, pool)

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        """Going by entries, and squaring both sides."""
        present = atoms_of(normal(combining.gap(unfolded(scope, claim)[0])))
        if not any(is_binder(a, "sum") for a in present):
            yield rewriting(
                scope,
                claim,
                by_entries(scope, Pool(*[a for a in present if is_call(a, "inner", "norm1")])),
                effort,
            )
        if claim.signs[0] in ("<=", ">="):
            small, large = claim.args[:: 1 if claim.signs == ("<=",) else -1]
            left = normal(unfolded(scope, small)[0])
            rooted = any(
                (e == 1 and is_call(a, "norm", "abs")) or e.denominator == 2 for m in left for a, e in m
            )
            if rooted and len(left) == 1 and positive(scope, large, False):
                yield scope.restate(
                    law(scope, "a <= b if a^2 <= b^2 and b >= 0", small, large, effort=effort), claim
                )


def _common_factor(v: Node) -> tuple[Node, Node] | None:
    """A number that divides every term, and what is left."""
    p, parts = normal(v), list(coordinates(v).items())
    shared = [parted(m, is_number)[1] for m in p]
    common = frozenset.intersection(*shared) if shared else UNIT
    if is_number(v) and len(p) == 1:
        common = frozenset(sorted(common, key=lambda pair: rank(frozenset([pair])))[:-1])
    if common:
        return tree({common: fmpq(1)}), tree({m - common: c for m, c in p.items()})
    if is_number(v) or not parts or len(scale := parts[0][1]) == 1:
        return None
    lead = min(scale, key=rank)
    ratios = [coefficient.get(lead, 0) / scale[lead] for _, coefficient in parts]
    if any(added([(scale, r)]) != coefficient for r, (_, coefficient) in zip(ratios, parts, strict=True)):
        return None
    return tree(scale), key(
        plus(*[times(tree({UNIT: r}), a) for r, (a, _) in zip(ratios, parts, strict=True)])
    )


def _triangles(scope: Scope, name: str, terms: list[Node]) -> Proofs:
    """For a vector as it is written, and as a combination of two or three others that are present."""
    for v in terms:
        if v.kind == "sum" and len(v.args) > 1:
            yield _triangle(
                scope,
                name,
                [
                    Node("sum", args=(a,), signs=(s,)) if s == "-" else a
                    for s, a in zip(v.signs, v.args, strict=True)
                ],
            )
        others = [u for u in terms if u is not v and type_of(u).shape == type_of(v).shape]
        for chosen in (*itertools.combinations(others, 2), *itertools.combinations(others[:6], 3)):
            if weights := _weights(v, chosen):
                yield _triangle(scope, name, list(map(times, weights, chosen)))


def _weights(v: Node, chosen: tuple[Node, ...]) -> list[Node] | None:
    if not is_number(v):
        return expressed(v, chosen)
    for signs in itertools.product((1, -1), repeat=len(chosen)):
        if added(zip(map(normal, chosen), signs, strict=True)) == normal(v):
            return [ONE if sign > 0 else negated(ONE) for sign in signs]
    return None


def _triangle(scope: Scope, name: str, parts: list[Node]) -> Proof | None:
    steps = [
        scope.once(vectors.triangle, name, plus(*parts[:n]) if n > 1 else parts[0], parts[n])
        for n in range(1, len(parts))
    ]
    claim = at_most(call(name, plus(*parts)), plus(*[call(name, part) for part in parts]))
    return scope.combine(claim, *[(ONE, step) for step in steps])


def _products(scope: Scope, pool: Pool, sized: dict[str, list[Node]], measured: set[Node]) -> Proofs:
    """Bounds on the inner products that are present."""
    written = [t.args for t in pool.calls("inner") if t.args[0] != t.args[1]]
    inners = {a for t in pool.calls("inner") for a in atoms_of(normal(t)) if len(set(a.args)) == 2}
    pairs = [(vectors.cauchy_schwarz, u, v) for u, v in itertools.combinations(sized["norm"][:MOST_NORMS], 2)]
    pairs += [(vectors.hoelder, u, v) for u in sized["norminf"] for v in sized["norm1"]]
    for u, v in (*written, *[pair[::-1] for pair in written]):
        if key(u) in map(key, sized["norminf"]):
            pairs.append((vectors.hoelder, u, v))
        if key(u) in map(key, sized["norm"]) and key(v) not in map(key, sized["norm"]):
            pairs.append((vectors.cauchy_schwarz, u, v))
    for term in pool:
        if term.kind == "power" and term.args[1] == TWO and is_call(term.args[0], "inner"):
            u, v = term.args[0].args
            both = [scope.once(vectors.cauchy_schwarz, u, w) for w in (v, negated(v))]
            yield scope.combine(at_most(term, times(squared(u), squared(v))), (ONE, *both))
    for rule, u, v in pairs:
        if type_of(u) == type_of(v) and (
            key(u) == key(v) or not inners.isdisjoint(atoms_of(normal(dot(u, v))))
        ):
            yield from (both := [scope.once(rule, u, w) for w in (v, negated(v))])
            if both[0] and key(call("abs", dot(u, v))) in map(key, pool.calls("abs")):
                bound = both[0].claim.args[1]
                other = scope.restate(both[1], at_most(negated(dot(u, v)), bound))
                yield law(
                    scope, "abs(a) <= b if a <= b and -a <= b", dot(u, v), bound, using=[both[0], other]
                )


def by_entries(scope: Scope, pool: Pool) -> Iterator[Proof | None]:
    """Inner products and norms of the vectors whose entries are spoken of."""
    formulas = [*pool, *[known.leaf for known in scope.known if known.variables]]
    named = {
        name for formula in formulas for t in formula.walk() if is_call(t, "entry") for name in t.args[0].free
    }
    for term in pool.calls("inner", "norm1", "norminf", "norm") if named else ():
        if not named.isdisjoint(term.free) and not unfolded(scope, term)[1]:
            yield scope.once(
                vectors.by_entries, call("inner", *term.args * 2) if term.text == "norm" else term
            )
            if term.text == "inner":
                yield from (
                    scope.once(vectors.by_entries, call("norm1", v))
                    for v in term.args
                    if pool.calls("norminf")
                )
