"""Bodies and graphs that several test files use."""

import numpy as np
from hypothesis import HealthCheck, settings

from verify.online import Graph, Paths
from verify.online.bandit import Ball, Box, FlowPolytope, Polytope

quick = settings(
    max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)


def grid(size):
    """The paths that go right and down through a square grid."""
    steps = [((i, j), (i + down, j + 1 - down)) for i in range(size) for j in range(size) for down in (0, 1)]
    return Paths(Graph([step for step in steps if max(step[1]) < size]), (0, 0), (size - 1, size - 1))


def random_polytope(n, m, seed=0):
    """m - n - 1 random cuts of a simplex about the origin."""
    rng = np.random.default_rng(seed)
    A = np.vstack([-np.eye(n), np.ones(n), rng.normal(size=(m - n - 1, n))])
    return Polytope(A / np.linalg.norm(A, axis=1, keepdims=True), rng.uniform(0.5, 1.5, m))


def untidy_paths():
    """With a bridge, parallel edges, a dead end, a loop and an edge back into the source."""
    edges = ["sa", "ab", "ab", "ax", "bt", "ac", "cb", "ct", "cc", "ts"]
    return Paths(Graph([tuple(edge) for edge in edges]), "s", "t")


BODIES = {
    "interval": lambda: Polytope([[1], [-1]], [3, 1]),
    "ball": lambda: Ball(3, 0.3, [1, -2, 0.1]),
    "box": lambda: Box([-1, 0.1, 5], [0.3, 0.2, 9]),
    "polytope": lambda: random_polytope(4, 11),
    "needle": lambda: Polytope([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1e-4, 1e-4, 3, 1]),
    "flows": lambda: FlowPolytope(untidy_paths()),
}
