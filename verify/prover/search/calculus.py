"""Moves that differentiate: scale the term so that its derivative is simpler, then follow the slope."""

import itertools
from collections.abc import Iterator

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.domains import Fact, evident, sign
from verify.prover.kernel.functions import SPECIAL, derivative, put, replace
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Between, Cases, Concave, Divide, Monotone, Split
from verify.prover.kernel.terms import (
    HALF,
    ONE,
    ZERO,
    Rejected,
    Term,
    factors,
    lift,
    subterms,
    summands,
    total,
    variable,
)
from verify.prover.search.plans import Move
from verify.prover.search.sampling import guess_sign, plausible, values
from verify.prover.search.solving import collected, roots

SHORT_TERM = 30
LONG_POINT = 30  # putting in a longer one makes every later step slow
ELEMENTARY = ("exp", "log", "sin", "cos", "atan", "erfc")
FUNCTIONS = (*ELEMENTARY, "psi", "integral", *SPECIAL)


def calculus(goal: Goal) -> Iterator[Move]:
    """The simpler the derivative, the cheaper the move."""
    options: list[tuple[tuple[int, int, int], int, int, str, Term]] = []
    for x in sorted(goal.term.variables.union(goal.domain.variables)):
        for divisor in _divisors(goal, x):
            try:
                slope = normal(derivative(goal.term / divisor, x), goal.domain)
                options.append((_burden(slope, goal), divisor.size, len(options), x, divisor))
            except Rejected:
                continue
    rank = 0
    for burden, _, _, x, divisor in sorted(options)[:14]:
        try:
            found = list(_scaled_moves(goal, x, divisor))
        except Rejected:
            continue
        cost = 1 + (rank >= 2) + (rank >= 5) + (burden > _burden(goal.term, goal))
        yield from (move._replace(cost=move.cost + cost) for move in found)
        rank += any(move.cost == 0 for move in found)


def plain_slopes(goal: Goal, x: str) -> Iterator[Move]:
    """For a goal in x alone: a low derivative has an evident sign, and those before it seem to keep theirs.

    That may be so on the whole range, or on each side of a stationary point.
    """
    if all(node.op not in FUNCTIONS for node in subterms(goal.term)) or goal.term.size > SHORT_TERM:
        return
    slope = normal(derivative(goal.term, x), goal.domain)

    def evidently(part: Goal) -> Move | None:
        higher = slope
        for _ in range(3):
            if higher.size > SHORT_TERM or not guess_sign(higher, part.domain):
                return None
            if sign(higher, part.domain, False) and (side := guess_sign(slope, part.domain)):
                steep = part.strict and plausible(slope * side, True, part.domain)
                return Move(Monotone(x, part.domain.end(x, side), side, steep))
            higher = normal(derivative(higher, x), goal.domain)
        return None

    if guess_sign(slope, goal.domain) is not None:
        yield from filter(None, [evidently(goal)])
    elif point := next(stationary(goal, x, slope), None):
        rule = Split(x, point)
        if all(follows := tuple(map(evidently, rule.premises(goal)[:2]))):
            yield Move(rule, 0, follows)


def eliminations(goal: Goal) -> Iterator[Move]:
    """One move that removes a variable and loses nothing, as the least value in it is plain to see."""
    domain, options = goal.domain, []
    for x in sorted(goal.term.variables) if len(goal.term.variables) > 1 else ():
        bounds, groups = domain.bounds(x), collected(goal.term, x)
        groups.pop(ONE, None)
        if x in domain.integers or len(bounds) < sum(x in fact.term.variables for fact in domain.facts):
            continue
        for bound in (b for b in bounds if b.end.variables and vanishes(goal.term, x, b.end, goal)):
            if evident(derivative(goal.term, x) * bound.side, goal.strict, domain):
                yield Move(Monotone(x, bound, bound.side, goal.strict))
                return
        if list(groups) == [variable(x)] and (side := sign(groups[variable(x)], domain, False)):
            ends = [bound for bound in bounds if bound.side == side]
            if len(ends) == 1:
                options.append((0, len(bounds), -ends[0].end.size, x))
        elif len(groups) == 2 and all(b.end is ZERO for b in bounds):
            powers = all(kernel.size <= 2 and kernel.op not in FUNCTIONS for kernel in groups)
            options += [(1, 0, 0, x)] * (powers and all(sign(c, domain, False) for c in groups.values()))
    if options:
        yield from itertools.islice((m for m in _along(goal, min(options)[-1]) if m.cost == 0), 1)


def _burden(term: Term, goal: Goal) -> tuple[int, int, int]:
    """How hard the factors of unknown sign look: by their functions, their variables and their length."""
    hard = [
        base
        for base, power in factors(term)[1]
        if power.q == 1 and power.p % 2 and not any(evident(base * s, False, goal.domain) for s in (1, -1))
    ]
    atoms = {node for base in hard for node in subterms(base) if node.op in FUNCTIONS and node.variables}
    several = [base for base in hard if len(base.variables) > 1]
    return (
        max([len(base.variables) for base in several], default=0),
        sum(atom.op != "exp" for atom in atoms if several) + any(atom.op == "exp" for atom in atoms),
        sum(len(summands(base)) for base in hard),
    )


def _divisors(goal: Goal, x: str) -> list[Term]:
    """1, and the coefficient of each atom: dividing by it lets one derivative remove the atom."""
    found, terms = [ONE], summands(goal.term)
    atoms = dict.fromkeys(pair for part, _ in terms for pair in factors(part)[1] if pair[0].variables)
    if x not in goal.term.variables or all(base.op == "variable" and p.q == 1 for base, p in atoms):
        return found
    for base, power in atoms:
        if (base, power + 1) not in atoms:
            inside = total(part * weight for part, weight in terms if (base, power) in factors(part)[1])
            coefficient = normal(inside if base.op == "exp" else inside / base**power, goal.domain)
            if x in coefficient.variables:
                scale, parts = factors(coefficient)
                for part, exponent in parts:
                    if x not in part.variables:
                        coefficient /= part**exponent
                found.append(coefficient / scale)
    return list(dict.fromkeys(found))[:8]


def _scaled_moves(goal: Goal, x: str, divisor: Term) -> Iterator[Move]:
    if divisor is ONE:
        yield from _along(goal, x)
        return
    side = guess_sign(divisor, goal.domain)
    if side is None or not plausible(divisor * side, True, goal.domain):
        yield from at_roots(goal, divisor, 0 if side else 1)
        return
    rule = Divide(divisor * side)
    for move in _along(rule.premises(goal)[0], x):
        yield Move(rule, move.cost, (move,))


def _along(goal: Goal, x: str) -> Iterator[Move]:
    slope = derivative(goal.term, x)
    yield from _to_an_end(goal, x)
    if guess_sign(slope, goal.domain) is not None:
        return
    lows, highs = ([b for b in goal.domain.bounds(x) if b.side == way] for way in (1, -1))
    if lows and highs and plausible(-derivative(slope, x), False, goal.domain):
        for low, high, steep in itertools.product(lows, highs, {False, goal.strict}):
            yield Move(Concave(x, low, high, steep))
    for point in itertools.islice(stationary(goal, x, slope), 2):
        rule = Split(x, point)
        follows = tuple(downhill(half, x, point) for half in rule.premises(goal)[:2])
        yield Move(rule, int(not any(follows)) + int(point.size > LONG_POINT), follows)


def downhill(goal: Goal, x: str, point: Term) -> Move | None:
    return next(_to_an_end(goal, x, point), None)


def _to_an_end(goal: Goal, x: str, point: Term | None = None) -> Iterator[Move]:
    """If the term is monotone in x, follow it down to a bound (the one at `point`, if that is given)."""
    side = guess_sign(derivative(goal.term, x), goal.domain)
    for way in () if side is None else (side,) if side else (1, -1):
        ends = [bound for bound in goal.domain.bounds(x) if bound.side == way]
        if point is not None:
            ends = [b for b in ends if normal(b.end - point, goal.domain) is ZERO] or ends
        for end in ends or (None,):
            touching = end is None or vanishes(goal.term, x, end.end, goal)
            for steep in sorted({False, goal.strict}, reverse=touching):
                yield Move(Monotone(x, end, way, steep))
        if len(ends) > 1 and guess_sign(ends[0].end - ends[1].end, goal.domain) is None:
            yield Move(Cases(Fact(ends[0].end - ends[1].end, False)))


def stationary(goal: Goal, x: str, slope: Term) -> Iterator[Term]:
    others = [variable(y) * side for side in (1, -1) for y in sorted(goal.term.variables) if y != x]
    inner = [
        n.args[0] - int(n.op == "log") for n in subterms(goal.term) if n.op in FUNCTIONS and x in n.variables
    ]
    guesses = itertools.chain(
        [*others, ZERO, ONE, lift(HALF)], (r for u in (slope, *inner[:4]) for r in roots(u, x, goal.domain))
    )
    seen = set()
    for point in guesses:
        if point not in seen and vanishes(slope, x, point, goal):
            seen.add(point)
            if guess_sign(variable(x) - point, goal.domain) is None:
                yield point


def vanishes(term: Term, x: str, point: Term, goal: Goal) -> bool:
    try:
        balls = list(itertools.islice(values(put(term, x, point), goal.domain, goal.term.variables), 4))
    except Rejected:
        return False
    return bool(balls) and all(ball.contains(0) for ball in balls)


def at_roots(goal: Goal, term: Term, cost: int) -> Iterator[Move]:
    """Split the domain where a term changes sign, or vanishes on its edge."""
    found = [(root.size, x, root) for x in sorted(term.variables) for root in roots(term, x, goal.domain)]
    for _, x, root in sorted(found, key=lambda entry: entry[0]):
        gap = variable(x) - root
        if not any(plausible(gap * side, True, goal.domain) for side in (1, -1)):
            yield Move(Split(x, root), cost)
            return


def tangents(goal: Goal) -> Iterator[Move]:
    """Replace a function by a Taylor polynomial, where that only lowers the term."""
    z = variable("#")
    for atom in reversed(subterms(goal.term)):
        if atom.op not in ELEMENTARY or not atom.variables:
            continue
        u, centre = atom.args[0], ONE if atom.op == "log" else ZERO
        f, polynomial = replace(atom, {u: z}), ZERO
        for order in range(4):
            polynomial += put(f, z.name, centre) * (u - centre) ** order
            f = derivative(f, z.name) / (order + 1)
            middle = replace(goal.term, {atom: polynomial})
            if plausible(middle, goal.strict, goal.domain) and plausible(
                goal.term - middle, False, goal.domain
            ):
                yield Move(Between(middle), 2)
                break
