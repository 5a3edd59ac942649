"""The proof of Lemma 7."""

from collections.abc import Iterator

import numpy as np

from verify.engines import SmoothedKSets
from verify.math import Comparison, Real, erf, sqrt
from verify.online import KSets
from verify.strategies import reals

from ._adversaries import EPSILONS, FEW, LEADS, MODERATE_ETAS, advantage, lead, losses_1, mean_play
from ._noise import GAUSSIAN, chance, distance, mean
from .lemma_7 import lemma

lemma.note(
    "remark",
    r"$P$ is the law of the noisy losses of the first half, over $\eta$, and $Q$ is that law with "
    r"coordinates 1 and $2m$ exchanged. Under $Q$, coordinate $2m$ is played with chance $q$. $V$ is their "
    r"total variation distance and $K$ their Kullback-Leibler divergence. The lead over $\eta$ is $\delta$.",
)


@lemma.step("The learner plays the smallest quarter of a sample from $P$").check(
    d=[4, 8], T=[1, 7], epsilon=EPSILONS, eta=MODERATE_ETAS, **FEW
)
def order_statistics_match_play(d: int, T: int, eta: Real, epsilon: Real) -> Iterator[Comparison]:
    p, delta = mean_play(losses_1(d, T - 1, epsilon), eta), lead(T, eta, epsilon)
    yield p[0] == chance(GAUSSIAN, d, -delta)
    yield p[d // 2 - 1] == chance(GAUSSIAN, d, delta)


@lemma.step("Exchanging two coordinates", "p_{T,1} = q").check(d=[4, 12, 64], delta=LEADS, **FEW)
def exchange(d: int, delta: Real) -> Comparison:
    ahead = np.repeat([1, 0], d // 4)
    ahead[[0, -1]] = 0, 1
    return chance(GAUSSIAN, d, -delta) == SmoothedKSets(KSets(d // 2, d // 4), -delta * ahead).gradient[-1]


def total_variation(delta: Real) -> Real:
    """Gaussian noise has no preferred direction, so only the distance between mu_P and mu_Q matters."""
    return distance(GAUSSIAN, delta * sqrt(2))


@lemma.step("One event differs by at most $V$", r"q - p_{T,2m} \le V").check(
    d=[4, 8, 256], delta=LEADS, **FEW
)
def at_most_total_variation(d: int, delta: Real) -> Comparison:
    return advantage(GAUSSIAN, d, delta) <= total_variation(delta)


pinsker = lemma.step("Pinsker's inequality", r"V \le \sqrt{K/2}")
pinsker.step(
    "With this pair's $V$ and $K$",
    r"\operatorname{erf}(\delta/2) \le \sqrt{\delta^2/2}",
    assuming=r"\delta \ge 0",
).decide(inherit=False)


@pinsker.check(delta=reals(0.05, 10), **FEW)
def distance_by_quadrature(delta: Real) -> Comparison:
    return (total_variation(delta) == erf(delta / 2)) & (total_variation(delta) <= delta / sqrt(2))


divergence = lemma.step("The divergence", r"K = \left(\frac{\epsilon (T - 1)}{\eta}\right)^2")
divergence.step(
    "The mean log-ratios of the two coordinates that differ",
    r"\mathbb{E}\left[\frac{(Z - \delta)^2 - Z^2}{2} + \frac{(Y + \delta)^2 - Y^2}{2}\right] = \delta^2",
    assuming=r"Y, Z \sim N(0, 1)",
).decide(inherit=False)


@divergence.check(delta=reals(0.05, 10), **FEW)
def divergence_by_quadrature(delta: Real) -> Comparison:
    def of_one(shift: float) -> Real:
        return mean(GAUSSIAN, lambda x: GAUSSIAN.log_density(x) - GAUSSIAN.log_density(x - shift))

    return of_one(delta.value) + of_one(-delta.value) == delta**2
