"""From a goal to a system: clear denominators, make it homogeneous, and choose its coordinates."""

from __future__ import annotations

import itertools
import math
from dataclasses import replace

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from verify.prover.kernel.domains import Fact, evident, sign
from verify.prover.kernel.goals import Goal, require
from verify.prover.kernel.polynomials import Polynomial
from verify.prover.kernel.quotients import MAX_TERMS, Quotients, raised, remainder, times
from verify.prover.kernel.terms import ONE, Term
from verify.prover.search.sampling import guess_sign
from verify.prover.search.squares.systems import (
    Constraint,
    Exponents,
    System,
    as_term,
    equations_of,
    generators_of,
    is_algebraic,
)
from verify.prover.work import cached, spend

MAX_COORDINATES = 10


@cached
def system_of(goal: Goal) -> System:
    """Raises Rejected if the goal is too large."""
    domain = goal.domain
    zeros = [zero for zero in equations_of(domain) if is_algebraic(zero)]
    facts = [f for f in domain.facts if is_algebraic(f.term) and f.term not in zeros and -f.term not in zeros]
    algebra = Quotients([goal.term, *zeros, *[fact.term for fact in facts]])
    meanings = generators_of(algebra)
    require(0 < len(meanings) < MAX_COORDINATES)
    zeros.sort(key=lambda zero: algebra.quotient(zero)[0].total_degree())
    target, multipliers = _cleared(algebra, goal, meanings)
    equations = [algebra.quotient(zero)[0] for zero in zeros]
    # A root that has cancelled is left out. Outer roots come first, and may need the inner ones.
    polynomials = [target, *equations, *[algebra.quotient(fact.term)[0] for fact in facts]]
    relations = algebra.relations()
    for index, u in enumerate(meanings):
        if any(p.degrees()[index] > 0 for p in polynomials):
            facts += [Fact(u, evident(u, True, domain))] * evident(u, False, domain)
            polynomials += relations[index : index + 1]
    equations[:0] = [relation for relation in relations if relation in polynomials]
    constraints = [
        Constraint(algebra.quotient(term)[0], term, strict)
        for term, strict in dict.fromkeys(facts)
        if algebra.quotient(term)[1].is_one()
    ]
    system = System(
        target, goal.strict, tuple(meanings), tuple(constraints), tuple(equations), multipliers, tuple(zeros)
    )
    return _straightened(_eliminated(_homogeneous(_deflated(system))))


def restricted(system: System, constraint: Constraint) -> System:
    return _straightened(replace(system, constraints=(constraint, *system.constraints)))


def _cleared(algebra: Quotients, goal: Goal, meanings: list[Term]) -> tuple[Polynomial, tuple[Term, ...]]:
    """The term without its denominators and its positive factors, and what it was multiplied by."""
    top, bottom = algebra.quotient(goal.term)
    top = algebra.reduced(top)
    common = top.gcd(bottom)
    top, bottom = top / common, bottom / common
    spend(100 + 20 * (len(top) + len(bottom)))
    content, pieces = bottom.factor()
    top, multipliers = top / content, list[Term]()
    for piece, count in pieces:
        term = as_term(piece, meanings)
        side = sign(term, goal.domain, False) or guess_sign(term, goal.domain)
        if side:
            top, multipliers = top * side**count, multipliers + [term * side] * count
        else:
            top, multipliers = times(top, piece ** (count % 2)), multipliers + [term**2] * -(-count // 2)
    for piece, count in top.factor()[1] if len(top) < 2000 else ():
        if len(piece) < 30 and (side := sign(term := as_term(piece, meanings), goal.domain)):
            top, multipliers = top / (piece * side) ** count, [*multipliers, (term * side) ** -count]
    return top, tuple(multipliers)


def _deflated(system: System) -> System:
    """If only even powers occur, take the squares as coordinates."""
    ties = tuple(c for c in system.constraints if c.polynomial not in system.coordinates)
    polynomials = [system.target, *system.equations, *[c.polynomial for c in ties]]
    used = {i for p in polynomials for i, degree in enumerate(p.degrees()) if degree > 0}
    if not used or any(n % 2 for p in polynomials for powers in p.monoms() for n in powers):
        return system
    squares = [meaning**2 for meaning in system.meanings]
    signs = [
        Constraint(system.coordinates[i], squares[i], i in system.signs and system.signs[i].strict)
        for i in sorted(used)
    ]
    halved = replace(system, constraints=ties).mapped(lambda p: p.deflate([2] * len(squares)), squares)
    return replace(halved, constraints=(*halved.constraints, *signs), squared=True)


def _homogeneous(system: System) -> System:
    """With one more coordinate, which stands for 1, if that is needed."""
    polynomials = [system.target, *system.equations, *[c.polynomial for c in system.constraints]]
    extra = any(len({sum(powers) for powers in p.monoms()}) > 1 for p in polynomials)
    used = [i for i in range(len(system.meanings)) if any(p.degrees()[i] > 0 for p in polynomials)] or [0]
    context = fmpq_mpoly_ctx.get(("u", len(used) + extra), "deglex")

    def change(p: Polynomial) -> Polynomial:
        spend(5 * len(p))
        degree = p.total_degree()
        return context.from_dict(
            {(*[m[i] for i in used], *[degree - sum(m)] * extra): c for m, c in p.terms()}
        )

    system = system.mapped(change, [*[system.meanings[i] for i in used], *[ONE] * extra])
    unit = [Constraint(context.gens()[-1], ONE, True)] * extra
    return replace(system, constraints=(*system.constraints, *unit))


def _eliminated(system: System) -> System:
    """Use each equation that gives a power of a coordinate, if only powers of that power occur."""
    for equation in system.equations:
        for index in reversed(range(len(system.meanings))) if len(system.meanings) > 1 else ():
            if simpler := _without(system, equation, index):
                return _eliminated(simpler)
    return system


def _without(system: System, equation: Polynomial, index: int) -> System | None:
    context = fmpq_mpoly_ctx.get(("u", len(system.meanings) - 1), "deglex")
    meanings = [*system.meanings[:index], *system.meanings[index + 1 :]]
    unit = system.meanings[index] is ONE

    def layers(p: Polynomial) -> dict[int, Polynomial]:
        """The coefficient of each power of the coordinate, counted from the lowest if it stands for 1."""
        spend(5 * len(p))
        rows: dict[int, dict[Exponents, fmpq]] = {}
        for m, c in p.terms():
            rows.setdefault(int(m[index]), {})[(*m[:index], *m[index + 1 :])] = c
        return {k - min(rows) * unit: context.from_dict(row) for k, row in rows.items()}

    parts = layers(equation)
    if len(parts) != 2 or 0 not in parts:
        return None
    step = max(parts)
    scale = parts[step].leading_coefficient()
    bottom, top = parts[step] / scale, -parts[0] / scale  # coordinate^step = top/bottom
    if not (
        bottom.is_one()
        or (unit and all(c > 0 for c in bottom.coeffs()) and len(system.signs) > len(meanings))
    ):
        return None
    own = system.signs.get(index)
    constraints = [c for c in system.constraints if step == 1 or c.polynomial != system.coordinates[index]]
    others = [h for h in system.equations if h is not equation]
    if any(
        k % step for p in (system.target, *others, *[c.polynomial for c in constraints]) for k in layers(p)
    ):
        return None

    def change(p: Polynomial) -> tuple[Polynomial, int]:
        rows = layers(p)
        most = max(rows, default=0) // step
        pieces = [
            times(times(c, raised(top, k // step)), raised(bottom, most - k // step)) for k, c in rows.items()
        ]
        return sum(pieces, top * 0), most

    below = as_term(bottom, meanings)
    moved = [
        Constraint(p, c.term * below**k, c.strict) for c in constraints for p, k in [change(c.polynomial)]
    ]
    moved += [Constraint(top, own.term**step * below, own.strict)] if own else []
    target, count = change(system.target)
    return replace(
        system,
        target=target,
        meanings=tuple(meanings),
        constraints=tuple(c for c in moved if c.degree > 0),
        equations=tuple(h for h, _ in map(change, others) if not h.is_zero()),
        multipliers=(*system.multipliers, *[below] * count * (below is not ONE)),
    )


def _straightened(system: System) -> System:
    """Take linear constraints as the coordinates, so that as many as possible of the others follow."""
    size = len(system.meanings)

    def row(p: Polynomial) -> list[fmpq]:
        return [p[u.monomial(0)] for u in system.coordinates]

    lines = [(row(c.polynomial), c.term) for c in system.constraints if c.degree == 1]
    if not any(c.degree == 1 for c in system.others):
        return _tidied(system)
    spare = [(row(u), meaning) for u, meaning in zip(system.coordinates, system.meanings, strict=True)]
    table = fmpq_mat([line for line, _ in lines])
    rank, best = table.rank(), None
    for chosen in itertools.islice(itertools.combinations(lines, rank), 500):
        spend(30 + 2 * size * len(lines))
        basis = list(chosen)
        if fmpq_mat([line for line, _ in basis]).rank() < rank:
            continue
        for extra in reversed(spare) if rank < size else ():
            basis += [extra] * (fmpq_mat([line for line, _ in (*basis, extra)]).rank() > len(basis))
        inverse = fmpq_mat([line for line, _ in basis]).inv()
        left = sum(min(line) < 0 for line in (table * inverse).tolist())
        if best is None or left < best[0]:
            best = left, inverse, [term for _, term in basis]
        if not left:
            break
    require(best and math.comb(system.degree + size - 1, size - 1) <= MAX_TERMS)
    assert best
    images = [sum(c * u for c, u in zip(line, system.coordinates, strict=True)) for line in best[1].tolist()]
    spend(len(system.target) * math.comb(system.degree + size - 1, size - 1) // 400)
    return _tidied(system.mapped(lambda p: p.compose(*images), best[2]))


def _tidied(system: System) -> System:
    """Without repeated constraints, and with each equation divided by those before it."""
    equations: list[Polynomial] = []
    for equation in system.equations:
        equations += [h for h in [remainder(equation, equations)] if not h.is_zero()]
    constraints: list[Constraint] = []
    for c in sorted(system.constraints, key=lambda c: not c.strict):
        constraints += [c] * all(c.polynomial != other.polynomial for other in constraints)
    return replace(system, constraints=tuple(constraints), equations=tuple(equations))
