"""Claims and conditions as `all` and `any` of single comparisons.

A comparison is true, false or undefined. `any` is true if one part is, and `all` is false if one part is,
whether or not the others are defined. So `x <= 0 or log(x) < x` holds everywhere.
"""

from verify.errors import VerifyError
from verify.formula.operations import type_of
from verify.formula.tree import TRUE, Node, call, links, relation

_DUALS = {"all": "any", "any": "all"}


def denied(node: Node) -> Node:
    return Node("not", args=(node,))


def spread(node: Node, truth: bool = True) -> Node:
    """The formula, or its negation, with `not` only on comparisons of two sides."""
    match node.kind:
        case "relation" if len(node.args) == 2:
            return node if truth else denied(node)
        case "relation":
            return spread(Node("all", args=tuple(links(node))), truth)
        case "not":
            return spread(node.args[0], not truth)
        case "implies":
            return spread(Node("any", args=(denied(node.args[0]), node.args[1])), truth)
        case "all" | "any":
            kind, parts = node.kind if truth else _DUALS[node.kind], [spread(a, truth) for a in node.args]
            return Node(kind, args=tuple(p for a in parts for p in (a.args if a.kind == kind else (a,))))
        case "call" if node.text == "member" and (formula := membership(*node.args)):
            return spread(formula, truth)
    raise VerifyError("a claim or a condition needs a comparison, such as <=, > or ==")


def membership(x: Node, place: Node) -> Node | None:
    """That x lies in a set of numbers, said with comparisons."""
    name = place.text if place.kind == "call" else place.kind
    if name == "interval":
        return Node("relation", args=(place.args[0], x, place.args[1]), signs=place.signs)
    if name == "listed":
        return Node("any", args=tuple(relation(x, "==", element) for element in place.args))
    if name == "reals" or (name == "integers" and type_of(x).whole):
        return TRUE if x.kind == "variable" else relation(x, "==", x)
    if name == "integers":
        return relation(x, "==", call("floor", x))
    if name == "range" and type_of(x).whole:
        last = "<" if place.args[1].text == "inf" and place.args[1].kind == "constant" else "<="
        return Node("relation", args=(place.args[0], x, place.args[1]), signs=("<=", last))
    return None
