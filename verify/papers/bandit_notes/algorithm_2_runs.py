"""Our SCRiBLe is the repaired Algorithm 2."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from verify.math import Comparison, Real, exact
from verify.online.bandit import Ball, Body, Polytope, SCRiBLe
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._bodies import BODIES, PENTAGON, POLYTOPES, derivatives, inside
from verify.papers.bandit_notes._runs import (
    expected_regret,
    first_axis,
    first_round,
    games,
    run,
)
from verify.papers.bandit_notes.algorithm_2 import repair


@repair.step("Our SCRiBLe has the regret that enumeration gives").sample(T=12)
def beside_the_enumeration(T: int) -> Comparison:
    sampled = expected_regret(SCRiBLe(Ball(1), horizon=T), first_axis(1, T), 2, 50_000)
    return sampled == _printed.scrible_regret(T, exact(0))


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
