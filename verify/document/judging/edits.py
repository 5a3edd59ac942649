"""Small edits that undo common slips: of a sign, a constant, an exponent, an index, a factor, a symbol."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from verify.formula.operations import type_of
from verify.formula.tree import Node, call, divided, minus, negated, number, plus, times

ONE, TWO = number(1), number(2)
MOST_SYMBOLS, MOST_PARTS = 10, 6  # that an edit may bring in
_OPPOSITE = {"+": "-", "-": "+", "*": "/", "/": "*"}
_TWINS = {
    "min": ["max"],
    "max": ["min"],
    "sup": ["inf"],
    "inf": ["sup"],
    "floor": ["ceil"],
    "ceil": ["floor"],
}
_TWINS |= {"norm": ["norm1", "norminf"], "norm1": ["norm", "norminf"], "norminf": ["norm", "norm1"]}
Change = tuple[str, Node]


class Edit(NamedTuple):
    kind: str
    old: Node  # the part that changes
    new: Node
    path: tuple[int, ...]  # the positions that lead to it from the link

    def applied(self, node: Node, depth: int = 0) -> Node:
        """`node` is the part of the link that lies `depth` steps along the path."""
        if depth == len(self.path):
            return self.new
        at = self.path[depth]
        args = (*node.args[:at], self.applied(node.args[at], depth + 1), *node.args[at + 1 :])
        return Node(node.kind, node.text, args, node.signs, node.declared)

    def surroundings(self, link: Node) -> list[tuple[Node, Node]]:
        """Each part that holds the edit, before and after it, from the side inwards."""
        old, new, pairs = link, self.applied(link), []
        for at in self.path:
            old, new = old.args[at], new.args[at]
            pairs.append((old, new))
        return pairs


@dataclass(frozen=True)
class _Stock:
    """What an edit may bring in."""

    symbols: list[Node]
    numerals: list[Node]
    factors: list[Node]
    terms: list[Node]
    copied: frozenset[Node]  # long parts that both sides have equally often, and that are left alone


def edits(link: Node, known: Sequence[Node]) -> Iterator[Edit]:
    """What comes in is a part of the link, or one of the `known` symbols."""
    counts = [Counter(side.walk()) for side in link.args]
    copied = frozenset(p for p in counts[0] if counts[0][p] == counts[1][p] and any(a.args for a in p.args))
    parts = [
        part for part in dict.fromkeys([*link.walk(), *known]) if part in known or part.free <= link.free
    ]
    symbols = [part for part in parts if is_symbol(part)][:MOST_SYMBOLS]
    numerals = [part for part in parts if part.kind == "number" and Fraction(part.text)][:MOST_PARTS]
    for at in (1, 0):
        lacking = [part for part in counts[1 - at] - counts[at] if part.free <= link.free]
        factors, terms = (
            [arg for part in lacking if part.kind == kind for arg in part.args if arg in lacking][:MOST_PARTS]
            for kind in ("product", "sum")
        )
        factors = [f for f in dict.fromkeys([*symbols, *factors]) if f.free and type_of(f).kind == "number"]
        yield from _edits(link.args[at], (at,), _Stock(symbols, numerals, factors, terms, copied), True)


def is_symbol(node: Node) -> bool:
    return node.kind in ("variable", "indexed")


def replaced(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else replace(node, args=tuple(replaced(arg, old, new) for arg in node.args))


def scaled_terms(link: Node, at: int) -> Iterator[tuple[Node, int, Callable[[Fraction], Edit]]]:
    """A side and each of its terms: the term, its sign, and the edit that multiplies it by a number."""

    def rescaled(old: Node, path: tuple[int, ...], ratio: Fraction) -> Edit:
        return Edit("constant", old, _multiple(ratio, old), path)

    side = link.args[at]
    yield side, 1, partial(rescaled, side, (at,))
    for position, sign in enumerate(side.signs) if side.kind == "sum" and side.args[1:] else ():
        yield side.args[position], int(f"{sign}1"), partial(rescaled, side.args[position], (at, position))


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


def _edits(node: Node, path: tuple[int, ...], stock: _Stock, is_term: bool) -> Iterator[Edit]:
    yield from (Edit(kind, node, new, path) for kind, new in _changes(node, stock, is_term, len(path)))
    if node in stock.copied:
        return
    for position, arg in enumerate(node.args):
        if node.kind == "binder" and position == 0:
            continue
        if node.kind == "indexed" or node.text == "range" or (node.text == "entry" and position > 0):
            yield from (Edit("index", arg, new, (*path, position)) for new in _indices(arg, stock))
            continue
        inner = stock
        if node.kind == "binder" and position == 2:
            bound = node.args[0]
            own = [part for part in dict.fromkeys(arg.walk()) if is_symbol(part) and bound.text in part.free]
            numbers = [part for part in own if part.declared.kind == "number"]
            inner = replace(stock, symbols=[*own, *stock.symbols], factors=[*numbers, *stock.factors])
        is_base = node.kind == "power" and position == 0
        starts_term = not (node.kind == "product" or is_base or node.signs == ("-",))
        yield from _edits(arg, (*path, position), inner, starts_term)


def _indices(node: Node, stock: _Stock) -> Iterator[Node]:
    if node.kind == "constant":
        return
    if node.kind == "number" and node.text.isdigit():
        yield from (number(int(node.text) + step) for step in (1, -1))
        return
    if node.kind == "sum" and len(node.args) == 2 and node.args[1].kind == "number":
        yield node.args[0]
        yield replace(node, signs=(node.signs[0], _OPPOSITE[node.signs[1]]))
        yield from (replace(node, args=(node.args[0], n)) for n in (ONE, TWO) if n != node.args[1])
    else:
        yield from (shift(node, ONE) for shift in (plus, minus))
    yield from (s for s in stock.symbols if s.kind == "variable" and s.declared.whole and s != node)


def _changes(node: Node, stock: _Stock, is_term: bool, depth: int) -> Iterator[Change]:
    type_ = type_of(node)
    if is_symbol(node):
        alike = (s for s in stock.symbols if replace(type_of(s), whole=type_.whole) == type_)
        yield from (
            ("index" if s.text == node.text else "symbol", s)
            for s in alike
            if s != node and s.declared.random == node.declared.random
        )
    if type_.kind not in ("number", "vector", "matrix"):
        return
    if node.kind == "sum":
        yield from _changes_of_sum(node)
    elif is_term:
        yield "sign", negated(node)
    if depth == 1 or node.kind == "sum":
        for term in (term for term in stock.terms if type_of(term).shape == type_.shape):
            yield from (("missing term", join(node, term)) for join in (plus, minus))
    if node.kind == "number":
        value = Fraction(node.text)
        nearby = [value + 1, value - 1, value * 2, value / 2] if value.denominator == 1 else []
        numerals = [number(other) for other in nearby if other > 0 and other.denominator == 1]
        yield from (("constant", other) for other in dict.fromkeys([*numerals, *stock.numerals]))
        return
    if node.kind == "product":
        yield from _changes_of_product(node)
    if is_term:
        yield from (("constant", new) for new in (times(TWO, node), divided(node, TWO)))
        for factor in (f for f in stock.factors if node.kind != "product" or f not in node.args):
            yield from (("missing factor", new) for new in (times(factor, node), divided(node, factor)))
    if (node.kind == "power" and node.args[1].kind == "number") or node.text == "sqrt":
        yield "exponent", node.args[0]
    if type_.kind == "number" and node.kind != "power" and node.text != "sqrt":
        yield from (("exponent", new) for new in (Node("power", args=(node, TWO)), call("sqrt", node)))
    if node.kind == "call" and node.text == "abs":
        yield "operation", node.args[0]
    elif type_.kind == "number" and node.kind in ("sum", "variable", "indexed", "apply", "binder"):
        yield "operation", call("abs", node)
    if node.kind in ("call", "binder"):
        yield from (("operation", replace(node, text=twin)) for twin in _TWINS.get(node.text, ()))


def _changes_of_sum(node: Node) -> Iterator[Change]:
    for position in range(len(node.args)):
        yield "sign", _turned(node, position)
        if node.args[1:]:
            yield "extra term", _without(node, position)
    if node.signs == ("+", "-"):
        yield "sign", minus(*node.args[::-1])


def _changes_of_product(node: Node) -> Iterator[Change]:
    for position, arg in enumerate(node.args):
        if type_of(arg).kind == "number" and arg != ONE:
            yield "extra factor" if arg.free else "constant", _without(node, position)
    if node.signs == ("*", "/") and type_of(node).kind == "number":
        yield "exponent", divided(*node.args[::-1])


def _turned(node: Node, position: int) -> Node:
    signs = (*node.signs[:position], _OPPOSITE[node.signs[position]], *node.signs[position + 1 :])
    return node.args[0] if signs == ("+",) else replace(node, signs=signs)


def _without(node: Node, position: int) -> Node:
    args, signs = ((*parts[:position], *parts[position + 1 :]) for parts in (node.args, node.signs))
    if signs[0] == "/":
        args, signs = (ONE, *args), ("*", *signs)
    return replace(node, args=args, signs=signs) if args[1:] or signs == ("-",) else args[0]
