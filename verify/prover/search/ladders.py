"""Differentiate again and again in one variable, cutting the line at the exact points where signs change."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from verify.prover.kernel.algebra import EMPTY, normal
from verify.prover.kernel.domains import Bound, evident
from verify.prover.kernel.functions import derivative
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Concave, Monotone, Split
from verify.prover.kernel.terms import Rejected, Term, factors, subterms, summands, variable
from verify.prover.search.calculus import FUNCTIONS, stationary, vanishes
from verify.prover.search.plans import Move
from verify.prover.search.sampling import guess_sign, plausible
from verify.prover.search.solving import roots

HIGHEST = 3


def ladders(goal: Goal) -> Iterator[Move]:
    """For a term that touches 0 in x, and of which a higher derivative has a sign or a root that is plain."""
    for x in sorted(goal.term.variables):
        if x not in goal.domain.integers and _atoms(goal.term, x):
            with contextlib.suppress(Rejected):
                if (points := _landmarks(goal, x)) is not None and (move := _climb(goal, x, points, HIGHEST)):
                    yield move


def mixed_derivatives(goal: Goal) -> Iterator[Move]:
    """For a term that is 0 at x = y, as in Jensen's inequality. Differentiating in both leaves one part."""
    names = [x for x in sorted(goal.term.variables) if _atoms(goal.term, x) and x not in goal.domain.integers]
    for x, y in itertools.combinations(names if len(summands(goal.term)) > 2 else (), 2):
        slope = derivative(goal.term, x)
        if not (vanishes(goal.term, x, variable(y), goal) and vanishes(slope, x, variable(y), goal)):
            continue
        mixed = derivative(slope, y)
        if len(_atoms(mixed, x) + _atoms(mixed, y)) > len(_atoms(slope, x) + _atoms(slope, y)):
            continue
        if len(_atoms(mixed, x)) < len(_atoms(slope, x)) and guess_sign(mixed, goal.domain) == -1:
            rule, moves = Split(x, variable(y)), []
            for half, side in zip(rule.premises(goal), (1, -1), strict=False):
                first, second = (
                    _towards(half, a, variable(b), s) for a, b, s in ((x, y, side), (y, x, -side))
                )
                moves.append(Move(first, 0, (Move(second) if second else None,)) if first else None)
            yield Move(rule, 0, tuple(moves))
            return


def _towards(goal: Goal, x: str, point: Term, side: int) -> Monotone | None:
    end = next((bound for bound in goal.domain.bounds(x) if bound.end is point and bound.side == side), None)
    return end and Monotone(x, end, side, goal.strict)


def _atoms(term: Term, x: str) -> list[Term]:
    """The functions and roots in which x occurs."""
    nodes = [node for node in subterms(term) if x in node.variables]
    roots_ = [b for node in nodes if node.op == "product" for b, p in factors(node)[1] if p.q != 1]
    return [*[node for node in nodes if node.op in FUNCTIONS], *{b: None for b in roots_ if x in b.variables}]


def _landmarks(goal: Goal, x: str) -> list[Term] | None:
    """Points of contact, the root of the first derivative that has a plain one, and their mirror images."""
    slope = higher = derivative(goal.term, x)
    contacts = [p for p in itertools.islice(stationary(goal, x, slope), 2) if vanishes(goal.term, x, p, goal)]
    if not contacts:
        return None
    for _ in range(HIGHEST - 1):
        higher = normal(derivative(higher, x), goal.domain)
        if higher.size > 400:
            return None
        if guess_sign(higher, goal.domain) is not None:
            return contacts
        turns = [r for r in roots(higher, x, goal.domain) if vanishes(slope, x, r, goal)]
        if len(turns) == 1:
            mirrored = [normal(2 * turns[0] - point, goal.domain) for point in contacts]
            return [*turns, *contacts, *[p for p in mirrored if vanishes(goal.term, x, p, goal)]]
    return None


def _climb(goal: Goal, x: str, points: list[Term], rungs: int) -> Move | None:
    if goal.domain == EMPTY or not rungs or evident(*goal):
        return None
    for point in points:
        if guess_sign(variable(x) - point, goal.domain) is None:
            rule, others = Split(x, point), [p for p in points if p is not point]
            halves = rule.premises(goal)[:2]
            return Move(rule, 0, tuple(_climb(half, x, others, rungs) for half in halves))
    slope, bounds = derivative(goal.term, x), goal.domain.bounds(x)
    if not any(
        _atoms(base, x) and not evident(base, False, goal.domain)
        for base, _ in factors(normal(goal.term, goal.domain))[1]
    ):
        return None
    lows, highs = ([b for b in bounds if b.side == way] for way in (1, -1))
    options: list[Monotone | Concave] = []
    if side := guess_sign(slope, goal.domain):
        ends: Sequence[Bound | None] = (lows if side > 0 else highs) or (None,)
        options = [Monotone(x, end, side, goal.strict) for end in ends]
    elif plausible(-derivative(slope, x), False, goal.domain):
        options = [Concave(x, low, high, goal.strict) for low, high in itertools.product(lows, highs)]
    for step in options:
        premises = step.premises(goal)
        if all(plausible(*premise) for premise in premises):
            above = _climb(premises[0], x, [], rungs - 1 - isinstance(step, Concave)) if rungs > 1 else None
            return Move(step, 0, (above,))
    return None
