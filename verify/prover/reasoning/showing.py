"""The search's formulas as a person would write them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from verify.formula.latex.printing import latex
from verify.formula.operations import type_of
from verify.formula.tree import Node, call, divided, fresh, minus, negated, substituted
from verify.prover.kernel.statements.logic import replaced
from verify.prover.kernel.statements.trees import ONE, TWO, ZERO, is_binder
from verify.prover.reasoning.terms import is_ranged, key


def shown(node: Node) -> str:
    return re.sub(r"\\mathrm\{#(\\?\w+)\}|#(\\?\w+)", r"\\partial \1\2", latex(tidied(node)))


def tidied(node: Node, taken: frozenset[str] | None = None) -> Node:
    """With the indices worked out, no idle 0 or 1, and letters for the variables of the normal form."""
    taken = frozenset(part.text for part in node.walk()) if taken is None else taken
    if node.kind == "binder" and node.args[0].text.startswith("#"):
        bound, over, body = node.args
        letters = "tsijkm" if bound.declared.whole else "zvw"
        named = replace(bound, text=next((x for x in letters if x not in taken), fresh("j", taken)))
        node, taken = (
            replace(node, args=(named, over, substituted(body, {bound.text: named}))),
            taken | {named.text},
        )
    if node.kind == "sum" and type_of(node).whole:
        node = key(node)
    node = replace(node, args=tuple(tidied(arg, taken) for arg in node.args))
    if node.kind in ("sum", "product"):
        return _sum(node) if node.kind == "sum" else _product(node)
    if node.kind == "power" and key(node.args[1]) in (ONE, key(divided(ONE, TWO))):
        return node.args[0] if key(node.args[1]) == ONE else tidied(call("sqrt", node.args[0]), taken)
    if is_binder(node, "sum") and type_of(node).kind == "number":
        empty = is_ranged(node) and key(minus(*node.args[1].args)) == ONE
        return ZERO if empty or node.args[2] == ZERO else node
    return node.args[0] if node in (call("sqrt", ZERO), call("sqrt", ONE)) else node


def _sum(node: Node) -> Node:
    terms = [(sign == "+", arg) for sign, arg in zip(node.signs, node.args, strict=True) if arg != ZERO]
    terms = [(not up, arg.args[0]) if arg.signs == ("-",) else (up, arg) for up, arg in terms]
    if not terms:
        return ZERO
    terms.insert(0, terms.pop(next((i for i, (up, _) in enumerate(terms) if up), 0)))
    if len(terms) == 1 and terms[0][0]:
        return terms[0][1]
    return Node(
        "sum", args=tuple(arg for _, arg in terms), signs=tuple("+" if up else "-" for up, _ in terms)
    )


def _product(node: Node) -> Node:
    if node.args[0].signs == ("-",) and node.signs[0] == "*":
        return negated(_product(replace(node, args=(node.args[0].args[0], *node.args[1:]))))
    pairs = list(zip(node.signs, node.args, strict=True))
    if ("*", ZERO) in pairs and type_of(node).kind == "number":
        return ZERO
    kept = [pair for pair in pairs if pair[1] != ONE]
    kept = kept if kept and kept[0][0] == "*" else [("*", ONE), *kept]
    if len(kept) == 1:
        return kept[0][1]
    return Node("product", args=tuple(arg for _, arg in kept), signs=tuple(sign for sign, _ in kept))


class Names:
    """Puts the name of a defined vector back in the place of its formula."""

    def __init__(self, definitions: Iterable[Node]) -> None:
        pairs = [definition.args for definition in definitions]
        self._names: dict[Node, Node] = {}
        for name, value in pairs:
            for _ in range(3) if type_of(name).kind == "vector" and value.kind in ("sum", "call") else ():
                self._names.setdefault(key(value), name)
                for pair in pairs:
                    value = replaced(value, *pair)

    def restored(self, node: Node) -> Node:
        if node.kind in ("sum", "call") and type_of(node).kind == "vector" and key(node) in self._names:
            return self._names[key(node)]
        return node if node.kind == "binder" else replace(node, args=tuple(map(self.restored, node.args)))
