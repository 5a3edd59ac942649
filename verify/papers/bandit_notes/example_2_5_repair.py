"""SCRiBLe on the repaired flow polytope, and how it plays paths."""

from collections.abc import Iterator

import sympy

from verify import random_stream
from verify.math import Comparison, Real, estimate, exact, prod, stack
from verify.online.bandit import DECREMENT, FKM, FlowPolytope, SCRiBLe
from verify.papers.bandit_notes._flows import CROSSED, GRAPHS, GRID, dag, outflows, supply
from verify.papers.bandit_notes._runs import first_round, fresh_seed, run
from verify.papers.bandit_notes.example_2_5 import repair
from verify.strategies import simplex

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
    return mean == estimate(FlowPolytope(paths).centre[edge], DECREMENT)
