"""The proof of Lemma 8, for every T."""

from collections.abc import Iterator

from verify.engines import Smoothed
from verify.math import Comparison, Real, erf, exact, sqrt
from verify.online import LowerBoundSet
from verify.strategies import sizes

from ._adversaries import ETAS, FEW, MODERATE_ETAS, losses_2, mean_play, played, regret_2
from ._noise import GAUSSIAN, cdf
from ._notation import SECOND
from .lemma_8 import ANY_T, lemma, repair

SMALL = {"d": [4, 8, 12], "eta": MODERATE_ETAS, **FEW}
BELOW = r"\mathbb{P}\left(Z \le \frac{\sqrt{2d}}{4\eta}\right)"
lemma.note(
    "remark",
    r"The steps are stated for every $T$. The proof's totals, such as $Td/8$ for the best loss, are what "
    "they give for even $T$. $Z$ is the difference between the two blocks' noise, scaled to variance 1.",
)


@lemma.step("In an odd round the choice is uniform, and costs $d/8$").check(t=[1, 9], **SMALL)
def odd_rounds(d: int, t: int, eta: Real) -> Iterator[Comparison]:
    X, losses = LowerBoundSet(d), losses_2(d, t)
    at = Smoothed(X, losses[:-1].sum(axis=0), eta)
    yield at.probabilities == exact(1) / len(X)
    yield at.gradient @ losses[-1] == exact(d) / 8


@lemma.step(rf"An even round costs $\frac{{d}}{{4}} {BELOW}$").check(t=[2, 10], **SMALL)
def even_rounds(d: int, t: int, eta: Real) -> Comparison:
    losses = exact(losses_2(d, t))
    return mean_play(losses[:-1], eta) @ losses[-1] == cdf(GAUSSIAN, d, sqrt(2 * d) / (4 * eta)) * d / 4


@lemma.step(r"The best loss in hindsight is $\lfloor T/2 \rfloor d/4$").check(
    d=[4, 8, 12, 16], T=range(1, 13)
)
def best_loss(d: int, T: int) -> Comparison:
    return exact((LowerBoundSet(d).vectors @ losses_2(d, T).sum(axis=0)).min()) == exact(T // 2 * d) / 4


def repaired(d: int, T: int, eta: Real) -> Real:
    return (T // 2 * erf(sqrt(d) / (4 * eta)) + T % 2) * d / 8


@repair.step("Played round by round on the whole set").check(
    d=[4, 8, 12], T=sizes(1, 41), eta=MODERATE_ETAS, examples=36, polish=0
)
def round_by_round(d: int, T: int, eta: Real) -> Comparison:
    return played(losses_2(d, T), eta) == repaired(d, T, eta)


@repair.step("In high dimension, by integration").check(
    d=[4, 64, 4096], T=[1, 101, 10**6], eta=ETAS, examples=36, polish=0
)
def by_quadrature(d: int, T: int, eta: Real) -> Comparison:
    return regret_2(GAUSSIAN, d, T, eta) == repaired(d, T, eta)


repair.step(
    "The printed formula is a lower bound for every $T$",
    rf"{ANY_T} \ge {SECOND}",
    assuming=r"T, d, \eta > 0",
).decide(inherit=False)
