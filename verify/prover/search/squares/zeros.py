"""Points at which equality holds. Every square in a certificate must vanish there, or its weight must."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq, fmpq_poly

from verify.prover.kernel.polynomials import Polynomial
from verify.prover.search.squares.systems import Constraint, System
from verify.prover.work import cached, spend

MAX_LINES = 150
MAX_ZEROS = 40


@dataclass(frozen=True)
class Zero:
    """A point with integer coordinates but one, the `hole`, which is a root of an irreducible polynomial."""

    point: tuple[int, ...]
    hole: int
    minimal: fmpq_poly
    root: float
    idle: tuple[Constraint, ...] = ()  # constraints that are 0 here, yet the target does not grow with them

    def value(self, polynomial: Polynomial) -> fmpq_poly:
        """Exactly, as a polynomial in the root."""
        return _restricted(polynomial, self.point, self.hole) % self.minimal

    def estimate(self, polynomial: Polynomial) -> float:
        return sum(float(c) * self.root**k for k, c in enumerate(self.value(polynomial).coeffs()))

    def rational(self) -> list[fmpq] | None:
        if self.minimal.degree() > 1:
            return None
        root = -self.minimal[0] / self.minimal[1]
        return [root if i == self.hole else fmpq(n) for i, n in enumerate(self.point)]

    def binds(self, weights: tuple[Constraint, ...]) -> bool:
        """Whether a square with these weights must vanish here."""
        vanishing = [w for w in weights if self.value(w.polynomial).is_zero()]
        return not vanishing or (len(vanishing) == 1 and vanishing[0] in self.idle)


def _restricted(polynomial: Polynomial, point: tuple[int, ...], hole: int) -> fmpq_poly:
    spend(12 + len(polynomial) // 3)
    line = polynomial.subs({i: n for i, n in enumerate(point) if i != hole})
    result = fmpq_poly()
    for powers, c in line.terms():
        result[int(powers[hole])] = c
    return result


@cached
def zeros_of(system: System) -> list[Zero] | None:
    """The zeros on some lines through simple points; None if the target is seen to be negative."""
    found: dict[tuple[float, ...], Zero] = {}
    for point, hole in _lines(system):
        target = _restricted(system.target, point, hole)
        equations = [h for h in (_restricted(h, point, hole) for h in system.equations) if not h.is_zero()]
        source = equations[0] if equations else target
        spend(30 + 10 * source.degree())
        pieces = [piece for piece, _ in source.factor()[1]] if not source.is_zero() else []
        for piece in pieces + [fmpq_poly([-n, 1]) for n in range(3 * (not equations))]:
            if piece.degree() > 4 or any(not (h % piece).is_zero() for h in equations):
                continue
            height = target % piece
            if not height.is_zero() and (piece.degree() > 1 or height[0] > 0):
                continue
            for root in np.roots([float(c) for c in reversed(piece.coeffs())]):
                zero = Zero(point, hole, piece, float(root.real))
                place = [zero.root if i == hole else n for i, n in enumerate(point)]
                if abs(root.imag) > 1e-9 or not any(place):
                    continue
                key = tuple(round(x / max(map(abs, place)), 9) for x in place)
                if key in found:
                    continue
                margins = [zero.estimate(c.polynomial) for c in system.constraints]
                if min(margins, default=0) < 0:
                    continue
                if height.is_zero():
                    found[key] = zero
                elif min(margins, default=1) > 0:
                    return None
    return [replace(zero, idle=_idle(system, zero)) for zero in list(found.values())[:MAX_ZEROS]]


def _lines(system: System) -> Iterator[tuple[tuple[int, ...], int]]:
    size = len(system.meanings)
    marks: list[tuple[int, ...]] = [(0, 1, 2) if i in system.signs else (0, 1, -1) for i in range(size)]
    if size > 4:
        marks = [row[:2] for row in marks]
    lines = [
        (point, hole)
        for hole in reversed(range(size))
        for point in itertools.product(*marks[:hole], (0,), *marks[hole + 1 :])
        if math.gcd(*point) == 1
    ]
    lines.sort(key=lambda line: (len(set(line[0][: line[1]] + line[0][line[1] + 1 :])), max(line[0])))
    return itertools.islice(lines, MAX_LINES)


def _idle(system: System, zero: Zero) -> tuple[Constraint, ...]:
    """The constraints whose Lagrange multipliers are 0."""
    active = [c for c in (*system.signs.values(), *system.others) if zero.value(c.polynomial).is_zero()]
    if not active:
        return ()
    polynomials = [system.target, *[c.polynomial for c in active], *system.equations]
    slope, *normals = np.array(
        [[zero.estimate(p.derivative(i)) for i in range(len(zero.point))] for p in polynomials]
    )
    prices, _, rank, _ = np.linalg.lstsq(np.transpose(normals), slope)
    small = 1e-10 * np.abs(slope).max()
    return tuple(
        c for c, price in zip(active, prices, strict=False) if abs(price) <= small and rank == len(normals)
    )
