"""Maxima, minima, suprema and infima."""

from verify.formula.tree import Node, relation
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.logic import admitted
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.trees import body_at, is_binder, rebound


def _above(node: Node) -> str:
    """How the extremum compares with its terms."""
    require(is_binder(node, "max", "sup", "min", "inf"))
    return ">=" if node.text in ("max", "sup") else "<="


@rule("an extremum bounds its terms")
def bounds_term(node: Node, x: Node) -> Inference:
    return Inference(relation(node, _above(node), body_at(node, x)), admitted(node, x))


@rule("a bound on every term")
def least_bound(node: Node, bound: Node) -> Inference:
    require(node.args[0].text not in bound.free)
    each = rebound(node, "forall", relation(bound, _above(node), node.args[2]))
    return Inference(relation(bound, _above(node), node), [each])
