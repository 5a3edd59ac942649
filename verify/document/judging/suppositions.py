"""What papers leave unsaid: that a formula is defined, and that its parameters are positive."""

from collections.abc import Iterator
from dataclasses import replace

from verify.document.judging.existence import valued
from verify.formula.latex.printing import latex
from verify.formula.operations import type_of
from verify.formula.tree import INFINITY, INTEGER, Node, binder, call, number, relation, variable
from verify.prover.kernel.statements.trees import is_call

ZERO, ONE = number(0), number(1)
DEFINED = r"\text{both sides are defined}"
# Letters that stand for any real number. The others, as divisors, are taken for positive parameters.
ANY_REAL = frozenset("abfguvwxyzXYZ")
_POSITIVE_BY_CUSTOM = frozenset([r"\eta", r"\epsilon", r"\varepsilon", r"\delta", *"dmnKLNT"])


def defined(node: Node) -> list[Node]:
    """Conditions under which each division, root, power and logarithm has a value."""
    return [condition for condition in dict.fromkeys(_needs(node, False)) if condition.free]


def worded(supposed: list[Node], used: tuple[Node, ...]) -> list[str]:
    """In LaTeX, without a sign that is plain from another condition."""
    bounds = [node for node in used if node.signs + node.args[1:] in ((">", ZERO), (">=", ONE))]

    def is_positive(term: Node, but: Node) -> bool:
        if term.kind == "product" or is_call(term, "sqrt") or (term.kind == "sum" and "-" not in term.signs):
            return all(is_positive(arg, but) for arg in term.args)
        if term.kind in ("number", "power"):
            return is_positive(term.args[0], but) if term.args else float(term.text) > 0
        return any(bound.args[0] == term for bound in bounds if bound != but)

    def is_plain(node: Node) -> bool:
        is_sign = node.signs in (("!=",), (">",), (">=",)) and node.args[1] == ZERO
        stronger = any(bound.args[0] == node.args[0] for bound in bounds if is_sign and bound != node)
        return stronger or (is_sign and is_positive(node.args[0], node))

    told = [DEFINED if valued(node) else latex(node) for node in supposed if not is_plain(node)]
    return list(dict.fromkeys(told))


def positive(node: Node) -> list[Node]:
    """That the parameters which divide, or stand under a root or a logarithm, are positive."""
    customary = [part for part in node.walk() if part.kind == "variable" and part.text in _POSITIVE_BY_CUSTOM]
    signs = [
        relation(part, ">", ZERO) for part in customary if part.text in node.free and _is_parameter(part)
    ]
    return [condition for condition in dict.fromkeys([*_needs(node, True), *signs]) if condition.free]


def positive_everywhere(symbol: Node) -> Node:
    """That a number is positive, or every member of a family."""
    indices = tuple(variable("i" + "'" * (k + 1), INTEGER) for k in range(len(symbol.args)))
    condition = relation(replace(symbol, args=indices), ">", ZERO)
    for index in indices:
        condition = binder("forall", index, call("range", ZERO, INFINITY), condition)
    return condition


def turns_on(claim: Node, symbol: Node) -> bool:
    """Whether the sign of the symbol is the point of the claim, as in 1/t > 0 or |t| <= t."""
    if claim.kind == "relation" and claim.signs != ("==",) and any(not side.free for side in claim.args):
        return all(side.free <= {symbol.text} for side in claim.args)
    sizes = call("abs", symbol), call("sqrt", Node("power", args=(symbol, number(2))))
    return any(part in sizes for part in claim.walk())


def _needs(node: Node, of_parameters: bool) -> Iterator[Node]:
    if node.kind == "binder":
        bound, over, body = node.args
        yield from _needs(over, of_parameters)
        for condition in _needs(body, of_parameters):
            if bound.text not in condition.free:
                yield condition
            elif condition.free != {bound.text}:
                yield binder("forall", bound, over, condition)
        return
    for part, sign in _restricted(node):
        if of_parameters:
            parameters = [
                f for f in _factors(part) if (f is part and sign == ">") or f.text.rstrip("_") not in ANY_REAL
            ]
            yield from (relation(factor, ">", ZERO) for factor in parameters)
        elif _is_number(part):
            yield from (relation(f, sign, ZERO) for f in (_divisors(part) if sign == "!=" else [part]))
    for arg in node.args:
        yield from _needs(arg, of_parameters)


def _restricted(node: Node) -> Iterator[tuple[Node, str]]:
    if node.kind == "product":
        for divisor in (arg for arg, sign in zip(node.args, node.signs, strict=True) if sign == "/"):
            yield divisor, "!="
            roots = [part for part in (divisor, *divisor.args) if part.kind == "call" and part.text == "sqrt"]
            yield from ((root.args[0], ">") for root in roots if divisor is root or divisor.kind == "product")
    elif node.kind == "call" and node.text in ("sqrt", "log", "log2", "log10", "gamma", "loggamma"):
        yield node.args[0], ">=" if node.text == "sqrt" else ">"
    elif node.kind == "power" and not _is_count(node.args[1]):
        is_inverse = node.args[1].signs == ("-",) and _is_count(node.args[1].args[0])
        yield node.args[0], "!=" if is_inverse else ">"


def _is_count(node: Node) -> bool:
    return type_of(node).whole and not any("-" in part.signs and len(part.args) == 1 for part in node.walk())


def _is_parameter(node: Node) -> bool:
    return _is_number(node) and not node.declared.random


def _is_number(node: Node) -> bool:
    return type_of(node).kind == "number"


def _divisors(node: Node) -> Iterator[Node]:
    if node.kind == "product" or (node.kind == "power" and node.args[1].kind == "number"):
        for arg in node.args:
            yield from _divisors(arg)
    elif node.text not in ("sqrt", "exp") and not (node.kind == "power" and node.args[0].kind == "constant"):
        yield node


def _factors(node: Node) -> Iterator[Node]:
    """The symbols that are factors. One that is squared says nothing about its sign."""
    if node.kind == "product":
        for arg in node.args:
            yield from _factors(arg)
    elif node.kind in ("variable", "indexed") and _is_parameter(node):
        yield node
