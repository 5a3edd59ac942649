"""Means, variances and probabilities."""

from collections.abc import Iterator
from functools import partial

from verify.formula.operations import MEANS, NAMED_LAWS, is_random, type_of
from verify.formula.tree import Node, call, substituted
from verify.prover.kernel.statements import chance, distributions, extrema
from verify.prover.kernel.statements.chance import Given
from verify.prover.kernel.statements.normal import leading, normal
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ONE, equal, is_binder, is_call, is_finite_mean, is_number
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.gathering import Gathering
from verify.prover.reasoning.instances import bindings
from verify.prover.reasoning.laws import law
from verify.prover.reasoning.means import averaging, events, tails, values
from verify.prover.reasoning.means.averaging import averaged, bodies, givens
from verify.prover.reasoning.means.integrability import concluded, implied, integrable, is_integrability, same
from verify.prover.reasoning.proving import directly, first
from verify.prover.reasoning.scope import DIRECT, SIDE, Fact, Scope, is_comparison
from verify.prover.reasoning.steps import drawn, separated, solved, tentatively
from verify.prover.reasoning.terms import Pool, distinct, is_sure, key, subterms
from verify.prover.reasoning.unfolding import defining, unfolded

MOST_AVERAGED, MOST_TOWERS = 40, 6
_AVERAGING = "taking means"


def _of_law(scope: Scope, proof: Proof) -> Proofs:
    stated = proof.claim
    yield scope.derive(distributions.supported, stated, using=[proof])
    yield scope.derive(distributions.proper, stated, using=[proof])
    if is_call(stated, "normal") and not is_number(stated.args[0]):
        terms = separated(unfolded(scope, stated.args[2])[0], lambda a: not is_number(a))[0]
        if len(terms) == 1 and is_call(next(iter(terms)), "identity"):
            yield scope.derive(distributions.isotropic, stated, *terms.values(), using=[proof])


def _happening(scope: Scope, proof: Proof) -> Proofs:
    yield scope.derive(chance.happens, proof.claim.args[0].args[0], using=[proof])


def _has_other_means(formula: Node) -> bool:
    others = any(is_call(term, "probability", "variance") for term in formula.walk())
    return others and is_comparison(formula) and not is_sure(formula)


def _in_normal_form(scope: Scope, proof: Proof) -> Proofs:
    """With expectations, by which its instances are found."""
    yield scope.restate(proof, key(proof.claim))


class Chance(Family):
    def evident(self, scope: Scope) -> Proofs:
        yield from drawn(scope, lambda leaf: is_call(leaf, *NAMED_LAWS), _of_law)
        yield from drawn(scope, is_sure, _happening)

    def invariants(self, scope: Scope, claim: Node) -> Proofs:
        yield from drawn(scope, is_finite_mean, implied)
        yield from drawn(scope, _has_other_means, _in_normal_form)
        yield from (averaged(scope, events.union(scope, event)) for event in _events(Pool(claim)))
        if Pool(claim, unfolded(scope, claim)[0]).calls(*MEANS):
            stated = {known.leaf for known in scope.known if defining(scope, known)}

            def wanted(leaf: Node) -> bool:
                return (
                    is_comparison(leaf) and is_random(leaf) and leaf not in stated and len(set(leaf.args)) > 1
                )

            yield from drawn(scope, wanted, lambda inner, proof: [averaged(inner, proof)])

    def equation(self, scope: Scope, term: Node) -> Proof | None:
        if is_call(term, "indicator"):
            value = events.decided(scope, term.args[0], SIDE)
            return value or (
                scope.derive(chance.compound, *term.args) if events.is_compound(*term.args) else None
            )
        if is_binder(term, "prod") and is_call(term.args[2], "expectation"):
            exponential = values.exponent(next(iter(separated(term.args[2].args[0])[0]), ONE))
            return scope.derive(extrema.logarithmic_product, term) if exponential else None
        if is_call(term, "Phi"):
            return law(scope, "Phi(a) == (1 + erf(a/sqrt(2)))/2", *term.args)
        if is_call(term, "erf") and (p := normal(term.args[0])) and leading(p) < 0:
            return law(scope, "erf(a) == -erf(-a)", *term.args)
        if not is_call(term, *MEANS):
            return None
        scope, (x, *given) = scope.sure, term.args
        if any(type_of(y).kind == "truth" for y in given):
            if term.text == "variance" or len(given) > 1:
                return None
            x = call("indicator", x) if term.text == "probability" else x
            return solved(scope, term, scope.derive(chance.given_event, x, *given))
        if term.text == "probability":
            proof = None if given else scope.derive(chance.certain, x)
            spelt = key(term)
            return proof or (scope.combine(equal(term, spelt)) if unfolded(scope, spelt)[1] else None)
        if term.text == "expectation" and key(term) == term and is_random(x):
            return values.worked_out(scope, x, tuple(given))
        return None

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        if is_integrability(claim):
            return integrable(scope, claim.args[0].args[0])
        return None

    def finite(self, scope: Scope, x: Node) -> Proof | None:
        if proof := values.finite_by_law(scope, x):
            return proof
        y = values.exponent(x)
        return same(scope, x, call("exp", y)) if y and tails.generating(scope, y) else None

    def signs(self, scope: Scope, term: Node) -> Proofs:
        if is_call(term, "indicator"):
            yield from events.unit_interval(scope, term)
        elif is_call(term, *MEANS):
            yield from averaging.sign(scope.sure, term)

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        if not pool.calls(*MEANS):
            return
        scope = scope.sure
        for args in scope.remembered(("towers", pool), lambda: list(_towers(scope, pool))) or ():
            yield scope.remembered(("tower", args), partial(concluded, scope, chance.tower, *args))
        for event in _events(pool):
            yield averaged(scope, scope.remembered(("union", event), partial(events.union, scope, event)))

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        if not pool.calls(*MEANS) or scope.sure is not scope or _AVERAGING in scope.inquiry.busy:
            return []
        with scope.inquiry.during(_AVERAGING), tentatively(scope):
            found = [proof for given in givens(pool) for proof in _means(scope, pool, facts, given)]
            # What holds of a conditional mean is random, and has a mean in turn.
            return [*found, *[averaged(scope, proof) for proof in found if () in givens(pool)]]

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        with tentatively(scope):
            return [first(_tactics(scope, claim, effort))]


def _tactics(scope: Scope, claim: Node, effort: int) -> Proofs:
    after = unfolded(scope, claim)[0]
    if any(is_call(t, "indicator") for t in events.exposed(claim)):
        yield events.by_events(scope, claim, effort)
    if not any(is_call(t, *MEANS) for form in (claim, after) for t in form.walk()):
        return
    sure, pool = scope.sure, Pool(claim, after)
    for form in dict.fromkeys([claim, after]):
        for given in givens(pool) or [()]:
            if helper := averaging.pointwise(sure, form, given, effort):
                yield scope.restate(helper, claim) or directly(scope, claim, DIRECT, [helper])
    for bound, rest in (*averaging.linearised(sure, after), *values.reflections(sure, after)):
        if helper := averaging.pointwise(sure, rest, (), effort):
            yield directly(scope, claim, DIRECT, [bound, helper])
    if effort == DIRECT:
        for helpers in _helpers(sure, claim, after, pool):
            with scope.inquiry.during(_AVERAGING):
                proof = any(helpers) and directly(scope, claim, DIRECT, helpers)
            yield proof or None


def _helpers(scope: Scope, claim: Node, after: Node, pool: Pool) -> Iterator[list[Proof | None]]:
    """Groups of facts, each of which may settle the claim."""
    for x in bodies(pool, ()):
        if is_binder(x, *extrema.EXTREMA):
            yield list(tails.maximal(scope, claim, x))
    yield [proof for event in _events(Pool(claim)) for proof in tails.chernoff(scope, event)]
    with scope.inquiry.during(_AVERAGING):
        wide = Gathering(scope, [claim, after], DIRECT)
        count = len(wide.facts)
        wide.widen()
        found = [averaged(scope, fact.proof, g) for g in givens(pool) for fact in wide.facts[count:]]
    if any(found):
        yield [*found, *[averaged(scope, fact.proof, g) for g in givens(pool) for fact in wide.facts[:count]]]


def _events(pool: Pool) -> list[Node]:
    written = [t.args[0] for t in pool.calls("probability", "indicator") if is_random(t.args[0])]
    return list({key(event): event for event in written}.values())


def _towers(scope: Scope, pool: Pool) -> Iterator[tuple[Node, Given, Given]]:
    """Variables, what to condition them on first, and what then. The conditions suggest the former."""
    found = pool.calls("expectation")
    for known in scope.known:
        stated = [t for t in subterms(known.leaf) if is_call(t, "expectation") and len(t.args) > 1]
        if stated and known.leaf.kind == "relation":
            for binding in bindings(scope, known, pool) if known.variables else [{}]:
                found += [substituted(t, binding) for t in stated]
    for term in distinct(t for t in found if len(t.args) > 1)[:MOST_TOWERS]:
        subject, given = term.args[0], tuple(map(key, term.args[1:]))
        unknown = {key(t) for t in subterms(subject) if t.declared.random}.difference(given)
        for outer in [g for g in givens(pool) if set(g) < set(given)]:
            for x in distinct([subject, *bodies(pool, outer)]):
                if not unknown.isdisjoint(map(key, events.exposed(x))):
                    yield x, given, outer


def _means(scope: Scope, pool: Pool, facts: list[Fact], given: Given) -> Iterator[Proof | None]:
    """The means of what holds at each outcome, and the inequalities that are particular to means."""
    present, happenings = bodies(pool, given), _events(pool)
    random = [fact for fact in facts if is_random(fact.proof.claim)][:MOST_AVERAGED]
    pointwise: list[Proof | None] = [fact.proof for fact in random]
    pointwise += averaging.products(scope, random, present)
    pointwise += averaging.tangents(scope, pool, given)
    pointwise += events.cells(scope, happenings)
    yield from (averaged(scope, proof, given) for proof in pointwise)
    yield from averaging.lengths(scope, pool, given)
    yield from averaging.cauchy_schwarz(scope, pool, given)
    if given:
        return
    written = [t.args[0] for t in pool.calls("expectation") if len(t.args) == 1]
    for event in happenings:
        yield from tails.markov(scope, event, [*written, *present])
        yield from tails.chernoff(scope, event)
    for x in present:
        if (y := values.exponent(x)) and (bound := tails.generating(scope, y)):
            yield bound
            yield law(
                scope,
                "log(a) <= b if a <= exp(b) and a > 0",
                bound.claim.args[0],
                bound.claim.args[1].args[0],
                using=[bound],
            )
