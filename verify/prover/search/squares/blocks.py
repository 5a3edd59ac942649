"""Which polynomials may be squared, and with which weights."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from verify.prover.kernel.polynomials import Polynomial
from verify.prover.search.squares.systems import Constraint, Exponents, System, exponents
from verify.prover.search.squares.zeros import Zero
from verify.prover.work import cached, spend


class Block(NamedTuple):
    """The product of the weights, times a sum of squares of combinations of the basis."""

    weights: tuple[Constraint, ...]
    basis: list[Polynomial]
    multiplies: bool = False  # it is part of the multiplier, and not of the sum


def count_of(system: System, degree: int) -> int:
    return math.comb(degree + len(system.meanings) - 1, len(system.meanings) - 1)


@cached
def monomials_of(system: System, degree: int) -> list[Exponents]:
    """Those that the equations do not reduce."""
    size, leads = len(system.meanings), [exponents(h.monomial(0)) for h in system.equations]
    spend(count_of(system, degree) * (4 + 2 * len(leads)))
    rows = itertools.combinations_with_replacement(range(size), degree)
    found = [tuple(map(row.count, range(size))) for row in rows]
    return [m for m in found if not any(all(map(int.__ge__, m, lead)) for lead in leads)]


def _weights(system: System, degree: int) -> Iterator[tuple[tuple[Constraint, ...], int]]:
    """Products of constraints, each with the degree of what is squared beside it."""
    signs, others = list(system.signs.values()), system.others
    for count in range(3 if len(others) < 5 else 2):
        for first in itertools.combinations(others, count):
            for size in range(len(signs) + 1 if len(signs) < 6 else 4 - count):
                for weights in ((*first, *second) for second in itertools.combinations(signs, size)):
                    half, odd = divmod(degree - sum(w.degree for w in weights), 2)
                    if half >= 0 and not odd:
                        yield weights, half


@cached
def blocks_of(system: System, extra: int) -> list[Block]:
    degree, context = system.degree + extra, system.target.context()

    def blocks(degree: int, strict: bool) -> dict[tuple[Constraint, ...], list[Exponents]]:
        constant = monomials_of(system, 0)
        found = dict.fromkeys(system.positives(degree) if strict else (), constant)
        return found | {weights: monomials_of(system, half) for weights, half in _weights(system, degree)}

    squares, multiplier = blocks(degree, system.strict), blocks(extra, True) if extra else {}
    if not system.others and not system.equations:
        squares = _within_reach(system, squares, extra)
    return [
        Block(weights, [context.term(exp_vec=m) for m in basis], multiplies)
        for multiplies, group in ((False, squares), (True, multiplier))
        for weights, basis in group.items()
        if basis
    ]


def _within_reach(
    system: System, bases: dict[tuple[Constraint, ...], list[Exponents]], extra: int
) -> dict[tuple[Constraint, ...], list[Exponents]]:
    """Drop each monomial whose square nothing could cancel. What stays lies in the Newton polytope."""
    radix = (system.degree + extra + 1) ** np.arange(len(system.meanings), dtype=np.int64)

    def codes(monomials: list[Exponents]) -> np.ndarray:
        return np.array(monomials, dtype=np.int64).reshape(-1, len(radix)) @ radix

    support = np.add.outer(
        codes(list(map(exponents, system.target.monoms()))), codes(monomials_of(system, extra))
    )
    shifts = {weights: codes(list(map(exponents, system.product(weights).monoms()))) for weights in bases}
    live = {weights: codes(basis) for weights, basis in bases.items()}
    while True:
        spend(sum(40 + len(c) ** 2 // 40 for c in live.values()))
        crosses = [np.add.outer(c, c)[np.triu_indices(len(c), 1)] + shifts[w][0] for w, c in live.items()]
        reach = np.unique(np.concatenate([support.ravel(), *crosses]))
        kept = {w: c[np.isin(np.add.outer(2 * c, shifts[w]), reach).all(axis=1)] for w, c in live.items()}
        if all(len(kept[w]) == len(live[w]) for w in live):
            return {w: list(itertools.compress(bases[w], np.isin(codes(bases[w]), live[w]))) for w in bases}
        live = kept


def vanishing(block: Block, zeros: list[Zero]) -> Block:
    rows = []
    for zero in () if block.multiplies else zeros:
        if zero.binds(block.weights):
            values = [zero.value(q) for q in block.basis]
            rows += [[value[k] for value in values] for k in range(zero.minimal.degree())]
    if not rows:
        return block
    echelon, rank = fmpq_mat(rows).rref()
    return orthogonal(
        block, {next(j for j, c in enumerate(row) if c): row for row in echelon.tolist()[:rank]}
    )


def orthogonal(block: Block, rows: dict[int, list[fmpq]]) -> Block:
    """The combinations that the rows take to 0. Each row is 1 at its key, and 0 at the other keys."""
    spend(len(rows) * len(block.basis))
    basis = [
        q - sum(row[j] * block.basis[pivot] for pivot, row in rows.items() if row[j])
        for j, q in enumerate(block.basis)
        if j not in rows
    ]
    return block._replace(basis=basis)
