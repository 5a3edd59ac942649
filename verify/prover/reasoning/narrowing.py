"""A search that first strips off what the two sides of a claim share, and argues about the rest."""

from contextlib import suppress

from verify.formula.tree import Node, conjuncts, fresh
from verify.prover.kernel.statements import cores, logic
from verify.prover.kernel.statements.pointwise import Reduction
from verify.prover.kernel.statements.proofs import Proof, step
from verify.prover.kernel.terms import Rejected
from verify.prover.reasoning.proving import first
from verify.prover.reasoning.scope import DIRECT, EVIDENT, SIDE, Scope
from verify.prover.work import allowance

CORE_STEPS = 120_000
MOST_TACTICS = 2


def by_cores(scope: Scope, claim: Node) -> Proof | None:
    if len(set(claim.args)) < 2:
        return None
    letters = [part.args[0].text for part in claim.walk() if part.kind == "binder"]
    name = fresh(letters[0] if letters else "x", scope.names | claim.free)
    with suppress(Rejected):
        for number, reduction in enumerate(cores.reductions(claim, name)):
            if proof := _reduced(scope, (claim, name, number), reduction):
                return proof
    return None


def _reduced(scope: Scope, args: tuple[Node, str, int], reduction: Reduction) -> Proof | None:
    parts = []
    with suppress(Rejected):
        for premise in step(cores.narrowed, args)[1]:
            inner = (scope.sure if premise.surely else scope).assuming(premise.assuming, premise.fresh)
            part = inner.prove(premise.claim, SIDE)
            if not part and premise.fresh:
                part = _by_cases(inner, premise.claim, conjuncts(premise.assuming))
            if not part and any(premise.claim == core.claim for core in reduction.cores):
                part = by_cores(inner, premise.claim)
            if not (part := part or _argued(inner, premise.claim)):
                return None
            parts.append(part)
        return Proof(args[0], cores.narrowed, args, tuple(parts))
    return None


def _by_cases(scope: Scope, claim: Node, assumptions: list[Node]) -> Proof | None:
    """Where an element lies in one set and outside another, which is often impossible."""
    if proof := first(scope.derive(logic.absurd, claim, case) for case in assumptions if case.kind != "any"):
        return proof
    split = next((formula for formula in assumptions if formula.kind == "any"), None)
    if split is None or not (alternatives := scope.prove(split, EVIDENT)):
        return None
    parts, others = [alternatives], [formula for formula in assumptions if formula != split]
    for case in split.args:
        inner = scope.assuming(case)
        if not (part := _by_cases(inner, claim, [*conjuncts(case), *others]) or _argued(inner, claim)):
            return None
        parts.append(part)
    return Proof(claim, logic.cases, (claim, split), tuple(parts))


def _argued(scope: Scope, claim: Node) -> Proof | None:
    with allowance(CORE_STEPS):
        for effort in range(DIRECT, DIRECT + MOST_TACTICS + 1):
            if proof := scope.prove(claim, effort):
                return proof
    return None
