"""That a variable is bounded, or has a finite mean."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from verify.formula.operations import is_random, type_of
from verify.formula.tree import Node, call, divided, minus, negated, number, plus, times
from verify.prover.kernel.statements import chance, combining, logic
from verify.prover.kernel.statements.normal import is_linear_sum, normal, order, rational
from verify.prover.kernel.statements.proofs import Proof, Rule, step
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    is_binder,
    is_call,
    is_number,
    length,
    rebound,
    squared,
    zero_like,
)
from verify.prover.kernel.terms import Rejected
from verify.prover.reasoning.gathering import Gathering
from verify.prover.reasoning.laws import law, positive
from verify.prover.reasoning.proving import first
from verify.prover.reasoning.scope import DIRECT, SIDE, Known, Scope
from verify.prover.reasoning.steps import instances, kept, monomial, separated
from verify.prover.reasoning.terms import Pool, as_call, atoms_of, key
from verify.prover.reasoning.unfolding import defined, unfolded

MOST_FACTORS = 3


def is_integrability(formula: Node) -> bool:
    return (
        is_call(formula, "finite")
        and is_call(formula.args[0], "expectation")
        and len(formula.args[0].args) == 1
    )


def subject(proof: Proof) -> Node:
    """The variable that is shown to be integrable."""
    return proof.claim.args[0].args[0]


def _is_size(formula: Node) -> bool:
    if is_binder(formula, "forall"):
        return _is_size(formula.args[2])
    return is_integrability(formula) or (is_binder(formula, "exists") and formula.args[0].text == "#B")


def _shown(scope: Scope, formula: Node) -> Proof | None:
    if is_binder(formula, "forall"):
        inner, x, body = scope.within(formula)
        general = _shown(inner, body)
        return general and scope.derive(logic.generalised, formula, x, using=[general])
    if is_integrability(formula):
        return integrable(scope, formula.args[0].args[0])
    return bounded(scope, formula.args[2].args[0].args[0].args[0].args[0])


def concluded(
    scope: Scope, rule: Rule, *args: Any, using: Iterable[Proof | None] = (), effort: int = SIDE
) -> Proof | None:
    """`Scope.derive` for a rule about means, which must not rest on what holds at some outcomes only."""
    try:
        premises = step(rule, args)[0].premises
    except Rejected:
        return None
    supplied = {proof.claim: proof for proof in using if proof}
    for premise in premises:
        if isinstance(premise, Node) and premise not in supplied and _is_size(premise):
            if not (proof := _shown(scope.sure, premise)):
                return None
            supplied[premise] = proof
    return scope.sure.derive(rule, *args, using=supplied.values(), effort=effort)


def ends(scope: Scope, x: Node) -> tuple[list[Node], list[Node]]:
    """The lower and the upper bounds on a number that the facts give at once."""

    def compute() -> tuple[list[Node], list[Node]]:
        lows, highs = [], []
        own, _ = separated(x)
        for fact in Gathering(scope, [x], SIDE).facts if own else ():
            terms, rest = separated(combining.gap(fact.proof.claim))
            size = key(call("abs", x))
            if len(terms) == 1 and size in terms and (c := rational(normal(terms[size]))) and c < 0:
                lows.append(key(divided(rest, terms[size])))
                highs.append(key(negated(lows[-1])))
            lead = next(iter(own))
            if terms.keys() == own.keys() and (c := rational(normal(divided(terms[lead], own[lead])))):
                end = key(minus(x, divided(combining.gap(fact.proof.claim), number(c))))
                lows += [end] * (c > 0 or fact.sign == "==") * (not is_random(end))
                highs += [end] * (c < 0 or fact.sign == "==") * (not is_random(end))
        return lows, highs

    return scope.remembered(("ends", x), compute) or ([], [])


def bounded(scope: Scope, x: Node) -> Proof | None:
    scope = scope.sure
    proof: Proof | None = scope.remembered(("bounded", x), lambda: first(_bounds(scope, x)))
    return proof


def _bounds(scope: Scope, x: Node) -> Iterator[Proof | None]:
    yield concluded(scope, chance.bounded_parts, x)
    if (after := unfolded(scope, x)[0]) != x:
        yield concluded(scope, chance.bounded_between, x, after, after)
        return
    lows, highs = ends(scope, x if is_number(x) else length(x))
    if highs and (lows or not is_number(x)):
        yield concluded(scope, chance.bounded_between, x, lows[0] if is_number(x) else None, highs[0])
    elif not is_number(x):
        for high in ends(scope, squared(x))[1][:1]:
            short = law(scope, "a <= 1 + b if a^2 <= b", length(x), high)
            yield concluded(scope, chance.bounded_between, x, None, plus(ONE, high), using=[short])
    if x.kind == "product" and x.signs == ("*", "/") and x.args[0] == ONE:
        for low in ends(scope, x.args[1])[0]:
            if positive(scope, low):
                yield concluded(scope, chance.bounded_between, x, ZERO, divided(ONE, low), effort=DIRECT)


def integrable(scope: Scope, x: Node) -> Proof | None:
    scope = scope.sure
    if proof := scope.proved.get(chance.integrable(x)):
        return proof
    found: Proof | None = scope.remembered(("integrable", x), lambda: first(_reasons(scope, x)))
    return found


def same(scope: Scope, x: Node, y: Node, *using: Proof | None) -> Proof | None:
    """That x is integrable, since it is y."""
    return concluded(scope, chance.dominated, x, y, y, using=using)


def _reasons(scope: Scope, x: Node) -> Iterator[Proof | None]:
    if not is_random(x):
        yield concluded(scope, chance.bounded_mean, x)
        return
    after = key(unfolded(scope, x)[0])
    stated = _stated(scope, x, after)
    yield next((proof for proof in stated if subject(proof) == x), None)
    terms, _ = separated(after)
    for proof in stated:
        yield _multiple(scope, x, after, proof, False)
    if x.kind == "product" or is_call(x, "inner", "matmul", "outer"):
        light = [bool(bounded(scope, factor)) for factor in chance.factors(x)]
        if light.count(False) <= 1:
            yield concluded(scope, chance.integrable_parts, x, 0 if all(light) else light.index(False))
    else:
        yield concluded(scope, chance.integrable_parts, x)
    yield concluded(scope, chance.bounded_mean, x)
    if after != x:
        yield same(scope, x, after)
    elif len(terms) == 1 and x not in terms and x.kind == "product":
        yield same(scope, x, times(*terms.values(), *terms))
    if list(terms) == [x]:
        yield from (family.finite(scope, x) for family in scope.inquiry.families)
        yield from _by_cases(scope, x)
        yield from _by_squares(scope, x)
        yield from (_multiple(scope, x, after, proof, True) for proof in stated)
        yield from _dominated(scope, x, stated)


def _stated(scope: Scope, x: Node, after: Node) -> list[Proof]:
    names = x.free | after.free | defined(scope)

    def wanted(known: Known) -> bool:
        return is_integrability(known.leaf) and not names.isdisjoint(known.symbols)

    return instances(scope, wanted, Pool(x, after))


def _multiple(scope: Scope, x: Node, after: Node, proof: Proof, loosely: bool) -> Proof | None:
    """x as a multiple of an integrable variable and a rest, which is constant unless `loosely`."""
    w = subject(proof)
    other = unfolded(scope, w)[0]
    ours, theirs = separated(after)[0], separated(other)[0]
    lead = next(iter(ours), None)
    if (
        lead not in theirs
        or type_of(w).shape != type_of(x).shape
        or not (loosely or ours.keys() == theirs.keys())
    ):
        return None
    ratio = key(divided(ours[lead], theirs[lead])) if is_number(ours[lead]) else ONE
    rest = key(minus(after, times(ratio, other)))
    if is_random(rest) != loosely:
        return None
    kept(scope, proof)
    return same(scope, x, plus(times(ratio, w), rest))


def halves(x: Node) -> Iterator[tuple[Node, Node]]:
    """The ways to write a monomial as a product of two numbers, or of two vectors. The first is x and 1."""
    if not is_number(x):
        return
    yield x, ONE
    if is_call(x, "inner"):
        yield x.args[0], x.args[1]
    (m,) = normal(x)
    parts = sorted(m, key=lambda pair: order(pair[0]))[:MOST_FACTORS]
    for size in range(1, len(parts)):
        for chosen in itertools.combinations(parts[1:], size):
            yield monomial(m - set(chosen)), monomial(frozenset(chosen))


def _by_cases(scope: Scope, x: Node) -> Iterator[Proof | None]:
    """The exponential of a maximum is at most the sum of the exponentials."""
    for top in (
        [part for part in x.walk() if is_binder(part, "max")][:1] if is_call(as_call(x), "exp") else ()
    ):
        high = rebound(top, "sum", logic.replaced(x, top, top.args[2]))
        yield integrable(scope, high) and concluded(scope, chance.dominated, x, ZERO, high, effort=DIRECT + 2)


def _by_squares(scope: Scope, x: Node) -> Iterator[Proof | None]:
    """A product is at most half the sum of the squares."""
    if "squares" in scope.inquiry.busy or any(is_call(a, "exp") for a in atoms_of(normal(x))):
        return
    for u, v in list(halves(x)) or [(x, ONE)]:
        with scope.inquiry.during("squares"):
            finite = key(u) != key(v) and all(_square(scope, w) for w in (u, v))
        if finite and v == ONE:
            yield root(scope, u)
        elif finite:
            high, half = plus(squared(u), squared(v)), divided(ONE, TWO)
            squares = [scope.derive(combining.square, w) for w in (u, v, minus(u, v), plus(u, v))]
            using = [
                scope.combine(claim, *[(half, square) for square in (*squares[:2], last)])
                for claim, last in ((at_most(x, high), squares[2]), (at_most(negated(high), x), squares[3]))
            ]
            scope.proved.update({proof.claim: proof for proof in using if proof})
            yield concluded(scope, chance.dominated, x, negated(high), high)


def _square(scope: Scope, u: Node) -> Proof | None:
    return integrable(scope, squared(u))


def root(scope: Scope, u: Node, *using: Proof | None) -> Proof | None:
    """That u is integrable, since its square is."""
    short = law(scope, "abs(a) <= 1 + a^2", u) if is_number(u) else law(scope, "a <= 1 + a^2", length(u))
    scope.proved.update({proof.claim: proof for proof in using if proof})
    return concluded(scope, chance.dominated, u, None, plus(ONE, squared(u)), using=[short])


def _dominated(scope: Scope, x: Node, stated: list[Proof]) -> Iterator[Proof | None]:
    """By a higher power that is integrable, or by what the conditions put on either side."""
    (m,) = normal(x)
    for proof in stated if len(m) == 1 and is_number(x) else ():
        ((a, r),), w = m, subject(proof)
        for n in normal(w) if len(normal(w)) == 1 and not is_call(a, "exp") else ():
            s = dict(n).get(a, 0) if len(n) == 1 else 0
            if 0 < r < s:
                sign = "" if r == int(r) and s == int(s) else " if a >= 0"
                base = a.args[0] if a.kind == "sum" else a
                short = law(scope, f"abs(a^({r})) <= 1 + abs(a^({s})){sign}", base)
                high = plus(ONE, call("abs", w))
                using = [scope.restate(short, at_most(length(x), high))]
                yield concluded(scope, chance.dominated, x, None, high, using=using)
    if not is_number(x) or "dominated" in scope.inquiry.busy:
        return
    lows, highs = [], []
    for fact in Gathering(scope, [x], SIDE).facts:
        gap = combining.gap(fact.proof.claim)
        if c := rational(normal(separated(gap)[0].get(x, ZERO))):
            end = key(minus(x, divided(gap, number(c))))
            lows += [end] * (c > 0 or fact.sign == "==")
            highs += [end] * (c < 0 or fact.sign == "==")
    with scope.inquiry.during("dominated"):
        above = next((end for end in highs if integrable(scope, end)), None) if lows else None
        below = next((end for end in lows if integrable(scope, end)), None) if above else None
    if below and above:
        yield concluded(scope, chance.dominated, x, below, above)


def implied(scope: Scope, proof: Proof) -> Iterator[Proof | None]:
    """What else is integrable if the mean or variance of a `finite` is."""
    if not is_integrability(proof.claim):
        yield (plain := scope.derive(chance.stated, *proof.claim.args, using=[proof]))
        yield from implied(scope, plain) if plain else ()
        return
    w, found = subject(proof), []
    kept(scope, proof)
    if w.kind == "power" and w.args[1] == TWO:
        found.append(root(scope, w.args[0]))
    elif is_call(w, "abs", "norm", "frobenius"):
        found.append(concluded(scope, chance.dominated, w.args[0], None, w))
    elif w.kind == "product":
        varying = [factor for factor in chance.factors(w) if is_random(factor)]
        found += [integrable(scope, varying[0])] if len(varying) == 1 and varying[0] != w else []
    elif is_linear_sum(w) and is_number(w) and not is_random(w.args[1]):
        inner, t, body = scope.within(w)
        if positive(inner, body, False):
            one = concluded(inner, chance.dominated, body, zero_like(w), w, effort=DIRECT)
            general = [one, *implied(inner, one)] if one else []
            yield from (scope.generalise(t, w.args[1], each) for each in general)
    for other in filter(None, found):
        yield other
        yield from implied(scope, other)
