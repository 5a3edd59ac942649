"""The regret of SCRiBLe on paths."""

import numpy as np

from verify import Table
from verify.math import Comparison
from verify.online import simulate
from verify.online.bandit import SCRiBLe
from verify.papers.bandit_notes._flows import CROSSED, GRID, dag
from verify.papers.bandit_notes._runs import expected_regret, fresh_seed, scrible_bound
from verify.papers.bandit_notes.example_2_5 import repair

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
