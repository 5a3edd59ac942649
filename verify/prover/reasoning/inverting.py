"""An equation between vectors or matrices, by cancelling an inverse against its matrix."""

from collections.abc import Iterator

from verify.formula.operations import type_of
from verify.formula.tree import Node, call
from verify.prover.kernel.statements import combining, logic, matrices
from verify.prover.kernel.statements.normal import normal
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import equal, is_call, is_number
from verify.prover.reasoning.linear import chained
from verify.prover.reasoning.scope import Fact, Scope
from verify.prover.reasoning.terms import distinct, is_value, subterms
from verify.prover.reasoning.unfolding import carried, unfolded, unfolded_proof

MOST_EQUATIONS = 3


def by_inverses(scope: Scope, claim: Node) -> Proof | None:
    if not any(is_call(term, "inverse") for term in subterms(claim)):
        return None
    after, unfoldings = unfolded(scope, claim)
    proofs = [unfolded_proof(scope, proof) for proof in _equations(scope, claim) if proof]
    facts = [Fact(proof, normal(combining.gap(proof.claim)), "==") for proof in proofs]
    proof = chained(scope, after, normal(combining.gap(after)), "==", facts, MOST_EQUATIONS)
    return carried(scope, claim, proof, unfoldings)


def _equations(scope: Scope, claim: Node) -> Iterator[Proof | None]:
    """The known ones times an inverse, and a matrix times its inverse times each array."""
    shape = type_of(claim.args[0]).shape
    arrays = [t for t in subterms(claim) if is_value(t) and not is_number(t)]
    stated = [k for k in scope.known if k.leaf.signs == ("==",) and not k.variables and not k.path]
    for inverse in distinct(t for t in arrays if is_call(t, "inverse") and type_of(t).shape[0] == shape[0]):
        for known in stated:
            if type_of(old := known.leaf.args[0]).shape == shape and old != known.leaf.args[1]:
                yield _put(scope, known.source, matrices.matmul(inverse, old))
        for before in (True, False):
            if cancelled := scope.derive(matrices.cancelled, inverse.args[0], before):
                for array in distinct(t for t in arrays if type_of(t).shape == shape and t.kind != "sum"):
                    yield _put(scope, cancelled, call("matmul", cancelled.claim.args[0], array))


def _put(scope: Scope, equation: Proof, term: Node) -> Proof | None:
    """That the term stays the same when the equation's right side takes the place of its left."""
    after = logic.replaced(term, *equation.claim.args)
    return carried(scope, equal(term, after), scope.combine(equal(after, after)), [equation])
