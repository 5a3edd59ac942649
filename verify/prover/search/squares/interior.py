"""Look for positive definite matrices that meet linear equations, by a primal-dual interior-point method.

It minimises s over matrices X >= 0 for which X - s*I meets the equations, with the HKM direction and
Mehrotra's corrector. It works through the Schur complement, whose order is the number of equations. That is
small here beside the number of unknowns, and each iteration is charged to the budget.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.prover.work import spend

Array = NDArray[np.float64]
FLOPS_PER_STEP = 15_000
MAX_ITERATIONS = 45


class Solution(NamedTuple):
    """The matrices are positive definite if `margin` > 0. If not, the duals show where they are singular."""

    margin: float
    matrices: list[Array]
    duals: list[Array]


def cost(equations: int, orders: list[int]) -> int:
    """The steps that one iteration takes."""
    flops = sum(equations * n * n * (4 * n + equations + 150) for n in orders) + equations**3
    return flops // FLOPS_PER_STEP + 200 * len(orders)


def solve(tensors: list[Array], wanted: Array) -> Solution | None:
    """The sum over the blocks of <tensor[k], matrix> is to be wanted[k]. None if it seems impossible."""
    price = cost(len(wanted), [t.shape[1] for t in tensors])
    spend(2 * price)
    # Orthonormal equations, without those that follow from the others.
    flat = [t.reshape(len(t), -1) for t in tensors]
    values, vectors = np.linalg.eigh(sum(f @ f.T for f in flat))
    keep = values > 1e-12 * values[-1]
    if np.linalg.norm(wanted @ vectors[:, ~keep]) > 1e-7 * np.linalg.norm(wanted):
        return None
    change = (vectors[:, keep] / np.sqrt(values[keep])).T
    b = change @ wanted
    scale = float(np.linalg.norm(b))
    if not scale:
        return None
    blocks = [(change @ f).reshape(-1, *t.shape[1:]) for f, t in zip(flat, tensors, strict=True)]
    found = _iterate(blocks, b / scale, price)
    return found and Solution(found.margin * scale, [x * scale for x in found.matrices], found.duals)


def _iterate(blocks: list[Array], b: Array, price: int) -> Solution | None:
    xs = [np.tensordot(b, a, 1) + 2 * np.eye(a.shape[1]) for a in blocks] + [np.full((1, 1), 2.0)]
    blocks = [*blocks, -_applied(blocks, [np.eye(a.shape[1]) for a in blocks]).reshape(-1, 1, 1)]
    order, y = sum(map(len, xs)), np.zeros(len(b))
    zs = [np.eye(len(x)) / order for x in xs]
    objective = [np.zeros_like(x) for x in xs[:-1]] + [np.ones((1, 1))]
    best = None
    for _ in range(MAX_ITERATIONS):
        spend(price)
        s = float(xs[-1][0, 0])
        matrices = [x - s * np.eye(len(x)) for x in xs[:-1]]
        best = Solution(min(np.linalg.eigvalsh(x)[0] for x in matrices), matrices, zs[:-1])
        gaps = [c - z - np.tensordot(y, a, 1) for c, z, a in zip(objective, zs, blocks, strict=True)]
        error = np.abs(b - _applied(blocks, xs)).max()
        mean = sum(np.vdot(x, z) for x, z in zip(xs, zs, strict=True)) / order
        if best.margin > max(s, 100 * error, 1e-11):
            return best
        if b @ y > max(s / 2, 1e-8) and max(np.abs(gap).max() for gap in gaps) < 1e-3 * s:
            return None
        if mean < 1e-14:
            break
        try:
            xs, y, zs = _advanced(blocks, b, xs, y, zs, gaps, mean)
        except np.linalg.LinAlgError:
            break
    return best._replace(margin=0.0) if best and best.margin > -1e-6 else None


def _applied(blocks: list[Array], xs: list[Array]) -> Array:
    return sum((a.reshape(len(a), -1) @ x.ravel() for a, x in zip(blocks, xs, strict=True)), np.zeros(1))


def _advanced(
    blocks: list[Array], b: Array, xs: list[Array], y: Array, zs: list[Array], gaps: list[Array], mean: float
) -> tuple[list[Array], Array, list[Array]]:
    x_roots = [np.linalg.cholesky(x) for x in xs]
    x_units = [np.linalg.inv(root) for root in x_roots]
    z_units = [np.linalg.inv(np.linalg.cholesky(z)) for z in zs]
    inverses = [unit.T @ unit for unit in z_units]
    schur = np.zeros((len(b), len(b)))
    for a, root, unit in zip(blocks, x_roots, z_units, strict=True):
        rows = (unit @ (a.reshape(-1, len(root)) @ root).reshape(a.shape)).reshape(len(b), -1)
        schur += rows @ rows.T

    def direction(aims: list[Array]) -> tuple[list[Array], Array, list[Array]]:
        """Newton's step towards X Z = aim."""
        pulls = [(aim - x @ gap) @ w for aim, x, gap, w in zip(aims, xs, gaps, inverses, strict=True)]
        dy = np.linalg.solve(schur, b - _applied(blocks, pulls)).astype(float)
        shifts = [(dy @ a.reshape(len(b), -1)).reshape(a.shape[1:]) for a in blocks]
        dxs = [p - x + x @ shift @ w for p, x, shift, w in zip(pulls, xs, shifts, inverses, strict=True)]
        return (
            [(d + d.T) / 2 for d in dxs],
            dy,
            [gap - shift for gap, shift in zip(gaps, shifts, strict=True)],
        )

    def reach(units: list[Array], moves: list[Array]) -> float:
        lowest = min(np.linalg.eigvalsh(u @ move @ u.T)[0] for u, move in zip(units, moves, strict=True))
        return 0.9 / max(-float(lowest), 0.9)

    dxs, _, dzs = direction([0 * x for x in xs])
    centring = max(1 - min(reach(x_units, dxs), reach(z_units, dzs)), 0.2) ** 2
    dxs, dy, dzs = direction(
        [centring * mean * np.eye(len(dx)) - dx @ dz for dx, dz in zip(dxs, dzs, strict=True)]
    )
    primal, dual = reach(x_units, dxs), reach(z_units, dzs)
    xs = [x + primal * dx for x, dx in zip(xs, dxs, strict=True)]
    return xs, y + dual * dy, [z + dual * dz for z, dz in zip(zs, dzs, strict=True)]
