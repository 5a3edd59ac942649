"""The regret of SCRiBLe against the horizon, and against the printed bound."""

from bisect import bisect_left

import numpy as np

from verify import Figure, Series, Table, random_stream
from verify.online import simulate
from verify.online.bandit import Ball, SCRiBLe
from verify.papers.bandit_notes import _printed, _runs
from verify.papers.bandit_notes._runs import (
    HORIZONS,
    first_axis,
    fresh_seed,
    scrible_bound,
)
from verify.papers.bandit_notes.theorem_2_4 import theorem


@theorem.exhibit
def the_printed_bound_is_exceeded() -> Table:
    n, T, runs = 10, 100_000, 32
    eta = np.sqrt(np.log(T) / (n * T))
    result = simulate(SCRiBLe(Ball(n), eta), first_axis(n, T), replicas=runs, seed=fresh_seed())
    low, high = result.interval or (np.nan, np.nan)
    printed, repaired = (np.log(T) / eta + eta * factor * T + 2 for factor in (n, n**2))
    return Table(
        "Simulated regret beside the printed and the repaired bound",
        ["Mean regret", "95% interval", r"Bound with $\eta n T$", r"Bound with $\eta n^2 T$"],
        [[f"{result.mean_regret:.0f}", f"{low:.0f} to {high:.0f}", f"{printed:.0f}", f"{repaired:.0f}"]],
        rf"An illustration: {runs} runs on the ball, $n = {n}$, $f_t(x) = x_1$, $T = {T}$, $\delta = 1/T$ "
        r"and the $\eta$ that minimises the printed bound.",
    )


@theorem.exhibit
def regret_against_the_horizon() -> list[Figure | Table]:
    series = [
        _runs.regret_curve(
            "from x₁ = 1 − 10⁻⁹",
            lambda T: _printed.scrible_regrets(T, 1 - 1e-9, random_stream(str(T)), 200),
            HORIZONS[:6],
        ),
        _runs.regret_curve("from the centre", lambda T: _runs.tuned_regrets(SCRiBLe, Ball(1), T)),
        Series("bound of Theorem 2.4", HORIZONS, [scrible_bound(1, T).value for T in HORIZONS], "dashed"),
    ]
    caption = (
        r"$K = [-1, 1]$ and $f_t(x) = x$, tuned for each horizon. The two differ only in their start: "
        "the typo in line 7 is corrected in both. Bars are two standard errors."
    )

    def bites(n: int, nu: int, c: int) -> int:
        def holds(T: int) -> bool:
            return bool(T >= 4 * nu * np.log(T) and scrible_bound(n, T, nu).value < c * T)

        return bisect_left(range(10**9), True, lo=3, key=holds)

    shapes = [(1, 1), (5, 1), (5, 12), (30, 80)]
    return [
        Figure(
            "Regret of SCRiBLe on [−1, 1]",
            series,
            "rounds T",
            "expected regret",
            log_x=True,
            log_y=True,
            caption=caption,
        ),
        Table(
            "From which horizon the bound says something",
            ["$n$", r"$\nu$", "Below $2LT$, the largest regret", "Below $LT$"],
            [[n, nu, bites(n, nu, 2), bites(n, nu, 1)] for n, nu in shapes],
        ),
    ]
