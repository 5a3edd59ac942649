"""Lines 1 to 3 of the proof of Theorem 1.1: from the losses to linear ones."""

from typing import Any

from verify import assume
from verify.math import Comparison, Real, exact
from verify.online.bandit import strategies
from verify.papers.bandit_notes._means import RIDGES, Ridge, ball_mean, lipschitz, mean_estimate, plane_means
from verify.papers.bandit_notes.theorem_1_1 import MOVED, theorem
from verify.strategies import reals, vectors

# Lines 1 and 2 are checked on the unit disc, where r = rho = 1 and D = 2, in the sharper form that we use.
PLANE: dict[str, Any] = {
    "f": strategies.convex_losses(2),
    "z": vectors(dim=2, norm=1),
    "delta": reals(0.01, 0.99),
    "examples": 60,
    "polish": 100,
}
shrinking = theorem.step(
    "Line 1: move the comparator into the shrunken set",
    r"\sum_{t=1}^T (f_t(z) - f_t(x^*)) \le \frac{\delta G \rho T}{r}",
    assuming=MOVED,
).decide(inherit=False)


@shrinking.step("In the plane").check(**PLANE)
def comparator_moves_little(f: strategies.ConvexLoss, z: Real, delta: Real) -> Comparison:
    assume(f.slopes.any())
    return exact(f((1 - delta) * z) - f(z)) <= delta * lipschitz(f)


SMOOTHED = r"\sum_{t=1}^T \left(\mathbb{E}[\hat f_t(x_t)] - \hat f_t(z)\right)"
smoothed = theorem.step(
    "Line 2: pass to the smoothed losses",
    rf"\sum_{{t=1}}^T \left(\mathbb{{E}}[f_t(y_t)] - f_t(z)\right) \le \delta G T + {SMOOTHED}",
    assuming=r"\hat f_t : \mathbb{R}^n \to \mathbb{R}",
)


@smoothed.check(x=vectors(dim=2, norm=1), **PLANE)
def smoothing_costs_little(f: strategies.ConvexLoss, x: Real, z: Real, delta: Real) -> Comparison:
    assume(f.slopes.any())
    (played, at_x), (_, at_z) = plane_means(f, x, delta), plane_means(f, z, delta)
    return (played - at_x) + (at_z - exact(f(z))) <= delta * lipschitz(f)


linearised = theorem.step(
    "Line 3: the estimates are gradients of the smoothed losses, which are convex",
    SMOOTHED + r" \le \mathbb{E}\left[\sum_{t=1}^T \langle g_t, x_t - z \rangle\right]",
    assuming=r"\hat f_t : \mathbb{R}^n \to \mathbb{R}",
)


@linearised.check(f=RIDGES, n=[2, 5], x=[-0.25, 0.125, 0.75], z=[-0.75, 0.25], delta=0.5)
def tangent_lies_below(f: Ridge, n: int, x: Real, z: Real, delta: Real) -> Comparison:
    rise = ball_mean(f.profile, n, x, delta) - ball_mean(f.profile, n, z, delta)
    return rise <= mean_estimate(f.profile, n, x, delta) * (x - z)
