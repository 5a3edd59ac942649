"""An operator over what is not understood, printed with the paper's own limits and letters again."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from verify.formula.latex.names import FUNCTION_MARK, INDEX_MARK, POINT_MARK
from verify.formula.operations import type_of
from verify.formula.tree import Node


class Enumeration(NamedTuple):
    operator: str
    term: Node
    measure: str  # what follows the d of an integral


def enumeration(bound: Node, body: Node, latex: Callable[[Node], str]) -> Enumeration | None:
    """Undoes what `measures.py` does. None for any other operator, or one that a proof has taken apart."""
    points = [part for part in body.walk() if _is_point(part, bound)]
    if not points:
        return None

    def plain(node: Node) -> Node:
        if node in points:
            return Node("variable", _parts(node)[0], declared=type_of(node))
        return replace(node, args=tuple(map(plain, node.args)))

    operator = _parts(points[0])[1]
    for at, arg in reversed(list(enumerate(arg for arg in _arguments(points[0]) if arg != bound))):
        operator = re.sub(rf"\\(square|diamond)'{{{at}}}", latex(arg).replace("\\", r"\\"), operator)
    operator, _, measure = operator.partition(r"\,d")
    is_weighted = body.signs == ("*", "*") and body.args[0].text == "abs"
    term = plain(body.args[1] if measure and is_weighted else body)
    if bound.text in term.free or (measure and not is_weighted):
        return None
    return Enumeration(operator, term, measure)


def _symbol(point: Node) -> Node:
    return point.args[0] if point.kind == "apply" else point


def _arguments(point: Node) -> tuple[Node, ...]:
    return (*_symbol(point).args, *(point.args[1:] if point.kind == "apply" else ()))


def _is_point(node: Node, bound: Node) -> bool:
    return POINT_MARK in _symbol(node).text and bound in _arguments(node) and type_of(node).kind != "function"


def _parts(point: Node) -> tuple[str, str]:
    """The variable and the operator in its name."""
    name, _, operator = _symbol(point).text.rstrip(FUNCTION_MARK + INDEX_MARK)[1:-1].partition(POINT_MARK)
    return name, operator
