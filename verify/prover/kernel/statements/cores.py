"""From a comparison to comparisons of the parts in which its sides differ.

The rule asks that the comparison is defined and that its means are finite. So its parts are too, and each
smaller comparison may take that for granted. Nothing needs to be known about what the two sides share.
"""

from collections.abc import Iterator
from itertools import islice

from verify.formula.conventions import vanishing
from verify.formula.operations import is_random, type_of
from verify.formula.tree import Node, conjuncts, negated, relation
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.definedness import conventions, provisos, requirements
from verify.prover.kernel.statements.normal import canonical
from verify.prover.kernel.statements.pointwise import (
    Reduction,
    element_by_element,
    under_a_norm,
    under_an_operator,
)
from verify.prover.kernel.statements.proofs import Inference, Premise, rule
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    Piece,
    at_most,
    averages,
    equal,
    every,
    implies,
    is_binder,
    is_call,
    is_infinite,
    is_number,
    pieces_of,
    product_of,
    sum_of,
)
from verify.prover.kernel.statements.vectors import NORMS

_RISING = ("sqrt", "log", "log2", "log10", "exp", "floor", "ceil")


@rule("comparing the parts that differ")
def narrowed(claim: Node, name: str, number: int) -> Inference:
    """One of the claim's reductions. A general element of a set gets the name."""
    (reduction,) = islice(reductions(claim, name), number, number + 1)
    strict = not any(map(vanishing, claim.walk()))  # p log p has a value where log p has none
    premises = [
        p._replace(assuming=every(*conjuncts(p.assuming), *requirements(p.claim), *_granted(p.claim)))
        if strict
        else p
        for p in reduction.cores
    ]
    conditional = any(p.surely for p in premises) and is_random(claim)
    return Inference(claim, [*reduction.conditions, *premises, *_granted(claim)], almost=conditional)


def _granted(claim: Node) -> tuple[Node, ...]:
    return *conventions(claim), *provisos(claim)


def reductions(claim: Node, name: str) -> Iterator[Reduction]:
    """Any one of them is enough."""
    if claim.kind == "implies":
        yield from _part_by_part(claim.args[0], claim.args[1], name)
        return
    require(claim.kind == "relation" and claim.signs in (("==",), ("<=",), (">=",), ("<",), (">",)))
    left, right = claim.args[:: -1 if ">" in claim.signs[0] else 1]
    sign = claim.signs[0].replace(">", "<")
    require(_is_value(left) and _is_value(right))
    ones, others, common = _cancelled(left, right, "sum")
    if common and (is_number(left) or (ones and others)):
        yield _plain(relation(sum_of(ones), sign, sum_of(others)))
        return
    yield from _without_factors(left, sign, right)
    if sign == "<":
        return
    yield from under_an_operator(ones, sign, others, name)
    if sign == "<=" and is_call(left, *NORMS):
        yield from under_a_norm(left, others, name)
    if sign == "<=" and is_call(left, "abs"):
        yield _plain(at_most(left.args[0], right), at_most(negated(left.args[0]), right))
    if len(ones) > 1 and [up for up, _ in ones] == [up for up, _ in others]:
        pairs = [(a, b) if up else (b, a) for (up, a), (_, b) in zip(ones, others, strict=True)]
        yield _plain(*[relation(a, sign, b) for a, b in pairs])
    if _head(left) == _head(right) and left.kind != "sum" and not averages(left):
        if left.kind == "binder":
            yield from element_by_element(left, sign, right, name)
        else:
            yield from _equal_parts(left, right) if sign == "==" else _rising_parts(left, right)


def _part_by_part(cause: Node, effect: Node, name: str) -> Iterator[Reduction]:
    if _head(cause) == _head(effect):
        if cause.kind in ("all", "any"):
            yield _plain(*map(implies, cause.args, effect.args))
        elif is_binder(cause, "exists", "forall"):
            yield from element_by_element(cause, "implies", effect, name)


def _plain(*claims: Node) -> Reduction:
    return Reduction(list(map(Premise, claims)))


def _is_value(node: Node) -> bool:
    return type_of(node).kind in ("number", "vector", "matrix") and not is_infinite(node)


def _head(node: Node) -> tuple[object, ...]:
    return node.kind, node.text, node.signs, len(node.args), node.declared


def _cancelled(left: Node, right: Node, kind: str) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """The pieces of the left alone, of the right alone, and of both."""
    neutral = ZERO if kind == "sum" else ONE
    ones, others = ([p for p in pieces_of(side, kind) if p[1] != neutral] for side in (left, right))
    common = []
    for up, piece in list(ones):
        twins = [p for p in others if p[0] == up and canonical(p[1]) == canonical(piece)]
        if twins and (kind == "sum" or is_number(piece)):
            ones.remove((up, piece))
            others.remove(twins[0])
            common.append((up, piece))
    return ones, others, common


def _without_factors(left: Node, sign: str, right: Node) -> Iterator[Reduction]:
    if left.signs == right.signs == ("-",):
        yield _plain(relation(right.args[0], sign, left.args[0]))
        return
    ones, others, common = _cancelled(left, right, "product")
    if common:
        signs = [relation(ZERO, sign, product_of(common))] * (sign != "==")
        yield _plain(relation(product_of(ones), sign, product_of(others)), *signs)
    elif ones and others and not any(up for up, _ in (*ones, *others)):
        one, other = (product_of([(True, piece) for _, piece in side]) for side in (ones, others))
        yield _plain(relation(other, sign, one), *[relation(ZERO, "<", other)] * (sign != "=="))


def _equal_parts(left: Node, right: Node) -> Iterator[Reduction]:
    """Any operation gives equal values on equal arguments."""
    claims = []
    for a, b in zip(left.args, right.args, strict=True):
        if canonical(a) == canonical(b):
            continue
        if type_of(a).kind == type_of(b).kind == "truth":
            claims += [implies(a, b), implies(b, a)]
        elif _is_value(a) and _is_value(b) and type_of(a).shape == type_of(b).shape:
            claims.append(equal(a, b))
        else:
            return
    if claims:
        yield _plain(*claims)


def _rising_parts(small: Node, large: Node) -> Iterator[Reduction]:
    if is_call(small, "max", "min") or (is_call(small, *_RISING) and len(small.args) == 1):
        yield _plain(*map(at_most, small.args, large.args))
    elif is_call(small, "indicator"):
        yield _plain(implies(small.args[0], large.args[0]))
    elif small.kind == "power":
        (a, p), (b, q) = small.args, large.args
        if canonical(p) == canonical(q):
            yield _plain(at_most(a, b), at_most(ZERO, a), at_most(ZERO, p))
        elif canonical(a) == canonical(b):
            yield _plain(at_most(p, q), at_most(ONE, a))
            yield _plain(at_most(q, p), relation(ZERO, "<", a), at_most(a, ONE))
