"""Building formulas, and what it means to belong to a set."""

from dataclasses import replace

from verify.formula.operations import LAWS, MEANS, is_random, type_of
from verify.formula.tree import (
    INFINITY,
    INTEGER,
    TRUE,
    Node,
    binder,
    call,
    fresh,
    links,
    negated,
    number,
    relation,
    substituted,
    times,
    variable,
)
from verify.prover.kernel.goals import require

ZERO, ONE, TWO, FALSE = number(0), number(1), number(2), Node("any")
Piece = tuple[bool, Node]  # a term or a factor, and whether it is added or multiplied
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def is_call(node: Node, *names: str) -> bool:
    return node.kind == "call" and node.text in names


def is_binder(node: Node, *names: str) -> bool:
    return node.kind == "binder" and node.text in names


def is_infinite(node: Node) -> bool:
    return node in (INFINITY, negated(INFINITY))


def is_finite_mean(node: Node) -> bool:
    """It speaks of the variable under the mean, so an equal number may not take the mean's place."""
    return is_call(node, "finite") and is_call(node.args[0], *MEANS)


def is_number(node: Node) -> bool:
    return type_of(node).kind == "number"


def every(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else Node("all", args=parts)


def either(*parts: Node) -> Node:
    return Node("any", args=parts)


def implies(condition: Node, consequence: Node) -> Node:
    return Node("implies", args=(condition, consequence))


def at_most(left: Node, right: Node) -> Node:
    return relation(left, "<=", right)


def equal(left: Node, right: Node) -> Node:
    return relation(left, "==", right)


def pieces_of(term: Node, kind: str) -> list[Piece]:
    """The terms of a sum or the factors of a product, each with whether it counts upwards."""
    if term.kind != kind:
        return [(True, term)]
    pairs = zip(term.signs, term.args, strict=True)
    return [(up == (sign in "+*"), piece) for sign, arg in pairs for up, piece in pieces_of(arg, kind)]


def product_of(pieces: list[Piece]) -> Node:
    if len(pieces) == 1 and pieces[0][0]:
        return pieces[0][1]
    pieces = pieces if pieces and pieces[0][0] else [(True, ONE), *pieces]
    signs = tuple("*" if up else "/" for up, _ in pieces)
    return Node("product", args=tuple(p for _, p in pieces), signs=signs) if len(pieces) > 1 else ONE


def sum_of(pieces: list[Piece]) -> Node:
    if len(pieces) == 1 and pieces[0][0]:
        return pieces[0][1]
    signs = tuple("+" if up else "-" for up, _ in pieces)
    return Node("sum", args=tuple(p for _, p in pieces), signs=signs) if pieces else ZERO


def raised(base: Node, exponent: Node) -> Node:
    return Node("power", args=(base, exponent))


def applied(function: Node, *args: Node) -> Node:
    return Node("apply", args=(function, *args))


def dot(u: Node, v: Node) -> Node:
    return times(u, v) if is_number(u) else call("inner", u, v)


def length(v: Node) -> Node:
    return call({"number": "abs", "vector": "norm", "matrix": "frobenius"}[type_of(v).kind], v)


def squared(v: Node) -> Node:
    return raised(v if is_number(v) else length(v), TWO)


def zero_like(node: Node) -> Node:
    return ZERO if is_number(node) else call("zeros", *type_of(node).shape)


def entrywise(name: str, v: Node, *others: Node) -> tuple[Node, Node]:
    """An index that is free in none of the terms, and the range of the entries of the vector v."""
    taken = v.free.union(*[node.free for node in (*others, *type_of(v).shape)])
    return variable(fresh(name, taken), INTEGER), call("range", ONE, type_of(v).shape[0])


def averages(node: Node) -> bool:
    """Whether the node looks at all outcomes at once."""
    return is_call(node, *MEANS, *LAWS)


def put(body: Node, bound: Node, term: Node) -> Node:
    """The body at a term. A mean would capture a random term, as a binder would a variable."""
    require(not is_random(term) or not any(averages(n) and bound.text in n.free for n in body.walk()))
    return substituted(body, {bound.text: term})


def body_at(node: Node, term: Node) -> Node:
    return put(node.args[2], node.args[0], term)


def rebound(node: Node, name: str, body: Node) -> Node:
    """Another binder with the same variable and set."""
    return binder(name, node.args[0], node.args[1], body)


def oriented(node: Node) -> list[Node]:
    """What makes a binder run over its set. An integral with its ends reversed runs over an empty one."""
    ends = node.args[1].args
    if not is_binder(node, "integral") or len(ends) != 2 or ends[0] == negated(INFINITY):
        return []
    return [] if ends[1] == INFINITY else [at_most(*ends)]


def sides(formula: Node) -> tuple[Node, str, Node]:
    require(formula.kind == "relation" and len(formula.args) == 2)
    return formula.args[0], formula.signs[0], formula.args[1]


def negation(formula: Node) -> Node:
    """True where the formula is defined and false."""
    if formula.kind == "not":
        return formula.args[0]
    if formula.kind in ("all", "any"):
        return Node("any" if formula.kind == "all" else "all", args=tuple(map(negation, formula.args)))
    if formula.kind == "relation" and set(formula.signs) <= set(_OPPOSITE):
        parts = [replace(link, signs=(_OPPOSITE[link.signs[0]],)) for link in links(formula)]
        return parts[0] if len(parts) == 1 else either(*parts)
    return Node("not", args=(formula,))


def inside(x: Node, within: Node) -> Node:
    """The same as `member(x, within)`, spelt out where the set has a definition."""
    args = within.args
    if is_call(within, "reals") or (is_call(within, "integers") and type_of(x).whole):
        return TRUE
    if within.kind == "interval" or (is_call(within, "range") and type_of(x).whole):
        signs = within.signs or ("<=", "<=")
        low = [] if args[0] == negated(INFINITY) else [relation(args[0], signs[0], x)]
        return every(*low, *([] if args[1] == INFINITY else [relation(x, signs[1], args[1])]))
    if is_call(within, "listed"):
        return either(*[equal(x, arg) for arg in args])
    if is_call(within, "cube") and is_call(args[0], "reals"):
        return TRUE
    if is_call(within, "simplex") or (is_call(within, "cube") and len(args) == 2):
        i, entries = entrywise("i", x, within)
        entry = call("entry", x, i)
        if within.text == "cube":
            return binder("forall", i, entries, inside(entry, args[0]))
        return every(
            binder("forall", i, entries, at_most(ZERO, entry)), equal(binder("sum", i, entries, entry), ONE)
        )
    if is_binder(within, "such", "argmin", "argmax") and type_of(x).whole >= args[0].declared.whole:
        if within.text == "such":
            return every(inside(x, args[1]), body_at(within, x))
        y = replace(args[0], text=fresh(args[0].text, x.free | within.free))
        best = relation(body_at(within, x), "<=" if within.text == "argmin" else ">=", body_at(within, y))
        return every(inside(x, args[1]), binder("forall", y, args[1], best))
    return call("member", x, within)
