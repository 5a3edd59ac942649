"""Means, sums, integrals, extrema and products, compared point by point. All of them are defined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, product
from typing import NamedTuple

from verify.formula.operations import is_random, type_of
from verify.formula.tree import TRUE, Node, binder, call, minus, relation
from verify.prover.kernel.statements.normal import canonical
from verify.prover.kernel.statements.proofs import Premise
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    Piece,
    at_most,
    body_at,
    every,
    implies,
    inside,
    is_binder,
    is_call,
    is_infinite,
    is_number,
    negation,
    oriented,
    pieces_of,
    product_of,
    rebound,
    sum_of,
)
from verify.prover.kernel.statements.types import fits

MOST_SETS = 3


class Reduction(NamedTuple):
    cores: list[Premise]  # made of the claim's own parts, and so defined. The chief one comes first
    conditions: Sequence[Premise] = ()


class Term(NamedTuple):
    """Some numbers times an operator, or without one just some factors."""

    up: bool
    factors: list[Piece]
    operator: Node | None

    def holding(self, body: Node) -> Piece:
        return self.up, product_of([*self.factors, (True, body)])

    def at(self, x: Node) -> Piece:
        if self.operator:
            return self.holding(body_at(self.operator, x))
        return self.up, product_of(self.factors)


Side = list[Term]


def under_an_operator(
    ones: list[Piece], sign: str, others: list[Piece], name: str, only: str = ""
) -> Iterator[Reduction]:
    """The sign is == or <=, between the sums of these terms."""
    for kind, names, reduce in (
        ("call", ("expectation", "probability"), _means),
        ("binder", ("sum",), _sums),
        ("binder", ("integral",), _integrals),
        ("binder", ("max", "sup", "min", "inf"), _extrema),
    ):
        if only and only not in names:
            continue
        left, right = ([_term(up, term, kind, names) for up, term in side] for side in (ones, others))
        operators = [term.operator for term in (*left, *right) if term.operator]
        if operators and ((ones and others) or all(is_number(term) for _, term in (*ones, *others))):
            x = operators[0].args[0]
            if kind == "call" or all(operator.args[0].declared == x.declared for operator in operators):
                yield from reduce(left, sign, right, operators, replace(x, text=name, span=None))


def _term(up: bool, term: Node, kind: str, names: tuple[str, ...]) -> Term:
    factors = pieces_of(term, "product")
    found = [(above, f) for above, f in factors if above and f.kind == kind and f.text in names]
    if len(found) != 1 or not all(is_number(piece[1]) for piece in factors if piece != found[0]):
        return Term(up, factors, None)
    factors.remove(found[0])
    return Term(up, factors, found[0][1])


def _means(left: Side, sign: str, right: Side, means: list[Node], _: Node) -> Iterator[Reduction]:
    """A constant is its own mean."""

    def pointwise(term: Term) -> Piece:
        if not (mean := term.operator):
            return term.up, product_of(term.factors)
        return term.holding(mean.args[0] if mean.text == "expectation" else call("indicator", mean.args[0]))

    if any(is_random(factor) for term in (*left, *right) for _, factor in term.factors):
        return
    if len({mean.args[1:] for mean in means}) == 1:
        one, other = (sum_of(list(map(pointwise, side))) for side in (left, right))
        yield Reduction([Premise(relation(one, sign, other), surely=True)])


def _integrals(left: Side, sign: str, right: Side, integrals: list[Node], x: Node) -> Iterator[Reduction]:
    """A constant is the integral of its share."""
    first, needs = integrals[0], list[Premise]()
    over = first.args[1]

    def spread(term: Term) -> Term:
        if term.operator or over.kind != "interval" or any(map(is_infinite, over.args)):
            return term
        length, factors = minus(over.args[1], over.args[0]), list(term.factors)
        if twin := next((f for f in factors if f[0] and canonical(f[1]) == canonical(length)), None):
            factors.remove(twin)
        else:
            factors.append((False, length))
            needs.append(Premise(relation(length, "!=", ZERO)))
        return Term(term.up, factors, rebound(first, "integral", ONE))

    left, right = list(map(spread, left)), list(map(spread, right))
    forwards = [Premise(f) for f in dict.fromkeys(f for node in integrals for f in oriented(node))]
    for cores, _ in _cells(left, sign, right, x) if all(term.operator for term in (*left, *right)) else ():
        yield Reduction(cores, [*forwards, *needs])
        if forwards and sign == "==" and len(cores) == 1:  # the ends may be in either order
            yield Reduction([cores[0]._replace(assuming=TRUE)], needs)


def _sums(left: Side, sign: str, right: Side, sums: list[Node], x: Node) -> Iterator[Reduction]:
    """A term without a sum is a sum over one index, which a set leaves out."""
    if all(term.operator for term in (*left, *right)):
        yield from _cells(left, sign, right, x)
        return
    filters = [node for node in (total.args[1] for total in sums) if is_binder(node, "such")]
    tests = [(node.args[0], node.args[2]) for node in filters if node.args[2].signs == ("!=",)]
    points = [point for i, test in tests for point in test.args if i.text not in point.free]
    if points and points[0].kind in ("variable", "number") and fits(type_of(points[0]), x.declared):
        single = binder("sum", x, call("listed", points[0]), ONE)
        one, other = (
            [t if t.operator else t._replace(operator=single) for t in side] for side in (left, right)
        )
        yield from _cells(one, sign, other, x)


def _cells(left: Side, sign: str, right: Side, x: Node) -> Iterator[Reduction]:
    """For each way in which x may lie in some of the sets and not in the others."""
    sets = {canonical(t.operator.args[1]): t.operator for t in (*left, *right) if t.operator}
    terms = [term.at(x)[1] for term in (*left, *right)]
    if len(sets) > (MOST_SETS if all(map(is_number, terms)) else 1):
        return

    def placed(node: Node, within: bool) -> Node:
        over = node.args[1]
        if node.text == "integral" and over.kind == "interval" and len(sets) > 1:  # the ends do not count
            over = replace(over, signs=("<", "<") if within else ("<=", "<="))
        return inside(x, over) if within else negation(inside(x, over))

    cores = []
    for turns in list(product((True, False), repeat=len(sets)))[:-1]:
        present = list(compress(sets, turns))
        one, other = (
            sum_of([t.at(x) for t in side if t.operator and canonical(t.operator.args[1]) in present])
            for side in (left, right)
        )
        cores.append(Premise(relation(one, sign, other), every(*map(placed, sets.values(), turns)), x))
    yield Reduction(cores)


def _extrema(left: Side, sign: str, right: Side, extrema: list[Node], x: Node) -> Iterator[Reduction]:
    """With c >= 0, b + c sup f is sup (b + c f), and b - c sup f is inf (b - c f)."""
    terms = [term for side in (left, right) for term in side if term.operator]
    if any(sum(bool(term.operator) for term in side) != 1 for side in (left, right)):
        return
    upper = {(node.text in ("max", "sup")) == term.up for term, node in zip(terms, extrema, strict=True)}
    part, whole = (node.args[1] for node in extrema[:: 1 if True in upper else -1])
    same = canonical(part) == canonical(whole)
    if len(upper) == 1 and (same or sign != "=="):
        one, other = (sum_of([term.at(x) for term in side]) for side in (left, right))
        signs = [Premise(at_most(ZERO, product_of(term.factors))) for term in terms if term.factors]
        yield Reduction(
            [Premise(relation(one, sign, other), inside(x, part), x), *signs],
            [Premise(inside(x, whole), inside(x, part), x)] * (not same),
        )


def under_a_norm(norm: Node, others: list[Piece], name: str) -> Iterator[Reduction]:
    """The norm of a sum, an integral or a mean is at most whatever bounds that of the norm."""
    (node,) = norm.args
    if is_binder(node, "sum", "integral") or is_call(node, "expectation"):
        at = 2 if node.kind == "binder" else 0
        inner = replace(node, args=(*node.args[:at], call(norm.text, node.args[at]), *node.args[at + 1 :]))
        yield from under_an_operator([(True, inner)], "<=", others, name, node.text)


def element_by_element(left: Node, sign: str, right: Node, name: str) -> Iterator[Reduction]:
    """Two products over one set, or two quantifiers of which the first implies the second."""
    (bound, over, _), (other, within, _) = left.args, right.args
    if is_binder(left, "prod", "exists", "forall") and (bound.declared, over) == (other.declared, within):
        x = replace(bound, text=name, span=None)
        a, b = body_at(left, x), body_at(right, x)
        claims = [relation(a, sign, b) if left.text == "prod" else implies(a, b)]
        claims += [at_most(ZERO, a)] if sign == "<=" else []
        yield Reduction([Premise(claim, inside(x, over), x) for claim in claims])
