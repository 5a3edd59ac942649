"""Means. The normal form knows that they are linear."""

from verify.formula.tree import Node
from verify.prover.kernel.statements.definedness import surely
from verify.prover.kernel.statements.proofs import Inference, Premise, rule


@rule("almost surely")
def certain(formula: Node) -> Inference:
    return Inference(surely(formula), [Premise(formula, surely=True)], whole=True)


@rule("almost surely")
def happens(formula: Node) -> Inference:
    return Inference(formula, [surely(formula)], whole=True, almost=True)
