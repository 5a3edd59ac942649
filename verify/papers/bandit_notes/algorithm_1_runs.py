"""Our FKM is the repaired Algorithm 1."""

from collections.abc import Iterator

from verify.math import Comparison, exact, maximum, norm
from verify.online.bandit import FKM, Ball
from verify.papers.bandit_notes._runs import (
    first_axis,
    first_round,
    fresh_seed,
    run,
)
from verify.papers.bandit_notes.algorithm_1 import repair

followed = repair.step(
    "The repaired algorithm in full, which our FKM follows in every round",
    r"x_1 = 0,\quad y_t = x_t + \delta u_t,\quad "
    r"x_{t+1} = \Pi_{(1 - \delta/r) K}\left[x_t - \eta \frac{n}{\delta} f_t(y_t)\, u_t\right]",
    assuming=[r"rB \subseteq K", r"u_t \text{ uniform on the unit sphere}"],
)


@followed.check(n=[1, 2, 5], T=[20, 300])
def on_the_ball(n: int, T: int) -> Iterator[Comparison]:
    learner = FKM(Ball(n), horizon=T, seed=fresh_seed())
    eta, delta = exact(learner.eta), exact(learner.delta)
    x, y, f, g = run(learner, first_axis(n, T))
    step = (x - eta * g)[:-1]
    yield norm(y - x, axis=1) == delta
    yield g == n * f[:, None] * (y - x) / delta**2
    yield x[1:] == step / maximum(norm(step, axis=1) / (1 - delta), 1)[:, None]


@repair.step("Its estimate has the right mean", r"\mathbb{E}\, \tilde\nabla_1 = \nabla f_1").sample(n=[1, 3])
def mean_of_the_estimate(n: int) -> Comparison:
    return first_round(lambda seed: FKM(Ball(n), horizon=100, seed=seed), "estimates", 0, (-1, n + 1)) == 1
