"""A claim for all x in a set, as a claim about one x and conditions on it."""

from verify.formula.operations import INTEGERS, REALS, type_of
from verify.formula.tree import (
    INFINITY,
    Assertion,
    Node,
    call,
    conjuncts,
    relation,
)


def opened(claim: Node, conditions: list[Node]) -> tuple[Node, list[Node]]:
    """What a claim says of all x, or supposes, becomes a variable and a condition."""
    taken = set(Assertion(claim, tuple(conditions)).symbols)
    while True:
        if claim.kind == "binder" and claim.text == "forall" and claim.args[0].text not in taken:
            bound, over, claim = claim.args
            taken.add(bound.text)
            if over not in (INTEGERS, REALS) and not (over.text == "cube" and over.args[0] == REALS):
                conditions = [*conditions, *within(bound, over)]
        else:
            return claim, conditions


def within(point: Node, over: Node) -> list[Node]:
    if over.kind == "binder" and over.text == "such" and over.args[0] == point:
        return [*within(point, over.args[1]), *conjuncts(over.args[2])]
    if over.kind != "interval" and not (over.text == "range" and type_of(point).whole):
        return (
            []
            if over == REALS or (over.text == "cube" and over.args[0] == REALS)
            else [call("member", point, over)]
        )
    pairs = zip((over.args[0], point), over.signs or ("<=", "<="), (point, over.args[1]), strict=True)
    return [
        relation(*pair) for pair in pairs if not any(INFINITY in (side, *side.args) for side in pair[::2])
    ]
