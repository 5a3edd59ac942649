"""Goals in one variable: expansions at the delicate ends, and subdivision between them."""

import contextlib
from collections.abc import Iterator

from flint import arb, fmpq

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import Singular, exact, value
from verify.prover.kernel.domains import Bound, Fact
from verify.prover.kernel.functions import derivative
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Cases, Expand, Forget, Monotone, Split, Subdivide
from verify.prover.kernel.series import Expander
from verify.prover.kernel.subdivision import subdivide
from verify.prover.kernel.terms import ZERO, Rejected, Term, lift, variable
from verify.prover.search.plans import Move
from verify.prover.search.solving import recognised, roots, simplest

PIECES = 1500


def curve_moves(goal: Goal, x: str) -> Iterator[Move]:
    """The next thing to do: an end that is still delicate, or else the middle."""
    for side in (1, -1):  # an end that only just avoids a delicate point at 0
        end = goal.domain.end(x, side)
        if end and 0 < (end.end.rational or 0) * side < fmpq(1, 10**5) and _delicate(goal.term, x, ZERO):
            yield Move(Forget((end.fact,), kept=(Fact(variable(x) * side, True),)))
    for side in (1, -1):
        end = goal.domain.end(x, side)
        if end is None or _delicate(goal.term, x, end.end):
            if end is not None and not end.fact.strict:
                yield Move(Split(x, end.end))
                return
            move, length = expansion(goal, x, end, side)
            if end and length > 5 and normal(derivative(goal.term, x), goal.domain).size <= goal.term.size:
                # So flat a contact would take too many pieces, and each derivative lowers its order.
                yield Move(Monotone(x, end, side, goal.strict))
            if move:
                yield move
                return
    outcome = subdivide(Fact(goal.term, goal.strict), goal.domain, PIECES)
    if outcome.stuck is None:
        yield Move(Subdivide(PIECES))
    elif (point := _contact(goal, x, outcome.stuck[x])) is not None:
        yield Move(Split(x, point))
    else:
        yield Move(Subdivide(PIECES, 1200))
        yield Move(Subdivide(20 * PIECES, 300), 3)


def _delicate(term: Term, x: str, point: Term) -> bool:
    """Whether the term is zero or singular at the point."""
    try:
        return not abs(value(term, {variable(x): value(point, {})})) > 0
    except Singular:
        return True


def expansion(goal: Goal, x: str, end: Bound | None, side: int) -> tuple[Move | None, int]:
    """Settle the widest neighbourhood of an end that an expansion can; and say how long the expansion is."""
    origin = end and end.end
    for length in (3, 5, 8, 12):
        try:
            terms = Expander(x, origin, side, goal.domain, length).expand(goal.term).terms
        except Rejected:
            continue
        if terms:
            break
    else:
        return None, length
    if not goal.domain.range(terms[0][1]).positive():
        return None, 0
    for shift in (2, 3, 4, 6, 8, 11, 16, 24, 40, 70, 120, 300, 1000):
        if origin is None:
            cut = lift(-side * 2**shift)
        else:
            cut = origin + fmpq(side, 2**shift)
            if cut.rational is None and shift < 100:
                centre, slack = exact(value(cut, {})), fmpq(1, 2 ** (shift + 2))
                cut = lift(simplest(centre - slack, centre + slack))
        near = Fact((cut - variable(x)) * side, False)
        part = goal.given(near)
        rule = Expand(x, part.domain.end(x, side), side, length)
        try:
            rule.premises(part)
        except Rejected:
            continue
        return Move(rule) if part == goal else Move(Cases(near), then=(Move(rule),)), length
    return None, length


def _contact(goal: Goal, x: str, place: arb) -> Term | None:
    """An exact inner point, close to where subdivision stalled, at which the term vanishes or is singular."""
    candidates = [guess for digits in (14, 8, 4) for guess in recognised(place, digits)]
    with contextlib.suppress(Rejected):
        candidates += roots(derivative(goal.term, x), x, goal.domain)
    ends = [bound.end for bound in goal.domain.bounds(x)]
    for point in dict.fromkeys(candidates):
        try:
            inside = not goal.domain.range(point).meet(goal.domain.range(variable(x))).empty()
            inside = inside and all(normal(point - end, goal.domain) is not ZERO for end in ends)
            if inside and _delicate(goal.term, x, point):
                return point
        except Rejected:
            continue
    return None
