"""What the form of a tree shows, whatever the values of its symbols."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from verify.formula.operations import type_of
from verify.formula.tree import INFINITY, Node, conjuncts, links, negated, number

NORMS = ("norm", "norm1", "norminf", "frobenius", "spectral", "abs")
Clause = tuple[tuple[Node, ...], Node]
"""The `forall` binders around a truth, outermost first, and that truth."""


def is_call(node: Node, *names: str) -> bool:
    return node.kind == "call" and node.text in names


def is_binder(node: Node, *names: str) -> bool:
    return node.kind == "binder" and node.text in names


def is_symbol(node: Node) -> bool:
    return node.kind in ("variable", "indexed")


def is_infinite(node: Node) -> bool:
    return node in (INFINITY, negated(INFINITY))


def is_endless(over: Node) -> bool:
    return is_call(over, "range") and over.args[1] == INFINITY


def is_array(node: Node) -> bool:
    return type_of(node).kind in ("number", "vector", "matrix")


def clauses(node: Node, binders: tuple[Node, ...] = ()) -> Iterator[Clause]:
    for part in conjuncts(node):
        if is_binder(part, "forall"):
            yield from clauses(part.args[2], (*binders, part))
        else:
            yield binders, part


def under(binders: tuple[Node, ...], body: Node, name: str = "forall") -> Node:
    for outer in reversed(binders):
        body = Node("binder", name, (*outer.args[:2], body))
    return body


def rewritten(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """With each outermost part for which `change` gives a tree replaced by that tree."""
    if (changed := change(node)) is not None:
        return changed
    args = tuple(rewritten(arg, change) for arg in node.args)
    return (
        node
        if all(new is old for new, old in zip(args, node.args, strict=True))
        else replace(node, args=args)
    )


def degree(node: Node, name: str) -> float:
    """A bound on the degree as a polynomial in the entries of a symbol. Infinite if it may be none."""
    if name not in node.free:
        return 0
    degrees = [degree(arg, name) for arg in node.args]
    match node.kind, node.text:
        case ("variable" | "indexed", text) if text == name and not any(degrees):
            return 1
        case "sum", _:
            return max(degrees)
        case ("product", _) if not any(d for d, sign in zip(degrees, node.signs, strict=True) if sign == "/"):
            return sum(degrees)
        case ("power", _) if (exponent := node.args[1]).kind == "number" and exponent.text.isdigit():
            squared = is_call(node.args[0], "norm", "frobenius", "abs") and int(exponent.text) % 2 == 0
            base = degree(node.args[0].args[0], name) if squared else degrees[0]
            return base * int(exponent.text) if int(exponent.text) else math.inf
        case "call", "inner" | "matmul" | "outer":
            return sum(degrees)
        case ("call", "entry" | "transpose" | "trace" | "diag" | "expectation") if not any(degrees[1:]):
            return degrees[0]
        case ("binder", "sum") if not degrees[1]:
            return degrees[2]
    return math.inf


def is_convex(node: Node, name: str, sign: str = "+") -> bool:
    """Whether a number, or with the sign - its negative, is a convex function of a bound variable."""
    if degree(node, name) <= 1:
        return True
    args, flipped = node.args, "+" if sign == "-" else "-"
    if node.kind == "sum":
        return all(
            is_convex(arg, name, sign if s == "+" else flipped)
            for s, arg in zip(node.signs, args, strict=True)
        )
    if node.kind == "product":
        rest = [(s, arg) for s, arg in zip(node.signs, args, strict=True) if arg.kind != "number"]
        return len(rest) == 1 and rest[0][0] == "*" and is_convex(rest[0][1], name, sign)
    if is_binder(node, "sum", *(("max", "sup") if sign == "+" else ("min", "inf"))):
        return name not in args[1].free and is_convex(args[2], name, sign)
    if is_call(node, "max" if sign == "+" else "min"):
        return all(is_convex(arg, name, sign) for arg in args)
    if node.kind == "power" and args[1].kind == "number" and args[1].text == "2":
        node = args[0] if is_call(args[0], *NORMS) else Node("call", "abs", args[:1])
    return sign == "+" and is_call(node, *NORMS) and degree(node.args[0], name) <= 1


def holds_on_convex_set(node: Node, name: str) -> bool:
    """Whether the values of a bound variable for which a truth holds form a convex set."""
    if is_binder(node, "forall"):
        return name not in node.args[1].free and holds_on_convex_set(node.args[2], name)
    if node.kind == "all":
        return all(holds_on_convex_set(arg, name) for arg in node.args)
    return node.kind == "relation" and all(
        link.signs[0] in ("<", "<=", ">", ">=")
        and is_convex(link.args[">" in link.signs[0]], name)
        and is_convex(link.args["<" in link.signs[0]], name, "-")
        for link in links(node)
    )


def terms(node: Node, names: set[str]) -> list[tuple[Node, Node]]:
    """A number as a sum of products of two factors. Only the second has any of the names, and it may be 1."""
    if node.free.isdisjoint(names):
        return [(node, number(1))]
    pairs = list(zip(node.signs, node.args, strict=False))
    if node.kind == "sum":
        return [(w if s == "+" else negated(w), x) for s, arg in pairs for w, x in terms(arg, names)]
    inner = [(s, arg) for s, arg in pairs if not arg.free.isdisjoint(names)]
    if node.kind != "product" or len(inner) == len(pairs):
        return [(number(1), node)]

    def product(factors: list[tuple[str, Node]]) -> Node:
        signs, args = zip(*factors, strict=True)
        return args[0] if signs == ("*",) else Node("product", args=args, signs=signs)

    rest = [pair for pair in pairs if pair not in inner]
    return [(product(rest + [("*", w)] * (w != number(1))), x) for w, x in terms(product(inner), names)]
