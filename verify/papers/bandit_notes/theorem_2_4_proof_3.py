"""Line 5 of the proof of Theorem 2.4: the dual norm of the estimate."""

from verify.math import Comparison, Real, exact, solve, sqrt, stack
from verify.online.bandit import Ball, Body, SCRiBLe
from verify.papers.bandit_notes import _runs
from verify.papers.bandit_notes._bodies import BODIES, derivatives
from verify.papers.bandit_notes._runs import first_axis, fresh_seed
from verify.papers.bandit_notes.theorem_2_4 import TRIANGLE, theorem

ESTIMATE = [r"A \in \mathbb{R}^{n \times n}", r"A \succ 0", r"\|u\| = 1", r"g = n \ell A^{-1} u"]
expanded = theorem.step(
    r"Line 5: the dual norm of the estimate after the loss $\ell$, where the Hessian is $A^{-1} A^{-1}$",
    r"g^\top A A g = n^2 \ell^2\, u^\top A^{-1} A^{-1} A^{-1} A^{-1} u",
    assuming=ESTIMATE,
).decide(inherit=False)
dual = expanded.erratum(
    "error",
    "The norm is expanded with the Hessian; the bound for RFTL needs its inverse.",
    repair=r"g^\top A A g = n^2 \ell^2",
    assuming=ESTIMATE,
).decide(inherit=False)


@expanded.check(x=(0.0,))
def at_the_centre_of_the_ball(x: Real) -> Comparison:
    H = derivatives(Ball(1), x)[1]
    direction = sqrt(H[0])  # A^-1 u
    return direction @ solve(H, direction) == direction @ H @ direction


def squared_norms(K: Body, w: Real, seed: int) -> tuple[Real, Real]:
    """In each round of a run: from the Hessian, and from the loss."""
    x, _, f, g = _runs.run(SCRiBLe(K, horizon=100, seed=seed), w)
    return stack([g[t] @ solve(derivatives(K, x[t])[1], g[t]) for t in range(len(x))]), (K.d * f) ** 2


@dual.step("In runs").check(_runs.games(BODIES, 6), examples=20)
def dual_norms_in_runs(K: Body, w: Real, seed: int) -> Comparison:
    norms, losses = squared_norms(K, w, seed)
    return norms == losses


summed = theorem.step("Line 5: the sum over rounds", r"\sum_{t=1}^T N_t = (n f_t(y_t))^2")


@summed.check(n=1, f=(1.0, 1.0))
def two_rounds(n: int, f: Real) -> Comparison:
    return ((n * f) ** 2).sum() == (n * f[-1]) ** 2


@summed.erratum(
    "typo",
    "In our copy line 5 drops the sum over rounds.",
    repair=r"\sum_{t=1}^T N_t = \sum_{t=1}^T (n f_t(y_t))^2",
).check(K=[Ball(3), TRIANGLE])
def summed_over_a_run(K: Body) -> Comparison:
    norms, losses = squared_norms(K, exact(first_axis(K.d, 20)), fresh_seed())
    return norms.sum() == losses.sum()
