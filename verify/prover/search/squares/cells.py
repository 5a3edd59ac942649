"""Prove a polynomial inequality piece by piece: order its variables, cut its cone, and certify each cell."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.quotients import remainder
from verify.prover.kernel.rules import Cases
from verify.prover.kernel.squares import Order
from verify.prover.kernel.terms import total, variable
from verify.prover.search.plans import Move
from verify.prover.search.squares.grams import by_squares, price
from verify.prover.search.squares.symmetry import ordering
from verify.prover.search.squares.systems import Constraint, Summand, System, system_of
from verify.prover.search.squares.zeros import zeros_of
from verify.prover.work import cached, spend

MAX_CELLS = 24
MAX_EXTRA = 4
Ranking = tuple[str, ...]


def by_cells(goal: Goal, most: float) -> Move | None:
    """`most` is the price of the dearest semidefinite program to try."""
    whole = system_of(goal)
    if move := _by_coefficients(whole):
        return move
    order = ordering(goal)
    rankings = _rankings(order) if order else []
    if not order or not rankings:
        return _certified(whole, most, True)
    if move := _certified(whole, most / 8 if len(rankings) < 3 else most, False):
        return move
    ordered = _ranked(goal, rankings, most / len(rankings) ** 0.5)
    return ordered and Move(order, 0, (ordered,))


def _rankings(order: Order) -> list[Ranking]:
    """The ways to arrange the variables that agree with the order; none if they are too many."""
    pairs = order.pairs()
    rows: list[Ranking] = [()]
    for _ in order.names:
        rows = [
            (*row, x)
            for row in rows
            for x in order.names
            if x not in row and all(above in row for above, below in pairs if below == x)
        ]
        if len(rows) > MAX_CELLS:
            return []
    return rows


def _ranked(goal: Goal, rankings: list[Ranking], most: float) -> Move | None:
    if len(rankings) == 1:
        chain = [Fact(variable(x) - variable(y), False) for x, y in itertools.pairwise(rankings[0])]
        return _certified(system_of(goal._replace(domain=Domain((*chain, *goal.domain.facts)))), most, True)
    x, y = next(
        (x, y)
        for x, y in itertools.combinations(rankings[0], 2)
        if any(r.index(x) > r.index(y) for r in rankings)
    )
    moves = []
    for above in (True, False):
        moves.append(_ranked(goal, [r for r in rankings if (r.index(x) < r.index(y)) == above], most))
        if moves[-1] is None:
            return None
    return Move(Cases(Fact(variable(x) - variable(y), False)), 0, tuple(moves))


def _certified(system: System, most: float, may_cut: bool) -> Move | None:
    """Each way in the order of its price."""
    if move := _by_coefficients(system):
        return move
    if zeros_of(system) is None:
        return None
    if price(system, 0) <= min(most, 100_000) and (move := by_squares(system, 0)):
        return move
    if may_cut and (
        move := _by_cutting(system, 0, 10, [max(int(most) // (3000 + 60 * len(system.target)), 8)])
    ):
        return move
    if price(system, 0) <= most and (move := by_squares(system, 0)):
        return move
    if price(system, 1) <= most / 4 and (move := _with_multiplier(system, 1)):
        return move
    if may_cut and (move := _by_cutting(system, most / 3, 5, [12])):
        return move
    for extra in range(1, MAX_EXTRA + 1):
        if price(system, extra) <= most and (move := _with_multiplier(system, extra)):
            return move
    return None


@cached
def _by_coefficients(system: System) -> Move | None:
    """Each monomial is a product of constraints, times a square."""
    target = next(
        (p for p in (system.target, remainder(system.target, system.equations)) if system.plain(p)), None
    )
    if target is None:
        return None
    summands = []
    for weights in system.positives(system.degree) if system.strict and not target.is_zero() else ():
        product = system.product(weights)
        if system.plain(product) and (share := min(target[m] / c for m, c in product.terms())) > 0:
            summands.append(Summand(share, weights, system.one))
            target -= share * product
            break
    spend(30 * len(target))
    for powers, coefficient in target.terms():
        weights = tuple(c for i, c in system.signs.items() for _ in range(powers[i]))
        half = [0 if i in system.signs else n // 2 for i, n in enumerate(powers)]
        summands.append(Summand(coefficient, weights, target.context().term(exp_vec=half)))
    return system.step(summands)


@cached
def _with_multiplier(system: System, extra: int) -> Move | None:
    """If no constraint is strict, a multiplier may vanish at the origin, so that is set apart."""
    if system.positives(extra):
        return by_squares(system, extra)
    power = 1 if len(system.signs) == len(system.meanings) else 2
    size = Constraint(
        sum(u**power for u in system.coordinates), total(m**power for m in system.meanings), True
    )
    if extra % power or not (
        move := by_squares(replace(system, constraints=(*system.constraints, size)), extra)
    ):
        return None
    return Move(Cases(Fact(size.term, True)), 0, (move,))


def _by_cutting(system: System, most: float, depth: int, left: list[int]) -> Move | None:
    """Halve the cone until each piece has a certificate. `left` holds the number of cuts still allowed."""
    if move := _by_coefficients(system):
        return move
    if most and price(system, 0) <= most and (move := by_squares(system, 0)):
        return move
    if not depth or left[0] <= 0 or (not most and (system.equations or system.others)):
        return None
    if (most and price(system, 0) > most) or not (halves := _halves(system)):
        return None
    left[0] -= 1
    moves = []
    for half in halves[1:]:
        moves.append(_by_cutting(half, most, depth - 1, left))
        if moves[-1] is None:
            return None
    return Move(halves[0], 0, tuple(moves))


@cached
def _halves(system: System) -> tuple[Cases, System, System] | None:
    slopes = next(_cuts(system), None)
    if slopes is None:
        return None
    cut = sum(c * system.coordinates[i] for i, c in slopes.items())
    term = system.term(cut)
    sides = Constraint(cut, term, False), Constraint(-cut, -term, True)
    return Cases(Fact(term, False)), system.given(sides[0]), system.given(sides[1])


def _cuts(system: System) -> Iterator[dict[int, fmpq]]:
    """Linear forms to cut along. A zero is easiest to handle where it is a corner of the cell."""
    size = len(system.meanings)
    yield from ({i: fmpq(1)} for i in range(size) if i not in system.signs)
    for zero in zeros_of(system) or ():
        point = zero.rational() or []
        for i, j in itertools.combinations([i for i, x in enumerate(point) if x], 2):
            yield {i: point[j] / point[i], j: fmpq(-1)}
    scores = dict.fromkeys(itertools.combinations(range(size), 2), 0)
    for powers, coefficient in system.target.terms():
        for i, j in scores if coefficient < 0 else ():
            scores[i, j] += int(powers[i] * powers[j])
    yield from ({i: fmpq(1), j: fmpq(-1)} for i, j in sorted(scores, key=lambda pair: -scores[pair]))
