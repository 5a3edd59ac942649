"""Line 4 of the proof of Theorem 1.1: the regret of gradient descent."""

from verify import assume
from verify.math import Comparison, Real, estimate, exact, norm
from verify.online.bandit import FKM, Ball, Body, GradientDescent
from verify.papers.bandit_notes import _runs
from verify.papers.bandit_notes._bodies import BODIES, POLYTOPES, SEARCH, points
from verify.papers.bandit_notes._runs import first_axis, fresh_seed
from verify.papers.bandit_notes.theorem_1_1 import theorem
from verify.strategies import reals, vectors

DESCENT = (
    r"\sum_{t=1}^T \langle g_t, x_t - z \rangle"
    r" \le \frac{\rho^2}{2\eta} + \frac{\eta}{2} \sum_{t=1}^T \|g_t\|^2"
)
mean = theorem.step(
    "Lines 4 and 5 together",
    r"\mathbb{E}\left[\sum_{t=1}^T \langle g_t, x_t - z \rangle\right]"
    r" \le \frac{\rho^2}{2\eta} + \frac{\eta n^2 C^2 T}{2\delta^2}",
    assuming=[r"x_t, g_t \text{ are random vectors in } \mathbb{R}^n", r"\eta, \delta > 0"],
).deduce(inherit=False)
descent = mean.step("Line 4: the regret of gradient descent, in every run of FKM", DESCENT)
descent.step(
    "For any gradients and any convex set",
    DESCENT,
    assuming=[
        r"K \subseteq \mathbb{R}^n",
        r"K \text{ is closed and convex}",
        r"x_{t+1} = \Pi_K(x_t - \eta g_t)",
        r"z \in K",
        r"\|x_1 - z\| \le \rho",
        r"\eta > 0",
    ],
).decide(inherit=False)


def descends(x: Real, g: Real, z: Real, eta: Real) -> Comparison:
    return (g * (x - z)).sum() <= ((z - x[0]) ** 2).sum() / (2 * eta) + eta / 2 * (g * g).sum()


@descent.check(n=[1, 2, 5], T=[100, 2000])
def runs_of_fkm(n: int, T: int) -> Comparison:
    learner = FKM(Ball(n), horizon=T, seed=fresh_seed())
    x, _, _, g = _runs.run(learner, first_axis(n, T))
    return descends(x, g, (exact(learner.delta) - 1) * g.sum(0) / norm(g.sum(0)), exact(learner.eta))


@descent.check(_runs.games(BODIES, 30), eta=[0.125, 8.0], examples=30)
def runs_with_full_information(K: Body, w: Real, eta: Real) -> Comparison:
    learner, played = GradientDescent(K, float(eta.value)), []
    for gradient in w.value:
        played.append(learner.predict())
        learner.update(gradient)
    x = estimate(played, K.margin * K.outradius)
    return descends(x, w, estimate(K.oracle(w.value.sum(0)), K.margin * K.outradius), eta)


@descent.step("Projecting brings every point of the set nearer", r"\|\Pi p - x\| \le \|p - x\|").check(
    points(POLYTOPES), step=vectors(reals(-100, 100)), **SEARCH
)
def projection(K: Body, x: Real, step: Real) -> Comparison:
    p = exact((x + step).value)
    assume(not K.contains(p.value))
    return norm(estimate(K.project(p.value), K.margin * (K.outradius + norm(step).value)) - x) <= norm(p - x)
