"""Example 2.5: bandit shortest path."""

from collections.abc import Iterator

from verify import Statement, random_stream
from verify.math import Comparison, exact
from verify.papers.bandit_notes._flows import CROSSED, DIAMOND, GRAPHS, cheapest_flow, dag, outflows, supply

example = Statement(
    "Example 2.5",
    r"K = \Big\{ x : \sum_{e \in v} x_e = 0,\ -1 \le x_e \le 1 \Big\} \text{ is the hull of the paths}",
    assuming=r"v \text{ is any node but } s \text{ and } t \text{, and the sum is outflow less inflow}",
    uses=["theorem-2.4", "example-2.2"],
)
example.note("remark", "The notes do not say at which nodes flow is conserved. We take the usual reading.")
example.note("typo", r"In our copy $K = \mathbb{R}^{|E|}$ stands for $K \subseteq \mathbb{R}^{|E|}$.")
example.note(
    "gap",
    "The notes do not say how to play a point of $K$ as a path, or that $K$ has no interior in "
    r"$\mathbb{R}^{|E|}$, so that the estimate's $n$ is not $|E|$. The steps of the repair supply both.",
)


@example.check(edges=DIAMOND, w=(1, 1, 1, 1))
def a_point_is_cheaper_than_every_path(edges: str, w: tuple[int, ...]) -> Comparison:
    return cheapest_flow(edges, w, -1, supplied=False) == (exact(dag(edges).vectors) @ exact(w)).min()


repair = example.erratum(
    "loose phrase",
    r"Every path meets the constraints, but so do other flows: the unit supply and $x \ge 0$ are not stated.",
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


@repair.check(edges=GRAPHS)
def no_flow_beats_the_best_path(edges: str) -> Iterator[Comparison]:
    paths = dag(edges).vectors
    for w in random_stream().integers(-9, 10, (8, paths.shape[1])):
        yield cheapest_flow(edges, w, 0) == (exact(paths) @ exact(w)).min()


@example.control(edges=CROSSED, w=(0, 0, 0, 0, 1))
def with_backward_flow(edges: str, w: tuple[int, ...]) -> Comparison:
    r"""With the supplies repaired, $-1 \le x_e$ can stay"""
    return cheapest_flow(edges, w, -1) == (exact(dag(edges).vectors) @ exact(w)).min()
