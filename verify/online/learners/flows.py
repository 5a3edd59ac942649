"""Unit flows from a source to a target: the relative-entropy projection, and the split into paths."""

from math import comb, exp, expm1

import numpy as np

from verify.errors import VerifyError
from verify.online.arrays import Bits, Floats, Ints, kernel
from verify.online.sets.paths import Paths

IMBALANCE = 1e-11  # the projection stops when no node gains or loses more flow than this
DAMPING = 1e-13  # keeps Newton's matrix definite where all of a node's flow has underflowed
MAX_NEWTON_STEPS = 2000
MAX_BAND_ENTRIES = 50_000_000


class Flows:
    """Component Hedge's polytope for paths, with a component for each arc.

    With cycles in the graph a flow is a mix of simple paths plus a circulation. The split drops the
    circulation, which can only lower a loss that is not negative.
    """

    def __init__(self, paths: Paths) -> None:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        # Number the nodes so that arcs are short, which makes Newton's matrix a narrow band.
        nodes, ends = np.unique(paths.arcs[:, 1:].ravel(), return_inverse=True)
        adjacency = csr_array((np.ones(len(paths.arcs)), (ends[::2], ends[1::2])), shape=(len(nodes),) * 2)
        place = np.argsort(reverse_cuthill_mckee(adjacency))
        by_tail = np.argsort(place[ends[::2]], kind="stable")
        self.d, self.coordinates = paths.d, paths.arcs[by_tail, 0]
        self.tails, self.heads = place[ends[::2]][by_tail], place[ends[1::2]][by_tail]
        self.source, self.target = place[nodes.searchsorted([paths.source, paths.target])].tolist()
        self.first_arc = self.tails.searchsorted(np.arange(len(nodes) + 1))
        self.band = len(nodes), int(np.abs(self.tails - self.heads).max()) + 1
        if self.band[0] * self.band[1] > MAX_BAND_ENTRIES:
            raise VerifyError("the graph is too large for Component Hedge's projection: use FTPL")

    def project(self, logs: Floats) -> int:
        """Replace log-weights by those of the nearest unit flow, and return the work that it took."""
        scratch = np.empty(self.band), np.empty((2, self.band[0])), np.empty(len(logs))
        steps = _project(self.tails, self.heads, self.source, self.target, logs, *scratch)
        if steps == MAX_NEWTON_STEPS:
            raise VerifyError("Component Hedge's projection did not converge: eta times a loss is too large")
        # A step takes two exponentials an arc, and eliminates along the band.
        return steps * (2 * len(logs) + self.band[0] * comb(self.band[1] + 1, 2))

    def pick(self, weights: Floats, uniforms: Floats) -> Bits:
        """Split the flow into paths, lay their shares end to end, and take the path under each number."""
        chosen = np.zeros((len(uniforms), self.d), np.uint8)
        self._split(weights, uniforms, chosen)
        return chosen

    def breaks(self, weights: Floats) -> Floats:
        """The numbers at which `pick` changes."""
        return self._split(weights, np.ones(1), np.zeros((1, self.d), np.uint8))[:-1]

    def _split(self, weights: Floats, uniforms: Floats, chosen: Bits) -> Floats:
        # The shares miss 1 by the imbalance, so the numbers are kept below any sum that they can have.
        points = np.minimum(uniforms, 1 - 2 * IMBALANCE * self.band[0])
        sums, work = np.empty(len(weights)), np.empty((2, self.band[0]), int)
        graph = self.first_arc, self.heads, self.coordinates, self.source, self.target
        return sums[: _peel(graph, weights.copy(), points, np.argsort(points), work, sums, chosen)]


@kernel
def _project(
    tails: Ints, heads: Ints, source: int, target: int, logs: Floats, band: Floats, work: Floats, flow: Floats
) -> int:
    """The projection multiplies arc (u, v) by exp(p[u] - p[v]), where p minimises the convex function
    (total flow) - p[source] + p[target]. Its gradient is the imbalance, and its Hessian a Laplacian."""
    excess, move = work[0], work[1]
    for steps in range(MAX_NEWTON_STEPS):
        for node in range(len(band)):
            excess[node] = (node == target) - (node == source)
            for offset in range(band.shape[1]):
                band[node, offset] = 0.0
        for arc in range(len(logs)):
            u, v = tails[arc], heads[arc]
            flow[arc] = exp(logs[arc])
            excess[u] += flow[arc]
            excess[v] -= flow[arc]
            band[min(u, v), abs(u - v)] += flow[arc]
        worst = 0.0
        for node in range(len(band)):
            worst, move[node] = max(worst, abs(excess[node])), -excess[node]
            band[node, 0] = 1.0 if node == target else DAMPING  # p is only fixed up to a constant
        if worst < IMBALANCE:
            return steps
        _solve_laplacian(band, move)
        slope, length = 0.0, 1.0
        for node in range(len(band)):
            slope += excess[node] * move[node]
        while length > 1e-30:
            rise = 0.0  # above the tangent, summed without cancellation
            for arc in range(len(logs)):
                change = length * (move[tails[arc]] - move[heads[arc]])
                rise += flow[arc] * (expm1(change) - change) if change < 1 else exp(logs[arc] + change)
            if rise <= -0.75 * length * slope:
                break
            length /= 2
        for arc in range(len(logs)):
            logs[arc] += length * (move[tails[arc]] - move[heads[arc]])
    return MAX_NEWTON_STEPS


@kernel
def _solve_laplacian(band: Floats, values: Floats) -> None:
    """Solve in place. band[i, j] joins nodes i and i + j, and band[i, 0] joins node i to the ground.

    Eliminating a node only adds to the others' conductances, so flows of any size keep their digits.
    """
    for node in range(len(band)):
        reach = min(band.shape[1], len(band) - node)
        ground = total = band[node, 0]
        for j in range(1, reach):
            total += band[node, j]
        for j in range(1, reach):
            share = band[node, j] / total
            if share > 0:
                values[node + j] += share * values[node]
                band[node + j, 0] += share * ground
                for i in range(j + 1, reach):
                    band[node + j, i - j] += share * band[node, i]
        band[node, 0] = total
    for node in range(len(band) - 1, -1, -1):
        for j in range(1, min(band.shape[1], len(band) - node)):
            values[node] += band[node, j] * values[node + j]
        values[node] /= band[node, 0]


@kernel
def _peel(
    graph: tuple[Ints, Ints, Ints, int, int],
    flow: Floats,
    points: Floats,
    rising: Ints,
    work: Ints,
    sums: Floats,
    chosen: Bits,
) -> int:
    """Walk along the largest flows. Remove each cycle or path that is met, which empties one of its arcs."""
    first_arc, heads, coordinates, source, target = graph
    depth_of, walk = work[0], work[1]
    for node in range(len(depth_of)):
        depth_of[node] = -1
    count, depth, node, served, total = 0, 0, source, 0, 0.0
    while served < len(points):
        depth_of[node], arc = depth, first_arc[node]
        for other in range(arc, first_arc[node + 1]):
            if flow[other] > flow[arc]:
                arc = other
        if flow[arc] <= 0:
            if node == source:
                break
            back = depth - 1  # a dead end, which only rounding leads into
            flow[walk[back]] = 0.0
        else:
            walk[depth], depth, node = arc, depth + 1, heads[arc]
            if node != target and depth_of[node] < 0:
                continue
            back, share = max(depth_of[node], 0), flow[arc]
            for i in range(back, depth):
                share = min(share, flow[walk[i]])
            for i in range(back, depth):
                flow[walk[i]] -= share
            if node == target:
                total += share
                sums[count], count = total, count + 1
                while served < len(points) and points[rising[served]] < total:
                    for i in range(depth):
                        chosen[rising[served], coordinates[walk[i]]] = 1
                    served += 1
        for i in range(back, depth):
            depth_of[heads[walk[i]]] = -1
        depth, node = back, heads[walk[back - 1]] if back else source
    return count
