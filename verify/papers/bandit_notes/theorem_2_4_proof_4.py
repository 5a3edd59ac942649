"""Line 6 of the proof of Theorem 2.4, and the tuning."""

from verify.math import Comparison, Real, exact, sqrt
from verify.online.bandit import Ball, Body
from verify.papers.bandit_notes._bodies import derivatives
from verify.papers.bandit_notes._means import axes
from verify.papers.bandit_notes._runs import first_axis, fresh_seed
from verify.papers.bandit_notes.theorem_2_4 import TRIANGLE, theorem
from verify.papers.bandit_notes.theorem_2_4_proof import mean
from verify.papers.bandit_notes.theorem_2_4_proof_3 import squared_norms

TOTAL = r"\sum_{t=1}^T n^2 \ell_t^2"
variance = theorem.step(
    r"Line 6: the total of the squared norms, after the losses $\ell_t$",
    rf"{TOTAL} \le n T",
    assuming=[r"|\ell_t| \le 1", r"n \in \mathbb{N}"],
).decide(inherit=False)


@variance.check(x=(-0.75, 0.0))
def on_the_disc(x: Real) -> Comparison:
    # f(y) = y_1. At this x the Hessian is diagonal, and so is its root.
    n, H = len(x), derivatives(Ball(2), x)[1]
    return ((n * (x[0] + axes(n)[:, 0] / sqrt(H[0, 0]))) ** 2).mean() <= n


variance.erratum(
    "wrong constant",
    r"The term $\eta n T$ should be $\eta n^2 L^2 T$, where $L$ bounds the losses. The rate in $T$ stands.",
    repair=rf"{TOTAL} \le n^2 L^2 T",
    assuming=r"|\ell_t| \le L",
).decide(inherit=False)


@mean.step(
    "Line 6 in every run", r"\sum_{t=1}^T N_t \le n^2 L^2 T", assuming=r"N_t \text{ is a random variable}"
).check(K=[Ball(3), TRIANGLE], T=20)
def totals_in_runs(K: Body, T: int) -> Comparison:
    """With $L = 1$"""
    return squared_norms(K, exact(first_axis(K.d, T)), fresh_seed())[0].sum() <= K.d**2 * T


BOUND, RATE = r"\frac{\nu l}{\eta} + \eta M^2 T", r"2M\sqrt{\nu T l}"
SIZES = [r"\nu \ge 1", r"M, l, T, \eta > 0"]
theorem.step(
    r"The stated $\eta$ gives the rate, with $M = nL$ and $l = \log T$",
    rf"{BOUND} = {RATE} \text{{ and }} \eta M \le 1/2",
    assuming=[*SIZES, r"\eta = \frac{\sqrt{\nu l / T}}{M}", r"T \ge 4 \nu l"],
).decide(inherit=False)
theorem.variant(r"No other $\eta$ makes the bound smaller", rf"{BOUND} \ge {RATE}", assuming=SIZES).decide()
theorem.step(
    r"The notes' choice $\eta = 1/\sqrt{T}$ gives their rate, with $M = nL$",
    r"\nu \sqrt{T} \log T + M^2 \sqrt{T} + 2L \le (\nu + M^2 + 2L) \sqrt{T} \log T",
    assuming=[r"T \ge 3", r"L \ge 0"],
).decide(inherit=False)
