"""Sums of squares with weights: solve for their Gram matrices in floats, and round these exactly."""

import itertools
import math

import numpy as np
from flint import fmpq, fmpq_mat

from verify.prover.kernel.polynomials import Polynomial
from verify.prover.kernel.quotients import remainder
from verify.prover.search.plans import Move
from verify.prover.search.solving import simplest
from verify.prover.search.squares import interior
from verify.prover.search.squares.blocks import (
    Block,
    blocks_of,
    count_of,
    monomials_of,
    orthogonal,
    vanishing,
)
from verify.prover.search.squares.interior import Array
from verify.prover.search.squares.systems import Exponents, Summand, System, exponents
from verify.prover.search.squares.zeros import zeros_of
from verify.prover.work import cached, spend

MAX_MONOMIALS = 700
MAX_REDUCTIONS = 5


@cached
def price(system: System, extra: int) -> float:
    """About how many steps `by_squares` takes."""
    if count_of(system, system.degree + extra) > MAX_MONOMIALS:
        return math.inf
    orders = [len(block.basis) for block in blocks_of(system, extra)]
    rows = len(monomials_of(system, system.degree + extra))
    rows = rows if system.equations or system.others else min(rows, sum(orders))
    return 20 * interior.cost(rows, orders) + 30 * sum(n * n for n in orders) if orders else math.inf


@cached
def by_squares(system: System, extra: int) -> Move | None:
    """Write the target, times a positive polynomial of degree `extra`, as a sum of weighted squares."""
    if (zeros := zeros_of(system)) is None:
        return None
    blocks = [vanishing(block, zeros) for block in blocks_of(system, extra)]
    for _ in range(MAX_REDUCTIONS):
        blocks = [block for block in blocks if block.basis]
        if all(block.multiplies for block in blocks) or (extra and not any(b.multiplies for b in blocks)):
            return None
        program = _Program(system, blocks, extra)
        solution = interior.solve(program.tensors, program.wanted)
        if solution is None:
            return None
        if solution.margin > 0:
            return program.rounded(solution)
        blocks = program.narrowed(solution.duals)
    return None


class _Program:
    """The equations between coefficients, scaled so that the numbers in them are near 1."""

    def __init__(self, system: System, blocks: list[Block], extra: int) -> None:
        self.system, self.blocks, self.extra = system, blocks, extra
        self.target = remainder(system.target, system.equations) * int(not extra)
        self.fronts = [system.product(b.weights) * (-system.target if b.multiplies else 1) for b in blocks]
        self.rows = {m: k for k, m in enumerate(map(exponents, self.target.monoms()))}
        entries = [self._entries(index) for index in range(len(blocks))]
        sizes = _sizes(system, list(self.rows))
        self.wanted = np.zeros(len(sizes) + 1)  # the last equation fixes the scale of the multiplier
        self.wanted[: len(self.target)] = [float(c) for c in self.target.coeffs()] / sizes[: len(self.target)]
        self.wanted[-1] = float(extra > 0)
        self.tensors, self.scales = list[Array](), list[Array]()
        for block, (k, i, j, values) in zip(blocks, entries, strict=True):
            tensor = np.zeros((len(self.wanted), len(block.basis), len(block.basis)))
            tensor[k, i, j] = tensor[k, j, i] = values / sizes[k]
            heights = np.abs(np.diagonal(tensor, axis1=1, axis2=2)).max(axis=0)
            scale = 2.0 ** -np.round(np.log2(np.where(heights > 0, heights, 1)) / 2)
            tensor *= np.outer(scale, scale)
            tensor[-1] = np.eye(len(scale)) * block.multiplies
            self.tensors.append(tensor)
            self.scales.append(scale)

    def _column(self, index: int, i: int, j: int) -> Polynomial:
        basis = self.blocks[index].basis
        column = self.fronts[index] * basis[i] * basis[j]
        for equation in self.system.equations:
            column %= equation
        spend(5 + 3 * len(column))
        return column

    def _entries(self, index: int) -> tuple[np.ndarray, ...]:
        found = [
            (self.rows.setdefault(exponents(m), len(self.rows)), i, j, float(c))
            for i, j in itertools.combinations_with_replacement(range(len(self.blocks[index].basis)), 2)
            for m, c in self._column(index, i, j).terms()
        ]
        table = np.array(found).reshape(-1, 4).T
        return *table[:3].astype(int), table[3]

    def narrowed(self, duals: list[Array]) -> list[Block]:
        """The blocks without the directions in which every solution is singular."""
        spectra = [np.linalg.eigh(dual) for dual in duals]
        heights = np.sort(np.concatenate([values for values, _ in spectra]))[::-1]
        heights = np.maximum(np.append(heights, 0), 1e-7 * heights[0])
        floor = heights[np.argmax(heights[:-1] / heights[1:])]
        return [
            orthogonal(block, _recognised(vectors[:, values >= floor].T, scale))
            for block, (values, vectors), scale in zip(self.blocks, spectra, self.scales, strict=True)
        ]

    def rounded(self, solution: interior.Solution) -> Move | None:
        """Round every entry, and correct as many as there are equations, so that these hold exactly."""
        from scipy.linalg import qr

        places = [
            (b, *p)
            for b, s in enumerate(self.scales)
            for p in itertools.combinations_with_replacement(range(len(s)), 2)
        ]
        table = np.hstack([t[:-1, *np.triu_indices(t.shape[1])] for t in self.tensors])
        spend(len(table) ** 2 * len(places) // 1500)
        triangle, order = qr(table, mode="r", pivoting=True)
        pivots = np.abs(np.diagonal(triangle))
        chosen = [places[k] for k in order[: np.sum(pivots > 1e-10 * pivots[0])]]
        coarse = math.floor(math.log2(solution.margin))
        for unit in (coarse + 1, coarse - 2, coarse - 6, coarse - 14)[2 * (len(places) > 200) :]:
            grams = [
                _exactly(np.round(matrix / 2.0**unit) * 2.0**unit * np.outer(scale, scale))
                for matrix, scale in zip(solution.matrices, self.scales, strict=True)
            ]
            if not self._correct(grams, chosen):
                return None
            sums = [_squares(block, gram) for block, gram in zip(self.blocks, grams, strict=True)]
            if all(found is not None for found in sums):
                sides = [
                    [
                        s
                        for block, found in zip(self.blocks, sums, strict=True)
                        if block.multiplies == side
                        for s in found or ()
                    ]
                    for side in (False, True)
                ]
                return self.system.step(sides[0], sides[1] if self.extra else None)
        return None

    def _correct(self, grams: list[fmpq_mat], chosen: list[tuple[int, int, int]]) -> bool:
        error = self.target
        for front, block, gram in zip(self.fronts, self.blocks, grams, strict=True):
            spend(5 * len(block.basis) ** 2)
            error -= front * sum(
                q * _combined(row, block.basis) for q, row in zip(block.basis, gram.tolist(), strict=True)
            )
        columns = [*[self._column(*place) for place in chosen], remainder(error, self.system.equations)]
        table = fmpq_mat(len(self.rows), len(columns))
        for k, column in enumerate(columns):
            for m, c in column.terms():
                if (row := self.rows.get(exponents(m))) is None:
                    return False
                table[row, k] = c
        spend(len(self.rows) * len(columns) ** 2 // 100)
        echelon, rank = table.rref()
        if rank != len(chosen) or (rank and not echelon[rank - 1, rank - 1]):
            return False
        for k, (index, i, j) in enumerate(chosen):
            grams[index][i, j] += echelon[k, rank] / 2
            grams[index][j, i] += echelon[k, rank] / 2
        return True


def _sizes(system: System, monomials: list[Exponents]) -> Array:
    """How large each coefficient should be: as in the power of a linear form that is most like the target."""

    def counts(rows: list[Exponents]) -> Array:
        return np.array([math.lgamma(sum(m) + 1) - sum(math.lgamma(n + 1) for n in m) for m in rows])

    known = list(map(exponents, system.target.monoms()))
    heights = np.log([abs(float(c)) for c in system.target.coeffs()]) - counts(known)
    centred = np.array(known) - np.mean(known, axis=0)
    slopes = np.linalg.solve(centred.T @ centred + np.eye(centred.shape[1]), centred.T @ heights)
    sizes: Array = np.exp(
        counts(monomials) + heights.mean() + (np.array(monomials) - np.mean(known, axis=0)) @ slopes
    )
    return sizes


def _recognised(rows: Array, scale: Array) -> dict[int, list[fmpq]]:
    """The rows in echelon form, without their scale, and with each entry taken for a simple fraction."""
    rows, pivots = rows.copy(), []
    for k in range(len(rows)):
        pivots.append(pivot := int(np.argmax(np.abs(rows[k]))))
        unit = rows[k] / rows[k, pivot]
        rows -= np.outer(rows[:, pivot], unit)
        rows[k] = unit
    spend(10 * rows.size)
    rows[np.abs(rows) < 0.01] = 0
    return {
        pivot: [
            simplest(_fraction((x - 3e-4) * f), _fraction((x + 3e-4) * f))
            for x, f in zip(row, scale[pivot] / scale, strict=True)
        ]
        for pivot, row in zip(pivots, rows, strict=True)
    }


def _fraction(x: float) -> fmpq:
    return fmpq(*float(x).as_integer_ratio())


def _exactly(matrix: Array) -> fmpq_mat:
    return fmpq_mat(
        [[_fraction(matrix[min(i, j), max(i, j)]) for j in range(len(matrix))] for i in range(len(matrix))]
    )


def _combined(row: list[fmpq], basis: list[Polynomial]) -> Polynomial:
    return sum((c * q for c, q in zip(row, basis, strict=True) if c), basis[0] * 0)


def _squares(block: Block, gram: fmpq_mat) -> list[Summand] | None:
    """Complete the squares one by one; None if the matrix is not positive semidefinite."""
    size, found = gram.nrows(), []
    for k in range(size):
        row = [gram[k, j] for j in range(size)]
        spend(10 * size + (size - k) ** 2 * (20 + row[k].height_bits()) // 100)
        if row[k] > 0:
            gram = gram - fmpq_mat(size, 1, row) * fmpq_mat(1, size, [c / row[k] for c in row])
            root = _combined(row, block.basis)
            unit = fmpq(0)
            for c in root.coeffs():
                unit = unit.gcd(c)
            found.append(Summand(unit**2 / row[k], block.weights, root / unit))
        elif any(row):
            return None
    return found
