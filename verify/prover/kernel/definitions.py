"""Functions that a condition defines, and their derivatives, replaced by their formulas."""

from dataclasses import replace

from verify.formula.definitions import MAX_NODES, Definition, as_definition
from verify.formula.tree import Assertion, Node, binder, call, substituted


def without_definitions(assertion: Assertion) -> Assertion:
    """A derivative becomes a binder `derivative`: the variable, the point, and the body."""
    for at, condition in enumerate(assertion.conditions):
        if definition := _defined(condition):
            others = (assertion.claim, *assertion.conditions[:at], *assertion.conditions[at + 1 :])
            claim, *rest = trees = [_unfolded(node, definition) for node in others]
            small = all(next((0 for n, _ in enumerate(t.walk()) if n > MAX_NODES), 1) for t in trees)
            if small and all(definition.name not in tree.free for tree in trees):
                return without_definitions(Assertion(claim, tuple(rest)))
    return assertion


def _defined(node: Node) -> Definition | None:
    bound = []
    while node.kind == "binder" and node.text == "forall" and node.args[1] == call("reals"):
        bound.append(node.args[0])
        node = node.args[2]
    definition = as_definition(node)
    return definition if definition and set(definition.parameters) == set(bound) else None


def _unfolded(node: Node, definition: Definition) -> Node:
    if definition.name not in node.free or (
        node.kind == "binder"
        and node.args[0].text in definition.body.free - {p.text for p in definition.parameters}
    ):
        return node
    node = replace(node, args=tuple(_unfolded(arg, definition) for arg in node.args))
    if node.kind != "apply":
        return node
    (function, *points), body, names = node.args, definition.body, definition.parameters
    while (function.kind, function.text) == ("call", "gradient") and len(names) == 1:
        function, body = function.args[0], binder("derivative", names[0], names[0], body)
    if (function.kind, function.text) != ("variable", definition.name):
        return node
    return substituted(body, {name.text: point for name, point in zip(names, points, strict=True)})
