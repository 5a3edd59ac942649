"""Steps that rid a goal of radicals, or bring one in to make it homogeneous."""

import itertools
import math

import numpy as np
from flint import fmpq

from verify.prover.kernel.domains import Fact
from verify.prover.kernel.functions import put, replace
from verify.prover.kernel.goals import Goal, require
from verify.prover.kernel.quotients import Quotients
from verify.prover.kernel.rules import Between, Cases, Compare, Forget, Rule, Substitute
from verify.prover.kernel.squares import Squares
from verify.prover.kernel.terms import (
    ONE,
    ZERO,
    Term,
    factors,
    lift,
    linear,
    multiply,
    subterms,
    summands,
    total,
    variable,
)
from verify.prover.search.plans import Move
from verify.prover.search.sampling import plausible
from verify.prover.search.squares.points import cloud_of, evaluated
from verify.prover.search.squares.symmetry import names_of
from verify.prover.search.squares.systems import as_term, equations_of, exponents, generators_of
from verify.prover.work import cached, spend

MAX_ORDER = 6


def radicals(*terms: Term) -> dict[Term, int]:
    """The base of each root, and the order that covers all its roots."""
    orders: dict[Term, int] = {}
    for node in (node for term in terms for node in subterms(term) if node.op == "product"):
        for base, power in factors(node)[1]:
            if power.q != 1:
                orders[base] = math.lcm(orders.get(base, 1), int(power.q))
    return orders


def _is_linear(term: Term) -> bool:
    return all(part is ONE or part.op == "variable" for part, _ in summands(term))


def renamings(goal: Goal) -> list[Rule]:
    """Changes of variable after which some roots are polynomials."""
    orders = radicals(goal.term, *[fact.term for fact in goal.domain.facts])
    sides = [f.term for f in goal.domain.facts if f.term in orders and f.term.args and _is_linear(f.term)]
    left, rules = set(names_of(goal)), list[Rule]()
    # Ravi's substitution: the linear forms that bound the domain become the variables.
    while sides and len(sides) == len(left) and (options := sorted(left & sides[0].variables)):
        side, x = sides.pop(0), options[0]
        slope, offset = linear(side, x) or (ONE, ZERO)
        rules.append(Substitute(x, forward := (variable(x) - offset) / slope, side))
        sides, left = [put(other, x, forward) for other in sides], left - {x}
    if rules and not left:
        return rules
    return [
        _root_as_variable(base, order) for base, order in orders.items() if base.name and order <= MAX_ORDER
    ]


def _root_as_variable(x: Term, order: int) -> Rule:
    return Substitute(x.name, x**order, x ** fmpq(1, order))


def _scale(tie: Term) -> tuple[Term, int] | None:
    """For summands of two degrees: a root of degree 1 that is 1 where their sum is 0, and its order."""
    layers: dict[float, Term] = {}
    for part, weight in summands(tie):
        layers[degree_of(part)] = layers.get(degree_of(part), ZERO) + part * weight
    if len(layers) != 2 or (order := max(layers) - min(layers)) not in range(1, MAX_ORDER + 1):
        return None
    return (-layers[max(layers)] / layers[min(layers)]) ** fmpq(1, int(order)), int(order)


def _scaled(term: Term, unit: Term) -> Term:
    return replace(term, {variable(x): variable(x) / unit for x in term.variables})


def homogenised(goal: Goal) -> Move | None:
    """Divide each variable by a root that an equation makes 1."""
    for equation in equations_of(goal.domain):
        unit, order = _scale(equation) or (ONE, 0)
        if order > 1:
            name = "use the equation to make it homogeneous"
            rule = Squares(equations=(unit - 1, equation), rest=_scaled(goal.term, unit), name=name)
            exact = Move(Squares((total(unit**k for k in range(order)),), equations=(equation,)))
            return Move(rule, 0, (None, exact, exact))
    return None


def tightenings(goal: Goal) -> list[Rule]:
    """Scale the variables until a condition holds with equality, if that seems to be the worst case."""
    for fact in goal.domain.facts:
        tie = len(fact.term.variables) > 1 and fact.opposite()._replace(strict=False) not in goal.domain.facts
        if tie and (scale := _scale(fact.term)):
            worst = _scaled(goal.term, scale[0])
            if plausible(goal.term - worst, False, goal.domain):
                return [Between(worst), Forget((fact,))]
    return []


@cached
def tidyings(goal: Goal) -> list[Rule]:
    """Multiply out, if some roots cancel."""
    pieces = pieces_of(goal.term)
    fewer = len(radicals(*pieces)) < len(radicals(goal.term))
    return [Squares(rest=total(pieces))] if fewer else []


@cached
def pieces_of(term: Term) -> list[Term]:
    """The term as a sum with one summand for each product of roots."""
    algebra = Quotients([term])
    meanings, count = generators_of(algebra), len(algebra.roots)
    top, bottom = map(algebra.reduced, algebra.quotient(term))
    require(not any(bottom.degrees()[:count]) and len(top) < 3000)
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for powers, c in top.terms():
        groups.setdefault(exponents(powers[:count]), {})[(*[0] * count, *powers[count:])] = c
    pieces = []
    for key, group in groups.items():
        own = algebra.context.from_dict(group)
        common, pairs = own.gcd(bottom), [(root, fmpq(n)) for root, n in zip(meanings, key, strict=False)]
        for polynomial, side in ((own / common, 1), (bottom / common, -1)):
            spend(100 + 20 * len(polynomial))
            content, parts = polynomial.factor()
            pairs += [
                (lift(content), fmpq(side)),
                *[(as_term(p, meanings), fmpq(n * side)) for p, n in parts],
            ]
        pieces.append(multiply(pairs))
    return pieces


def order_of(terms: list[Term]) -> int:
    return math.lcm(*[int(power.q) for term in terms for _, power in factors(term)[1]])


@cached
def powerings(goal: Goal) -> list[Rule]:
    """Raise both sides to a power, where that leaves fewer radicals and the claim stays true."""
    pieces, cloud = pieces_of(goal.term), cloud_of(goal.domain, names_of(goal))
    order, found = order_of(pieces), list[Rule]()
    if not 2 <= len(pieces) <= (4 if order == 2 else 2) or order > MAX_ORDER:
        return []
    values = {piece: evaluated(piece, cloud) for piece in pieces}
    noise, whole = 1e-11 * sum(map(np.abs, values.values())), sum(values.values())
    for size in sorted({len(pieces) // 2, (len(pieces) + 1) // 2}):
        for larger in itertools.combinations(pieces, size):
            high = sum(values[piece] for piece in larger)
            if np.any(high < -noise):
                continue
            if not np.any(whole - high < -noise):
                found.append(Between(total(piece for piece in pieces if piece not in larger)))
            elif not np.any(high - (whole - high) < -noise):
                found.append(Compare(total(larger), order))
    mixed = [p for p, v in values.items() if np.any(v < -noise) and np.any(v > noise) and order_of([p]) == 1]
    return found[:2] or [Cases(Fact(piece, False)) for piece in mixed]


def degree_of(term: Term) -> float:
    if term.op == "product":
        return sum(degree_of(base) * float(power) for base, power in factors(term)[1])
    return max(map(degree_of, term.args), default=float(term.op == "variable"))
