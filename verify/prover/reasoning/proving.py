"""The search for a proof of one claim in one scope."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from verify.formula.operations import type_of
from verify.formula.tree import Node, relation
from verify.prover.kernel.statements import chance, combining, logic
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import (
    UNIT,
    Monomial,
    Polynomial,
    is_linear_sum,
    is_zero,
    normal,
    tree,
)
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import ZERO, is_binder, is_call, negation
from verify.prover.kernel.statements.types import fits
from verify.prover.kernel.terms import Rejected
from verify.prover.reasoning.gathering import Gathering
from verify.prover.reasoning.instances import lookup
from verify.prover.reasoning.laws import signed
from verify.prover.reasoning.linear import chained, combination
from verify.prover.reasoning.multiplying import products
from verify.prover.reasoning.parameters import by_numbers, is_light
from verify.prover.reasoning.quadratic import with_squares
from verify.prover.reasoning.scope import DIRECT, EVIDENT, SIDE, Fact, Scope, fact_of, is_comparison, sign_of
from verify.prover.reasoning.tableau import Tableau, choices
from verify.prover.reasoning.terms import Pool, atoms_of, bases_of, is_computed, is_sure, is_value
from verify.prover.reasoning.unfolding import carried, unfolded

FEW_ATOMS = 5


def first(proofs: Iterable[Proof | None]) -> Proof | None:
    return next(filter(None, proofs), None)


def solve(scope: Scope, claim: Node, effort: int) -> Proof | None:
    if logic.pieces(claim) is not None:
        return (is_call(claim, "member") and lookup(scope, claim)) or scope.derive(
            logic.joined, claim, effort=effort
        )
    if is_binder(claim, "forall"):
        x = scope.variable(claim.args[0], claim)
        return scope.derive(logic.generalised, claim, x, effort=effort)
    if is_sure(claim) and (
        proof := scope.derive(chance.certain, claim.args[0].args[0], effort=min(effort, DIRECT))
    ):
        return proof
    if claim.kind == "implies":
        return scope.derive(logic.supposed, claim, effort=effort)
    if claim.kind == "any":
        return _alternative(scope, claim, effort)
    if claim.signs == ("!=",):
        tries = (
            scope.derive(logic.apart, claim, sign, effort=e)
            for e in sorted({min(effort, SIDE), effort})
            for sign in "><"
        )
        return lookup(scope, claim) or first(tries) or _truth(scope, claim, effort)
    if is_comparison(claim) and claim != has_value(claim.args[0]):
        return _compare(scope, claim, effort)
    return lookup(scope, claim) or _truth(scope, claim, effort)


def _alternative(scope: Scope, claim: Node, effort: int) -> Proof | None:
    for level in sorted({EVIDENT, min(effort, SIDE), effort}):
        if proof := first(scope.derive(logic.chosen, claim, part, effort=level) for part in claim.args):
            return proof
    for part in claim.args[::-1] if effort > EVIDENT else ():
        # Split on a comparison that is still open.
        test = part.args[0] if part.kind == "all" and part.args else part
        if test.kind == "relation" and not any(scope.prove(t, EVIDENT) for t in (test, negation(test))):
            return split(scope, claim, test, effort)
    return None


def split(scope: Scope, claim: Node, test: Node, effort: int) -> Proof | None:
    """The claim where the test holds, and where it fails."""
    both = scope.derive(logic.excluded_middle, test)
    return both and by_cases(scope, claim, both, effort)


def by_cases(scope: Scope, claim: Node, alternatives: Proof, effort: int) -> Proof | None:
    parts = [alternatives]
    for case in alternatives.claim.args:
        inner = scope.assuming(case)
        if not (part := inner.prove(claim, effort) or refuted(inner, claim, case)):
            return None
        parts.append(part)
    return Proof(claim, logic.cases, (claim, alternatives.claim), tuple(parts))


def refuted(scope: Scope, claim: Node, case: Node) -> Proof | None:
    """Any claim, in a case that cannot occur."""
    opposite = (
        scope.prove(negation(case), SIDE) if is_comparison(case) and is_comparison(negation(case)) else None
    )
    one = Node("number", "1")
    clash = opposite and scope.combine(
        relation(ZERO, ">", ZERO), (one, opposite), (one, scope.prove(case, EVIDENT))
    )
    return clash and scope.derive(logic.absurd, claim, using=[clash])


def _truth(scope: Scope, claim: Node, effort: int) -> Proof | None:
    if effort == EVIDENT:
        return None
    if proof := first(family.truth(scope, claim, effort) for family in scope.inquiry.families):
        return proof
    if is_binder(claim, "exists"):
        terms = [t for t in Pool(claim, *[k.leaf for k in scope.known if not k.variables]) if is_value(t)]
        terms = [t for t in terms if fits(type_of(t), claim.args[0].declared)][:8]
        return first(scope.derive(logic.exhibited, claim, term, effort=min(effort, DIRECT)) for term in terms)
    if claim.kind == "relation" and claim.args[0] == claim.args[1]:  # that a term is defined
        return scope.combine(claim) if effort >= DIRECT else None
    after, equations = unfolded(scope, claim)
    if equations:
        return carried(scope, claim, scope.prove(after, effort), equations)
    if claim.signs == ("==",) and is_value(claim.args[0]) and is_zero(normal(combining.gap(claim))):
        return scope.combine(claim)
    return None


def _compare(scope: Scope, claim: Node, effort: int) -> Proof | None:
    goal, sign = normal(combining.gap(claim)), sign_of(claim)
    if proof := chained(scope, claim, goal, sign, scope.plain, 4 if len(goal) < 4 else 2):
        return proof
    if effort == EVIDENT:
        return None
    if effort >= DIRECT and (
        proof := scope.remembered(("as stated", claim), lambda: _as_stated(scope, claim, goal))
    ):
        return proof
    if effort >= DIRECT and scope.parent and scope.inquiry.thorough and scope.looks_false(claim):
        return None
    level = min(effort, DIRECT)
    if proof := scope.remembered(("directly", claim, level), lambda: directly(scope, claim, level)):
        return proof
    if effort >= DIRECT:
        scope.inquiry.stuck.append((scope, claim))
    if effort > DIRECT and scope.looks_false(claim):
        return None
    for family in scope.inquiry.families if effort > DIRECT else ():
        with suppress(Rejected):
            if proof := first(family.tactics(scope, claim, effort - 1)):
                return proof
    if sign == "==" and effort >= DIRECT and (proof := scope.derive(logic.squeezed, claim, effort=effort)):
        return proof
    return None


def _as_stated(scope: Scope, claim: Node, goal: Polynomial) -> Proof | None:
    """A comparison from the stated ones alone, with nothing unfolded."""
    stated = [
        (k, normal(combining.gap(k.leaf))) for k in scope.known if not k.variables and is_comparison(k.leaf)
    ]
    reached, facts = set(goal) - {UNIT}, []
    while near := [pair for pair in stated if not reached.isdisjoint(pair[1])]:
        stated = [pair for pair in stated if pair not in near]
        facts += [fact for known, _ in near if (fact := fact_of(scope.instance(known, {})))]
        reached |= {m for _, gap in near for m in gap if m}
    return combination(Tableau(scope, goal, facts, frozenset()), claim, sign_of(claim), SIDE)


def directly(
    scope: Scope, claim: Node, effort: int = DIRECT, helpers: Sequence[Proof | None] = ()
) -> Proof | None:
    """A comparison as one combination of the helpers and of the facts that bear on it."""
    after, equations = unfolded(scope, claim)
    goal, sign = normal(combining.gap(after)), sign_of(after)
    if sign != ">" and is_zero(goal):
        return carried(scope, claim, scope.combine(after), equations)
    if sign != "==" and not helpers:
        small, large = after.args[:: 1 if after.signs[0] in ("<", "<=") else -1]
        if proof := signed(scope, large if small == ZERO else tree(goal), sign == ">"):
            return carried(scope, claim, scope.restate(proof, after), equations)
    given = [proof for proof in helpers if proof]
    gathering = Gathering(scope, [claim, after, *[proof.claim for proof in given]], effort)
    gathering.pool.wanted = set(atoms_of(goal))
    gathering.extend(given)
    usual = list(gathering.facts)
    proof = from_facts(scope, after, goal, usual, effort)
    if not proof and effort >= DIRECT and gathering.widen():
        proof = from_facts(scope, after, goal, gathering.facts, effort)
    if not proof and len(bases_of(goal)) <= FEW_ATOMS and not _is_linear_problem(goal, usual):
        stated = relation(tree(goal), sign, ZERO)
        attempts = (by_numbers(scope, stated, facts, SIDE) for facts in (usual, gathering.facts))
        proof = scope.restate(first(attempts), after)
    return carried(scope, claim, proof, equations)


def from_facts(scope: Scope, claim: Node, goal: Polynomial, facts: list[Fact], effort: int) -> Proof | None:
    sign = sign_of(claim)
    if proof := chained(scope, claim, goal, sign, facts, 2):
        return proof
    if _is_linear_problem(goal, facts):
        return combination(Tableau(scope, goal, facts, frozenset()), claim, sign, effort)
    sets = list(choices(goal, facts))
    for parameters in sets if effort >= DIRECT else dict.fromkeys([sets[0], sets[-1]]):
        with suppress(Rejected):
            if proof := combination(Tableau(scope, goal, facts, parameters), claim, sign, effort):
                return proof
    if effort >= DIRECT and sign != "==":
        for parameters in sets[1:] or sets:
            with suppress(Rejected):
                if proof := with_squares(Tableau(scope, goal, facts, parameters), claim, sign, effort):
                    return proof
    if effort >= DIRECT and (more := products(scope, goal, facts)):
        for parameters in sets[:2]:
            with suppress(Rejected):
                if proof := combination(
                    Tableau(scope, goal, [*facts, *more], parameters), claim, sign, effort
                ):
                    return proof
    return None


def rewriting(scope: Scope, claim: Node, equations: Iterable[Proof | None], effort: int) -> Proof | None:
    """A comparison, with some atoms of its normal form replaced."""
    if not (used := [equation for equation in equations if equation]):
        return None
    after, unfoldings = unfolded(scope, claim)
    stated = new = relation(tree(normal(combining.gap(after))), sign_of(after), ZERO)
    for equation in used:
        new = logic.replaced(new, *equation.claim.args)
    proof = carried(scope, stated, scope.prove(new, effort), used) if new != stated else None
    return carried(scope, claim, scope.restate(proof, after), unfoldings)


def by_scalars(scope: Scope, claim: Node) -> Proof | None:
    """A comparison by the scalar prover at its full strength, as it is written and then in normal form."""
    after, equations = unfolded(scope, claim)
    goal = normal(combining.gap(after))
    plain = all(map(is_light, atoms_of(goal)))
    if not plain and len(bases_of(goal)) > FEW_ATOMS:
        return None
    gathering = Gathering(scope, [claim], DIRECT)
    gathering.pool.wanted = set(atoms_of(goal))
    proof = by_numbers(scope, after, gathering.facts, DIRECT)
    if not (proof or plain):
        gathering.widen()
        stated = relation(tree(goal), sign_of(after), ZERO)
        proof = scope.restate(by_numbers(scope, stated, gathering.facts, DIRECT), after)
    return carried(scope, claim, proof, equations)


def _is_linear_problem(goal: Polynomial, facts: Sequence[Fact]) -> bool:
    """Whether the goal is linear, and so are all the facts that lead from it."""
    reached, pending, near = set[Monomial](), [fact.gap for fact in facts], [goal]
    while near and all(map(_is_linear, near)):
        reached |= {m for gap in near for m in gap if m}
        near = [gap for gap in pending if not reached.isdisjoint(gap)]
        pending = [gap for gap in pending if reached.isdisjoint(gap)]
    return not near


def _is_linear(p: Polynomial) -> bool:
    """In unknowns about which nothing is known beyond the facts."""
    free = all(
        e == 1
        and not (is_computed(a) or is_call(a, "inner", "norm") or is_binder(a, "integral") or _is_series(a))
        for m in p
        for a, e in m
    )
    return free and all(len(m) <= 1 for m in p)


def _is_series(a: Node) -> bool:
    return is_binder(a, "sum") and not is_linear_sum(a)
