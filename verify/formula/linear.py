"""Indices as linear forms, and how far they reach."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from verify.formula.tree import Node

Linear = dict[str, Fraction]  # the weight of each variable, and under "" the constant; none is 0
Scope = Mapping[str, Node]  # the set of each bound variable, outermost first


def combined(*terms: tuple[Fraction | int, Linear]) -> Linear:
    total: Linear = {}
    for weight, form in terms:
        for name, value in form.items():
            total[name] = total.get(name, 0) + weight * value
    return {name: value for name, value in total.items() if value}


def linear(node: Node) -> Linear | None:
    if node.kind in ("number", "variable"):
        return combined((1, {"": Fraction(node.text)} if node.kind == "number" else {node.text: Fraction(1)}))
    parts = [part for arg in node.args if (part := linear(arg)) is not None]
    if len(parts) < len(node.args) or node.kind not in ("sum", "product") or "/" in node.signs:
        return None
    if node.kind == "sum":
        return combined(
            *[(1 if sign == "+" else -1, part) for sign, part in zip(node.signs, parts, strict=True)]
        )
    total, *others = sorted(parts, key=lambda part: part.keys() <= {""})
    for part in others:
        if part.keys() - {""}:
            return None
        total = combined((part.get("", 0), total))
    return total


def extreme(index: Node, scope: Scope, largest: bool) -> Linear | None:
    """A bound on an index, in the variables that are free."""
    form = linear(index)
    for name, over in reversed(list(scope.items())):
        while over.kind == "binder" and over.text == "such":
            over = over.args[1]
        if form is not None and name in form:
            end = linear(over.args[(form[name] > 0) == largest]) if over.text == "range" else None
            form = (
                None
                if end is None
                else combined((1, form), (form[name], end), (-form[name], {name: Fraction(1)}))
            )
    return form


def in_scope(node: Node, scope: Scope) -> Iterator[tuple[Node, Scope]]:
    """Each node at or below this one, with the variables that are bound there."""
    yield node, scope
    if node.kind == "binder":
        bound, over, body = node.args
        yield from in_scope(over, scope)
        yield from in_scope(
            body, {name: s for name, s in scope.items() if name != bound.text} | {bound.text: over}
        )
    else:
        for arg in node.args:
            yield from in_scope(arg, scope)
