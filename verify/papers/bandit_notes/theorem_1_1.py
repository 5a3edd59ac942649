"""Theorem 1.1: the regret of FKM. The lines of its proof are in `theorem_1_1_proof`."""

from typing import Any

import numpy as np

from verify import Statement, expectation
from verify.math import Comparison
from verify.online.bandit import FKM, Ball
from verify.papers.bandit_notes._runs import (
    LONG_HORIZONS,
    expected_regret,
    first_axis,
    fkm_bound,
    fresh_seed,
)

MOVED = [
    r"f_t : \mathbb{R}^n \to \mathbb{R}",
    r"f_t \text{ is } G\text{-Lipschitz}",
    r"x^* \in \mathbb{R}^n",
    r"\|x^*\| \le \rho",
    r"z = (1 - \delta/r)\, x^*",
    r"0 < \delta < r",
]
theorem = Statement(
    "Theorem 1.1",
    r"\sum_{t=1}^T \left(\mathbb{E}[f_t(y_t)] - f_t(x^*)\right) \le \frac{\rho^2}{2\eta}"
    r" + \frac{\eta n^2 C^2 T}{2\delta^2} + \delta G \left(1 + \frac{\rho}{r}\right) T",
    assuming=[
        r"\text{Algorithm 1 as repaired, on a convex body between the balls of radii $r$ and $\rho$}",
        r"\text{convex losses of size at most $C$}",
        *MOVED,
        r"x_t, y_t, g_t \text{ are random vectors in } \mathbb{R}^n",
        r"\eta > 0",
    ],
    uses=["algorithm-1", "smoothing", "lemma-1.2", "lemma-1.3"],
).deduce()
theorem.note(
    "remark",
    r"The notes claim $O(T^{3/4})$, which holds once Algorithm 1 has its step size. The constants are our "
    r"reading, and $g_t$ is the notes' $\tilde\nabla_t$. With the $\eta$ and $\delta$ of line 6, the bound "
    r"is $2\sqrt{\rho n C G (1 + \rho/r)}\; T^{3/4}$.",
)
theorem.note(
    "not checked",
    "Lines 2 and 3 stay open. They rest on means over a sphere and a ball, which are checked on examples.",
)
theorem.note("gap", r"This lecture does not set $\eta$ or $\delta$, or say what $G$ and $D$ bound.")
theorem.note("typo", r"In our copy the first display leaves $f_t(x^*_\delta)$ outside the sum over $t$.")


@theorem.sample(n=[1, 2, 5], T=LONG_HORIZONS)
def constant_linear_loss(n: int, T: int) -> Comparison:
    return expected_regret(FKM(Ball(n), horizon=T), first_axis(n, T), 2, samples=600) <= fkm_bound(n, T)


@theorem.sample(T=5000)
def distance_from_a_point(T: int) -> Comparison:
    def regrets(rng: np.random.Generator, count: int) -> Any:
        learner = FKM(Ball(2), horizon=T, loss_bound=0.875, lipschitz=1, seed=fresh_seed(rng))
        rounds = learner.rounds(lambda _, y: np.hypot(y[:, 0] - 0.75, y[:, 1]) - 0.875, T, replicas=count)
        return sum(past.losses + 0.875 for past in rounds)

    return expectation(regrets, within=(0, 1.75 * T), samples=400) <= fkm_bound(2, T, 0.875)


@theorem.false_variant("Two fifths of the bound").sample(n=2, T=3000)
def two_fifths(n: int, T: int) -> Comparison:
    return expected_regret(FKM(Ball(n), horizon=T), first_axis(n, T), 2, samples=500) <= 0.4 * fkm_bound(n, T)
