"""Maxima, minima, suprema and infima, and finite sets."""

from collections.abc import Iterator
from fractions import Fraction

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, divided, minus, negated, number, plus, relation, times
from verify.prover.kernel.statements import combining, extrema, logic, sums, vectors
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.extrema import EXTREMA
from verify.prover.kernel.statements.normal import is_linear_sum, normal
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    body_at,
    equal,
    is_binder,
    is_call,
    is_infinite,
    is_number,
    length,
    raised,
    rebound,
    zero_like,
)
from verify.prover.kernel.statements.types import fits
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.laws import positive
from verify.prover.reasoning.means.events import exposed
from verify.prover.reasoning.proving import by_cases, directly, first, split
from verify.prover.reasoning.scope import DIRECT, EVIDENT, SIDE, Fact, Known, Scope, sign_of
from verify.prover.reasoning.steps import choosing, drawn, instances, separated
from verify.prover.reasoning.terms import Pool, atoms_of, distinct, is_value, key, matched, subterms
from verify.prover.reasoning.tuning import tuned
from verify.prover.reasoning.unfolding import carried, unfolded

MOST_POINTS, DEEPEST = 6, 5


def _is_extremum(term: Node) -> bool:
    return is_binder(term, *EXTREMA)


def _says_defined(known: Known) -> bool:
    return (
        known.leaf.signs == ("==",)
        and _is_extremum(node := known.leaf.args[0])
        and known.leaf == has_value(node)
    )


def _bounding(scope: Scope, node: Node) -> Proof | None:
    inner, x, _ = scope.within(node)
    return scope.generalise(x, node.args[1], inner.derive(extrema.bounds_term, node, x))


def _of_subset(scope: Scope, proof: Proof) -> Proofs:
    """What a set that is spelt out says of the members of its subsets."""
    small, large = proof.claim.args
    yield scope.derive(extrema.finite_subset, small, large, using=[proof])
    if is_call(large, "cube", "simplex", "listed", "range") or large.kind == "interval":
        every = Node(
            "binder", "forall", (Node("variable", "x", declared=type_of(small).parts[0]), small, ONE)
        )
        inner, x, _ = scope.within(every)
        yield scope.generalise(x, small, inner.derive(logic.included, x, small, large))


def _two_valued(leaf: Node) -> bool:
    sides = [case.args[0] for case in leaf.args if case.signs == ("==",)] if leaf.kind == "any" else []
    return len(sides) == len(leaf.args) == 2 and sides[0] == sides[1] and is_number(sides[0])


def _of_two_values(scope: Scope, proof: Proof) -> Proofs:
    """A number with two values lies between them, and is a root of a quadratic."""

    x, (a, b) = proof.claim.args[0].args[0], (case.args[1] for case in proof.claim.args)
    a, b = (a, b) if scope.prove(at_most(a, b), EVIDENT) else (b, a)
    for claim in (
        at_most(a, x),
        at_most(x, b),
        equal(raised(x, TWO), key(minus(times(plus(a, b), x), times(a, b)))),
    ):
        yield by_cases(scope, claim, proof, DIRECT)


class Extrema(Family):
    def evident(self, scope: Scope) -> Proofs:
        yield from drawn(scope, lambda leaf: is_call(leaf, "subset"), _of_subset)

        yield from drawn(scope, _two_valued, _of_two_values)

    def invariants(self, scope: Scope, claim: Node) -> Proofs:
        yield from tuned(scope)
        for node in distinct(filter(_is_extremum, subterms(unfolded(scope, claim)[0]))):
            yield _bounding(scope, node)

    def equation(self, scope: Scope, term: Node) -> Proof | None:
        if is_linear_sum(term) and scope.depth < DEEPEST:
            return first(_diagonal(scope, term))
        return None

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        node = claim.args[0] if claim.args else claim
        if is_call(claim, "finite") and type_of(node).kind == "set":
            return scope.derive(extrema.evidently_finite, node)
        if claim != has_value(node) or not _is_extremum(node):
            return None
        for stated in instances(scope, _says_defined, Pool(node)):
            if key(other := stated.claim.args[0]) == node and (
                same := scope.derive(extrema.normalised, other)
            ):
                return scope.derive(logic.extracted, same.claim, claim, using=[same])
        pool = Pool(node, *[known.leaf for known in scope.known if not known.variables])
        points = [*_points(scope, node, pool), *_guesses(scope, node)]
        return first(scope.derive(extrema.finite_extremum, node, x) for x in (None, *points)) or first(
            scope.derive(extrema.best_point, node, x, effort=DIRECT) for x in points[:MOST_POINTS]
        )

    def signs(self, scope: Scope, term: Node) -> Proofs:
        if is_call(term, "size"):
            yield scope.derive(extrema.inhabited, *term.args)
        if _is_extremum(term) and scope.depth < DEEPEST:
            inner, _, body = scope.within(term)
            for strict in (True, False) if positive(inner, body, False) else ():
                claim = relation(term, ">" if strict else ">=", ZERO)
                yield _attained(scope, claim, term, SIDE) or (
                    None if strict else _by_terms(scope, claim, term, SIDE)
                )

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        for node in pool.binders(*EXTREMA):
            yield from (scope.once(extrema.bounds_term, node, x) for x in _points(scope, node, pool))
        for top in pool.calls("norminf") if pool.binders(*EXTREMA) else ():
            yield scope.once(vectors.by_entries, top)

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        for node in pool.binders(*EXTREMA):
            yield from (scope.once(extrema.bounds_term, node, x) for x in _guesses(scope, node))

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        after, equations = unfolded(scope, claim)
        for node in distinct(filter(_is_extremum, exposed(after)[::-1])):
            yield carried(scope, claim, _by_terms(scope, after, node, effort), equations)
        recent = [f for f in scope.assumptions if not is_binder(f, "forall")]
        for formula in recent:
            if is_binder(formula, "exists") and (name := f"choice {hash(formula)}") not in scope.inquiry.busy:
                with scope.inquiry.during(name):
                    proof = choosing(
                        scope,
                        claim,
                        scope.prove(formula, EVIDENT),
                        lambda inner, x: _at(inner, claim, x, effort),
                    )
                yield proof
        chosen = {key(f.args[0]) for f in recent if f.signs == ("==",)}
        for node in distinct(t for f in (after, *recent) for t in exposed(f) if _is_extremum(t)):
            if key(node) not in chosen:
                yield _attained(scope, claim, node, effort)
        for node in filter(_is_extremum, exposed(after)):
            for v in _directions(node):
                if not scope.prove(test := relation(length(v), ">", ZERO)) and not scope.prove(
                    at_most(length(v), ZERO)
                ):
                    yield split(scope, claim, test, effort)


def _at(scope: Scope, claim: Node, x: Node, effort: int) -> Proof | None:
    """The claim, with the extrema and the sums in it taken at a chosen element."""
    pool = Pool(unfolded(scope, claim)[0])
    helpers = [scope.derive(extrema.bounds_term, node, x) for node in pool.binders(*EXTREMA)]
    helpers += [scope.derive(sums.one_term, node, x) for node in pool.binders("sum")] if effort > SIDE else []
    return directly(scope, claim, min(effort, DIRECT), helpers) or (
        scope.prove(claim, effort) if effort > DIRECT else None
    )


def _attained(scope: Scope, claim: Node, node: Node, effort: int) -> Proof | None:
    def finish(inner: Scope, x: Node) -> Proof | None:
        value = inner.prove(equal(node, body_at(node, x)), EVIDENT)
        if value and node in exposed(claim) and (after := logic.replaced(claim, *value.claim.args)) != claim:
            return carried(inner, claim, _at(inner, after, x, effort), [value])
        return _at(inner, claim, x, effort)

    return choosing(scope, claim, scope.derive(extrema.attained, node), finish)


def _by_terms(scope: Scope, claim: Node, node: Node, effort: int) -> Proof | None:
    """A claim that bounds a supremum from above, or an infimum from below, for each of its terms."""
    gap, upper = combining.gap(claim), node.text in ("max", "sup")
    (atom,) = atoms_of(normal(node))
    terms, rest = separated(gap, lambda a: atom in a.walk())
    if sign_of(claim) != ">=" or list(terms) != [atom]:
        return None
    weight, bound = (key(negated(terms[atom])), rest) if upper else (terms[atom], key(negated(rest)))
    if not positive(scope, weight, False):
        return None
    inner, x, body = scope.within(node)
    sign = extrema.above(node)
    each = _at(inner, relation(bound, sign, times(weight, body)), x, effort)
    general = rebound(node, "forall", relation(bound, sign, times(weight, node.args[2])))
    each = each and scope.derive(logic.generalised, general, x, using=[each])
    return each and scope.restate(scope.derive(extrema.least_bound, node, bound, weight, using=[each]), claim)


def _points(scope: Scope, node: Node, pool: Pool) -> list[Node]:
    """The terms present at which a part of the body appears, and the named members of the set."""
    z, over, body = node.args
    parts = [
        p
        for p in (*subterms(body), *subterms(key(body)))
        if z.text in p.free and (p.kind in ("indexed", "apply") or is_call(p, "entry", "inner"))
    ]
    found = (
        matched(p, t, {z.text: z}, {}) for p in parts for t in pool if (t.kind, t.text) == (p.kind, p.text)
    )
    points = [binding[z.text] for binding in found if binding]
    if not z.declared.whole:
        named = [
            t
            for t in pool
            if t.kind in ("variable", "indexed") and is_value(t) and fits(type_of(t), z.declared)
        ]
        points += [
            t
            for t in named
            if (t.text not in body.free or over.kind == "variable") and scope.prove(call("member", t, over))
        ]
    return distinct(points)[:MOST_POINTS]


def _directions(node: Node) -> list[Node]:
    """For a body that is linear in a vector, the direction in which it is best."""
    z, _, body = node.args
    terms, _ = separated(body, lambda a: z.text in a.free)
    slopes = [
        times(c, x.args[x.args[0] == z])
        for x, c in terms.items()
        if is_call(x, "inner") and x.args.count(z) == 1
    ]
    if (
        not slopes
        or len(slopes) < len(terms)
        or z.text in plus(*slopes).free
        or not is_binder(node.args[1], "such")
    ):
        return []
    return [key(plus(*slopes) if node.text in ("max", "sup") else negated(plus(*slopes)))]


def _guesses(scope: Scope, node: Node) -> list[Node]:
    """The ends of the set, and the points at which a body of a simple form is stationary."""
    z, over, body = node.args
    ends = over.args if over.kind == "interval" or is_call(over, "range", "listed") else ()
    points = [end for end in ends if not is_infinite(end)]
    terms, _ = separated(unfolded(scope.within(node)[0], body)[0], lambda a: z.text in a.free)
    if z.declared.whole:
        return points
    if is_number(z):
        points += _stationary(z, terms)
    elif square := terms.get(call("inner", z, z)):
        slopes = [
            times(c, x.args[x.args[0] == z])
            for x, c in terms.items()
            if is_call(x, "inner") and x.args.count(z) == 1
        ]
        points += [key(divided(plus(*slopes), times(number(-2), square)))] if slopes else []
    for v in _directions(node):
        radii = [
            t.args[1] for t in over.args[2].walk() if t.signs == ("<=",) and t.args[0] == length(over.args[0])
        ]
        points += [times(divided(radius, length(v)), v) for radius in radii]
    return [x for x in (*points, zero_like(z)) if z.text not in x.free]


def _stationary(z: Node, terms: dict[Node, Node]) -> Iterator[Node]:
    """Of a z^p + b z^q, and of a z + b exp(z) or a z + b log(z)."""
    if len(terms) != 2:
        return
    powers = [dict(next(iter(normal(x)))) for x in terms]
    if all(list(power) == [z] for power in powers):
        (p, a), (q, b) = sorted(
            zip((Fraction(power[z]) for power in powers), terms.values(), strict=True),
            key=lambda pair: -pair[0],
        )
        ratio = key(divided(times(number(-q), b), times(number(p), a)))
        yield (
            ratio if p - q == 1 else call("sqrt", ratio) if p - q == 2 else raised(ratio, number(1 / (p - q)))
        )
    elif z in terms:
        if c := terms.get(call("exp", z)):
            yield call("log", key(negated(divided(terms[z], c))))
        if c := terms.get(call("log", z)):
            yield key(negated(divided(c, terms[z])))


def _diagonal(scope: Scope, term: Node) -> Iterator[Proof | None]:
    """A sum whose terms vanish but for one: by an indicator, or by a mean of a product."""
    t, over, body = term.args
    spots = [
        side
        for part in subterms(body)
        if is_call(part, "indicator") and part.args[0].signs == ("==",) and t in part.args[0].args
        for side in part.args[0].args
    ]
    for x in distinct(spot for spot in spots if t.text not in spot.free):
        yield from (scope.derive(extrema.single_term, term, x, flipped) for flipped in (False, True))
    for mean in subterms(body):
        members = (
            [p for p in mean.walk() if p.kind == "indexed" or is_call(p, "entry")]
            if is_call(mean, "expectation")
            else []
        )
        others = [
            q.args[-1]
            for p in members
            for q in members
            if p.args[-1] == t and p.text == q.text and p.args[:-1] == q.args[:-1]
        ]
        for x in distinct(x for x in others if t.text not in x.free):
            inner, s, _ = scope.within(term)
            apart = inner.assuming(relation(s, "!=", x))
            value, equations = unfolded(apart, body_at(term, s))
            if not equations:
                continue
            usual = Node("binder", "sum", (s, over, value))
            change = Node("binder", "sum", (s, over, minus(body_at(term, s), value)))
            if single := scope.derive(extrema.single_term, change, x):
                yield scope.combine(equal(term, plus(usual, single.claim.args[1])), (ONE, single))
