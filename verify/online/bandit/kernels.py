"""Everything compiled: Newton's method on a barrier, projection, and a round of FKM or SCRiBLe.

It is one file because Numba's cache does not notice a change to a helper in another.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.compiled import compiler
from verify.online.arrays import Floats

DECREMENT = 1e-8
"""A barrier's minimiser is computed to this Newton decrement, unless floats cannot place it so finely."""

_COARSEST = 1e-3  # the local error beyond which rounding is reported and not tolerated
_MOST_STEPS = 5000
_ROUNDING = 2.0**-50


# Unlike the full-information kernels, these may reorder sums, which lets dot products use SIMD.
kernel = compiler(nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


class Shape(NamedTuple):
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


class Network(NamedTuple):
    """A DAG from node 0 to its last node. Node v's arcs are those from `first[v]` to `first[v + 1]`."""

    first: NDArray[np.int64]
    edges: NDArray[np.int64]
    heads: NDArray[np.int64]


class State(NamedTuple):
    """A row for each replica."""

    points: Floats  # x_t
    sums: Floats  # SCRiBLe: eta times the sum of the estimates
    directions: Floats  # the estimate is the loss times this
    plays: Floats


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
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@kernel
def add(total: Floats, weight: float, term: Floats) -> None:
    for i in range(total.size):
        total[i] += weight * term[i]


@kernel
def scale(vector: Floats, by: float) -> None:
    for i in range(vector.size):
        vector[i] *= by


@kernel
def combine(weights: Floats, rows: Floats, out: Floats) -> None:
    """out = weights @ rows, four rows to a pass: starting a short loop costs as much as running it."""
    for i in range(out.size):
        out[i] = 0.0
    rest = weights.size - weights.size % 4
    for j in range(0, rest, 4):
        a, b, c, d = weights[j], weights[j + 1], weights[j + 2], weights[j + 3]
        p, q, r, s = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
        for i in range(out.size):
            out[i] += a * p[i] + b * q[i] + c * r[i] + d * s[i]
    for j in range(rest, weights.size):
        add(out, weights[j], rows[j])


@kernel
def products(rows: Floats, vector: Floats, out: Floats) -> None:
    """out = rows @ vector, four rows to a pass."""
    rest = out.size - out.size % 4
    for j in range(0, rest, 4):
        a = b = c = d = 0.0
        p, q, r, s = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
        for i in range(vector.size):
            a, b, c, d = (
                a + p[i] * vector[i],
                b + q[i] * vector[i],
                c + r[i] * vector[i],
                d + s[i] * vector[i],
            )
        out[j], out[j + 1], out[j + 2], out[j + 3] = a, b, c, d
    for j in range(rest, out.size):
        out[j] = dot(rows[j], vector)


@kernel
def back_substitute(triangle: Floats, vector: Floats, size: int) -> None:
    for j in range(size - 1, -1, -1):
        vector[j] = (vector[j] - dot(triangle[j, j + 1 : size], vector[j + 1 : size])) / triangle[j, j]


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
    for _ in range(_MOST_STEPS):
        products(normals, newton.weights, gradient)
        add(gradient, 1.0, slope)
        for j in range(z.size):
            gradient[j] /= factor[j, j]
            add(gradient[j + 1 :], -gradient[j], factor[j, j + 1 :])
        last, decrement = decrement, math.sqrt(dot(gradient, gradient))
        # So near the minimiser a step squares the decrement. Only rounding can keep it from halving.
        if not decrement > DECREMENT or last / 2 < decrement < _COARSEST:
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
    for _ in range(_MOST_STEPS + 10 * heights.size):
        combine(z, normals, heights)
        gauge = 1.0
        for i in range(heights.size):
            gauge = max(gauge, heights[i])
            if noise * lengths[i] > _COARSEST:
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
def _explore_ball(shape: Shape, sums: Floats, u: Floats, z: Floats, y: Floats, direction: Floats) -> None:
    """SCRiBLe on unit balls, where the argmin and the square root of the Hessian have closed forms.

    With q = sqrt(1 + |sums|^2), the Hessian is q(1 + q) along `sums` and 1 + q across it.
    """
    for first in range(0, z.size, shape.block):
        square, overlap = 1.0, 0.0
        for j in range(first, first + shape.block):
            square += sums[j] * sums[j]
            overlap += sums[j] * u[j]
        q = math.sqrt(square)
        root, across = math.sqrt(q), math.sqrt(1.0 + q)
        along = overlap / ((root + 1.0) * (q + 1.0))
        for j in range(first, first + shape.block):
            z[j] = -sums[j] / (1.0 + q)
            y[j] = z[j] + (u[j] - along / root * sums[j]) / across
            direction[j] = z.size * across * (u[j] + along * sums[j])


@kernel
def _explore_polytope(
    normals: Floats, newton: Newton, u: Floats, z: Floats, y: Floats, direction: Floats
) -> None:
    """The triangular root of the Hessian is the symmetric one times a rotation, which u's law ignores."""
    for j in range(z.size):
        y[j] = u[j]
    back_substitute(newton.factor, y, z.size)
    add(y, 1.0, z)
    combine(u, newton.factor, direction)
    scale(direction, float(z.size))
    if dot(newton.weights, newton.weights) > 1e10:  # so thin an ellipsoid may be off by more than the margin
        gauge = 1.0
        for i in range(normals.shape[1]):
            height = 0.0
            for j in range(z.size):
                height += y[j] * normals[j, i]
            gauge = max(gauge, height)
        scale(y, 1.0 / gauge)


@kernel
def _project_on(shape: Shape, z: Floats, active: ActiveSet) -> bool:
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
def descend(shape: Shape, active: ActiveSet, z: Floats, steps: Floats, visited: Floats) -> bool:
    """Projected steps from z, noting the point before each."""
    for t in range(len(steps)):
        for j in range(z.size):
            visited[t, j] = z[j]
        add(z, 1.0, steps[t])
        if not _project_on(shape, z, active):
            return False
    return True


@kernel
def _walk(network: Network, noise: Floats, flow: Floats) -> None:
    """Replace a flow by a path that leaves each node along an edge drawn in proportion to its flow."""
    first, edges, heads = network
    current, steps = 0, 0
    for node in range(first.size - 1):
        chosen = -1
        if node == current:
            total = 0.0
            for arc in range(first[node], first[node + 1]):
                total += flow[edges[arc]]
            rest, chosen = total * math.erfc(noise[steps] * math.sqrt(0.5)) / 2, first[node]
            while chosen + 1 < first[node + 1] and rest > flow[edges[chosen]]:
                rest -= flow[edges[chosen]]
                chosen += 1
            current, steps = heads[chosen], steps + 1
        for arc in range(first[node], first[node + 1]):
            flow[edges[arc]] = 1.0 if arc == chosen else 0.0


@kernel
def advance(
    shape: Shape,
    network: Network,
    eta: float,
    delta: float,
    state: State,
    work: tuple[Floats, Newton, ActiveSet],
    noise: Floats,
    losses: Floats,
    suffered: Floats,
    limit: float,
) -> tuple[int, int]:
    """Rounds of FKM or, if delta is 0, of SCRiBLe. Returns the replica and round that failed, or -1, -1.

    A round plays if there is `noise`, is charged if there are `losses`, and learns from `suffered` unless
    `limit`, the largest loss allowed, is 0. So stepping by hand runs the same code as a simulation.
    """
    y, newton, active = work
    n, normals = y.size, shape.normals
    for replica in range(len(suffered)):
        z, sums, play = state.points[replica], state.sums[replica], state.plays[replica]
        direction = state.directions[replica]
        if len(suffered) > 1 and newton.factor.size:  # the replicas take turns with one factorisation
            factorise(normals, z, newton)
        for t in range(suffered.shape[1]):
            if noise.size:
                u = noise[replica, t, :n]
                u[0] += 1e-100  # a vector of zeros has no direction
                scale(u, 1.0 / math.sqrt(dot(u, u)))
                if delta:
                    for j in range(n):
                        y[j], direction[j] = z[j] + delta * u[j], n / delta * u[j]
                elif shape.block:
                    _explore_ball(shape, sums, u, z, y, direction)
                else:
                    _explore_polytope(normals, newton, u, z, y, direction)
                if shape.block:
                    for j in range(n):
                        play[j] = shape.centre[j] + y[j] * shape.frame[0, j]
                else:
                    combine(y, shape.frame, play)
                    add(play, 1.0, shape.centre)
                if network.edges.size:
                    _walk(network, noise[replica, t, n:], play)
            if losses.size:
                suffered[replica, t] = dot(losses[t], play)
            if not limit:
                continue
            loss = suffered[replica, t]
            if abs(loss) > limit:
                return replica, t
            if not delta:
                add(sums, eta * loss, direction)
                solved = (
                    dot(sums, sums) < 1e200 if shape.block else recentre(normals, sums, z, newton) < _COARSEST
                )
            else:
                add(z, -eta * loss, direction)
                solved = _project_on(shape, z, active)
            if not solved:
                return replica, t
    return -1, -1
