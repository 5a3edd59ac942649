"""Line 7 of Algorithm 2 must sum the estimates."""

from collections.abc import Iterator

from verify import assume
from verify.math import Comparison, Real, exact, norm, sqrt
from verify.online.bandit import Body, SCRiBLe
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._bodies import BODIES, derivatives
from verify.papers.bandit_notes._runs import (
    games,
    run,
)
from verify.papers.bandit_notes.algorithm_2 import algorithm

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
