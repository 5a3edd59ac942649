"""Tails and maxima: the inequalities of Markov, Chebyshev and Chernoff, by way of generating functions."""

from collections.abc import Iterator

from verify.formula.operations import is_random
from verify.formula.tree import (
    Node,
    binder,
    call,
    divided,
    minus,
    negated,
    number,
    plus,
    relation,
    substituted,
    times,
    variable,
)
from verify.prover.kernel.statements import chance, combining, distributions, extrema, independence, logic
from verify.prover.kernel.statements.chance import mean
from verify.prover.kernel.statements.normal import normal
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    at_most,
    equal,
    inside,
    is_binder,
    is_call,
    squared,
)
from verify.prover.reasoning.instances import bindings
from verify.prover.reasoning.laws import law, positive
from verify.prover.reasoning.lifting import summed
from verify.prover.reasoning.means.averaging import averaged
from verify.prover.reasoning.means.events import by_events
from verify.prover.reasoning.means.integrability import concluded, ends, integrable, same
from verify.prover.reasoning.means.values import as_one_sum, gaussian, independent, threshold, worked_out
from verify.prover.reasoning.proving import directly, first
from verify.prover.reasoning.scope import DIRECT, SIDE, Known, Scope
from verify.prover.reasoning.steps import either_way, kept, part, separated
from verify.prover.reasoning.terms import Pool, as_call, distinct, key
from verify.prover.reasoning.tuning import POSITIVE, at_best
from verify.prover.reasoning.unfolding import unfolded


def exp(y: Node) -> Node:
    return call("exp", y)


def plain(scope: Scope, term: Node) -> Node:
    return key(unfolded(scope, term)[0])


def generating(scope: Scope, y: Node) -> Proof | None:
    """`E[exp(y)] <= exp(B)`, for a y in which all is unfolded."""
    proof: Proof | None = scope.remembered(("generating", y), lambda: first(_bounds(scope, y)))
    return proof


def _exponent(proof: Proof) -> Node:
    return as_call(proof.claim.args[1]).args[0]


def _bounds(scope: Scope, y: Node) -> Iterator[Proof | None]:
    terms, rest = separated(y)
    if normal_law := gaussian(scope, y):
        yield _shifted(
            scope,
            y,
            _bound_of(
                scope, scope.derive(distributions.normal_mean, normal_law.claim, "exp", using=[normal_law])
            ),
        )
    for known in scope.known:
        yield from _assumed(scope, y, known)
    if total := as_one_sum(scope, y):
        yield _shifted(scope, y, _of_sum(scope, total))
    for s in list(terms.values())[:1]:
        x = next(iter(terms)) if len(terms) == 1 else key(divided(minus(y, rest), s))
        lows, highs = ends(scope, x)
        if lows and highs:
            yield _shifted(
                scope, y, _bound_of(scope, scope.derive(distributions.hoeffding, x, lows[0], highs[0], s))
            )
        if is_call(x, "abs"):
            yield _shifted(scope, y, _of_size(scope, s, x))
    if len(terms) > 1:
        u = key(times(*next(iter(terms.items()))))
        yield _shifted(scope, y, _of_pair(scope, u, key(minus(minus(y, rest), u))))


def _bound_of(scope: Scope, both: Proof | None) -> Proof | None:
    """The second of two conjuncts. The first says that a mean is finite, and is kept for later."""
    kept(scope, part(both, 0))
    return part(both, 1)


def _shifted(scope: Scope, y: Node, proof: Proof | None) -> Proof | None:
    """From a bound for a variable that differs from y by a constant."""
    if proof is None:
        return None
    power = proof.claim.args[0].args[0]
    shift = key(minus(y, as_call(power).args[0]))
    if is_random(shift):
        return None
    if power != exp(y) and (finite := same(scope, exp(y), times(exp(shift), power))):
        kept(scope, finite)
    claim = at_most(mean(exp(y)), exp(plus(_exponent(proof), shift)))
    if proof.claim.signs == ("==",):
        return scope.combine(claim, (negated(exp(shift)), proof))
    return scope.combine(claim, (ONE, positive(scope, exp(shift)), proof))


def _assumed(scope: Scope, y: Node, known: Known) -> Iterator[Proof | None]:
    """From a condition such as E[exp(s X)] <= exp(s^2 / 2) for every s."""
    if (
        known.leaf.signs != ("<=",)
        or not is_call(left := known.leaf.args[0], "expectation")
        or len(left.args) > 1
    ):
        return
    if not all(is_call(as_call(side), "exp") for side in (left.args[0], known.leaf.args[1])):
        return
    reals = [x for x in known.variables if not x.declared.whole]
    if len(reals) != 1:
        return
    pattern = substituted(as_call(left.args[0]).args[0], {reals[0].text: ONE})
    indices = [(x, over) for x, over in zip(known.variables, known.sets, strict=True) if x not in reals]
    probe = Known(known.source, pattern, (), tuple(x for x, _ in indices), tuple(over for _, over in indices))
    for binding in bindings(scope, probe, Pool(y)) if indices else [{}]:
        ours, theirs = separated(y)[0], separated(substituted(pattern, binding))[0]
        if ours and ours.keys() == theirs.keys():
            lead = next(iter(ours))
            binding = binding | {reals[0].text: key(divided(ours[lead], theirs[lead]))}
            for other in [
                k for k in scope.known if k.leaf == call("finite", left) and k.names == known.names
            ]:
                kept(scope, scope.instance(other, binding))
            yield _shifted(scope, y, scope.instance(known, binding))


def _of_sum(scope: Scope, total: Node) -> Proof | None:
    inner, t, body = scope.within(total)
    if not (each := generating(inner, key(body))):
        return None
    one = mean(exp(body))
    logarithm = law(
        inner,
        "log(a) <= b if a <= exp(b) and a > 0",
        one,
        _exponent(each),
        using=[inner.restate(each, at_most(one, each.claim.args[1]))],
    )
    below = summed(scope, t, total.args[1], logarithm)
    below = below and law(scope, "exp(a) <= exp(b) if a <= b", *below.claim.args, using=[below])
    power = key(exp(total))
    split = below and worked_out(scope, next(iter(separated(power)[0])), ())
    product = split and scope.derive(extrema.logarithmic_product, split.claim.args[1])
    if not (below and product):
        return None
    same_sum = scope.prove(equal(product.claim.args[1], below.claim.args[0]))
    summands = [(negated(ONE), proof) for proof in (split, product, same_sum)]
    return scope.combine(at_most(mean(exp(total)), below.claim.args[1]), (ONE, below), *summands)


def _of_pair(scope: Scope, u: Node, v: Node) -> Proof | None:
    apart = independent(scope, exp(u), exp(v))
    one, other = (apart and generating(scope, w) for w in (u, v))
    if not (one and other):
        return None
    split = _bound_of(scope, concluded(scope, independence.factorised, exp(u), exp(v), using=[apart]))
    kept(scope, same(scope, exp(plus(u, v)), times(exp(u), exp(v))))
    return scope.combine(
        at_most(mean(exp(plus(u, v))), exp(plus(_exponent(one), _exponent(other)))),
        (negated(ONE), split),
        (ONE, one, positive(scope, other.claim.args[0])),
        (ONE, other, positive(scope, one.claim.args[1])),
    )


def _of_size(scope: Scope, s: Node, size: Node) -> Proof | None:
    """exp(s |x|) is at most exp(s x) + exp(-s x)."""
    ys = [key(times(s, x)) for x in (size.args[0], negated(size.args[0]))]
    up, down = (generating(scope, y) for y in ys)
    below = up and down and law(scope, "exp(a*abs(b)) <= exp(a*b) + exp(-a*b)", s, size.args[0])
    if not (up and down and below):
        return None
    power = below.claim.args[0]
    kept(scope, below)
    kept(scope, concluded(scope, chance.dominated, power, ZERO, below.claim.args[1]))
    bound = exp(plus(call("log", TWO), plain(scope, _exponent(up))))
    return directly(scope, at_most(mean(power), bound), SIDE, [averaged(scope, below), up, down])


def covered(scope: Scope, event: Node, level: Node, w: Node) -> Proof | None:
    """Markov's inequality, for a w that is never negative and reaches the level on the event."""
    if is_random(level) or not (positive(scope, w, False) and integrable(scope, w)):
        return None
    return averaged(scope, by_events(scope, at_most(times(level, call("indicator", event)), w)))


def markov(scope: Scope, event: Node, present: list[Node]) -> Iterator[Proof | None]:
    """With the variable itself, its square, its centred square, and each function of it that is present."""
    if not (sides := threshold(event)):
        return
    u, _, t = sides
    lows, highs = ends(scope, u)
    for low, high in [*[(t, end) for end in highs[:1]], *[(end, t) for end in lows[:1] if end != ZERO]]:
        # On each side of the threshold the variable is within its bounds.
        steps = plus(low, times(minus(high, low), call("indicator", event)))
        yield averaged(scope, by_events(scope, relation(u, "<=" if low is t else ">=", steps)))
    if is_call(u, "abs") or not positive(scope, u, False):
        centre = ZERO if is_call(u, "abs") else mean(u)
        shapes = [(squared(minus(t, centre)), squared(minus(u, centre)))]
    else:
        shapes = [(squared(minus(t, mean(u))), squared(minus(u, mean(u))))]
    spread = call("variance", u)
    if (
        not is_call(u, "abs")
        and key(squared(u)) in present
        and positive(scope, excess := key(minus(t, mean(u))))
    ):
        shift = minus(divided(spread, excess), mean(u))  # Cantelli's
        shapes.append((squared(plus(t, shift)), squared(plus(u, shift))))
    shapes += [(t, u), (squared(t), squared(u))]
    shapes += [(logic.replaced(w, u, t), w) for w in present]
    for level, w in {key(w): (level, w) for level, w in shapes}.values():
        if w != level and (key(w) == u or not set(separated(w)[0]).isdisjoint(present) or u in w.walk()):
            yield covered(scope, event, level, w)


def _quadratic(scope: Scope, term: Node, s: Node) -> list[Node] | None:
    """The coefficients of 1, s and s^2."""
    terms, rest = separated(plain(scope, term), lambda a: s.text in a.free)
    powers = [s, key(squared(s))]
    return [rest, *[terms.get(power, ZERO) for power in powers]] if set(terms) <= set(powers) else None


def chernoff(scope: Scope, event: Node) -> Iterator[Proof | None]:
    if not (sides := threshold(unfolded(scope, event)[0])):
        return
    u, sign, t = sides
    if is_call(u, "abs") or (len(terms := separated(u)[0]) == 1 and is_call(next(iter(terms)), "abs")):
        ((size, c),) = separated(u)[0].items()
        halves = [relation(times(c, x), sign, t) for x in (size.args[0], negated(size.args[0]))]
        bounds = [proof for half in halves for proof in chernoff(scope, half)]
        if any(bounds):
            indicators = [call("indicator", a) for a in (event, *halves)]
            yield averaged(scope, by_events(scope, at_most(indicators[0], plus(*indicators[1:])), DIRECT + 1))
            yield from bounds
        return
    s = scope.variable(variable("s"), event)
    inner = scope.assuming(inside(s, POSITIVE), s)
    general = generating(inner, key(times(s, u)))
    if (
        not (general and (coefficients := _quadratic(inner, _exponent(general), s)))
        or coefficients[2] == ZERO
    ):
        return
    constant, centre, q = coefficients
    best = divided(key(minus(t, centre)), key(times(TWO, q)))
    best = key(best) if len(normal(q)) == 1 else best
    if not (positive(scope, best, False, DIRECT) and (bound := generating(scope, key(times(best, u))))):
        return
    level, power = exp(times(best, t)), bound.claim.args[0].args[0]
    tail, value = (
        call("probability", event),
        minus(constant, divided(squared(key(minus(t, centre))), times(number(4), q))),
    )

    def finish(case: Scope, holds: bool) -> Proof | None:
        value = case.derive(chance.indicated, event, holds)
        reached = positive(case, power)
        if holds:
            scaled = case.combine(
                at_most(level.args[0], power.args[0]),
                (ONE, positive(case, best, False), case.prove(at_most(t, u))),
            )
            reached = law(case, "exp(a) <= exp(b) if a <= b", level.args[0], power.args[0], using=[scaled])
        return case.combine(below, (ONE, reached), (negated(level), value))

    below = at_most(times(level, call("indicator", event)), power)
    step = averaged(scope, either_way(scope, below, event, finish))
    step = scope.combine(at_most(times(tail, level), bound.claim.args[1]), (ONE, step), (ONE, bound))
    text = "a <= exp(d) if a*exp(b) <= exp(c) and c - b <= d"
    yield step and law(scope, text, tail, level.args[0], _exponent(bound), value, using=[step])


def maximal(scope: Scope, claim: Node, top: Node) -> Iterator[Proof | None]:
    """Bounds on the mean of a maximum. For each s > 0, exp(s max) is at most the sum of the exp(s x_i)."""
    s = scope.variable(variable("s"), claim)
    outer = scope.assuming(inside(s, POSITIVE), s)
    inner, i, body = outer.within(top)
    side = ONE if is_binder(top, "max", "sup") else negated(ONE)
    each = generating(inner, plain(inner, times(side, s, body)))
    if not (each and (coefficients := _quadratic(inner, _exponent(each), s))):
        return
    constant, centre, q = coefficients
    count, w = plain(scope, binder("sum", i, top.args[1], ONE)), mean(times(side, top))
    spread = plus(call("log", count), constant)
    weights, rest = separated(plain(scope, combining.gap(claim)), lambda a: is_call(a, "expectation"))
    rates = (
        [q]
        if i.text not in q.free
        else [
            plain(scope, divided(squared(divided(rest, c)), times(number(4), spread)))
            for c in weights.values()
        ]
    )
    for rate in rates if i.text not in centre.free | constant.free else ():
        exponent = plus(constant, times(s, centre), times(rate, squared(s)))
        compared = inner.prove(at_most(q, rate), DIRECT + 2)
        smaller = compared and directly(inner, at_most(_exponent(each), exponent), DIRECT, [compared])
        larger = smaller and law(
            inner,
            "a <= exp(c) if a <= exp(b) and b <= c",
            each.claim.args[0],
            _exponent(each),
            exponent,
            using=[each, smaller],
        )
        if not (total := summed(outer, i, top.args[1], larger)):
            continue
        power, powers = exp(times(s, side, top)), binder("sum", i, top.args[1], each.claim.args[0].args[0])
        if not (
            (dominated := outer.prove(at_most(power, powers), DIRECT + 1))
            and (finite := concluded(outer, chance.dominated, power, ZERO, powers))
        ):
            return
        kept(outer, finite)
        tangent = averaged(outer, law(outer, "exp(a) >= exp(b)*(1 + a - b)", power.args[0], times(s, w)))
        counted = outer.prove(equal(total.claim.args[1], times(count, exp(exponent))))
        summands = [(ONE, proof) for proof in (tangent, averaged(outer, dominated), total)]
        chained = outer.combine(
            at_most(exp(times(s, w)), times(count, exp(exponent))), *summands, (negated(ONE), counted)
        )
        step = chained and law(
            outer,
            "a <= log(b) + c if exp(a) <= b*exp(c) and b > 0",
            times(s, w),
            count,
            exponent,
            using=[chained],
        )
        general = scope.generalise(s, POSITIVE, step)
        yield general and at_best(scope, general, minus(w, centre), rate, spread)
        for x in (
            distinct(t for t in Pool(claim) if t.kind == "variable" and not t.declared.whole)
            if general
            else ()
        ):
            yield general and scope.derive(logic.instance, general.claim, x, using=[general])
