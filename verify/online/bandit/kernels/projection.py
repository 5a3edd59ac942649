"""The nearest point of a body, and projected gradient descent."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.online.arrays import Floats
from verify.online.bandit.kernels.held import Held
from verify.online.bandit.kernels.newton import COARSEST, MOST_STEPS
from verify.online.bandit.kernels.vectors import add, back_substitute, combine, dot, kernel, products, scale

_ROUNDING = 2.0**-50


class BodyShape(NamedTuple):
    """A body in coordinates z, whose origin is its centre.

    If `block` is 0 it is {z : z @ normals <= 1}, and z stands for the point centre + z @ frame. Otherwise
    each `block` coordinates lie in a ball of `radii`, and z stands for centre + z * frame[0].
    """

    block: int
    radii: Floats
    normals: Floats
    centre: Floats
    frame: Floats

    def points(self, z: Floats) -> Floats:
        return self.centre + (z * self.frame[0] if self.block else z @ self.frame)


class ActiveSet(NamedTuple):
    """Room for a projection: the constraints that are tight, their multipliers, and a QR factorisation."""

    members: NDArray[np.int64]
    multipliers: Floats
    basis: Floats
    triangle: Floats
    shares: Floats
    heights: Floats
    lengths: Floats

    @classmethod
    def empty(cls, normals: Floats) -> "ActiveSet":
        n, m = normals.shape
        room = n + 1
        return cls(
            np.zeros(room, np.int64),
            np.zeros(room),
            np.zeros((room, n)),
            np.zeros((room, room)),
            np.zeros(room),
            np.zeros(m),
            np.linalg.norm(normals, axis=0),
        )


@kernel
def _orthogonalise(normals: Floats, active: ActiveSet, k: int) -> float:
    """Extend the factorisation of the first k members by the next; return the length of its new part."""
    basis, triangle = active.basis, active.triangle
    for j in range(normals.shape[0]):
        basis[k, j] = normals[j, active.members[k]]
    for j in range(k):
        triangle[j, k] = 0.0
    for _ in range(2):  # once leaves nearly parallel normals far from orthogonal
        for j in range(k):
            overlap = dot(basis[j], basis[k])
            triangle[j, k] += overlap
            add(basis[k], -overlap, basis[j])
    length = math.sqrt(dot(basis[k], basis[k]))
    if k == normals.shape[0] or length < 1e-11 * active.lengths[active.members[k]]:
        length = 0.0
    triangle[k, k] = length
    scale(basis[k], 1.0 / length if length else 0.0)
    return length


@kernel
def _tighten(normals: Floats, z: Floats, active: ActiveSet, k: int, excess: float) -> int:
    """Make the violated constraint members[k] tight, releasing others as needed; return how many are."""
    members, multipliers, shares = active.members, active.multipliers, active.shares
    multipliers[k] = 0.0
    while True:
        length = _orthogonalise(normals, active, k)
        for j in range(k):
            shares[j] = active.triangle[j, k]
        back_substitute(active.triangle, shares, k)
        stride, released = excess / length**2 if length else math.inf, -1
        for j in range(k):
            if shares[j] > 0.0 and multipliers[j] < stride * shares[j]:
                stride, released = multipliers[j] / shares[j], j
        if stride == math.inf:
            return -1
        add(z, -stride * length, active.basis[k])
        add(multipliers[:k], -stride, shares)
        multipliers[k] += stride
        if released < 0:
            return k + 1
        excess -= stride * length**2
        k -= 1
        for j in range(released, k + 1):
            members[j], multipliers[j] = members[j + 1], multipliers[j + 1]
        for j in range(released, k):
            _orthogonalise(normals, active, j)


@kernel
def project(normals: Floats, z: Floats, active: ActiveSet) -> bool:
    """Move z to the nearest point of the polytope: Goldfarb and Idnani's finite dual method."""
    heights, lengths = active.heights, active.lengths
    noise, k = _ROUNDING * z.size * math.sqrt(dot(z, z)), 0
    for _ in range(MOST_STEPS + 10 * heights.size):
        combine(z, normals, heights)
        gauge = 1.0
        for i in range(heights.size):
            gauge = max(gauge, heights[i])
            if noise * lengths[i] > COARSEST:
                return False
        for j in range(k):
            heights[active.members[j]] = 1.0
        worst, distance = -1, noise
        for i in range(heights.size):
            if heights[i] - 1.0 > distance * lengths[i]:
                worst, distance = i, (heights[i] - 1.0) / lengths[i]
        if worst < 0:
            scale(z, 1.0 / gauge)  # what rounding left outside
            return True
        active.members[k] = worst
        k = _tighten(normals, z, active, k, heights[worst] - 1.0)
        if k < 0:
            break
    return False


@kernel
def place(shape: BodyShape, z: Floats, point: Floats) -> None:
    """Write the point that z stands for."""
    if shape.block:
        for j in range(z.size):
            point[j] = shape.centre[j] + z[j] * shape.frame[0, j]
    else:
        combine(z, shape.frame, point)
        add(point, 1.0, shape.centre)


@kernel
def project_on(shape: BodyShape, z: Floats, active: ActiveSet) -> bool:
    if not shape.block:
        return project(shape.normals, z, active)
    for ball in range(shape.radii.size):
        part = z[ball * shape.block : (ball + 1) * shape.block]
        square = dot(part, part)
        if not square < math.inf:
            return False
        if square > shape.radii[ball] ** 2:
            scale(part, shape.radii[ball] / math.sqrt(square))
    return True


@kernel
def descend(held: Held, gradients: Floats, plays: Floats) -> bool:
    """A projected step from z for each gradient. Each row of `plays` gets the point after that step."""
    shape, active, eta, z, step = held.records
    for t in range(len(gradients)):
        if shape.block:
            add(z, -eta, gradients[t])
        else:
            products(shape.frame, gradients[t], step)
            add(z, -eta, step)
        if not project_on(shape, z, active):
            return False
        place(shape, z, plays[t])
    return True
