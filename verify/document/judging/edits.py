"""Small edits that undo common slips: of a sign, a constant, an exponent, an index, a factor, a symbol."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, divided, minus, negated, number, plus, times

ONE, TWO = number(1), number(2)
_OPPOSITE = {"+": "-", "-": "+", "*": "/", "/": "*"}


class Edit(NamedTuple):
    kind: str
    old: Node  # the part that changes
    new: Node
    side: Node  # the whole side, after the edit


def edits(side: Node, others: Node) -> Iterator[Edit]:
    """A symbol or a factor that comes in is one that `others` has."""
    pool = [part for part in dict.fromkeys(others.walk()) if _is_factor(part) and part.free <= others.free]
    seen = {side}
    for edit in _edits(side, pool[:12], is_term=True, is_index=False):
        if edit.side not in seen:
            seen.add(edit.side)
            yield edit


def scaled_terms(side: Node) -> Iterator[tuple[Node, int, Callable[[Fraction], Edit]]]:
    """The side and each of its terms: the term, its sign, and the edit that multiplies it by a number."""

    def rescaled(position: int | None, ratio: Fraction) -> Edit:
        old = side if position is None else side.args[position]
        new = _multiple(ratio, old)
        if position is None:
            return Edit("constant", old, new, new)
        return Edit(
            "constant", old, new, replace(side, args=(*side.args[:position], new, *side.args[position + 1 :]))
        )

    yield side, 1, partial(rescaled, None)
    for position, sign in enumerate(side.signs) if side.kind == "sum" and side.args[1:] else ():
        yield side.args[position], int(f"{sign}1"), partial(rescaled, position)


def _multiple(ratio: Fraction, term: Node) -> Node:
    """With the numerals among its factors taken into one."""
    rest, pending = list[tuple[str, Node]](), [("*", term)]
    while pending:
        sign, factor = pending.pop(0)
        if factor.kind == "product":
            pending[:0] = [
                ("*" if own == sign else "/", arg) for own, arg in zip(factor.signs, factor.args, strict=True)
            ]
        elif factor.kind == "number" and Fraction(factor.text):
            ratio *= Fraction(factor.text) ** (1 if sign == "*" else -1)
        else:
            rest.append((sign, factor))
    top = [number(abs(ratio.numerator))] * (abs(ratio.numerator) > 1) + [f for sign, f in rest if sign == "*"]
    bottom = [number(ratio.denominator)] * (ratio.denominator > 1) + [f for sign, f in rest if sign == "/"]
    above, below = (times(*factors) if factors[1:] else (factors or [ONE])[0] for factors in (top, bottom))
    whole = divided(above, below) if bottom else above
    return whole if ratio > 0 else negated(whole)


def _is_factor(node: Node) -> bool:
    return node.kind in ("variable", "indexed") and type_of(node).kind in ("number", "vector")


def _edits(node: Node, pool: list[Node], is_term: bool, is_index: bool) -> Iterator[Edit]:
    for kind, new in _index_changes(node, pool) if is_index else _changes(node, pool, is_term):
        yield Edit(kind, node, new, new)
    if is_index:
        return
    for position, arg in enumerate(node.args):
        if node.kind in ("binder", "apply") and position == 0:
            continue
        counts = node.kind == "indexed" or node.text == "range" or (node.text == "entry" and position > 0)
        if type_of(arg).kind in ("number", "vector", "matrix") or arg.text == "range":
            starts_term = node.kind in ("sum", "apply") or (node.kind == "power" and position == 1)
            starts_term |= node.kind == "call" and node.text in ("exp", "log", "sqrt")
            inner = [*pool, node.args[0]] if node.kind == "binder" and position == 2 else pool
            for edit in _edits(arg, inner, starts_term, counts):
                args = (*node.args[:position], edit.side, *node.args[position + 1 :])
                whole = replace(node, args=args)
                is_small = arg is edit.old and (counts or not arg.args) and node.text != "range"
                yield Edit(edit.kind, node, whole, whole) if is_small else edit._replace(side=whole)


def _index_changes(node: Node, pool: list[Node]) -> Iterator[tuple[str, Node]]:
    if node.kind == "constant":
        return
    if node.kind == "number" and node.text.isdigit():
        yield from (("index", number(int(node.text) + step)) for step in (1, -1))
    elif node.kind == "sum" and len(node.args) == 2 and node.args[1] == ONE:
        yield "index", node.args[0]
        yield "index", replace(node, signs=(node.signs[0], _OPPOSITE[node.signs[1]]))
    else:
        yield from (("index", shift(node, ONE)) for shift in (plus, minus))


def _changes(node: Node, pool: list[Node], is_term: bool) -> Iterator[tuple[str, Node]]:
    kind = type_of(node).kind
    if kind not in ("number", "vector", "matrix"):
        return
    if node.kind == "sum":
        for position, sign in enumerate(node.signs):
            signs = (*node.signs[:position], _OPPOSITE[sign], *node.signs[position + 1 :])
            yield "sign", node.args[0] if signs == ("+",) else replace(node, signs=signs)
    elif is_term:
        yield "sign", negated(node)
    if node.kind == "number":
        value = Fraction(node.text)
        nearby = [value + 1, value - 1, value * 2, value / 2] if value.denominator == 1 and value else []
        yield from (("constant", number(other)) for other in nearby if other > 0 and other.denominator == 1)
        return
    if node.kind == "product":
        for position, arg in enumerate(node.args):
            if type_of(arg).kind == "number" and arg != ONE:
                args = (*node.args[:position], *node.args[position + 1 :])
                signs = (*node.signs[:position], *node.signs[position + 1 :])
                if signs[0] == "/":
                    args, signs = (ONE, *args), ("*", *signs)
                rest = replace(node, args=args, signs=signs) if args[1:] else args[0]
                yield "constant" if not arg.free else "extra factor", rest
    if is_term:
        yield from (("constant", new) for new in (times(TWO, node), divided(node, TWO)))
        for factor in (factor for factor in pool if type_of(factor).kind == "number"):
            yield from (("missing factor", new) for new in (times(factor, node), divided(node, factor)))
    if (node.kind == "power" and node.args[1] == TWO) or (node.kind == "call" and node.text == "sqrt"):
        yield "exponent", node.args[0]
    elif kind == "number" and node.kind not in ("product", "power"):
        yield from (("exponent", new) for new in (Node("power", args=(node, TWO)), call("sqrt", node)))
    if _is_factor(node):
        yield from (("symbol", other) for other in pool if other != node and type_of(other) == type_of(node))
