"""Moves for sides that are built alike: undo what both share, and compare them summand by summand."""

import functools
import itertools
from collections.abc import Iterator

from flint import fmpq

from verify.prover.kernel.algebra import rewritten
from verify.prover.kernel.domains import evident
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Between, Compare, Divide, Exponentiate
from verify.prover.kernel.terms import Term, add, factors, lift, subterms, summands
from verify.prover.search.parts import has_high_power
from verify.prover.search.plans import Move, chain
from verify.prover.search.sampling import plausible

MOST_SUMMANDS, HIGHEST_POWER = 8, 6


def logarithms(goal: Goal) -> Iterator[Move]:
    """Compare two positive products by their logarithms, in which an exponent is only a coefficient."""
    sides = sorted(summands(goal.term), key=lambda pair: pair[1])
    if len(sides) != 2 or not sides[0][1] < 0 < sides[1][1] or not any(_has_exponents(s) for s, _ in sides):
        return
    if all(evident(side, True, goal.domain) or _is_positive_power(side, goal) for side, _ in sides):
        yield Move(Compare(sides[1][0] * sides[1][1], 0))


def _is_positive_power(side: Term, goal: Goal) -> bool:
    return any(n.op == "pow" for n in subterms(side)) and evident(
        rewritten(side, goal.domain), True, goal.domain
    )


def _has_exponents(product: Term) -> bool:
    return any(
        base.variables and (base.op in ("exp", "pow") or has_high_power(base**power))
        for base, power in factors(product)[1]
    )


def peelings(goal: Goal) -> Iterator[Move]:
    """Undo the logarithms, or the root, with which both sides end. Nothing is lost."""
    pairs = [pair for pair in summands(goal.term) if pair[0].variables]
    larger = add(pair for pair in summands(goal.term) if pair[1] > 0)
    if all(part.op == "log" and not _has_exponents(part.args[0]) for part, _ in pairs):
        unit = functools.reduce(fmpq.gcd, [weight for _, weight in pairs], fmpq(0))
        if all(abs(weight) <= HIGHEST_POWER * unit for _, weight in pairs):
            yield chain(*[Divide(lift(unit))] * (unit != 1), Exponentiate(larger / unit))
    elif sorted(weight > 0 for _, weight in summands(goal.term)) == [False, True]:
        roots = {int(power.q) for part, _ in pairs for base, power in factors(part)[1] if base.variables}
        if len(roots) == 1 and 1 < (root := roots.pop()) <= HIGHEST_POWER:
            yield Move(Compare(larger, root))


def pairings(goal: Goal) -> Iterator[Move]:
    """Set aside a summand from each side, if they have one shape and the rest still seems to hold."""
    pairs = [(part, weight, shape) for part, weight in summands(goal.term) if (shape := _shape(part))]
    if not 2 < len(summands(goal.term)) <= MOST_SUMMANDS:
        return
    matches = [
        (a, b, min(u, -v))
        for (a, u, s), (b, v, t) in itertools.permutations(pairs, 2)
        if u > 0 > v and s == t
    ]
    for a, b, weight in sorted(matches, key=lambda match: len(match[0].variables ^ match[1].variables)):
        pair = (a - b) * weight
        for first, second in ((goal.term - pair, pair), (pair, goal.term - pair))[: 1 + goal.strict]:
            if plausible(second, False, goal.domain) and plausible(first, goal.strict, goal.domain):
                yield Move(Between(first))
                return


def _shape(summand: Term) -> list[str]:
    """Its outermost functions and roots."""
    found = [(base.op, power) for base, power in factors(summand)[1] if base.variables and base.args]
    return sorted(f"{op}{power.q}" for op, power in found if op != "sum" or power.q != 1)
