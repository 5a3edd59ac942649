"""Maxima, minima, suprema and infima; finite sets; and sums and products over them."""

from dataclasses import replace

from verify.formula.conventions import vanishing
from verify.formula.operations import is_random
from verify.formula.tree import Node, call, relation, times
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.definedness import provisos, requirements
from verify.prover.kernel.statements.logic import admitted
from verify.prover.kernel.statements.normal import canonical
from verify.prover.kernel.statements.proofs import Inference, Premise, rule
from verify.prover.kernel.statements.sums import exists, finitely
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    body_at,
    equal,
    every,
    implies,
    inside,
    is_binder,
    is_call,
    rebound,
    zero_like,
)

EXTREMA = ("max", "sup", "min", "inf")


def above(node: Node) -> str:
    """How the extremum compares with its terms."""
    require(is_binder(node, *EXTREMA))
    return ">=" if node.text in ("max", "sup") else "<="


def _bounding(node: Node, bound: Node, body: Node) -> Node:
    require(node.args[0].text not in bound.free)
    return rebound(node, "forall", relation(bound, above(node), body))


@rule("the definition of the extremum")
def bounds_term(node: Node, x: Node) -> Inference:
    return Inference(relation(node, above(node), body_at(node, x)), admitted(node, x))


@rule("the bound on every term")
def least_bound(node: Node, bound: Node, weight: Node = ONE) -> Inference:
    """An extremum that is defined has terms, so the weight may be 0."""
    require(node.args[0].text not in weight.free)
    each = _bounding(node, bound, times(weight, node.args[2]))
    return Inference(relation(bound, above(node), times(weight, node)), [at_most(ZERO, weight), each])


@rule("taking a best element")
def attained(node: Node) -> Inference:
    require(is_binder(node, *EXTREMA) and node.args[0].text not in node.free)
    premises = finitely(node) if node.text in ("sup", "inf") else []
    return Inference(rebound(node, "exists", equal(node, node.args[2])), [equal(node, node), *premises])


@rule("choosing such an element")
def obtained(claim: Node, source: Node, x: Node) -> Inference:
    """What is chosen depends on the outcome if the source does."""
    require(is_binder(source, "exists") and x.text not in source.free)
    require(x.declared == replace(source.args[0].declared, random=is_random(source)))
    known = every(inside(x, source.args[1]), body_at(source, x))
    return Inference(claim, [source, Premise(claim, known, x)], whole=True)


@rule("the same extremum")
def normalised(node: Node) -> Inference:
    """Multiplied out, (1 - p) log(1 - p) has no value at 1."""
    require(is_binder(node, *EXTREMA))
    same = equal(node, canonical(node))
    return Inference(same, [*requirements(node), *provisos(node)], not any(map(vanishing, same.walk())))


@rule("a finite set")
def finite_extremum(node: Node, example: Node | None = None) -> Inference:
    """A set that is a symbol is nonempty, and any other needs an example."""
    require(is_binder(node, *EXTREMA) and (example or node.args[1].kind in ("variable", "indexed")))
    return exists(node, *finitely(node), *(admitted(node, example) if example else []))


@rule("a best point")
def best_point(node: Node, x: Node) -> Inference:
    return exists(node, *admitted(node, x), _bounding(node, body_at(node, x), node.args[2]))


@rule("a finite set")
def evidently_finite(within: Node) -> Inference:
    require(is_call(within, "listed", "cube"))
    return Inference(call("finite", within), [call("finite", within.args[0])] * (within.text == "cube"))


@rule("a finite set")
def finite_subset(small: Node, large: Node) -> Inference:
    return Inference(call("finite", small), [call("subset", small, large), call("finite", large)])


@rule("counting")
def inhabited(within: Node) -> Inference:
    require(within.kind in ("variable", "indexed"))
    return Inference(at_most(ONE, call("size", within)))


@rule("dropping the terms that vanish")
def single_term(node: Node, x: Node, flipped: bool = False) -> Inference:
    bound, _, body = node.args
    require(is_binder(node, "sum") and bound.text not in x.free)
    apart = relation(x, "!=", bound) if flipped else relation(bound, "!=", x)
    others = rebound(node, "forall", implies(apart, equal(body, zero_like(body))))
    return Inference(equal(node, body_at(node, x)), [others, *admitted(node, x), *finitely(node)])


@rule("the exponential of a sum")
def exponential_sum(node: Node) -> Inference:
    require(is_binder(node, "sum"))
    return Inference(
        equal(call("exp", node), rebound(node, "prod", call("exp", node.args[2]))), finitely(node)
    )


@rule("the logarithm of a product")
def logarithmic_product(node: Node) -> Inference:
    require(is_binder(node, "prod"))
    positive = rebound(node, "forall", relation(node.args[2], ">", ZERO))
    total = rebound(node, "sum", call("log", node.args[2]))
    return Inference(equal(node, call("exp", total)), [positive, *finitely(node)])
