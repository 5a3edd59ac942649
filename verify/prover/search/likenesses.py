"""Moves for sides that are built alike: undo what both share, and compare them summand by summand."""

import functools
import itertools
from collections.abc import Iterator

from flint import fmpq

from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Between, Compare, Divide, Exponentiate
from verify.prover.kernel.terms import Term, add, factors, lift, summands
from verify.prover.search.parts import has_high_power
from verify.prover.search.plans import Move, chain
from verify.prover.search.sampling import plausible

MOST_SUMMANDS, HIGHEST_POWER = 8, 6


def peelings(goal: Goal) -> Iterator[Move]:
    """Apply to both sides the inverse of the increasing function that both end with. Nothing is lost."""
    pairs = summands(goal.term)
    larger = add(pair for pair in pairs if pair[1] > 0)
    if all(part.op == "log" for part, _ in pairs if part.variables):
        unit = functools.reduce(fmpq.gcd, [weight for part, weight in pairs if part.variables], fmpq(0))
        if all(abs(weight) <= HIGHEST_POWER * unit for part, weight in pairs if part.variables):
            yield chain(*[Divide(lift(unit))] * (unit != 1), Exponentiate(larger / unit))
    elif sorted(weight > 0 for _, weight in pairs) == [False, True]:
        powers = [pair for part, _ in pairs for pair in factors(part)[1] if pair[0].variables]
        roots = {int(power.q) for _, power in powers}
        if has_high_power(goal.term) or all(base.op == "exp" for base, _ in powers):
            yield Move(Compare(larger, 0))
        elif len(roots) == 1 and 1 < (root := roots.pop()) <= HIGHEST_POWER:
            yield Move(Compare(larger, root))


def pairings(goal: Goal) -> Iterator[Move]:
    """Set aside a summand from each side, if they have one shape and the rest still seems to hold."""
    pairs = [(part, weight, shape) for part, weight in summands(goal.term) if (shape := _shape(part))]
    if len(summands(goal.term)) > MOST_SUMMANDS:
        return
    matches = [
        (a, b, min(u, -v))
        for (a, u, s), (b, v, t) in itertools.permutations(pairs, 2)
        if u > 0 > v and s == t
    ]
    for a, b, weight in sorted(matches, key=lambda match: len(match[0].variables ^ match[1].variables)):
        pair = (a - b) * weight
        if pair is goal.term:
            return
        for first, second in ((goal.term - pair, pair), (pair, goal.term - pair))[: 1 + goal.strict]:
            if plausible(second, False, goal.domain) and plausible(first, goal.strict, goal.domain):
                yield Move(Between(first))
                return


def _shape(summand: Term) -> list[str]:
    """Its outermost functions and roots."""
    found = [(base.op, power) for base, power in factors(summand)[1] if base.variables and base.args]
    return sorted(f"{op}{power.q}" for op, power in found if op != "sum" or power.q != 1)
