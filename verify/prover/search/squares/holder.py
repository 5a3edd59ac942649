"""Hölder's inequality for a sum of like roots, with weights that are chosen at sample points."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from flint import fmpq

from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Rule
from verify.prover.kernel.squares import Squares
from verify.prover.kernel.terms import (
    ONE,
    Term,
    factors,
    total,
    variable,
)
from verify.prover.printing import shown
from verify.prover.search.squares.interior import Array
from verify.prover.search.squares.points import cloud_of, evaluated
from verify.prover.search.squares.radicals import MAX_ORDER, degree_of, order_of, pieces_of
from verify.prover.search.squares.symmetry import Image, moved, names_of, symmetries
from verify.prover.work import cached, spend

MAX_FORMS = 800
MAX_WEIGHTS = 3


@cached
def holders(goal: Goal) -> list[Rule]:
    """Bound a sum of like roots R by the tangents at points L, which share out the other side T.

    With weights l and L = T l/sum(l) that is Hölder's inequality, or Cauchy-Schwarz.
    """
    pieces, cloud = pieces_of(goal.term), cloud_of(goal.domain, names_of(goal))
    names, found = names_of(goal), list[Rule]()
    values = {piece: evaluated(piece, cloud) for piece in pieces}
    usable = np.all([np.isfinite(v) for v in values.values()], axis=0)
    if usable.sum() < 30:
        return []
    cloud = {x: v[usable] for x, v in cloud.items()}
    images = [names, *symmetries(goal)]
    for side in (1, -1):
        roots = [p * side for p in pieces if order_of([p]) > 1 and np.all(values[p][usable] * side > 0)]
        other = total(roots) - total(pieces) * side
        if len(roots) < 2 or order_of(roots) > MAX_ORDER:
            continue
        copies = {image: evaluated(moved(roots[0], names, image), cloud) for image in images}
        heights, whole = np.array([evaluated(root, cloud) for root in roots]), evaluated(other, cloud)
        matches = [[i for i in images if np.allclose(copies[i], row, rtol=1e-7, atol=0)] for row in heights]
        if not all(matches) or not np.all(whole > 0):
            continue
        clouds = [{x: cloud[y] for x, y in zip(names, match[0], strict=True)} for match in matches]
        good = _weights(roots[0], matches[0], clouds, heights / whole, order_of(roots), side)
        for weight in itertools.islice(good, MAX_WEIGHTS):
            weights = [moved(weight, names, match[0]) for match in matches]
            found.append(_tangents(roots, weights, other, side, len(pieces) <= len(roots) + 1))
    return found


def _tangents(roots: list[Term], weights: list[Term], other: Term, side: int, single: bool) -> Squares:
    """The points share out the other side if it is a `single` product, and otherwise the bound on the sum."""
    q, shares = order_of(roots), [weight / total(weights) for weight in weights]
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
        * (degree_of(base) + len(base.args) / 20)
        * (1 if power * side > 0 else 1.5 if side < 0 else 2)
        for base, power in factors(weight)[1]
    )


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
