"""Prove a polynomial inequality piece by piece: order its variables, cut its cone, and certify each cell."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from flint import fmpq

from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Cases
from verify.prover.kernel.squares import Order, Squares
from verify.prover.kernel.terms import total, variable
from verify.prover.search.plans import Move
from verify.prover.search.squares.coordinates import restricted, system_of
from verify.prover.search.squares.grams import by_squares, price
from verify.prover.search.squares.means import by_coefficients, by_means
from verify.prover.search.squares.symmetry import moved, ordering
from verify.prover.search.squares.systems import Constraint, System
from verify.prover.search.squares.zeros import zeros_of
from verify.prover.work import cached, spend

MAX_CELLS = 24
MAX_EXTRA = 4
Ranking = tuple[str, ...]


def by_cells(goal: Goal, most: float) -> Move | None:
    """`most` is the price of the dearest semidefinite program to try."""
    whole = system_of(goal)
    if (move := by_coefficients(whole)) or _bulk(whole) > most:
        return move
    order = ordering(goal)
    rankings = _rankings(order) if order else []
    if not order or not rankings:
        return _certified(whole, most, True)
    if whole.squared and (move := _certified(whole, most, True)):  # an order would bring back odd powers
        return move
    if move := _certified(whole, most / 3 if len(rankings) < 3 else most, False):
        return move
    ordered = _ranked(goal, rankings, most / len(rankings) ** 0.5)
    if ordered is None:
        return None
    gaps = [goal.term - moved(goal.term, order.names, image) for image in order.images]
    same = [Move(Squares()) if premise.term in gaps else None for premise in order.premises(goal)[1:]]
    return Move(order, 0, (ordered, *same))


def _bulk(system: System) -> int:
    """About how many steps it takes to change the coordinates and look at the result."""
    size = max(len(system.meanings) - len(system.equations), 1)
    return 3000 + 60 * math.comb(system.degree + size - 1, size - 1)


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
    return next(filter(None, _attempts(system, most, may_cut)), None)


def _attempts(system: System, most: float, may_cut: bool) -> Iterator[Move | None]:
    """Each way, roughly in the order of its price."""

    def squares(limit: float, extra: int = 0) -> Callable[[System], Move | None]:
        return lambda cell: _with_multiplier(cell, extra) if price(cell, extra) <= limit else None

    def means(cell: System) -> Move | None:
        return None if next(_towards_zeros(cell), None) else by_means(cell)

    yield by_coefficients(system)
    if system.target.is_zero() or zeros_of(system) is None:
        return
    yield squares(min(most, 50_000))(system)
    yield squares(min(most, 40_000), 1)(system)
    cuts = min(int(most) // _bulk(system), 40)
    unconstrained = not (system.equations or system.others)
    if may_cut and unconstrained:
        yield _by_cutting(system, lambda _: None, 8, [cuts])
    yield squares(most)(system)
    yield squares(most / 4, 1)(system)
    if may_cut and unconstrained and most > 100_000:
        yield _by_cutting(system, means, 8, [cuts])
    if may_cut and price(system, 0) <= most / 3:
        yield _by_cutting(system, squares(most / 3), 5, [12])
    for extra in range(1, MAX_EXTRA + 1):
        yield squares(most, extra)(system)


@cached
def _with_multiplier(system: System, extra: int) -> Move | None:
    """If no constraint is strict, a multiplier may vanish at the origin, so that is set apart."""
    if not extra or system.positives(extra):
        return by_squares(system, extra)
    power = 1 if len(system.signs) == len(system.meanings) else 2
    size = Constraint(
        sum(u**power for u in system.coordinates), total(m**power for m in system.meanings), True
    )
    origin = Constraint(-size.polynomial, -size.term, False)
    away, at = (replace(system, constraints=(*system.constraints, c)) for c in (size, origin))
    if extra % power or not (move := by_squares(away, extra)):
        return None
    return Move(Cases(Fact(size.term, True)), 0, (move, by_squares(at, 0) if power == 2 else None))


def _by_cutting(
    system: System, way: Callable[[System], Move | None], depth: int, left: list[int]
) -> Move | None:
    """Halve the cone until each piece has a certificate. `left` holds the number of cuts still allowed."""
    if move := by_coefficients(system) or way(system):
        return move
    if not depth or left[0] <= 0 or not (halves := _halves(system)):
        return None
    left[0] -= 1
    first = _by_cutting(halves[1], way, depth - 1, left)
    second = first and _by_cutting(halves[2], way, depth - 1, left)
    return second and Move(halves[0], 0, (first, second))


@cached
def _halves(system: System) -> tuple[Cases, System, System] | None:
    slopes = next(_cuts(system), None)
    if slopes is None:
        return None
    cut = sum(c * system.coordinates[i] for i, c in slopes.items())
    term = system.term(cut)
    sides = Constraint(cut, term, False), Constraint(-cut, -term, True)
    return Cases(Fact(term, False)), restricted(system, sides[0]), restricted(system, sides[1])


def _towards_zeros(system: System) -> Iterator[dict[int, fmpq]]:
    """A zero is easiest to handle where it is a corner of the cell."""
    for zero in zeros_of(system) or ():
        point = zero.rational() or []
        if system.target.subs({i: 0 for i, x in enumerate(point) if not x}).is_zero():
            continue  # a whole face is as easy as a corner
        for i, j in itertools.combinations([i for i, x in enumerate(point) if x], 2):
            yield {i: point[j] / point[i], j: fmpq(-1)}


def _cuts(system: System) -> Iterator[dict[int, fmpq]]:
    """Linear forms to cut along."""
    size = len(system.meanings)
    yield from ({i: fmpq(1)} for i in range(size) if i not in system.signs)
    yield from _towards_zeros(system)

    def negatives(pair: tuple[int, int]) -> int:
        count, us = 0, system.coordinates
        for i, j in (pair, pair[::-1]):
            half = system.target.compose(*us[:i], us[i] + us[j], *us[i + 1 :])
            spend(20 + 2 * len(half))
            count += sum(c < 0 for c in half.coeffs())
        return count

    yield from (
        {i: fmpq(1), j: fmpq(-1)} for i, j in sorted(itertools.combinations(range(size), 2), key=negatives)
    )
