"""Theorem 1.1: the regret of FKM, with each line of its proof."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from verify import Figure, Series, Statement, Table, assume, expectation
from verify.math import Comparison, Real, estimate, exact, norm, sqrt
from verify.online.bandit import FKM, Ball, Body, GradientDescent, strategies
from verify.papers.bandit_notes import _printed, _runs
from verify.papers.bandit_notes._bodies import BODIES, POLYTOPES, SEARCH, points
from verify.papers.bandit_notes._means import RIDGES, Ridge, ball_mean, lipschitz, mean_estimate, plane_means
from verify.papers.bandit_notes._runs import (
    HORIZONS,
    LONG_HORIZONS,
    expected_regret,
    first_axis,
    fkm_bound,
    fresh_seed,
)
from verify.strategies import reals, vectors

theorem = Statement(
    "Theorem 1.1",
    r"\mathbb{E}\,\mathrm{Regret} \le \frac{\rho^2}{2\eta} + \frac{\eta n^2 C^2 T}{2\delta^2}"
    r" + \delta G \left(1 + \frac{\rho}{r}\right) T = 2\sqrt{\rho n C G (1 + \rho/r)}\; T^{3/4}",
    assuming=[
        r"\text{Algorithm 1 as repaired}",
        r"rB \subseteq K \subseteq \rho B",
        r"f_t \text{ convex and } G\text{-Lipschitz}, \ |f_t| \le C",
        r"\delta = \sqrt{\frac{\rho n C}{G (1 + \rho/r)}}\, T^{-1/4} < r",
        r"\eta = \frac{\rho\delta}{n C \sqrt{T}}",
    ],
    uses=["algorithm-1", "smoothing", "lemma-1.2", "lemma-1.3"],
)
theorem.note(
    "remark",
    r"The notes claim $O(T^{3/4})$. That is false of Algorithm 1 as printed and true once it is repaired. "
    r"The constants are our reading; the inequality holds for every $\eta > 0$ and $\delta < r$.",
)
theorem.note("gap", r"This lecture does not set $\eta$ or $\delta$, or say what $G$ and $D$ bound.")
theorem.note("slip", r"In our copy the first display leaves $f_t(x^*_\delta)$ outside the sum over $t$.")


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
    r"f(x^*_\delta) - f(x^*) \le \delta G \rho / r",
    assuming=r"x^*_\delta = (1 - \delta/r)\, x^*",
)


@shrinking.check(**PLANE)
def comparator_moves_little(f: strategies.ConvexLoss, z: Real, delta: Real) -> Comparison:
    assume(f.slopes.any())
    return exact(f((1 - delta) * z) - f(z)) <= delta * lipschitz(f)


smoothed = theorem.step(
    "Line 2: pass to the smoothed losses",
    r"\mathbb{E} f(y_t) - f(x^*_\delta) \le \hat f(x_t) - \hat f(x^*_\delta) + \delta G",
)


@smoothed.check(x=vectors(dim=2, norm=1), **PLANE)
def smoothing_costs_little(f: strategies.ConvexLoss, x: Real, z: Real, delta: Real) -> Comparison:
    assume(f.slopes.any())
    (played, at_x), (_, at_z) = plane_means(f, x, delta), plane_means(f, z, delta)
    return (played - at_x) + (at_z - exact(f(z))) <= delta * lipschitz(f)


linearised = theorem.step(
    "Line 3: the estimates are gradients of the smoothed losses, which are convex",
    r"\hat f(x_t) - \hat f(z) \le \langle \mathbb{E}\, \tilde\nabla_t, x_t - z \rangle",
)


@linearised.check(f=RIDGES, n=[2, 5], x=[-0.25, 0.125, 0.75], z=[-0.75, 0.25], delta=0.5)
def tangent_lies_below(f: Ridge, n: int, x: Real, z: Real, delta: Real) -> Comparison:
    rise = ball_mean(f.profile, n, x, delta) - ball_mean(f.profile, n, z, delta)
    return rise <= mean_estimate(f.profile, n, x, delta) * (x - z)


descent = theorem.step(
    "Line 4: the regret of gradient descent, in every run",
    r"\sum_t \langle \tilde\nabla_t, x_t - z \rangle \le \frac{\rho^2}{2\eta} + \frac{\eta}{2} \sum_t"
    r" \|\tilde\nabla_t\|^2",
    assuming=[r"z \in K_\delta", "x_1 = 0"],
)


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


descent.step(
    "One step, before the projection",
    r"\langle g, x - z\rangle = \frac{\|x - z\|^2 - \|x - \eta g - z\|^2}{2\eta} + \frac{\eta}{2}\|g\|^2",
).termwise("g*(x - z) == ((x - z)**2 - (x - eta*g - z)**2)/(2*eta) + eta/2*g**2", "eta > 0")


@descent.step("Projecting brings every point of the set nearer", r"\|\Pi p - x\| \le \|p - x\|").check(
    points(POLYTOPES), step=vectors(reals(-100, 100)), **SEARCH
)
def projection(K: Body, x: Real, step: Real) -> Comparison:
    p = exact((x + step).value)
    assume(not K.contains(p.value))
    return norm(estimate(K.project(p.value), K.margin * (K.outradius + norm(step).value)) - x) <= norm(p - x)


printed = theorem.step(
    "Lines 1, 2 and 4 above are sharper than the printed ones, and imply them",
    r"\delta G \rho / r \le \delta G D, \qquad \delta G \le 2 \delta G D, \qquad "
    r"\frac{\rho^2}{2\eta} + \frac{\eta}{2} S \le \frac{D^2}{\eta} + \eta S",
    assuming=[r"1 \le r \le \rho \le D", r"S = \sum_t \|\tilde\nabla_t\|^2"],
)
for link in [
    "delta*G*rho/r <= delta*G*D",
    "delta*G <= 2*delta*G*D",
    "rho**2/(2*eta) + eta/2*S <= D**2/eta + eta*S",
]:
    printed.prove(link, ["1 <= r", "r <= rho", "rho <= D", "delta > 0", "eta > 0", "G >= 0", "S >= 0"])

size = theorem.step("Line 5: the size of the estimates", r"\|\tilde\nabla_t\|^2 \le n^2 / \delta^2")


@size.check(n=1, f=2.0, delta=0.5)
def a_loss_of_two(n: int, f: Real, delta: Real) -> Comparison:
    return (n / delta * f) ** 2 <= n**2 / delta**2


size.erratum(
    "missing hypothesis",
    r"The bound on the estimates needs $|f_t| \le 1$, which this lecture does not state.",
    repair=r"\|\tilde\nabla_t\|^2 \le n^2 C^2 / \delta^2",
    assuming=[r"|f_t| \le C", r"\|u\| = 1"],
).termwise("(n/delta*f*u)**2 <= n**2 * C**2 / delta**2 * u**2", ["f <= C", "f >= -C", "delta > 0"])

theorem.step(
    r"Line 6: the printed bound at $\eta = T^{-3/4}$ and $\delta = T^{-1/4}$",
    r"\frac{D^2}{\eta} + \eta T \frac{n^2}{\delta^2} + 3 \delta T G D = (D^2 + n^2 + 3GD)\, T^{3/4}",
).prove(
    "D**2/eta + eta*T*n**2/delta**2 + 3*delta*T*G*D == (D**2 + n**2 + 3*G*D)*T**(3/4)",
    ["T >= 1", "eta == T**(-3/4)", "delta == T**(-1/4)"],
)

LETTERS = ["M = nC", r"B = G(1 + \rho/r)"]
SIDES = (
    r"\frac{\rho^2}{2\eta} + \frac{\eta M^2 T}{2\delta^2} + \delta B T",
    r"2\sqrt{\rho M B}\; T^{3/4}",
)
BOUND, RATE = "rho**2/(2*eta) + eta*M**2*T/(2*delta**2) + delta*B*T", "2*sqrt(rho*M*B)*T**(3/4)"
POSITIVE = [f"{name} > 0" for name in ("rho", "M", "B", "T", "eta", "delta")]
theorem.step("Line 6: our bound at the stated parameters", " = ".join(SIDES), assuming=LETTERS).prove(
    f"{BOUND} == {RATE}", [*POSITIVE, "delta == sqrt(rho*M/B)*T**(-1/4)", "eta == rho*delta/(M*sqrt(T))"]
)
theorem.variant(
    r"No other $\eta$ or $\delta$ makes the bound smaller", r" \ge ".join(SIDES), assuming=LETTERS
).prove(f"{BOUND} >= {RATE}", POSITIVE)


@theorem.step("Our FKM takes these parameters by default").check(n=[1, 4], T=[10**3, 10**6])
def defaults(n: int, T: int) -> Iterator[Comparison]:
    learner, delta = FKM(Ball(n), horizon=T), sqrt(exact(n) / 2) / exact(T) ** 0.25
    for ours, stated in [(learner.delta, delta), (learner.eta, delta / (n * sqrt(T)))]:
        yield estimate(ours, 8 * np.spacing(ours)) == stated  # the learner's formula rounds at each operation


@theorem.exhibit
def regret_against_the_horizon() -> list[Figure | Table]:
    K, short = Ball(1), HORIZONS[:5]
    printed = [float(_printed.fkm_regret(T, Fraction(1, 4))) for T in short]
    series = [
        Series("as printed, without a step size", short, printed, "marked"),
        _runs.regret_curve("repaired", lambda T: _runs.tuned_regrets(FKM, K, T)),
        Series("bound of Theorem 1.1", HORIZONS, [fkm_bound(1, T).value for T in HORIZONS], "dashed"),
    ]
    caption = (
        r"$K = [-1, 1]$ and $f_t(x) = x$. The printed update, exact, has $\delta = 1/4$. The repair is tuned "
        "for each horizon; its bars are two standard errors of 32 runs."
    )
    # 2 sqrt(2n) T^(3/4) < cT once T > 64 n^2 / c^4.
    bites = [[n, *(64 * n**2 // c**4 + 1 for c in (2, 1))] for n in (1, 2, 5, 10)]
    return [
        Figure(
            "Regret of FKM on [−1, 1]",
            series,
            "rounds T",
            "expected regret",
            log_x=True,
            log_y=True,
            caption=caption,
        ),
        Table(
            "From which horizon the bound says something",
            ["$n$", "Below $2T$, the largest regret", "Below $T$, the regret of staying at the centre"],
            bites,
            "The unit ball, with $C = G = 1$.",
        ),
    ]
