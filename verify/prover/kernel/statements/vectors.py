"""Norms, entries and projections."""

from verify.formula.operations import type_of
from verify.formula.tree import Node, binder, call, divided, minus, plus, times
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.sums import exists, finitely
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    dot,
    entrywise,
    equal,
    every,
    is_binder,
    is_call,
    length,
    rebound,
    zero_like,
)

NORMS = ("abs", "norm", "norm1", "norminf", "frobenius")


def _norm(name: str, v: Node) -> Node:
    require(name in NORMS)
    return call(name, v)


@rule("a norm is at least 0")
def nonnegative_norm(name: str, v: Node) -> Inference:
    return Inference(at_most(ZERO, _norm(name, v)))


@rule("definiteness of the norm")
def null(name: str, v: Node) -> Inference:
    return Inference(equal(v, zero_like(v)), [at_most(_norm(name, v), ZERO)])


@rule("the triangle inequality")
def triangle(name: str, u: Node, v: Node) -> Inference:
    return Inference(at_most(_norm(name, plus(u, v)), plus(call(name, u), call(name, v))))


@rule("scaling a norm")
def scaled(name: str, c: Node, v: Node) -> Inference:
    return Inference(equal(_norm(name, times(c, v)), times(call("abs", c), call(name, v))))


@rule("the Cauchy-Schwarz inequality")
def cauchy_schwarz(u: Node, v: Node) -> Inference:
    return Inference(at_most(dot(u, v), times(length(u), length(v))))


@rule("Hölder's inequality")
def hoelder(u: Node, v: Node) -> Inference:
    return Inference(at_most(dot(u, v), times(call("norminf", u), call("norm1", v))))


@rule("comparing norms")
def norms_compared(v: Node, which: int) -> Inference:
    one, two, top = (call(name, v) for name in ("norm1", "norm", "norminf"))
    d = type_of(v).shape[0]
    root = call("sqrt", d)
    pairs = [(top, two), (two, one), (one, times(root, two)), (two, times(root, top)), (one, times(d, top))]
    return Inference(at_most(*pairs[which]))


@rule("entry by entry")
def by_entries(node: Node) -> Inference:
    require(is_call(node, "inner", "norm1", "norminf", "KL"))
    i, entries = entrywise("i", *node.args)
    u, v = (call("entry", arg, i) for arg in (node.args[0], node.args[-1]))
    body = {"inner": times(u, v), "KL": times(u, call("log", divided(u, v)))}.get(node.text, call("abs", u))
    return Inference(equal(node, binder("max" if node.text == "norminf" else "sum", i, entries, body)))


@rule("a divergence")
def divergence_exists(p: Node, q: Node) -> Inference:
    i, entries = entrywise("i", p, q)
    signs = [at_most(ZERO, call("entry", p, i)), Node("relation", "", (ZERO, call("entry", q, i)), ("<",))]
    return exists(call("KL", p, q), *[binder("forall", i, entries, sign) for sign in signs])


@rule("equal entries")
def same_entries(u: Node, v: Node) -> Inference:
    i, entries = entrywise("i", u, v)
    return Inference(
        equal(u, v), [binder("forall", i, entries, equal(call("entry", u, i), call("entry", v, i)))]
    )


@rule("a closed convex set has a nearest point")
def projection_exists(within: Node, y: Node) -> Inference:
    require(within.kind in ("variable", "indexed"))  # such a set is not empty
    return exists(call("project", within, y), call("closed", within), call("convex", within))


@rule("a projection lies in its set")
def projection_inside(within: Node, y: Node) -> Inference:
    return Inference(call("member", call("project", within, y), within))


@rule("the obtuse angle at a projection")
def obtuse(within: Node, y: Node, u: Node) -> Inference:
    p = call("project", within, y)
    angle = at_most(dot(minus(y, p), minus(u, p)), ZERO)
    return Inference(angle, [call("convex", within), call("member", u, within)])


@rule("a convex set holds its averages")
def average(within: Node, weights: Node, x: Node) -> Inference:
    """`weights` is the sum of the weights, and the point x is in its index."""
    require(is_binder(weights, "sum") and weights.args[0].text not in within.free)
    each = rebound(weights, "forall", every(at_most(ZERO, weights.args[2]), call("member", x, within)))
    point = rebound(weights, "sum", times(weights.args[2], x))
    return Inference(
        call("member", point, within), [call("convex", within), each, equal(weights, ONE), *finitely(weights)]
    )


@rule("a convex set holds its segments")
def segment(within: Node, x: Node, y: Node, share: Node) -> Inference:
    point = plus(times(share, x), times(minus(ONE, share), y))
    ends = [call("member", x, within), call("member", y, within), at_most(ZERO, share), at_most(share, ONE)]
    return Inference(call("member", point, within), [call("convex", within), *ends])
