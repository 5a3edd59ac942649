"""Certificates that square little: positive coefficients, and the AM-GM inequality of two monomials."""

import itertools
import math
import time
from collections.abc import Iterator

import numpy as np
from flint import fmpq

from verify.prover.kernel.polynomials import Polynomial
from verify.prover.kernel.quotients import remainder
from verify.prover.search.plans import Move
from verify.prover.search.squares.systems import Constraint, Exponents, Summand, System, exponents
from verify.prover.work import cached, deadline, spend

MAX_NEGATIVES = 200
MAX_PAIRS = 12
MAX_PIVOTS = 2000


@cached
def by_coefficients(system: System) -> Move | None:
    """Each monomial is a product of constraints, times a square; perhaps after dividing by a constraint."""
    for target in [system.target, remainder(system.target, system.equations)][: 1 + bool(system.equations)]:
        if move := _finished(system, target, []):
            return move
    for constraint in system.others:
        spend(len(system.target) * len(constraint.polynomial))
        share, left = divmod(system.target, constraint.polynomial)
        if system.plain(left) and system.plain(share):
            return _finished(system, left, _monomials(system, share, constraint))
    return None


def _finished(system: System, left: Polynomial, summands: list[Summand]) -> Move | None:
    if not system.plain(left):
        return None
    for weights in system.positives(system.degree) if system.strict and not left.is_zero() else ():
        product = system.product(weights)
        if system.plain(product) and (share := min(left[m] / c for m, c in product.terms())) > 0:
            summands, left = [*summands, Summand(share, weights, system.one)], left - share * product
            break
    return system.step(summands + _monomials(system, left))


def _monomials(system: System, polynomial: Polynomial, *weights: Constraint) -> list[Summand]:
    spend(20 * len(polynomial))
    summands = []
    for powers, coefficient in polynomial.terms():
        root = polynomial.context().term(
            exp_vec=[0 if i in system.signs else n // 2 for i, n in enumerate(powers)]
        )
        summands.append(Summand(coefficient, (*weights, *_weights(system, powers)), root))
    return summands


def _weights(system: System, powers: Exponents) -> tuple[Constraint, ...]:
    return tuple(c for i, c in system.signs.items() for _ in range(powers[i]))


@cached
def by_means(system: System) -> Move | None:
    """Cover each negative monomial by pairs whose geometric mean it is. A linear program shares them out."""
    terms = {exponents(m): float(c) for m, c in system.target.terms()}
    negative = [m for m, c in terms.items() if c < 0]
    if len(system.signs) < len(system.meanings) or not 0 < len(negative) <= MAX_NEGATIVES:
        return None
    pairs = {middle: list(_pairs(terms, middle)) for middle in negative}
    if not all(pairs.values()):
        return None
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    # Each column is r*x^first + x^second/r - 2*x^middle, in units of the middle's coefficient.
    columns = [
        (first, second, middle, _rounded(math.sqrt(abs(terms[first] / terms[second])) * tilt, 4))
        for middle, found in pairs.items()
        for first, second in found
        if 1e-4 < abs(terms[first] / terms[middle] * terms[second] / terms[middle]) < 1e12
        for tilt in (0.5, 1, 2)
    ]
    if not columns:
        return None
    rows = {m: k for k, m in enumerate(dict.fromkeys(m for column in columns for m in column[:3]))}
    entries = [
        (amount * abs(terms[middle] / terms[m]), rows[m], k)
        for k, (first, second, middle, ratio) in enumerate(columns)
        for m, amount in ((first, float(ratio)), (second, 1 / float(ratio)), (middle, -2))
    ] + [(1, row, len(columns)) for row in rows.values()]  # the last unknown is the margin
    amounts, *places = zip(*entries, strict=True)
    spend(5000 + 40 * len(columns))
    end = deadline() or math.inf
    answer = linprog(
        [0] * len(columns) + [-1],
        coo_array((amounts, places)),
        np.sign([terms[m] for m in rows]),
        bounds=[(0, None)] * len(columns) + [(0, 0.01)],
        method="highs-ds",
        options={"maxiter": MAX_PIVOTS, "presolve": False, "time_limit": max(end - time.monotonic(), 0.01)},
    )
    spend(answer.nit * (50 + len(columns) // 20))
    if not answer.success or answer.x[-1] < 1e-6:
        return None
    summands, left, context = [], system.target, system.target.context()
    for (first, second, middle, ratio), amount in zip(columns, answer.x, strict=False):
        if amount > 0:
            common = tuple(map(min, first, second))
            u, v = (
                context.term(exp_vec=[(n - k) // 2 for n, k in zip(m, common, strict=True)])
                for m in (first, second)
            )
            share = _rounded(amount * -terms[middle], 3 - int(math.log2(answer.x[-1]))) / ratio
            summands.append(Summand(share, _weights(system, common), u * ratio - v))
            left -= context.term(share, common) * summands[-1].root ** 2
            spend(30 + len(left) // 10)
    return _finished(system, left, summands)


def _pairs(terms: dict[Exponents, float], middle: Exponents) -> Iterator[tuple[Exponents, Exponents]]:
    """The nearest pairs of monomials that have this one halfway between them."""
    spend(len(terms) // 4)
    table = _table(tuple(terms))
    steps = table - middle
    near = np.flatnonzero((steps <= middle).all(axis=1))
    ranked = near[np.argsort(np.abs(steps[near]).sum(axis=1), kind="stable")][: 20 * MAX_PAIRS]
    spend(len(ranked))
    found = zip(
        map(tuple, table[ranked].tolist()), map(tuple, (middle - steps[ranked]).tolist()), strict=True
    )
    return itertools.islice(((a, b) for a, b in found if a > b and b in terms), MAX_PAIRS)


@cached
def _table(monomials: tuple[Exponents, ...]) -> np.ndarray:
    return np.array(monomials)


def _rounded(x: float, bits: int) -> fmpq:
    fraction, exponent = math.frexp(x)
    return round(fraction * 2**bits) * fmpq(2) ** (exponent - bits)
