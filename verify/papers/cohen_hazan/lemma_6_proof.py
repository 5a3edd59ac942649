"""The proof of Lemma 6."""

from collections.abc import Iterator

from verify.math import Comparison, Real, stack
from verify.strategies import sizes

from ._adversaries import (
    EPSILONS,
    ETAS,
    FEW,
    LEADS,
    MODERATE_ETAS,
    lead,
    losses_1,
    mean_play,
    played,
    regret_1,
)
from ._noise import GAUSSIAN, chance
from .lemma_6 import lemma

SMALL = {"d": [4, 8, 12], "epsilon": EPSILONS, "eta": MODERATE_ETAS, "t": sizes(1, 40), **FEW}


@lemma.step("A quarter of the coordinates is played", r"\sum_{i=1}^{2m} p_{t,i} = m").check(**SMALL)
def places(d: int, t: int, eta: Real, epsilon: Real) -> Comparison:
    return mean_play(losses_1(d, t - 1, epsilon), eta)[: d // 2].sum() == d // 4


@lemma.step(
    "Coordinates with equal losses are equally likely",
    r"\forall i \in \{1, \dots, m\}: p_{t,i} = p_{t,1} \text{ and } p_{t,m+i} = p_{t,2m}",
).check(**SMALL)
def symmetry(d: int, t: int, eta: Real, epsilon: Real) -> Iterator[Comparison]:
    p, delta = mean_play(losses_1(d, t - 1, epsilon), eta), lead(t, eta, epsilon)
    yield p[: d // 4] == chance(GAUSSIAN, d, -delta)
    yield p[d // 4 : d // 2] == chance(GAUSSIAN, d, delta)


@lemma.step("So two chances add up to 1", "p_{T,1} + p_{T,2m} = 1").check(
    d=[4, 8, 64, 4096], delta=LEADS, **FEW
)
def complementary(d: int, delta: Real) -> Comparison:
    return chance(GAUSSIAN, d, -delta) + chance(GAUSSIAN, d, delta) == 1


@lemma.step("A trailing coordinate grows less likely", r"p_{t+1,2m} \le p_{t,2m}").check(
    d=[4, 8, 256], eta=MODERATE_ETAS, epsilon=EPSILONS, examples=12, polish=0
)
def nonincreasing(d: int, eta: Real, epsilon: Real) -> Comparison:
    p = stack([chance(GAUSSIAN, d, lead(t, eta, epsilon)) for t in range(1, 6)])
    return p[1:] <= p[:-1]


identity = lemma.step("The regret", r"R_1 = \sum_{t=1}^T \frac{d \epsilon}{4} p_{t,2m}")
identity.step(
    "In one round, where $p$ is the chance of a trailing coordinate",
    r"\frac{d(1-\epsilon)}{4}(1 - p) + \frac{d}{4} p - \frac{d(1-\epsilon)}{4} = \frac{d\epsilon}{4} p",
    assuming=r"d, p \in \mathbb{R}",
).decide(inherit=False)


@identity.check(**SMALL)
def round_by_round(d: int, t: int, eta: Real, epsilon: Real) -> Comparison:
    return played(losses_1(d, t, epsilon), eta) == regret_1(GAUSSIAN, d, t, eta, epsilon)


@lemma.step("The last round is the cheapest", r"R_1 \ge \frac{Td\epsilon}{4} p_{T,2m}").check(
    d=[4, 64], T=[2, 1000], eta=ETAS, epsilon=EPSILONS, examples=24, polish=25
)
def last_round(d: int, T: int, eta: Real, epsilon: Real) -> Comparison:
    last = chance(GAUSSIAN, d, lead(T, eta, epsilon))
    return regret_1(GAUSSIAN, d, T, eta, epsilon) >= T * d * epsilon / 4 * last
