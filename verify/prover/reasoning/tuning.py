"""The best value of a step size, in a bound that holds for all of them."""

from collections.abc import Iterator

from verify.formula.tree import INFINITY, Node, call, divided, negated, number, plus, relation, times
from verify.prover.kernel.statements import combining, logic
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, TWO, ZERO, at_most, inside, squared
from verify.prover.reasoning.laws import law, positive
from verify.prover.reasoning.scope import Scope, is_comparison
from verify.prover.reasoning.steps import either_way, separated
from verify.prover.reasoning.terms import key

POSITIVE = Node("interval", args=(ZERO, INFINITY), signs=("<", "<"))


def tuned(scope: Scope) -> Iterator[Proof | None]:
    """From each condition such as w <= a/s + b s for every s > 0."""
    for known in list(scope.known):
        if len(known.variables) != 1 or not is_comparison(known.leaf) or known.leaf.signs == ("==",):
            continue
        (bound,) = known.variables
        if bound.declared.kind != "number" or bound.declared.whole:
            continue
        s = scope.variable(bound, known.leaf)
        inner = scope.assuming(inside(s, POSITIVE), s)
        if not (proof := inner.instance(known, {bound.text: s})):
            continue
        for weight in (s, ONE):
            gap = times(weight, combining.gap(proof.claim))
            terms, spread = separated(gap, lambda a, name=s.text: name in a.free)  # type: ignore[misc]
            if terms.keys() == {s, key(squared(s))}:
                w, q = key(negated(terms[s])), terms[key(squared(s))]
                claim = at_most(times(s, w), plus(spread, times(q, squared(s))))
                step = inner.combine(claim, (ONE, positive(inner, weight), proof))
                if general := scope.generalise(s, POSITIVE, step):
                    yield at_best(scope, general, w, q, spread)


def at_best(scope: Scope, general: Proof, w: Node, q: Node, spread: Node) -> Proof | None:
    """From s w <= spread + q s^2 for every s > 0. That leaves no room for w > 0 if q is 0."""
    square = at_most(squared(w), times(number(4), q, spread))
    claim = at_most(w, times(TWO, call("sqrt", q), call("sqrt", spread)))

    def at(inner: Scope, s: Node) -> Proof | None:
        return inner.derive(logic.instance, general.claim, s, using=[general])

    def by_rate(inner: Scope, holds: bool) -> Proof | None:
        if holds:
            return inner.combine(
                square, (number(4), positive(inner, q), at(inner, divided(w, times(TWO, q))))
            )
        s = divided(plus(spread, ONE), w)
        summands = (
            (ONE, at(inner, s)),
            (ONE, inner.prove(at_most(q, ZERO)), inner.derive(combining.square, s)),
            (ONE,),
        )
        clash = inner.combine(relation(ZERO, ">", ZERO), *summands)
        return clash and inner.derive(logic.absurd, square, using=[clash])

    def by_sign(inner: Scope, holds: bool) -> Proof | None:
        if not holds:
            return law(inner, "a <= 2*sqrt(b)*sqrt(c) if a <= 0 and b >= 0 and c >= 0", w, q, spread)
        found = (
            by_rate(inner, True)
            if positive(inner, q)
            else either_way(inner, square, relation(q, ">", ZERO), by_rate)
        )
        return found and law(
            inner, "a <= 2*sqrt(b)*sqrt(c) if a^2 <= 4*b*c and b >= 0 and c >= 0", w, q, spread, using=[found]
        )

    return either_way(
        scope, claim, relation(w, ">", ZERO), lambda inner, holds: inner.restate(by_sign(inner, holds), claim)
    )
