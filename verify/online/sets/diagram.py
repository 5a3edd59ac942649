"""Decision diagrams: a family of 0/1 vectors as the routes through an acyclic graph of yes-or-no choices."""

from dataclasses import dataclass
from functools import cached_property
from math import exp, inf, log, log1p

import numpy as np

from verify.online.arrays import Bits, Floats, Ints, kernel

REJECT, ACCEPT = 0, 1
MAX_NODES = 20_000_000


@dataclass(frozen=True, eq=False)
class Diagram:
    """Node i either leaves for `skip[i]`, or sets `coordinate[i]` to 1 and leaves for `take[i]`.

    Nodes 0 and 1 are the ends REJECT and ACCEPT, children come before their parents, and every node but
    REJECT leads to ACCEPT. Each member of the family is one route from `root` to ACCEPT.
    """

    nodes: Ints  # a row (coordinate, skip, take) for each node
    root: int

    @classmethod
    def of_nodes(cls, coordinate: Ints, skip: Ints, take: Ints, root: int) -> "Diagram":
        """The diagram whose nodes 2, 3, ... are these."""
        # Unsigned indices spare the kernels Numba's test for a negative one.
        nodes = np.zeros((len(coordinate) + 2, 3), np.uint32)
        nodes[2:, 0], nodes[2:, 1], nodes[2:, 2] = coordinate, skip, take
        return cls(nodes, int(root))

    @classmethod
    def of_rows(cls, vectors: Ints) -> "Diagram":
        """One chain of nodes for each row; skipping a chain's first node leads to the next row's chain."""
        row, coordinate = (index[::-1] for index in np.nonzero(vectors))
        node = np.arange(len(row)) + 2
        starts = np.diff(row, append=-1) != 0
        ends = np.diff(row, prepend=-1) != 0
        chains = np.append(REJECT if vectors.any(axis=1).all() else ACCEPT, node[starts])
        skip = np.full(len(row), REJECT)
        skip[starts] = chains[:-1]
        return cls.of_nodes(coordinate, skip, np.where(ends, ACCEPT, node - 1), chains[-1])

    def __len__(self) -> int:
        return len(self.nodes) - 2

    @cached_property
    def count(self) -> int:
        """The number of members."""
        counts = [0, 1]
        for start in range(2, len(self.nodes), 1 << 16):
            for skip, take in zip(*self.nodes[start : start + (1 << 16), 1:].T.tolist(), strict=True):
                counts.append(counts[skip] + counts[take])
        return counts[self.root]

    def minimize(self, weights: Floats) -> Bits:
        """For each row of weights, a member of least weight."""
        chosen = np.zeros(weights.shape, np.uint8)
        _minimize(self.nodes, self.root, weights, chosen)
        return chosen

    def sample(self, totals: Floats, rate: float, uniforms: Floats) -> Bits:
        """For each row of `uniforms`, a member x drawn in proportion to exp(rate <x, totals[t]>).

        The rows go through t again and again, and each holds a number for each 1 that a member can have.
        """
        chosen = np.zeros((len(uniforms), totals.shape[1]), np.uint8)
        _sample(self.nodes, self.root, totals, rate, uniforms, chosen)
        return chosen


@kernel
def _minimize(nodes: Ints, root: int, weights: Floats, chosen: Bits) -> None:
    least = np.empty(len(nodes))
    least[REJECT], least[ACCEPT] = inf, 0.0
    for row in range(len(weights)):
        weight = weights[row]
        for node in range(2, len(nodes)):
            least[node] = min(least[nodes[node, 1]], least[nodes[node, 2]] + weight[nodes[node, 0]])
        node = root
        while node > ACCEPT:
            if least[nodes[node, 1]] < least[nodes[node, 2]] + weight[nodes[node, 0]]:
                node = nodes[node, 1]
            else:
                chosen[row, nodes[node, 0]] = 1
                node = nodes[node, 2]


@kernel
def _sample(nodes: Ints, root: int, totals: Floats, rate: float, uniforms: Floats, chosen: Bits) -> None:
    # A node's mass is exp(best + rest). Added together, a large best score would round the rest away.
    best, rest = np.empty(len(nodes)), np.empty(len(nodes))
    best[REJECT], best[ACCEPT], rest[REJECT], rest[ACCEPT] = -inf, 0.0, 0.0, 0.0
    for t in range(len(totals)):
        for node in range(2, len(nodes)):
            skip, take = best[nodes[node, 1]], best[nodes[node, 2]] + rate * totals[t, nodes[node, 0]]
            best[node] = top = max(skip, take)
            skip, take = (skip - top) + rest[nodes[node, 1]], (take - top) + rest[nodes[node, 2]]
            rest[node] = max(skip, take) + log1p(exp(-abs(skip - take)))
        for row in range(t, len(uniforms), len(totals)):
            node, taken = root, 0
            while node > ACCEPT and taken < uniforms.shape[1]:
                # A run of skips gets as far as a node with probability (its mass) / (the first one's).
                top, level = best[node], rest[node] + log(uniforms[row, taken])
                while node > ACCEPT and (best[nodes[node, 1]] - top) + rest[nodes[node, 1]] >= level:
                    node = nodes[node, 1]
                if node > ACCEPT:
                    chosen[row, nodes[node, 0]] = 1
                    node, taken = nodes[node, 2], taken + 1
