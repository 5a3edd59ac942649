"""Example 2.5: bandit shortest path."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy
from scipy.optimize import linprog

from verify import Statement, Table, random_stream
from verify.math import Comparison, Real, estimate, exact, prod, stack
from verify.online import Graph, Paths, simulate
from verify.online.bandit import FKM, FlowPolytope, SCRiBLe
from verify.papers.bandit_notes._runs import expected_regret, first_round, fresh_seed, run, scrible_bound
from verify.strategies import simplex


def dag(edges: str) -> Paths:
    """The paths from s to t. Each word is an edge between two letters."""
    return Paths(Graph(map(tuple, edges.split())), "s", "t")


DIAMOND, CROSSED = "sa at sb bt", "sa at sb bt ab"
GRID = "sa ab cd de fg gt sc cf ad dg be et"
GRAPHS = [DIAMOND, CROSSED, GRID, "sa ab ab ab bt at", "sa sb sc ab ac at bc bt ct st"]


def outflows(edges: str) -> Any:
    """A row for each node, s first and t last: 1 on the edges that leave it, and -1 on those that enter."""
    nodes = ["s", *sorted(set(edges) - set("st ")), "t"]
    return np.array(
        [[(node == tail) - (node == head) for tail, head in map(tuple, edges.split())] for node in nodes]
    )


def supply(edges: str) -> Any:
    return np.array([1, *[0] * (len(outflows(edges)) - 2), -1])


example = Statement(
    "Example 2.5",
    r"\text{Every path lies in } K = \Big\{ x : \sum_{e \in v} x_e = 0 \text{ at each node } v,"
    r"\ -1 \le x_e \le 1 \Big\}",
    uses=["theorem-2.4", "example-2.2"],
)
example.note("remark", "We read the sum as outflow less inflow. Without signs, no path satisfies it either.")
example.note("slip", r"In our copy $K = \mathbb{R}^{|E|}$ stands for $K \subseteq \mathbb{R}^{|E|}$.")
example.note(
    "gap",
    "The notes do not say how to play a point of $K$ as a path, or that $K$ has no interior in "
    r"$\mathbb{R}^{|E|}$, so that the estimate's $n$ is not $|E|$. The steps of the repair supply both.",
)


@example.check(edges=DIAMOND, path=(1, 1, 0, 0))
def a_path_is_conserved_everywhere(edges: str, path: tuple[int, ...]) -> Comparison:
    return exact(outflows(edges)) @ exact(path) == 0


repair = example.erratum(
    "error",
    "In our copy the constraints describe circulations, and no path satisfies them.",
    repair=r"K = \{\text{unit } s\text{-}t \text{ flows } x \ge 0\}",
    assuming=r"\text{a DAG}",
)
repair.note(
    "remark",
    "Outflow less inflow is 1 at $s$, $-1$ at $t$ and 0 elsewhere; edges on no $s$-$t$ path are left out. "
    "The checks test that this $K$ is the convex hull of the paths.",
)


@repair.check(edges=GRAPHS)
def paths_are_unit_flows(edges: str) -> Comparison:
    return exact(dag(edges).vectors) @ exact(outflows(edges)).T == exact(supply(edges))


def cheapest_flow(edges: str, w: Any, least: int) -> Real:
    """The constraint matrix is totally unimodular, so the simplex method's vertex is a whole one."""
    flow = linprog(w, A_eq=outflows(edges), b_eq=supply(edges), bounds=(least, 1), method="highs-ds").x
    return estimate(flow, np.abs(flow - flow.round())) @ exact(w)


@repair.check(edges=GRAPHS)
def no_flow_beats_the_best_path(edges: str) -> Iterator[Comparison]:
    paths = dag(edges).vectors
    for w in random_stream().integers(-9, 10, (8, paths.shape[1])):
        yield cheapest_flow(edges, w, 0) == (exact(paths) @ exact(w)).min()


@example.control(edges=CROSSED, w=(0, 0, 0, 0, 1))
def with_backward_flow(edges: str, w: tuple[int, ...]) -> Comparison:
    r"""With the supplies repaired, $-1 \le x_e$ can stay"""
    return cheapest_flow(edges, w, -1) == (exact(dag(edges).vectors) @ exact(w)).min()


dimension = repair.step(
    r"SCRiBLe works in the null space of the incidence matrix, with $R = -\sum_e \log x_e$",
    r"n = |E| - |V| + 1, \qquad \nu = |E|",
)


@dimension.check(edges=GRAPHS)
def rank_of_the_paths(edges: str) -> Iterator[Comparison]:
    paths, (nodes, count) = dag(edges), outflows(edges).shape
    K, rank = FlowPolytope(paths), sympy.Matrix(paths.vectors - paths.vectors[0]).rank()
    yield exact([rank, K.dimension]) == count - nodes + 1
    yield exact(K.nu) == count


walk = repair.step(
    "A walk from $s$ that leaves each node in proportion to the flow $y$ has mean $y$",
    r"\mathbb{E}[\text{path}] = y, \text{ so the path's expected cost is } \langle w, y\rangle",
)


@walk.check(edges=GRID, mixture=simplex(6, interior=True), examples=30, polish=0)
def over_all_paths(edges: str, mixture: Real) -> Comparison:
    paths, leaving = dag(edges).vectors, (outflows(edges) == 1).astype(int)
    y = mixture @ exact(paths)
    turns = y / (y @ exact(leaving.T @ leaving))
    return stack([prod(turns[path == 1]) for path in paths]) @ exact(paths) == y


@repair.step("Our learners play real paths").check(edges=GRAPHS, kind=[FKM, SCRiBLe])
def every_play_is_a_path(edges: str, kind: type[FKM] | type[SCRiBLe]) -> Iterator[Comparison]:
    learner = kind(dag(edges), horizon=50, seed=fresh_seed())
    played = exact(run(learner, random_stream().random((50, learner.d))).y.value)
    yield played * played == played
    yield played @ exact(outflows(edges)).T == exact(supply(edges))


@repair.step("Their paths have the mean of their flow").sample(edge=[0, 4])
def mean_of_the_played_paths(edge: int) -> Comparison:
    paths = dag(CROSSED)
    mean = first_round(lambda seed: SCRiBLe(paths, horizon=100, seed=seed), "plays", edge, (0, 1))
    return mean == float(FlowPolytope(paths).centre[edge])


regret = repair.step(
    "With the path's cost as feedback, Theorem 2.4 holds",
    r"\mathbb{E}\,\mathrm{Regret} \le 2nL\sqrt{|E|\, T \log T} + 2L",
    assuming=r"\text{every path costs at most } L \text{ in size}",
)


@regret.sample(T=5000)
def on_a_crossed_diamond(T: int) -> Comparison:
    # The three paths cost -1, 1 and 1, so a learner that stays at the centre loses more than T.
    w = np.broadcast_to([0, -1, 0, 1, 0], (T, 5))
    learner = SCRiBLe(dag(CROSSED), horizon=T, loss_bound=1)
    return expected_regret(learner, w, 2, 300) <= scrible_bound(2, T, 5)


@regret.exhibit
def on_a_grid() -> Table:
    paths, rows = dag(GRID), []
    w = (1 - paths.vectors[0]) / 4
    for T in (10_000, 100_000):
        learner = SCRiBLe(paths, horizon=T, loss_bound=1, seed=fresh_seed())
        result = simulate(learner, np.broadcast_to(w, (T, len(w))), replicas=6)
        low, high = result.interval or (np.nan, np.nan)
        idle, bound = T * w @ learner.body.centre, scrible_bound(4, T, 12).value
        rows.append(
            [T, f"{result.mean_regret:.0f}", f"{low:.0f} to {high:.0f}", f"{idle:.0f}", f"{bound:.0f}"]
        )
    columns = ["$T$", "Mean regret", "95% interval", "Without learning", "Bound"]
    caption = "An illustration, from 6 runs. One path is free, and every other edge costs 1/4."
    return Table("SCRiBLe on the paths of a 3 by 3 grid", columns, rows, caption)
