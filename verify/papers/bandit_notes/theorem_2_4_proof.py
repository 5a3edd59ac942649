"""Lines 1 to 4 of the proof of Theorem 2.4: the regret is that of RFTL on the estimates."""

from verify.math import Comparison, Real, exact, log, sqrt, stack
from verify.online.bandit import Ball, Body, SCRiBLe
from verify.papers.bandit_notes import _printed, _runs
from verify.papers.bandit_notes._bodies import barrier
from verify.papers.bandit_notes._means import scrible_means
from verify.papers.bandit_notes._runs import first_axis, fresh_seed
from verify.papers.bandit_notes.theorem_2_4 import TRIANGLE, theorem
from verify.strategies import positive_definite, reals, sequences, sizes, vectors

LINEAR = r"\sum_{t=1}^T \langle g_t, x_t - z \rangle"
linear = theorem.step(
    "Lines 1 to 3: the regret is that of RFTL on the estimates",
    rf"\sum_{{t=1}}^T \left(\mathbb{{E}}[f_t(y_t)] - f_t(z)\right) = \mathbb{{E}}\left[{LINEAR}\right]",
)
POINT = vectors(norm=1)


@linear.check(
    d=sizes(1, 4), A=positive_definite(condition=100), w=POINT, x=POINT, z=POINT, examples=40, polish=0
)
def one_round(A: Real, w: Real, x: Real, z: Real) -> Comparison:
    loss, g = scrible_means(A, x, w)
    return loss - w @ z == g @ (x - z)


mean = theorem.step(
    "Lines 4 to 6 together", rf"\mathbb{{E}}\left[{LINEAR}\right] \le \frac{{D_R}}{{\eta}} + \eta n^2 L^2 T"
).deduce()
rftl = mean.step(
    "Line 4: the bound for RFTL",
    LINEAR + r" \le \frac{D_R}{\eta} + \eta \sum_{t=1}^T N_t",
    assuming=r"N_t \text{ is a random variable}",
)
rftl.note(
    "remark",
    r"It needs $\eta \sqrt{N_t} \le 0.68$, which the notes' own $\eta$ meets once $T$ is large. Here "
    r"$N_t = g_t^\top \nabla^2 R(x_t)^{-1} g_t$ and $D_R = R(z) - R(x_1)$.",
)


def on_the_interval(g: Real, z: Real, eta: Real | int, start: Real | int = 0) -> Comparison:
    """RFTL with R = -log(1 - x^2), whose bound subtracts R at `start`."""
    x, H = map(exact, _printed.leader(eta * (g.cumsum() - g)))
    return (g * (x - z)).sum() <= log((1 - start**2) / (1 - z**2)) / eta + eta * (g**2 / H).sum()


@rftl.check(T=sizes(1, 6), steps=sequences(reals(-0.68, 0.68)), examples=60, polish=100)
def short_steps(steps: Real) -> Comparison:
    g, total = [], exact(0)
    for step in steps:
        g.append(step * sqrt(_printed.leader(total)[1]))
        total = total + g[-1]
    # The next leader is the comparator that comes closest to the bound.
    return on_the_interval(stack(g), _printed.leader(total)[0], 1)


@rftl.check(K=[Ball(1), Ball(4), TRIANGLE], T=[100, 2000])
def runs_of_scrible(K: Body, T: int) -> Comparison:
    learner = SCRiBLe(K, horizon=T, seed=fresh_seed())
    eta, (x, _, f, g) = exact(learner.eta), _runs.run(learner, first_axis(K.d, T))
    z = x[-1]
    return (g * (x - z)).sum() <= (barrier(K, z) - barrier(K, x[0])) / eta + eta * ((K.d * f) ** 2).sum()


@rftl.control(g=(4.0, -16.0), z=0.92, eta=1.0)
def two_long_steps(g: Real, z: Real, eta: Real) -> Comparison:
    r"""The same for steps of any length"""
    return on_the_interval(g, z, eta)
