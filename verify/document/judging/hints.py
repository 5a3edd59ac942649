"""A short hypothesis under which an undecided link would be proved."""

from collections.abc import Iterator
from itertools import permutations

from verify.document.judging.engines import Instances
from verify.document.judging.posing import Posed
from verify.formula.operations import type_of
from verify.formula.tree import Node, divided, number, relation

ZERO, ONE = number(0), number(1)
FEWEST_INSTANCES = 5
MOST_SYMBOLS = 6
MOST_TRIES = 2


def hint(posed: Posed) -> Node | None:
    """The one that asks least."""
    if not (candidates := list(_candidates(posed))):
        return None
    instances = Instances(posed.claim, posed.conditions(posed.claim))
    holds = instances.truth(posed.claim)
    meeting = {candidate: instances.truth(candidate) for candidate in candidates} if holds.any() else {}
    promising = [c for c, meets in meeting.items() if meets.sum() >= FEWEST_INSTANCES and holds[meets].all()]
    for candidate in sorted(promising, key=lambda c: -meeting[c].sum())[:MOST_TRIES]:
        if (proof := posed.attempt(posed.claim, (candidate,))) and candidate in proof.used:
            return candidate
    return None


def _candidates(posed: Posed) -> Iterator[Node]:
    """Bounds on one symbol, and then comparisons of two. The link itself is no hint."""
    claim = posed.claim
    found = [
        part
        for part in dict.fromkeys(claim.walk())
        if part.kind in ("variable", "indexed") and part.free <= claim.free - posed.reading.opaque
        if type_of(part).kind == "number" and not part.declared.random
    ][:MOST_SYMBOLS]
    if all(side in found or not side.free for side in claim.args):
        return
    yield from (
        relation(x, sign, bound) for sign, bound in ((">=", ZERO), ("<=", ONE), (">=", ONE)) for x in found
    )
    yield from (Node("relation", args=(ZERO, x, ONE), signs=("<=", "<=")) for x in found)
    yield from (relation(x, "<=", ZERO) for x in found)
    for x, y in permutations(found, 2):
        yield relation(x, "<=", y)
        yield relation(x, "<=", divided(ONE, y))
