"""Conditions that speak of one value of a symbol, and were plainly meant for all of them."""

from verify.errors import VerifyError
from verify.formula.linear import linear
from verify.formula.operations import MEANS, type_of, whole_space
from verify.formula.tree import Assertion, Node


def refuse_missing_quantifiers(assertion: Assertion, outer: frozenset[str]) -> None:
    """`outer` are the symbols of the claim that this one is a step of."""
    claim, conditions = assertion.claim, assertion.conditions
    idle = assertion.symbols.keys() - Assertion(claim).symbols.keys() - outer
    for part in claim.walk():
        if part.kind == "binder" and (name := part.args[0].text) in idle:
            everywhere = part.args[1] == whole_space(type_of(part.args[0]))
            if any(_bounds(node, name) if everywhere else _raises_to(node, name) for node in conditions):
                raise VerifyError(
                    rf"the condition on {name} does not reach the {part.text}: write it there, or say \forall"
                )
    for node in conditions:
        if node.kind == "relation" and node.signs[0] != "==" and len(node.args) == 2:
            others = [other for other in conditions if other is not node and len(other.free) > 1]
            own = node.free.difference(*[other.free for other in others])
            if names := (
                _parameters(node) & own & idle
                or _pair_of_points(node, own)
                or _rounds(node, own)
                or _members(node, others, idle)
            ):
                listed = ", ".join(sorted(names))
                raise VerifyError(rf"a condition may hold for one {listed} or for all: say \forall {listed}:")


def _bounds(condition: Node, name: str) -> bool:
    """As x > 0 does, beside a minimum over all x."""
    is_bound = condition.kind == "relation" or condition.text == "member"
    return is_bound and any(arg.kind == "variable" and arg.text == name for arg in condition.args)


def _raises_to(condition: Node, name: str) -> bool:
    """As b^k <= 1 does, beside a sum over k."""
    return name in condition.free and any(
        part.kind == "power" and part.args[1].text == name for part in condition.walk()
    )


def _parameters(inequality: Node) -> set[str]:
    """The symbols on both sides that are vectors or lie under a mean, as s in E[exp(sX)] <= exp(s^2)."""
    left, right = inequality.args
    averaged = [part.free for part in inequality.walk() if part.kind == "call" and part.text in MEANS]
    return {
        part.text
        for part in inequality.walk()
        if part.kind == "variable"
        and part.text in left.free & right.free
        and not (part.declared.random or part.declared.whole)
        and (
            part.declared.kind == "vector"
            or (part.declared.kind == "number" and any(part.text in x for x in averaged))
        )
    }


def _pair_of_points(inequality: Node, own: frozenset[str]) -> set[str]:
    """The x and y of a definition such as |f(x) - f(y)| <= |x - y|, if nothing else is said of x or y."""
    applied = [part for part in inequality.walk() if part.kind == "apply"]
    points = {arg.text for part in applied for arg in part.args[1:]}
    gaps = [{arg.text for arg in part.args} for part in inequality.walk() if part.signs == ("+", "-")]
    sizes = [
        part.args[0] for part in inequality.walk() if part.kind == "call" and part.text in ("norm", "abs")
    ]
    is_lipschitz = points in gaps and any([arg.kind for arg in x.args] == ["apply"] * 2 for x in sizes)
    return points if is_lipschitz and len(points) == 2 and points <= own else set()


def _rounds(inequality: Node, own: frozenset[str]) -> set[str]:
    """The t of a recursion such as x(t + 1) <= x(t)."""
    taken = {
        (part.args[0], *sorted(form.items()))
        for part in inequality.walk()
        if part.kind == "apply" and len(part.args) == 2 and (form := linear(part.args[1]))
    }
    return {
        name
        for name in own.intersection("tnk")
        for f, *_ in taken
        if (f, (name, 1)) in taken and any((f, ("", step), (name, 1)) in taken for step in (1, -1))
    }


def _members(inequality: Node, others: list[Node], idle: set[str]) -> set[str]:
    """The x of |x| <= D beside x in K, if it is the only vector there and occurs nowhere else."""
    vectors = {part.text for part in inequality.walk() if part.declared.kind == "vector"}
    about = [other for other in others if other.free & vectors]
    in_sets = all(other.text == "member" and other.args[1].kind == "variable" for other in about)
    return vectors if in_sets and {other.args[0].text for other in about} == vectors <= idle else set()
