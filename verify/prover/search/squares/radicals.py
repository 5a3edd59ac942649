"""Steps that rid a goal of radicals: new variables, powers of both sides, and Hölder's inequality."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from flint import fmpq

from verify.prover.kernel.domains import Fact
from verify.prover.kernel.functions import put, replace
from verify.prover.kernel.goals import Goal, require
from verify.prover.kernel.quotients import Quotients
from verify.prover.kernel.rules import Between, Cases, Compare, Rule, Substitute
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
from verify.prover.printing import shown
from verify.prover.search.plans import Move
from verify.prover.search.squares.interior import Array
from verify.prover.search.squares.points import cloud_of, evaluated
from verify.prover.search.squares.symmetry import Image, moved, names_of, symmetries
from verify.prover.search.squares.systems import as_term, equations_of, exponents, generators_of
from verify.prover.work import cached, spend

MAX_ORDER = 6
MAX_FORMS = 800
MAX_WEIGHTS = 3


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


def homogenised(goal: Goal) -> Move | None:
    """If an equation has terms of two degrees, divide each variable by the root that the equation makes 1."""
    for equation in equations_of(goal.domain):
        layers: dict[float, Term] = {}
        for part, weight in summands(equation):
            layers[_degree(part)] = layers.get(_degree(part), ZERO) + part * weight
        if len(layers) == 2 and (order := max(layers) - min(layers)) in range(2, MAX_ORDER + 1):
            unit = (-layers[max(layers)] / layers[min(layers)]) ** fmpq(1, int(order))
            scaled = replace(goal.term, {variable(x): variable(x) / unit for x in goal.term.variables})
            rule = Squares(
                equations=(unit - 1, equation), rest=scaled, name="use the equation to make it homogeneous"
            )
            exact = Move(Squares((total(unit**k for k in range(int(order))),), equations=(equation,)))
            return Move(rule, 0, (None, exact, exact))
    return None


@cached
def tidyings(goal: Goal) -> list[Rule]:
    """Multiply out, if some roots cancel."""
    pieces = _pieces(goal.term)
    fewer = len(radicals(*pieces)) < len(radicals(goal.term))
    return [Squares(rest=total(pieces))] if fewer else []


@cached
def _pieces(term: Term) -> list[Term]:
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


def _order(terms: list[Term]) -> int:
    return math.lcm(*[int(power.q) for term in terms for _, power in factors(term)[1]])


@cached
def powerings(goal: Goal) -> list[Rule]:
    """Raise both sides to a power, where that leaves fewer radicals and the claim stays true."""
    pieces, cloud = _pieces(goal.term), cloud_of(goal.domain, names_of(goal))
    order, found = _order(pieces), list[Rule]()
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
    mixed = [p for p, v in values.items() if np.any(v < -noise) and np.any(v > noise) and _order([p]) == 1]
    return found[:2] or [Cases(Fact(piece, False)) for piece in mixed]


@cached
def holders(goal: Goal) -> list[Rule]:
    """Bound a sum of like roots R by the tangents at points L, which share out the other side T.

    With weights l and L = T l/sum(l) that is Hölder's inequality, or Cauchy-Schwarz.
    """
    pieces, cloud = _pieces(goal.term), cloud_of(goal.domain, names_of(goal))
    names, found = names_of(goal), list[Rule]()
    values = {piece: evaluated(piece, cloud) for piece in pieces}
    usable = np.all([np.isfinite(v) for v in values.values()], axis=0)
    if usable.sum() < 30:
        return []
    cloud = {x: v[usable] for x, v in cloud.items()}
    images = [names, *symmetries(goal)]
    for side in (1, -1):
        roots = [p * side for p in pieces if _order([p]) > 1 and np.all(values[p][usable] * side > 0)]
        other = total(roots) - total(pieces) * side
        if len(roots) < 2 or _order(roots) > MAX_ORDER:
            continue
        copies = {image: evaluated(moved(roots[0], names, image), cloud) for image in images}
        heights, whole = np.array([evaluated(root, cloud) for root in roots]), evaluated(other, cloud)
        matches = [[i for i in images if np.allclose(copies[i], row, rtol=1e-7, atol=0)] for row in heights]
        if not all(matches) or not np.all(whole > 0):
            continue
        clouds = [{x: cloud[y] for x, y in zip(names, match[0], strict=True)} for match in matches]
        good = _weights(roots[0], matches[0], clouds, heights / whole, _order(roots), side)
        for weight in itertools.islice(good, MAX_WEIGHTS):
            weights = [moved(weight, names, match[0]) for match in matches]
            found.append(_tangents(roots, weights, other, side, len(pieces) <= len(roots) + 1))
    return found


def _tangents(roots: list[Term], weights: list[Term], other: Term, side: int, single: bool) -> Squares:
    """The points share out the other side if it is a `single` product, and otherwise the bound on the sum."""
    q, shares = _order(roots), [weight / total(weights) for weight in weights]
    n = q + 1 if side > 0 else q
    # The bound on the sum of the roots is mean^(-side/q).
    mean = total(s ** (1 + side * q) * r ** (-side * q) for r, s in zip(roots, shares, strict=True))
    aim = other if single else mean ** fmpq(-side, q)
    facts, parts = [], []
    for index, (root, share) in enumerate(zip(roots, shares, strict=True)):
        # u^n - n u v^(n-1) + (n-1) v^n is (u - v)^2 times a polynomial with positive coefficients.
        u, v = (aim * share, root)[::side]
        facts.append(total((k + 1) * u ** (n - 2 - k) * v**k for k in range(n - 1)) / (q * v ** (n - 1)))
        parts.append((fmpq(1), tuple(int(k == index) for k in range(len(roots))), u - v))
    law = "Cauchy-Schwarz" if (side, q) == (-1, 2) else "Hölder's inequality"
    name = f"bound the sum of roots by {law}, with weights like {shown(weights[0])}"
    if not single:
        return Squares((), tuple(facts), tuple(parts), (), (aim - other) * side, name)
    rest = 1 - other ** (side * q) * mean
    return Squares((q / other,), tuple(fact * q / other for fact in facts), tuple(parts), (), rest, name)


def _weights(
    root: Term, fixing: list[Image], clouds: list[dict[str, Array]], shares: Array, order: int, side: int
) -> Iterator[Term]:
    """The weights for the first root under which the bound suffices at every point, the simplest first."""
    names = fixing[0]
    n = order + 1 if side > 0 else order

    def spread(term: Term) -> Array:
        return np.array([evaluated(term, cloud) for cloud in clouds])

    def slack(weights: Array, at: slice | list[int]) -> Array:
        spend(30 + weights.size // 40)
        with np.errstate(all="ignore"):
            points = weights / weights.sum(axis=-2, keepdims=True)
            u, v = (points, shares[:, at])[::side]
            result: Array = np.nan_to_num(1 - (v * (u / v) ** n).sum(axis=-2), nan=-1)
        return result

    options = []
    for base, power in factors(root)[1]:
        if not np.allclose(rows := spread(base), rows[0]):
            options.append(
                [base**k for k in {0, int(power.floor()), int(power.ceil())} if not k or rows.min() > 0]
            )
    bases = {
        b: spread(b)
        for b in (math.prod(row, start=ONE) for row in itertools.islice(itertools.product(*options), 32))
    }
    families = [([ONE], 1)] + [(_orbits(names, fixing, d), p) for d in ((1,), (0, 1), (2,)) for p in (1, -1)]
    hard = list(range(0, shares.shape[1], shares.shape[1] // 8))
    for _, base, (orbits, power) in sorted(
        (
            (_bulk(base, n, side) + _bulk(total(f[0]) ** f[1], n, side), base, f)
            for base in bases
            for f in families
        ),
        key=lambda entry: entry[0],
    ):
        table, basis = _coefficients(len(orbits)), np.array([spread(orbit) for orbit in orbits])
        while len(table):
            margins = slack(np.tensordot(table, basis[:, :, hard], 1) ** power * bases[base][:, hard], hard)
            table = table[margins.min(axis=1) > -1e-11]
            for row in table[:1]:
                margins = slack(np.tensordot(row, basis, 1) ** power * bases[base], slice(None))
                if margins.min() > -1e-11:
                    yield base * total(orbit * int(c) for c, orbit in zip(row, orbits, strict=True)) ** power
                    table = table[:0]
                hard = [*hard[-24:], int(margins.argmin())]
            table = table[1:]


def _bulk(weight: Term, n: int, side: int) -> float:
    """About how much a weight raises the degree of what is left to prove."""
    return sum(
        float(abs(power))
        * (_degree(base) + len(base.args) / 20)
        * (1 if power * side > 0 else 1.5 if side < 0 else 2)
        for base, power in factors(weight)[1]
    )


def _degree(term: Term) -> float:
    if term.op == "product":
        return sum(_degree(base) * float(power) for base, power in factors(term)[1])
    return max(map(_degree, term.args), default=float(term.op == "variable"))


def _orbits(names: Image, images: list[Image], degrees: tuple[int, ...]) -> list[Term]:
    """The sums of monomials that the images leave as they are."""
    rows = [row for d in degrees for row in itertools.combinations_with_replacement(map(variable, names), d)]
    orbits: list[set[Term]] = []
    for monomial in (math.prod(row, start=ONE) for row in rows):
        orbit = {moved(monomial, names, image) for image in images}
        orbits = [o for o in orbits if not o & orbit] + [orbit.union(*[o for o in orbits if o & orbit])]
    return [total(orbit) for orbit in orbits]


@cached
def _coefficients(count: int) -> Array:
    """Rows of small whole numbers with no common factor, the smallest first."""
    most = max(min(int(MAX_FORMS ** (1 / count)), 24), 2)
    spend(3 * MAX_FORMS)
    rows = itertools.islice(itertools.product(range(most), repeat=count), 2 * MAX_FORMS)
    return np.array(sorted((row for row in rows if math.gcd(*row) == 1), key=sum), dtype=float)
