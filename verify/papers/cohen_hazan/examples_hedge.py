"""Section 1.1: Hedge is FTPL with Gumbel noise, and the rate in terms of d and k."""

from itertools import accumulate
from math import comb
from typing import Any

import numpy as np

from verify import expectation
from verify.logconcave import LAWS
from verify.math import Comparison, Real, e, exact, exp, log, stack
from verify.online import FTPL, KSets, simulate
from verify.strategies import reals, sizes, vectors

from ._noise import mean
from .examples import claim

hedge = claim.step(
    "Hedge is FTPL with Gumbel noise",
    r"\Pr[i = \arg\min_j (\Theta_j - \eta g_j)] = e^{-\Theta_i/\eta} / \sum_j e^{-\Theta_j/\eta}",
    assuming=r"\Pr[g_j \le s] = \exp(-e^{-s}), \text{ independently}",
)
hedge.note("remark", "The noise must be subtracted, since the leader is a minimum.")


def chance_to_lead(leads: Any, subtracted: bool) -> Real:
    """Integrate over the expert's own draw; `leads` are the others' losses less its own, over eta."""

    def ahead_of_all(x: Any) -> Any:
        g = np.euler_gamma - x[..., None] * np.pi / np.sqrt(6)  # The engine's law is that of -g, scaled.
        below = np.exp(-np.exp(np.minimum(-g - (leads if subtracted else -leads), 700)))
        return (below if subtracted else 1 - below).prod(axis=-1)

    return mean(LAWS["gumbel"], ahead_of_all)


@claim.false_variant("So it is with added Gumbel noise").check(mu=np.array([0.0, 0.0, 1.0]), subtracted=False)
@hedge.check(n=sizes(2, 6), mu=vectors(reals(-4, 4), dim="n"), subtracted=True, examples=20, polish=0)
def gumbel_gives_hedge(mu: Real, subtracted: bool) -> Comparison:
    chances = [chance_to_lead(np.delete(mu.value, i) - mu.value[i], subtracted) for i in range(len(mu))]
    return stack(chances) == exp(-mu) / exp(-mu).sum()


@hedge.step("In simulated play").sample(eta=[0.5, 1.0])
def simulated_gumbel(eta: float) -> Comparison:
    def third_plays(rng: np.random.Generator, runs: int) -> Any:
        learner = FTPL(KSets(3, 1), eta * np.pi / np.sqrt(6), noise="gumbel")
        played = simulate(learner, [[0, 0, 1], [0, 0, 1]], replicas=runs, seed=int(rng.integers(2**62)))
        return played.history[:, 1] - played.history[:, 0]

    return expectation(third_plays, within=(0, 1), samples=100_000) == 1 / (1 + 2 * exp(1 / exact(eta)))


counting = claim.step(
    r"Theorem 1's bound is $O(k^{3/2}\sqrt{T\log(d/k)})$",
    r"\log \sum_{i=0}^k \binom{d}{i} \le k \log(ed/k)",
    assuming=[r"d \in \mathbb{N}", r"1 \le k \le d"],
)
counting.note("remark", r"As usual, $\log(d/k)$ stands for $\log(ed/k)$: the former vanishes at $k = d$.")


@claim.false_variant("The factor $e$ can be left out").check(d=range(1, 9), factor=False)
@counting.check(d=[*range(1, 33), 100, 200, 300], factor=True)
def few_sparse_vectors(d: int, factor: bool) -> Comparison:
    k = exact(np.arange(1, d + 1))
    counts = list(accumulate(comb(d, i) for i in range(d + 1)))[1:]
    return log(exact(counts)) <= k * log((e if factor else 1) * d / k)
