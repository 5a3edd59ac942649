"""Finite sums: their ends, their terms, and what can be summed."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import fmpq

from verify.formula.tree import (
    Node,
    binder,
    call,
    divided,
    links,
    minus,
    negated,
    number,
    plus,
    relation,
    substituted,
    times,
)
from verify.prover.kernel.statements import combining, logic, sums
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import (
    UNIT,
    Polynomial,
    is_linear_sum,
    normal,
    order,
    rational,
    tree,
)
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    body_at,
    equal,
    is_binder,
    is_call,
    is_number,
    raised,
    rebound,
    squared,
)
from verify.prover.reasoning.families.norms import by_entries
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.gathering import Gathering
from verify.prover.reasoning.instances import bindings
from verify.prover.reasoning.laws import positive
from verify.prover.reasoning.lifting import parted_by, summed
from verify.prover.reasoning.proving import directly, rewriting
from verify.prover.reasoning.quotients import reduced
from verify.prover.reasoning.scope import DIRECT, Fact, Scope, fact_of, sign_of
from verify.prover.reasoning.terms import EULER, Pool, atoms_of, is_ranged, key, matched, offset
from verify.prover.reasoning.unfolding import carried, defining, unfolded

LONGEST_EXPANSION, DEEPEST_SIGN = 5, 4


def atoms(pool: Pool) -> list[Node]:
    """The sums in normal form."""
    return list(
        dict.fromkeys(
            a
            for t in pool.binders("sum", "prod")
            for a in atoms_of(normal(t))
            if is_ranged(a) or is_linear_sum(a)
        )
    )


class Sums(Family):
    def equation(self, scope: Scope, term: Node) -> Proof | None:
        if not is_binder(term, "sum", "prod"):
            return None
        if term.args[0].text not in term.args[2].free and (proof := scope.derive(sums.counted, term)):
            return proof
        if not is_ranged(term):
            return _geometric(scope, term) or _inside(scope, term)
        low, high = sums.ends(term)
        length = rational(normal(minus(high, low)))
        if length is not None and length < 0:
            return scope.derive(sums.empty, term)
        if (length is not None and length < LONGEST_EXPANSION) or (key(high).free and offset(high) > 0):
            return scope.derive(sums.last, term)
        return _inside(scope, term) or _telescoped(scope, term)

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        if claim.args and claim == has_value(claim.args[0]):
            total = _geometric(scope, claim.args[0])
            summable = total and scope.derive(logic.extracted, total.claim, claim, using=[total])
            return summable or scope.derive(sums.over_finite, claim.args[0])
        return None

    def signs(self, scope: Scope, term: Node) -> Proofs:
        if is_binder(term, "prod") and scope.depth <= DEEPEST_SIGN:
            chains = [(sign, term.args[2], high) for high in (ONE, term.args[2]) for sign in ("<", "<=")]
            yield from next(filter(None, (_multiplied(scope, term, *chain) for chain in chains)), ())
        if not (is_linear_sum(term) and is_number(term)) or scope.depth > DEEPEST_SIGN:
            return
        inner, t, body = scope.within(term)
        if not (weak := positive(inner, body, False)):
            return
        strict = is_ranged(term) and summed(scope, t, term.args[1], positive(inner, body))
        yield strict or summed(scope, t, term.args[1], weak)
        if is_ranged(term) and not strict and (start := positive(scope, body_at(term, sums.ends(term)[0]))):
            part = scope.derive(sums.one_term, term, sums.ends(term)[0])
            yield scope.combine(relation(term, ">", ZERO), (ONE, start), (ONE, part))

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        present = atoms(pool)
        for one, other in itertools.permutations(filter(is_ranged, present), 2):
            yield scope.remembered(("aligned", one, other), partial(_aligned, scope, one, other))
        for term in present:
            if is_linear_sum(term) and is_linear_sum(term.args[2]) and len(present) > 1:
                yield scope.once(sums.swapped, term)
        for norm in pool.calls("abs", "norm", "norm1", "norminf") if present else ():
            for term in atoms(Pool(norm.args[0]))[-1:]:
                _, t, _ = scope.within(term)
                terms, rest = parted_by(normal(norm.args[0]), term.args[1], t)
                if terms and not rest:
                    yield scope.once(
                        sums.summed_triangle, norm.text, binder("sum", t, term.args[1], plus(*terms))
                    )

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        present = [term for term in atoms(pool) if term.text == "sum"]
        for term in present:
            yield from _cauchy_schwarz(scope, term, present)
            if is_number(term):
                for index in _indices(term, pool):
                    yield scope.once(sums.one_term, term, index)

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        after, _ = unfolded(scope, claim)
        ranges = {term.args[1]: term for term in atoms(Pool(key(after))) if term.text == "sum"}
        ranges = {over: term for over, term in ranges.items() if over.free.isdisjoint(scope.inquiry.busy)}
        for term in ranges.values():
            for form in dict.fromkeys([after, claim]) if scope.inquiry.thorough else [after]:
                yield from _termwise(scope, claim, form, term, effort)
        if "swap" not in scope.inquiry.busy and ranges:
            swaps = [_swapped(scope, term) for term in atoms(Pool(key(after))) if term.text == "sum"]
            with scope.inquiry.during("swap"):
                proof = rewriting(scope, claim, swaps, effort)
            yield proof


def _multiplied(scope: Scope, term: Node, sign: str, low: Node, high: Node) -> list[Proof]:
    """The links of 0 <= a product <= another, from the same for their factors."""
    each = rebound(term, "forall", Node("relation", args=(ZERO, low, high), signs=(sign, "<=")))
    chain = scope.derive(sums.factorwise, each)
    return (
        [Proof(link, logic.extracted, (chain.claim, link), (chain,)) for link in links(chain.claim)]
        if chain
        else []
    )


def _swapped(scope: Scope, term: Node) -> Proof | None:
    """A sum over a triangle, in the other order."""
    inner, t, body = scope.within(term)
    for part in atoms_of(normal(body)) if is_ranged(term) and len(normal(body)) == 1 else ():
        if (
            is_ranged(part)
            and t.text in part.args[1].free
            and t.text not in (lag := key(minus(sums.ends(part)[1], t))).free
        ):
            s = inner.variable(part.args[0], term, body)
            terms, rest = parted_by(normal(body), part.args[1], s)
            double = binder(
                "sum",
                t,
                term.args[1],
                binder("sum", s, call("range", sums.ends(part)[0], plus(t, lag)), plus(*terms)),
            )
            swap = None if rest else scope.derive(sums.swapped_triangle, double, lag)
            return swap and scope.restate(swap, equal(term, swap.claim.args[1]))
    return None


def _geometric(scope: Scope, term: Node) -> Proof | None:
    """The value of a series in which the index stands only in exponents."""
    if not is_binder(term, "sum") or is_linear_sum(term) or len(p := normal(term.args[2])) != 1:
        return None
    t, ratios = term.args[0], []
    for a, e in sorted((pair for pair in next(iter(p)) if t.text in pair[0].free), key=lambda f: order(f[0])):
        if a.kind != "power" and not is_call(a, "exp"):
            return None
        rise = key(minus(substituted(a.args[-1], {t.text: plus(t, ONE)}), a.args[-1]))
        ratios.append(raised(a.args[0] if a.kind == "power" else EULER, times(number(Fraction(e)), rise)))
    return scope.derive(sums.geometric, term, key(times(*ratios)), effort=DIRECT) if ratios else None


def _telescoped(scope: Scope, term: Node) -> Proof | None:
    """If the terms are the differences of a sequence."""
    t, over, body = term.args
    if term.text != "sum" or len(p := normal(body)) % 2 or not any(n.kind == "indexed" for n in body.walk()):
        return None
    later = {m: normal(substituted(tree({m: c}), {t.text: plus(t, ONE)})) for m, c in p.items()}
    sequence = {m: -c for m, c in p.items() if all(p.get(n) == -value for n, value in later[m].items())}
    if 2 * len(sequence) != len(p):
        return None
    total = scope.derive(sums.telescoped, binder("sum", t, over, tree(sequence))) if sequence else None
    return total and scope.restate(total, equal(term, total.claim.args[1]))


def _inside(scope: Scope, term: Node) -> Proof | None:
    """The sum with the definitions in its terms unfolded."""
    if not is_linear_sum(term) or scope.depth > DEEPEST_SIGN:
        return None
    inner, t, body = scope.within(term)
    after, equations = unfolded(inner, body)
    same = equations and carried(inner, equal(body, after), inner.combine(equal(after, after)), equations)
    total = summed(scope, t, term.args[1], same or None)
    return total and scope.restate(total, equal(term, total.claim.args[1]))


def _indices(term: Node, pool: Pool) -> list[Node]:
    """Those at which a part of the sum's body is present."""
    t, _, body = term.args
    parts = [p for p in body.walk() if (p.kind == "indexed" or is_call(p, "entry")) and t.text in p.free]
    found = (matched(p, other, {t.text: t}, {}) for p in parts for other in pool if other.text == p.text)
    return list(dict.fromkeys(binding[t.text] for binding in found if binding))[:3]


def _aligned(scope: Scope, one: Node, other: Node) -> Proof | None:
    """A step towards writing one sum by way of the other."""
    if one.text != other.text or one.free - one.args[1].free != other.free - other.args[1].free:
        return None
    (low, high), (start, end), t = sums.ends(one), sums.ends(other), scope.variable(one.args[0], one, other)
    wanted = key(body_at(other, t))
    if key(body_at(one, t)) == wanted:
        if key(low) != key(start):
            return scope.derive(sums.split, one, key(minus(start, ONE)))
        return scope.derive(sums.split, one, end)
    for by in (-1, -2):
        if key(body_at(one, plus(t, number(by)))) == wanted:
            return scope.derive(sums.shifted, one, number(by))
    for mirror in dict.fromkeys([key(plus(high, start)), key(plus(low, end))]):
        if order(one) > order(other) and key(body_at(one, minus(mirror, t))) == wanted:
            return scope.derive(sums.shifted, one, mirror, True)
    return None


def _cauchy_schwarz(scope: Scope, term: Node, present: list[Node]) -> Proofs:
    """For each way to split the terms into two factors whose sums of squares are at hand."""
    t, over, body = term.args
    if len(p := normal(body)) != 1:
        return
    (m,) = p
    splits = [body.args] if is_call(body, "inner") else []
    for size in range(len(m)):
        for chosen in itertools.combinations(sorted(m, key=lambda f: order(f[0])), size):
            splits.append((tree({frozenset(chosen): fmpq(1)}), tree({m - set(chosen): fmpq(1)})))
    for a, e in m if len(m) > 1 else ():  # a weight is shared between the factors
        if e == 1 and is_number(a):
            splits.append((call("sqrt", a), times(call("sqrt", a), tree({m - {(a, e)}: fmpq(1)}))))
    for u, v in splits:
        squares = [key(binder("sum", t, over, squared(w))) for w in (u, v) if w != ONE]
        if all(square in present for square in squares):
            yield scope.once(sums.cauchy_schwarz_for_sums, term, u, v)


def _termwise(scope: Scope, claim: Node, after: Node, term: Node, effort: int) -> Proofs:
    """The claim from a bound on each term."""
    (inner, t, _), over = scope.within(term), term.args[1]
    terms, rest = parted_by(normal(combining.gap(after)), over, t)
    sign = ">=" if rest and after.signs != ("==",) else sign_of(after)
    for share in _shares(scope, claim, over, t, rest) if terms else ():
        total = normal(plus(*terms, share))
        sides = [tree({m: c * side for m, c in total.items() if c * side > 0}) for side in (1, -1)]
        if helper := summed(scope, t, over, inner.prove(relation(sides[0], sign, sides[1]), effort)):
            yield directly(scope, claim, DIRECT, [helper])


def _shares(scope: Scope, claim: Node, over: Node, t: Node, rest: Polynomial) -> Iterator[Node]:
    """Ways to deal out among the terms what is not summed: by a known sum, equally, or not at all."""
    if rest:
        gathering = Gathering(scope, [claim], DIRECT)
        gathering.extend(by_entries(scope, gathering.pool))
        totals = [k for k in scope.known if defining(scope, k) and is_binder(k.leaf.args[0], "sum")]
        stated = [
            scope.instance(k, b)
            for k in totals
            for b in (bindings(scope, k, gathering.pool) if k.variables else [{}])
        ]
        for fact in (*filter(None, map(fact_of, stated)), *gathering.facts):
            terms, fixed = parted_by(fact.gap, over, t)
            if (
                terms
                and len(fixed) == 1
                and (len(rest) == 1 or UNIT in fixed)
                and fact.proof.rule is not sums.one_term
            ):
                ratio = reduced(divided(tree(rest), tree(fixed)))
                if UNIT in fixed or ratio.free.isdisjoint(tree(fixed).free):
                    yield negated(times(ratio, plus(*terms)))
        if not any(map(is_linear_sum, tree(rest).walk())):
            count = plus(minus(*over.args[::-1]), ONE) if is_call(over, "range") else call("size", over)
            yield divided(tree(rest), count)
    yield ZERO
