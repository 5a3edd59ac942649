"""Polytopes given by inequalities, and the flow polytope of a DAG."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.arguments import numbers
from verify.errors import VerifyError
from verify.online.arrays import Floats
from verify.online.bandit import kernels
from verify.online.bandit.bodies import EPS, FLAT, Barrier, Body, vector
from verify.online.bandit.kernels import ActiveSet, BodyShape, Network, Newton
from verify.online.sets.paths import Paths

MAX_WORK = 300_000_000  # constraints times dimension squared: the cost of one factorisation
MAX_EDGES = 2000


class Polytope(Body):
    """{x : A x <= b}, with the barrier -sum log(b - A x). Rows of zeros that always hold are dropped."""

    def __init__(self, A: ArrayLike, b: ArrayLike) -> None:
        offsets = vector(b, "b")
        rows = numbers(A, "A", None, ndim=(2,)).astype(float)
        if not rows.size:
            raise VerifyError("A must be a matrix, with a row for each inequality")
        if len(rows) != len(offsets):
            raise VerifyError(f"A has {len(rows)} rows, but b has {len(offsets)} entries")
        _check_size(*rows.shape)
        kept = rows.any(axis=1)
        if (impossible := ~kept & (offsets < 0)).any():
            raise VerifyError(f"the polytope is empty: row {impossible.argmax()} says 0 <= a negative number")
        self.A, self.b = rows[kept], offsets[kept]
        lengths = np.hypot.reduce(np.abs(self.A), axis=1)
        inside = _interior_point(self.A / lengths[:, None], self.b / lengths)
        self._settle(inside, np.eye(rows.shape[1]))

    def _settle(self, inside: Floats, basis: Floats) -> None:
        """Find the centre from an interior point. The rows of `basis` are orthonormal and span the body."""
        self.nu, (self.dimension, self.d), self._basis = len(self.b), basis.shape, basis
        normals = self._normals(basis, inside)
        z, newton = np.zeros(self.dimension), Newton.at_origin(normals)
        if not kernels.recentre(normals, np.zeros(self.dimension), z, newton) <= kernels.DECREMENT:
            raise VerifyError(f"the polytope {FLAT}")
        self.centre = inside + z @ basis
        self.inradius = 1 / float(np.linalg.norm(self._normals(basis, self.centre), axis=0).max())
        # The Dikin ellipsoid at the centre is the unit ball of this frame, and nu times it holds the body.
        self._frame = np.linalg.solve(newton.factor.T, basis).astype(float, order="C")
        extent = np.abs(self.centre) + self.nu * np.linalg.norm(self._frame, axis=0)
        self._set_margin(float((np.abs(self.A) @ extent / np.abs(self._slacks(self.centre))).max()))

    def _normals(self, frame: Floats, origin: Floats) -> Floats:
        return np.ascontiguousarray(frame @ self.A.T / self._slacks(origin))

    @cached_property
    def outradius(self) -> float:
        """The least radius is NP-hard to find. This one holds the bounding box or the outer ellipsoid."""
        ends = self._oracle(np.vstack([np.eye(self.d), -np.eye(self.d)]))
        corner = np.abs(ends - self.centre).max(axis=0)
        return float(min(np.linalg.norm(corner), self.nu * np.linalg.norm(self._frame, 2)))

    def shape(self, rounded: bool) -> BodyShape:
        frame = self._frame if rounded else self._basis
        return BodyShape(0, np.zeros(0), self._normals(frame, self.centre), self.centre, frame)

    def _slacks(self, points: Floats) -> Floats:
        return np.asarray(self.b - points @ self.A.T)

    def _project(self, point: Floats) -> Floats:
        normals, z = self._normals(self._basis, self.centre), self._basis @ (point - self.centre)
        if not kernels.project(normals, z, ActiveSet.empty(normals)):
            raise VerifyError(
                "rounding stopped the projection: the point is too far for the polytope's width"
            )
        return self.centre + z @ self._basis

    def _barrier(self, point: Floats) -> Barrier:
        slacks = self._slacks(point)
        scaled = self.A / slacks[:, None]
        return Barrier(-float(np.log(slacks).sum()), scaled.sum(axis=0), scaled.T @ scaled)

    def _oracle(self, rows: Floats) -> NDArray[Any]:
        normals, costs = self._normals(self._frame, self.centre), rows @ self._frame.T
        costs /= np.maximum(np.linalg.norm(costs, axis=1, keepdims=True), np.finfo(float).tiny)
        best, left = np.empty_like(costs), np.arange(len(costs))
        while left.size:
            solution = _solve(costs[left[0]], normals.T, np.ones(self.nu))
            # A vertex is also best for every other cost in the cone of its tight normals.
            tight = normals[:, solution.ineqlin.marginals < 0]
            multipliers = np.linalg.lstsq(tight, -costs[left].T)[0]
            served = np.abs(tight @ multipliers.clip(0) + costs[left].T).max(axis=0) < 1e-12
            served[0] = True
            best[left[served]], left = solution.x, left[~served]
        return np.asarray(self.centre + best @ self._frame)

    def __repr__(self) -> str:
        if self.A.size > 256:
            return f"Polytope(<{self.nu} inequalities in dimension {self.d}>)"
        return f"Polytope({self.A.tolist()}, {self.b.tolist()})"


class FlowPolytope(Polytope):
    """The unit flows along `paths`, which must have no cycle: the convex hull of the paths.

    Edges on no path carry nothing, and the barrier is -sum log x_e over the others. A bandit learner on
    this body plays a path, drawn so that its mean is the flow that the learner chose.
    """

    def __init__(self, paths: Paths) -> None:
        if not isinstance(paths, Paths):
            raise VerifyError("a flow polytope is built from Paths(graph, source, target)")
        if paths.order is None:
            reason = "its edges form a cycle" if paths.graph.directed else "it is undirected"
            raise VerifyError(f"bandit shortest path needs a directed acyclic graph, but {reason}")
        if paths.d > MAX_EDGES:
            raise VerifyError(f"a flow polytope has at most {MAX_EDGES:,} edges, not {paths.d:,}")
        self.paths, nodes = paths, len(paths.order)
        rank = np.zeros(len(paths.graph.nodes), np.int64)
        rank[paths.order] = np.arange(nodes)
        edges, tails, heads = paths.arcs[np.argsort(rank[paths.arcs[:, 1]], kind="stable")].T
        if len(edges) < nodes:
            raise VerifyError("the flow polytope is flat: there is only one path, and so nothing to learn")
        _check_size(len(edges), len(edges) - nodes + 1)
        self.network = Network(
            rank[tails].searchsorted(np.arange(nodes)), edges.astype(np.int64), rank[heads]
        )
        self.A, self.b = -np.eye(paths.d)[edges], np.zeros(len(edges))
        incidence = np.eye(nodes)[:, rank[tails]] - np.eye(nodes)[:, rank[heads]]
        self._incidence, cycles = np.zeros((nodes, paths.d)), np.zeros((len(edges) - nodes + 1, paths.d))
        self._incidence[:, edges] = incidence
        cycles[:, edges] = np.linalg.qr(incidence[:-1].T, mode="complete")[0][:, nodes - 1 :].T
        # One path through each edge: their mean puts at least 1/|E| on every edge, however deep the graph.
        self._settle(paths.oracle(self.A).mean(axis=0), cycles)

    @cached_property
    def outradius(self) -> float:
        """Exact, because |x - c|^2 is linear in a vector x of zeros and ones."""
        return float(np.linalg.norm(self.paths.oracle(2 * self.centre - 1) - self.centre))

    def _contains(self, points: Floats) -> Any:
        balance = points @ self._incidence.T
        balance[..., 0] -= 1
        conserved = np.all(np.abs(balance[..., :-1]) <= 1e-12, axis=-1)
        return super()._contains(points) & conserved & ~points[..., ~self.A.any(axis=0)].any(axis=-1)

    def _oracle(self, rows: Floats) -> NDArray[Any]:
        return self.paths.oracle(rows)

    def __repr__(self) -> str:
        return f"FlowPolytope({self.paths!r})"


def _check_size(constraints: int, dimension: int) -> None:
    if constraints * dimension**2 > MAX_WORK:
        raise VerifyError(
            f"{constraints:,} inequalities in dimension {dimension:,} are too many: "
            f"their number times the dimension squared must be at most {MAX_WORK:,}"
        )


def _solve(cost: Floats, rows: Floats, offsets: Floats) -> Any:
    """Minimise cost @ x where rows @ x <= offsets, for a programme that is known to have a solution."""
    from scipy.optimize import linprog

    options = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10, "presolve": False}
    solution = linprog(cost, rows, offsets, bounds=(None, None), method="highs-ds", options=options)
    if not solution.success:
        raise VerifyError(f"the polytope is too badly scaled for linear programming: {solution.message}")
    return solution


def _interior_point(normals: Floats, offsets: Floats) -> Floats:
    """A point well inside {normals @ x <= offsets}, or the reason why that is no convex body.

    The solver's tolerance is absolute, so each pass zooms in on the last one's answer.
    """
    m, n = normals.shape
    x, unit = np.zeros(n), float(np.median(np.abs(offsets[offsets != 0]))) if offsets.any() else 1.0
    rows = np.vstack([np.column_stack([normals, np.ones(m)]), np.eye(n + 1)[n]])
    for _ in range(8):
        room = np.append((offsets - normals @ x) / unit, 1).clip(max=1e12)
        *move, radius = _solve(-rows[-1], rows, room).x
        x += unit * np.array(move)
        rounding = 16 * (n + 2) * EPS * float(np.abs(x).max())
        depth = float((offsets - normals @ x).min(initial=np.inf))
        if radius < -1e-6 and -radius * unit > rounding:
            raise VerifyError("the polytope is empty: no point satisfies every inequality")
        if depth > max(rounding, 1e-6 * unit) or unit <= rounding:
            break
        unit = max(1e-5 * unit, rounding)
    # A direction along which no slack falls can be scaled until some slack grows by 1.
    both, limits = np.vstack([normals, -normals]), np.repeat([0.0, 1.0], m)
    if m <= n or np.linalg.matrix_rank(normals) < n or _solve(normals.sum(axis=0), both, limits).fun < -0.5:
        raise VerifyError("the polytope is unbounded (or over 10^9 times as long as it is wide)")
    if not depth > rounding:
        raise VerifyError(f"the polytope {FLAT}")
    return x
