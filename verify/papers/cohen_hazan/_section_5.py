"""Section 5's protocol: the algorithms, the choice of eta, and the runs."""

from functools import cache
from math import exp, sqrt

import numpy as np
from numpy.typing import NDArray

from verify import by_effort
from verify.online import FTPL, ComponentHedge, Learner, NeuBartok, Oracle, simulate

from ._figure_1 import adversary, simple_paths

Floats = NDArray[np.float64]
GAUSSIAN, NEU_BARTOK, KOOLEN = PAPERS_THREE = ["Gaussian FTPL", "Neu and Bartók", "Koolen et al."]
EXPONENTS = range(11)
# Figure 2, read by eye. A single value stands for the range within a tenth of it.
FIGURE_2: dict[int, dict[str, tuple[float, ...]]] = {
    100: {GAUSSIAN: (1.75,), NEU_BARTOK: (1.8,), KOOLEN: (0.6, 1.3)},
    25: {GAUSSIAN: (2.0,), NEU_BARTOK: (2.0,)},
    2: dict.fromkeys(PAPERS_THREE, (3.0, 3.7)),
}


def clipped_oracle(weights: Floats) -> NDArray[np.integer]:
    """What Dijkstra's algorithm finds once negative weights are raised to just above 0."""
    return simple_paths().oracle(np.maximum(weights, 1e-9))


def learner(name: str, T: int, n: int | None = None, *, clipped: bool = False) -> Learner:
    """With eta = e^n sqrt(T/100), or its reciprocal for Koolen et al.; by default n is the tuned one."""
    scale = exp(int(tuning(name).argmin()) if n is None else n) * sqrt(T / 100)
    if name == KOOLEN:
        return ComponentHedge(simple_paths(), 1 / scale)
    decisions = Oracle(clipped_oracle, simple_paths().d) if clipped else simple_paths()
    return (FTPL if name == GAUSSIAN else NeuBartok)(decisions, scale)


def average_regrets(players: list[Learner], T: int, runs: int, rng: np.random.Generator) -> Floats:
    """Regret over T for each (learner, run). In a run all learners meet the same fresh losses."""
    regrets = np.empty((len(players), runs))
    for run in range(runs):
        losses = adversary(T, rng)
        for i, player in enumerate(players):
            regrets[i, run] = simulate(player, losses, replicas=1, seed=int(rng.integers(2**62))).mean_regret
    return regrets / T


def tuning(name: str, *, clipped: bool = False) -> Floats:
    """The mean average regret at T = 100 for each exponent n."""
    return _tuning(name, clipped, by_effort(4, 16, 200))


@cache
def _tuning(name: str, clipped: bool, runs: int) -> Floats:
    # A stream of its own, so that every check meets the same eta whichever of them runs first.
    players = [learner(name, 100, n, clipped=clipped) for n in EXPONENTS]
    return np.asarray(average_regrets(players, 100, runs, np.random.default_rng(0)).mean(axis=1))


def counted_work(name: str, T: int, rng: np.random.Generator) -> int:
    """Steps of the innermost loops in one run: diagram nodes for FTPL, multiplications for projections."""
    player = learner(name, T)
    if not isinstance(player, ComponentHedge):
        return T * (len(simple_paths().diagram) + player.d)
    for loss in adversary(T, rng):
        player.update(loss)
    return player.work
