"""Lines 5 and 6 of the proof of Theorem 1.1: the size of the estimates, and the tuning."""

from collections.abc import Iterator

import numpy as np

from verify.math import Comparison, estimate, exact, sqrt
from verify.online.bandit import FKM, Ball
from verify.papers.bandit_notes import _runs
from verify.papers.bandit_notes._runs import (
    first_axis,
    fresh_seed,
)
from verify.papers.bandit_notes.theorem_1_1 import theorem
from verify.papers.bandit_notes.theorem_1_1_proof_2 import mean

theorem.step(
    "Lines 1, 2 and 4 above are sharper than the printed ones, and imply them",
    r"\frac{\delta G \rho}{r} \le \delta G D \text{ and } \delta G \le 2 \delta G D \text{ and }"
    r" \frac{\rho^2}{2\eta} + \frac{\eta}{2} S \le \frac{D^2}{\eta} + \eta S",
    assuming=[r"1 \le r \le \rho \le D", r"\delta, \eta > 0", r"G, S \ge 0"],
).decide(inherit=False)

ESTIMATE = [r"g = \frac{n}{\delta} \ell u", r"u \in \mathbb{R}^n", r"\|u\| = 1", r"\delta > 0"]
size = theorem.step(
    r"Line 5: the size of an estimate, after the loss $\ell$",
    r"\|g\|^2 \le n^2 / \delta^2",
    assuming=ESTIMATE,
).decide(inherit=False)
size.erratum(
    "missing hypothesis",
    r"The bound on the estimates needs $|f_t| \le 1$, which this lecture does not state.",
    repair=r"\|g\|^2 \le n^2 C^2 / \delta^2",
    assuming=[*ESTIMATE, r"|\ell| \le C"],
).decide(inherit=False)


@mean.step("Line 5 in every run", r"\sum_{t=1}^T \|g_t\|^2 \le \frac{n^2 C^2 T}{\delta^2}").check(
    n=[1, 5], T=100
)
def sizes_in_runs(n: int, T: int) -> Comparison:
    """On the unit ball, with $C = 1$"""
    learner = FKM(Ball(n), horizon=T, seed=fresh_seed())
    return (_runs.run(learner, first_axis(n, T)).g ** 2).sum() <= n**2 * T / exact(learner.delta) ** 2


theorem.step(
    "Line 6: the printed bound is of the claimed order",
    r"\frac{D^2}{\eta} + \eta T \frac{n^2}{\delta^2} + 3 \delta T G D = (D^2 + n^2 + 3GD)\, T^{3/4}",
    assuming=[r"T \ge 1", r"\eta = T^{-3/4}", r"\delta = T^{-1/4}"],
).decide(inherit=False)

BOUND = r"\frac{\rho^2}{2\eta} + \frac{\eta M^2 T}{2\delta^2} + \delta B T"
RATE, POSITIVE = r"2\sqrt{\rho M B}\; T^{3/4}", r"\rho, M, B, T, \eta, \delta > 0"
theorem.step(
    r"Line 6: our bound, with $M = nC$ and $B = G(1 + \rho/r)$",
    f"{BOUND} = {RATE}",
    assuming=[POSITIVE, r"\delta = \sqrt{\rho M / B}\; T^{-1/4}", r"\eta = \frac{\rho \delta}{M \sqrt{T}}"],
).decide(inherit=False)
theorem.variant(
    r"No other $\eta$ or $\delta$ does better", rf"{BOUND} \ge {RATE}", assuming=POSITIVE
).decide()


@theorem.step("Our FKM takes these parameters by default").check(n=[1, 4], T=[10**3, 10**6])
def defaults(n: int, T: int) -> Iterator[Comparison]:
    learner, delta = FKM(Ball(n), horizon=T), sqrt(exact(n) / 2) / exact(T) ** 0.25
    for ours, stated in [(learner.delta, delta), (learner.eta, delta / (n * sqrt(T)))]:
        yield estimate(ours, 8 * np.spacing(ours)) == stated  # the learner's formula rounds at each operation
