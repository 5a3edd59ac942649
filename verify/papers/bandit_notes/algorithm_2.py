"""Algorithm 2, SCRiBLe: the printed algorithm, and the one that works."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from verify import Statement, assume, expectation
from verify.math import Comparison, Real, exact, inv, norm, solve, sqrt
from verify.online.bandit import Ball, Body, Polytope, SCRiBLe
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._bodies import BODIES, PENTAGON, POLYTOPES, derivatives, inside
from verify.papers.bandit_notes._means import scrible_means
from verify.papers.bandit_notes._runs import (
    expected_regret,
    first_axis,
    first_round,
    games,
    run,
    scrible_bound,
)
from verify.strategies import positive_definite, reals, sizes, vectors

algorithm = Statement(
    "Algorithm 2",
    r"\text{From any } x_1 \in K, \text{ SCRiBLe has } \mathbb{E}\,\mathrm{Regret} = O(\sqrt{T} \log T)",
    assuming=[
        r"A_t = \nabla^2 R(x_t)^{-1/2}",
        r"y_t = x_t + A_t u_t",
        r"\tilde\nabla_t = n f_t(y_t) A_t^{-1} u_t",
        r"\text{line 7 corrected to sum the estimates}",
        r"O(\cdot) \text{ read with the constant of Theorem 2.4, the same for every } x_1",
    ],
    uses="definition-2.1",
)
algorithm.note(
    "remark",
    r"The witness is $K = [-1, 1]$ with $f_t(x) = x$. A round shrinks $|\theta| + 3/2$ by at most the factor "
    r"$1 - \eta$ (see the steps), so a start nearer the boundary gives linear regret at any horizon, and no "
    r"other constant serves all starts. That says nothing against a constant that depends on $x_1$. On the "
    r"boundary itself $A_1$ does not exist.",
)


@algorithm.check(T=12, x_1=1 - 2.0**-30)
def from_near_the_boundary(T: int, x_1: Real) -> Comparison:
    return _printed.scrible_regret(T, x_1) <= scrible_bound(1, T)


stuck = algorithm.step(
    "The first estimate is then so large that the regret stays near $T$",
    r"\mathbb{E}\,\mathrm{Regret} \ge 0.8\, T",
    assuming=[r"x_1 = 1 - 10^{-9}", r"T = 1000"],
)


@stuck.sample(T=1000, x_1=1 - 1e-9)
def at_a_longer_horizon(T: int, x_1: float) -> Comparison:
    regret = expectation(lambda rng, count: _printed.scrible_regrets(T, x_1, rng, count), within=(0, 2 * T))
    return regret >= 0.8 * T


Q = "sqrt(1 + theta**2)"
X = f"(-theta/(1 + {Q}))"
leader = stuck.step(
    r"The argmin on the interval, where $\theta = \eta \sum \tilde\nabla$",
    r"x = -\frac{\theta}{1 + q} \text{ has } |x| < 1,\ R'(x) = -\theta \text{ and } R''(x) = q(1 + q)",
    assuming=[r"R(x) = -\log(1 - x^2)", r"q = \sqrt{1 + \theta^2}"],
)
leader.prove(f"{X}**2 < 1").prove(f"2*{X}/(1 - {X}**2) == -theta")
leader.prove(f"1/(1 - {X})**2 + 1/(1 + {X})**2 == {Q}*(1 + {Q})")
stuck.step(
    r"A round changes $\theta$ by at most $\eta (|\theta| + 3/2)$",
    r"|\tilde\nabla| = |y| \sqrt{q(1 + q)} \le |\theta| + 3/2",
    assuming=r"|y| \le 1",
).prove(f"y**2 * {Q}*(1 + {Q}) <= (abs(theta) + 3/2)**2", "-1 <= y <= 1")

repair = algorithm.erratum(
    "missing hypothesis",
    "No one bound serves every start: near the boundary the regret is linear.",
    repair=r"x_1 = \arg\min R",
)


@repair.check(T=12, x_1=0.0)
def from_the_centre(T: int, x_1: Real) -> Comparison:
    return _printed.scrible_regret(T, x_1) <= scrible_bound(1, T)


@repair.sample(T=1000)
def from_the_centre_for_longer(T: int) -> Comparison:
    return expected_regret(SCRiBLe(Ball(1), horizon=T), first_axis(1, T), 2, 2000) <= scrible_bound(1, T)


@repair.step("Our SCRiBLe has the regret that enumeration gives").sample(T=12)
def beside_the_enumeration(T: int) -> Comparison:
    sampled = expected_regret(SCRiBLe(Ball(1), horizon=T), first_axis(1, T), 2, 50_000)
    return sampled == _printed.scrible_regret(T, exact(0))


# Any positive definite A is the inverse root of some Hessian.
ROOTS: dict[str, Any] = {"d": sizes(1, 4), "A": positive_definite(condition=100), "examples": 40, "polish": 0}
surface = algorithm.step(
    "The play lies on the Dikin ellipsoid, and the estimate has a small dual norm",
    r"u^\top A^\top H A u = 1, \qquad \tilde\nabla^\top H^{-1} \tilde\nabla = n^2 f(y)^2",
    assuming=r"H = \nabla^2 R(x) = A^{-2}",
)


@surface.check(u=vectors(norm=1), f=reals(0.1, 10), **ROOTS)
def local_norms(A: Real, u: Real, f: Real) -> Iterator[Comparison]:
    assume(u.value.any())
    u, H = u / norm(u), inv(A @ A)
    g = len(u) * f * solve(A, u)
    yield (A @ u) @ H @ (A @ u) == 1
    yield g @ solve(H, g) == (len(u) * f) ** 2


AFFINE: dict[str, Any] = {"x": vectors(norm=1), "w": vectors(reals(0.1, 10)), **ROOTS}
unbiased = algorithm.step(
    "The estimate is unbiased", r"\mathbb{E}\, \tilde\nabla = w", assuming=r"f(x) = \langle w, x\rangle + c"
)


@unbiased.check(**AFFINE)
def exact_mean(A: Real, x: Real, w: Real) -> Comparison:
    return scrible_means(A, x, w, 1)[1] == w


@algorithm.control(**AFFINE)
def without_n(A: Real, x: Real, w: Real) -> Comparison:
    """The estimate is unbiased without its factor $n$"""
    return scrible_means(A, x, w, 1)[1] / len(x) == w


@repair.step("Our SCRiBLe's estimate is unbiased").sample(K=[Ball(3), PENTAGON])
def sampled_mean(K: Body) -> Comparison:
    reach = 2 * K.d * np.sqrt(K.barrier(K.centre).hessian[0, 0])
    learner = partial(SCRiBLe, K, horizon=100, loss_bound=2)
    return first_round(lambda seed: learner(seed=seed), "estimates", 0, (-reach, reach)) == 1


@repair.step("Its plays stay in the body", r"y_t \in K").check(games(POLYTOPES, 200), examples=15)
def every_play_is_feasible(K: Polytope, w: Real, seed: int) -> Comparison:
    return inside(K, run(SCRiBLe(K, 0.5 / K.d, seed=seed), w).y)


@repair.step(
    "The repaired algorithm in full, whose plays and estimates our SCRiBLe makes",
    r"x_t = \arg\min_x \Big\{ \eta \sum_{i < t} \langle \tilde\nabla_i, x\rangle + R(x) \Big\}"
    r" \text{ for all } t \ge 1,\quad y_t = x_t + A_t u_t,\quad \tilde\nabla_t = n f_t(y_t) A_t^{-1} u_t",
    assuming=[r"A_t = \nabla^2 R(x_t)^{-1/2}", r"u_t \text{ uniform on the unit sphere}"],
).check(games(BODIES, 8), examples=20)
def plays_and_estimates(K: Body, w: Real, seed: int) -> Iterator[Comparison]:
    for x, y, f, g in zip(*run(SCRiBLe(K, horizon=100, seed=seed), w), strict=True):
        H = derivatives(K, x)[1]
        yield (y - x) @ H @ (y - x) == 1
        yield g == K.d * f * (H @ (y - x))


update = algorithm.step(
    "Line 7 uses only what the learner has seen",
    r"x_{t+1} = \arg\min_x \Big\{ \sum_{i \le t} \langle \nabla_i, x\rangle + R(x)/\eta \Big\}"
    r" \text{ depends only on the losses } f_i(y_i)",
)


@update.check(w=(1.0, 0.0), other=(1.0, 1.0), u=(1.0, 0.0), eta=0.25)
def two_losses_with_the_same_feedback(w: Real, other: Real, u: Real, eta: Real) -> Comparison:
    # On the unit disc from x_1 = 0. The argmin is the one-dimensional one, along the summed gradient.
    y = u / sqrt(2)
    assume((w - other) @ y == 0)
    first, second = (_printed.leader(eta * norm(v))[0] * v / norm(v) for v in (w, other))
    return exact(first) == exact(second)


estimated = update.erratum(
    "typo",
    "In our copy line 7 sums the true gradients, which a bandit learner never sees.",
    repair=r"\nabla R(x_{t+1}) = -\eta \sum_{i \le t} \tilde\nabla_i",
)


@estimated.check(games(BODIES, 10), examples=20)
def argmin_of_the_estimates(K: Body, w: Real, seed: int) -> Iterator[Comparison]:
    learner = SCRiBLe(K, horizon=100, seed=seed)
    x, _, _, g = run(learner, w)
    for t in range(1, len(x)):
        yield derivatives(K, x[t])[0] == -exact(learner.eta) * g[:t].sum(0)
