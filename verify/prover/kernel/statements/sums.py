"""Finite sums and products, and powers."""

from dataclasses import replace

from verify.formula.operations import type_of
from verify.formula.tree import INFINITY, Node, binder, call, divided, minus, negated, plus, relation, times
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.definedness import has_value, requirements
from verify.prover.kernel.statements.logic import admitted
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    body_at,
    dot,
    equal,
    is_binder,
    is_call,
    raised,
    rebound,
    sides,
    squared,
    zero_like,
)


def ends(node: Node) -> tuple[Node, Node]:
    """Of a sum or product over a finite range."""
    require(is_binder(node, "sum", "prod") and is_call(node.args[1], "range") and node.args[0].declared.whole)
    low, high = node.args[1].args
    require(type_of(low).whole and type_of(high).whole)
    return low, high


def over(node: Node, low: Node, high: Node) -> Node:
    return replace(node, args=(node.args[0], call("range", low, high), node.args[2]))


def finitely(node: Node) -> list[Node]:
    """What makes a binder's set finite."""
    within = node.args[1]
    bounded = is_call(within, "range") and all(type_of(end).whole for end in within.args)
    return [] if bounded else [call("finite", within)]


def _both(node: Node, one: Node, other: Node) -> Node:
    return equal(node, plus(one, other) if node.text == "sum" else times(one, other))


@rule("an empty range")
def empty(node: Node) -> Inference:
    low, high = ends(node)
    return Inference(equal(node, zero_like(node) if node.text == "sum" else ONE), [relation(high, "<", low)])


@rule("splitting off the last term")
def last(node: Node) -> Inference:
    low, high = ends(node)
    return Inference(
        _both(node, over(node, low, minus(high, ONE)), body_at(node, high)), [at_most(low, high)]
    )


@rule("splitting the range")
def split(node: Node, middle: Node) -> Inference:
    low, high = ends(node)
    after = plus(middle, ONE)
    parts = over(node, low, middle), over(node, after, high)
    return Inference(_both(node, *parts), [at_most(low, after), at_most(middle, high)])


@rule("shifting the index")
def shifted(node: Node, by: Node, backwards: bool = False) -> Inference:
    """The old index is the new plus `by`, or `by` less the new."""
    (low, high), t = ends(node), node.args[0]
    require(t.text not in by.free)
    moved = rebound(node, node.text, body_at(node, minus(by, t) if backwards else plus(t, by)))
    limits = (minus(by, high), minus(by, low)) if backwards else (minus(low, by), minus(high, by))
    return Inference(equal(node, over(moved, *limits)))


@rule("telescoping")
def telescoped(node: Node) -> Inference:
    """The sum of the differences of the node's terms."""
    (low, high), (t, _, body) = ends(node), node.args
    differences = rebound(node, "sum", minus(body_at(node, plus(t, ONE)), body))
    after = plus(high, ONE)
    return Inference(
        equal(differences, minus(body_at(node, after), body_at(node, low))), [at_most(low, after)]
    )


@rule("counting")
def counted(node: Node) -> Inference:
    require(is_binder(node, "sum", "prod") and node.args[0].text not in node.args[2].free)
    if is_call(node.args[1], "range"):
        count = plus(minus(*ends(node)[::-1]), ONE)
        premise = at_most(ZERO, count)
    else:
        count, premise = call("size", node.args[1]), call("finite", node.args[1])
    value = times(count, node.args[2]) if node.text == "sum" else raised(node.args[2], count)
    return Inference(equal(node, value), [premise])


@rule("swapping the sums")
def swapped(node: Node) -> Inference:
    (i, first, inner), (j, second, body) = node.args, node.args[2].args
    require(is_binder(node, "sum") and is_binder(inner, "sum") and i.text != j.text)
    require(i.text not in second.free and j.text not in first.free)
    swap = binder("sum", j, second, binder("sum", i, first, body))
    return Inference(equal(node, swap), [*finitely(node), *finitely(inner)])


@rule("swapping the sums")
def swapped_triangle(node: Node, lag: Node) -> Inference:
    """The inner index runs up to the outer one plus the lag."""
    (t, _, inner), (low, high), (start, end) = node.args, ends(node), ends(node.args[2])
    s = inner.args[0]
    require(node.text == inner.text == "sum" and s.text != t.text and end == plus(t, lag))
    require({s.text, t.text}.isdisjoint(start.free | high.free | lag.free))
    swap = rebound(
        over(inner, start, plus(high, lag)),
        "sum",
        binder("sum", t, call("range", minus(s, lag), high), inner.args[2]),
    )
    return Inference(equal(node, swap), [at_most(plus(low, lag), start)])


@rule("a geometric series")
def geometric(node: Node, ratio: Node) -> Inference:
    (t, within, body), low = node.args, node.args[1].args[0]
    require(is_binder(node, "sum") and within == call("range", low, INFINITY) and type_of(low).whole)
    require(t.declared.whole and t.text not in ratio.free)
    each = rebound(node, "forall", equal(body_at(node, plus(t, ONE)), times(ratio, body)))
    total = equal(node, divided(body_at(node, low), minus(ONE, ratio)))
    return Inference(total, [each, relation(negated(ONE), "<", ratio), relation(ratio, "<", ONE)], whole=True)


@rule("multiplying")
def factorwise(formula: Node) -> Inference:
    """From 0 <= u <= v for every factor, or from 0 < u <= v."""
    chain = formula.args[2]
    require(
        is_binder(formula, "forall") and chain.args[0] == ZERO and chain.signs in (("<=", "<="), ("<", "<="))
    )
    products = [rebound(formula, "prod", side) for side in chain.args[1:]]
    return Inference(replace(chain, args=(ZERO, *products)), [formula, *finitely(formula)])


@rule("summing")
def termwise(formula: Node) -> Inference:
    left, sign, right = sides(formula.args[2])
    require(is_binder(formula, "forall") and sign in ("<", "<=", ">", ">=", "=="))
    total = relation(rebound(formula, "sum", left), sign, rebound(formula, "sum", right))
    nonempty = [at_most(*ends(total.args[0]))] if sign in ("<", ">") else []
    return Inference(total, [formula, *finitely(formula), *nonempty])


@rule("dropping terms that are not negative")
def one_term(node: Node, index: Node) -> Inference:
    require(is_binder(node, "sum"))
    signs = rebound(node, "forall", at_most(ZERO, node.args[2]))
    return Inference(at_most(body_at(node, index), node), [signs, *admitted(node, index), *finitely(node)])


@rule("the triangle inequality")
def summed_triangle(name: str, node: Node) -> Inference:
    require(is_binder(node, "sum") and name in ("abs", "norm", "norm1", "norminf"))
    return Inference(
        at_most(call(name, node), rebound(node, "sum", call(name, node.args[2]))), finitely(node)
    )


@rule("the Cauchy-Schwarz inequality")
def cauchy_schwarz_for_sums(node: Node, u: Node, v: Node) -> Inference:
    """The node gives the index and its set."""
    mixed, one, other = (rebound(node, "sum", body) for body in (dot(u, v), squared(u), squared(v)))
    return Inference(at_most(squared(mixed), times(one, other)), finitely(node))


@rule("a finite set")
def over_finite(node: Node) -> Inference:
    require(is_binder(node, "sum", "prod") or is_call(node, "size"))
    return exists(node, call("finite", node.args[node.kind == "binder"]))


def exists(node: Node, *premises: Node) -> Inference:
    """The node is defined if its parts are, and the premises hold."""
    parts = [formula for formula in requirements(node) if formula != has_value(node)]
    return Inference(has_value(node), [*premises, *parts], whole=True)


@rule("a whole power")
def whole_power(node: Node) -> Inference:
    require(node.kind == "power" and type_of(node.args[1]).whole)
    return exists(node, at_most(ZERO, node.args[1]))


@rule("one more factor")
def next_power(node: Node) -> Inference:
    base, exponent = node.args
    require(node.kind == "power" and type_of(exponent).whole)
    return Inference(equal(node, times(base, raised(base, minus(exponent, ONE)))), [at_most(ONE, exponent)])
