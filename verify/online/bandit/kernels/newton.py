"""Newton's method on the logarithmic barrier of a polytope."""

import math
from typing import NamedTuple

import numpy as np

from verify.online.arrays import Floats
from verify.online.bandit.kernels.vectors import add, back_substitute, combine, dot, kernel, products, scale

DECREMENT = 1e-8
"""A barrier's minimiser is computed to this Newton decrement, unless floats cannot place it so finely."""

COARSEST = 1e-3  # the local error beyond which rounding is reported and not tolerated
MOST_STEPS = 5000


class Newton(NamedTuple):
    """The normals over their slacks at the current point, as factor.T @ basis, and room for a step."""

    factor: Floats  # upper triangular, and factor.T @ factor is the Hessian
    basis: Floats  # its rows are orthonormal
    weights: Floats  # the inverse slacks
    vectors: Floats

    @classmethod
    def at_origin(cls, normals: Floats) -> "Newton":
        n, m = normals.shape
        newton = cls(np.zeros((n, n)), np.zeros((n, m)), np.zeros(m), np.zeros((3, n)))
        factorise(normals, np.zeros(n), newton)
        return newton


@kernel
def factorise(normals: Floats, z: Floats, newton: Newton) -> None:
    """Gram-Schmidt on the normals over their slacks. Cholesky would square their condition number."""
    factor, basis, weights, _ = newton
    n, m = normals.shape
    combine(z, normals, weights)
    for i in range(m):
        weights[i] = 1.0 / (1.0 - weights[i])
    for j in range(n):
        for i in range(m):
            basis[j, i] = normals[j, i] * weights[i]
    for j in range(n):
        row = basis[j]
        factor[j, j] = math.sqrt(dot(row, row))
        scale(row, 1.0 / factor[j, j])
        products(basis[j + 1 :], row, factor[j, j + 1 :])
        for k in range(j + 1, n):
            add(basis[k], -factor[j, k], row)


@kernel
def _refine(newton: Newton, length: float) -> None:
    """Correct a full step with the old Hessian, which is the identity in the coordinates of `basis`.

    Each correction is at most a quarter of the last, so the step stays in the Dikin ellipsoid.
    """
    _, basis, shares, vectors = newton
    gradient, step, residual = vectors[0], vectors[1], vectors[2]
    while length > DECREMENT:
        combine(step, basis, shares)
        for i in range(shares.size):
            shares[i] /= 1.0 - shares[i]
        products(basis, shares, residual)
        add(residual, 1.0, gradient)
        allowed, length = length / 4, math.sqrt(dot(residual, residual))
        if not length <= allowed:
            return
        add(step, -1.0, residual)


@kernel
def recentre(normals: Floats, slope: Floats, z: Floats, newton: Newton) -> float:
    """Move z to the minimiser of slope @ z + barrier(z), and return the Newton decrement that is left.

    `newton` is the factorisation at z, before and after.
    """
    factor, gradient, step = newton.factor, newton.vectors[0], newton.vectors[1]
    decrement = math.inf
    for _ in range(MOST_STEPS):
        products(normals, newton.weights, gradient)
        add(gradient, 1.0, slope)
        for j in range(z.size):
            gradient[j] /= factor[j, j]
            add(gradient[j + 1 :], -gradient[j], factor[j, j + 1 :])
        last, decrement = decrement, math.sqrt(dot(gradient, gradient))
        # So near the minimiser a step squares the decrement. Only rounding can keep it from halving.
        if not decrement > DECREMENT or last / 2 < decrement < COARSEST:
            break
        for j in range(z.size):
            step[j] = -gradient[j]
        if decrement > 0.5:
            scale(step, 1.0 / (1.0 + decrement))
        else:
            _refine(newton, decrement)
        back_substitute(factor, step, z.size)
        add(z, 1.0, step)
        factorise(normals, z, newton)
    for weight in newton.weights:
        if not weight > 0.0:
            return math.inf
    return decrement
