"""The proof of Lemma 8, for every T."""

from collections.abc import Iterator

from verify.engines import Smoothed
from verify.math import Comparison, Real, exact, sqrt
from verify.online import LowerBoundSet

from ._adversaries import FEW, MODERATE_ETAS, losses_2, mean_play
from ._noise import GAUSSIAN, cdf
from ._notation import ERF
from .lemma_8 import lemma

SMALL = {"d": [4, 8, 12], "eta": MODERATE_ETAS, **FEW}
BELOW = r"\mathbb{P}\left(Z \le \frac{\sqrt{2d}}{4\eta}\right)"
lemma.note(
    "remark",
    r"The steps are stated for every $T$. The proof's totals, such as $Td/8$ for the best loss, are what "
    "they give for even $T$.",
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


lemma.step(
    "The normal integral",
    rf"{BELOW} = \frac12 \left(1 + {ERF}\right)",
    assuming=[r"Z \sim N(0, 1)", r"d, \eta > 0"],
).decide(inherit=False)
