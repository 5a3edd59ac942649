"""A hypothesis for Figure 2: Dijkstra's algorithm on weights clipped at 0, with a small eta."""

from typing import Any

import networkx as nx
import numpy as np

from verify import probability, random_stream
from verify.math import Comparison, exact

from ._figure_1 import EDGES, simple_paths
from ._section_5 import FIGURE_2, GAUSSIAN, NEU_BARTOK, average_regrets, clipped_oracle, learner
from .experiment import claim

claim.variant(
    r"In round 1 a pair of opposite edges is a negative cycle half of the time, whatever $\eta$ is",
    r"\mathbb{P}(\eta a + \eta b < 0) = \frac12",
    assuming=[r"a, b \sim N(0, 1)", r"a, b \text{ are independent}", r"\eta > 0"],
).decide()
hypothesis = claim.variant(
    "A hypothesis: Dijkstra's algorithm on weights clipped at 0 gives both FTPL curves of Figure 2",
    r"\Pr\left[\left|\mathrm{Regret}/T - r\right| \le r/5\right] \ge 1/2",
    assuming=[r"\text{$r$ is read off Figure 2}", "T = 100", r"\eta = \sqrt{T/100}"],
)
hypothesis.note(
    "remark",
    "Clipping is not Algorithm 1, and we do not know that the paper did it. Among paths of equal weight we "
    r"take the one with the fewest edges. Two things stay unexplained: the paper's tuning should choose a "
    r"larger $\eta$, and in the first two rounds Gaussian noise loses more than the figure shows.",
)


@claim.false_variant("The exact oracle gives Neu and Bartók's curve too").sample(
    name=NEU_BARTOK, clipped=False
)
@hypothesis.sample(name=[GAUSSIAN, NEU_BARTOK], clipped=True)
def close_to_the_figure(name: str, clipped: bool) -> Comparison:
    def outcomes(rng: np.random.Generator, runs: int) -> Any:
        (regrets,) = average_regrets([learner(name, 100, 0, clipped=clipped)], 100, runs, rng)
        return abs(regrets / FIGURE_2[100][name][0] - 1) <= 1 / 5

    return probability(outcomes, samples=200) >= exact("1/2")


def perturbed(draw: int, mean: int) -> Any:
    return np.round(64 * random_stream(str(draw)).normal(size=len(EDGES))).astype(int) + mean


@hypothesis.step("Our clipped oracle finds what Dijkstra's algorithm does").check(draw=range(8))
def as_dijkstra(draw: int) -> Comparison:
    weights = perturbed(draw, 64)
    clipped = np.maximum(weights, 0)
    graph = nx.DiGraph([(*edge, {"weight": weight}) for edge, weight in zip(EDGES, clipped, strict=True)])
    return exact(clipped_oracle(weights) @ clipped) == exact(nx.dijkstra_path_length(graph, "s", "t"))


@claim.control(draw=range(4))
def clipping_is_an_oracle(draw: int) -> Comparison:
    """Clipping finds the perturbed leader"""
    weights = perturbed(draw, 0)
    return exact(clipped_oracle(weights) @ weights) <= exact(simple_paths().oracle(weights) @ weights)
