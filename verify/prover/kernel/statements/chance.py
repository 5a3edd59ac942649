"""Means, and which variables are integrable. The normal form knows that means are linear.

`finite(E[X])` says that X is integrable, and so does `finite(E[X | Y])`. Given an event A, it is X 1_A.
"""

from verify.formula.operations import REALS, is_random, type_of
from verify.formula.tree import Node, binder, call, divided, links, minus, relation, times, variable
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.definedness import surely
from verify.prover.kernel.statements.proofs import Inference, Premise, rule
from verify.prover.kernel.statements.sums import finitely
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    dot,
    equal,
    every,
    is_binder,
    is_call,
    length,
    negation,
    rebound,
    sides,
    squared,
)

Given = tuple[Node, ...]
_BOUND = variable("#B")
_LIPSCHITZ = ("abs", "max", "min", "norm", "norm1", "norminf", "frobenius", "trace", "transpose")
_BILINEAR = ("inner", "matmul", "outer")


def mean(x: Node, given: Given = ()) -> Node:
    """What is given must be random variables. Only `given_event` deals with an event."""
    require(all(is_random(y) and type_of(y).kind != "truth" for y in given))
    return call("expectation", x, *given)


def integrable(x: Node) -> Node:
    return call("finite", mean(x))


def bounded(x: Node) -> Node:
    require(_BOUND.text not in x.free)
    return binder("exists", _BOUND, REALS, surely(at_most(length(x), _BOUND)))


def sure(formula: Node) -> Premise:
    return Premise(formula, surely=True)


@rule("the meaning of probability 1")
def certain(formula: Node) -> Inference:
    return Inference(surely(formula), [sure(formula)], whole=True)


@rule("the meaning of probability 1")
def happens(formula: Node) -> Inference:
    return Inference(formula, [surely(formula)], whole=True, almost=True)


@rule("the definition of the indicator")
def indicated(event: Node, holds: bool) -> Inference:
    return Inference(
        equal(call("indicator", event), ONE if holds else ZERO), [event if holds else negation(event)]
    )


@rule("the definition of the indicator")
def compound(event: Node) -> Inference:
    parts = links(event) if event.kind == "relation" else event.args
    values = [call("indicator", part) for part in parts]
    require(event.kind in ("all", "relation", "any", "not"))
    if event.kind in ("any", "not"):
        values = [minus(ONE, value) for value in values]
    value = minus(ONE, times(*values)) if event.kind == "any" else times(*values)
    return Inference(equal(call("indicator", event), value))


@rule("taking expectations")
def averaged(formula: Node, given: Given = ()) -> Inference:
    left, sign, right = sides(formula)
    require(sign in ("<", "<=", ">", ">=", "=="))
    finite = [] if sign == "==" else [integrable(minus(left, right))]
    conclusion = relation(mean(left, given), sign, mean(right, given))
    return Inference(conclusion, [sure(formula), *finite], almost=bool(given))


@rule("the Cauchy-Schwarz inequality")
def cauchy_schwarz_for_means(u: Node, v: Node, given: Given = ()) -> Inference:
    bound = at_most(squared(mean(dot(u, v), given)), times(mean(squared(u), given), mean(squared(v), given)))
    return Inference(bound, [integrable(squared(u)), integrable(squared(v))], almost=bool(given))


@rule("conditioning on an event")
def given_event(x: Node, event: Node) -> Inference:
    value = divided(mean(times(call("indicator", event), x)), call("probability", event))
    return Inference(equal(call("expectation", x, event), value))


@rule("the tower rule")
def tower(x: Node, given: Given, outer: Given = ()) -> Inference:
    require(set(outer) < set(given))
    return Inference(equal(mean(mean(x, given), outer), mean(x, outer)), [integrable(x)], almost=bool(outer))


@rule("a finite mean")
def stated(node: Node) -> Inference:
    """What it says that a variance or a conditional mean is finite."""
    require(is_call(node, "expectation", "variance"))
    x, *given = node.args
    require(node.text == "expectation" or not is_random(node))
    x = squared(x) if node.text == "variance" else x
    if any(type_of(y).kind == "truth" for y in given):
        (event,) = given
        x = times(call("indicator", event), x)
    return Inference(integrable(x), [call("finite", node)])


def _between(x: Node, low: Node | None, high: Node) -> Premise:
    """With no lower bound, the upper one is on the length."""
    if low is None:
        return sure(at_most(length(x), high))
    return sure(equal(x, high) if low == high else every(at_most(low, x), at_most(x, high)))


@rule("a bounded variable")
def bounded_between(x: Node, low: Node | None, high: Node) -> Inference:
    return Inference(bounded(x), [_between(x, low, high), *[bounded(end) for end in (low, high) if end]])


@rule("domination")
def dominated(x: Node, low: Node | None, high: Node) -> Inference:
    return Inference(
        integrable(x), [_between(x, low, high), *[integrable(end) for end in (low, high) if end]]
    )


def factors(x: Node) -> list[Node]:
    if is_call(x, *_BILINEAR):
        return list(x.args)
    require(x.kind == "product")
    return [arg if sign == "*" else divided(ONE, arg) for sign, arg in zip(x.signs, x.args, strict=True)]


def _summands(x: Node) -> Given:
    """Parts such that the length of x is at most a constant times the sum of their lengths."""
    if is_call(x, "entry"):
        return x.args[:1]
    require(x.kind == "sum" or is_call(x, *_LIPSCHITZ))
    return x.args


def _fixed_and_finite(x: Node) -> list[Node]:
    require(not is_random(x.args[1]))
    return finitely(x)


@rule("a bounded variable")
def bounded_parts(x: Node) -> Inference:
    if not is_random(x) or is_call(x, "indicator"):
        premises = []
    elif is_binder(x, "sum", "prod", "max", "min", "sup", "inf"):
        premises = [*_fixed_and_finite(x), rebound(x, "forall", bounded(x.args[2]))]
    elif x.kind == "power" and x.args[0] == Node("constant", "e"):
        premises = [bounded(x.args[1])]
    elif x.kind == "power" and not is_random(x.args[1]):
        premises = [bounded(x.args[0]), at_most(ZERO, x.args[1])]
    elif is_call(x, "exp", "sqrt"):
        premises = [bounded(x.args[0])]
    else:
        premises = list(
            map(bounded, factors(x) if x.kind == "product" or is_call(x, *_BILINEAR) else _summands(x))
        )
    return Inference(bounded(x), premises)


@rule("a finite mean")
def integrable_parts(x: Node, heavy: int = 0) -> Inference:
    """All factors of a product but the heavy one are to be bounded."""
    if is_binder(x, "sum", "max", "min", "sup", "inf"):
        premises = [*_fixed_and_finite(x), rebound(x, "forall", integrable(x.args[2]))]
    elif is_call(x, "expectation"):
        mean(x, x.args[1:])
        premises = [integrable(x.args[0])]
    elif x.kind == "product" or is_call(x, *_BILINEAR):
        premises = [integrable(part) if i == heavy else bounded(part) for i, part in enumerate(factors(x))]
    else:
        premises = list(map(integrable, _summands(x)))
    return Inference(integrable(x), premises)


@rule("a bounded variable")
def bounded_mean(x: Node) -> Inference:
    return Inference(integrable(x), [bounded(x)])
