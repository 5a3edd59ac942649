"""A round of FKM or SCRiBLe."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.online.arrays import Floats
from verify.online.bandit.kernels.held import Held
from verify.online.bandit.kernels.newton import COARSEST, Newton, factorise, recentre
from verify.online.bandit.kernels.projection import BodyShape, place, project_on
from verify.online.bandit.kernels.vectors import add, back_substitute, combine, dot, kernel, scale


class Network(NamedTuple):
    """A DAG from node 0 to its last node. Node v's arcs are those from `first[v]` to `first[v + 1]`."""

    first: NDArray[np.int64]
    edges: NDArray[np.int64]
    heads: NDArray[np.int64]


class ReplicaState(NamedTuple):
    """A row for each replica."""

    points: Floats  # x_t
    sums: Floats  # SCRiBLe: eta times the sum of the estimates
    directions: Floats  # the estimate is the loss times this
    plays: Floats


@kernel
def _explore_ball(shape: BodyShape, sums: Floats, u: Floats, z: Floats, y: Floats, direction: Floats) -> None:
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
def advance(held: Held, noise: Floats, losses: Floats, suffered: Floats, limit: float) -> tuple[int, int]:
    """Rounds of FKM or, if delta is 0, of SCRiBLe. Returns the replica and round that failed, or -1, -1.

    A round charges the last play if there are `losses`, and learns from `suffered` unless `limit`, the
    largest loss allowed, is 0. Then it draws the next play. So a step by hand is one call of the same code.
    """
    shape, state, network, eta, delta, y, newton, active = held.records
    n, normals = y.size, shape.normals
    for replica in range(len(suffered)):
        z, sums, play = state.points[replica], state.sums[replica], state.plays[replica]
        direction = state.directions[replica]
        if len(suffered) > 1 and newton.factor.size:  # the replicas take turns with one factorisation
            factorise(normals, z, newton)
        for t in range(suffered.shape[1]):
            if losses.size:
                suffered[replica, t] = dot(losses[t], play)
            if limit:
                loss = suffered[replica, t]
                if abs(loss) > limit:
                    return replica, t
                if not delta:
                    add(sums, eta * loss, direction)
                    solved = (
                        dot(sums, sums) < 1e200
                        if shape.block
                        else recentre(normals, sums, z, newton) < COARSEST
                    )
                else:
                    add(z, -eta * loss, direction)
                    solved = project_on(shape, z, active)
                if not solved:
                    return replica, t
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
            place(shape, y, play)
            if network.edges.size:
                _walk(network, noise[replica, t, n:], play)
    return -1, -1
