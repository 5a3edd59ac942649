"""The decision set of the lower bound. Its display is looser than the text before it."""

from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np

from verify import Statement
from verify.engines import SmoothedKSets, regret
from verify.math import Comparison, Real, exact, normal_cdf, sqrt
from verify.online import KSets, LowerBoundSet
from verify.strategies import reals, vectors

from ._adversaries import FEW, MODERATE_ETAS, losses_2, mean_play
from ._bounds import bound_2
from ._sets import corners

COUNTS = r"k = \frac{d}{2} \text{ and } |X| = 2 \binom{d/2}{d/4}"
HALF = r"\text{$x \in X$ has $d/4$ ones in $I_1$, its first half}"
EITHER = r"\text{one of the other quarters, $I_2$ or $I_3$, is all ones}"
definition = Statement("The lower-bound set", COUNTS, assuming=[HALF, EITHER], id="lower-bound-set")
repair = definition.erratum(
    "loose phrase",
    "The display leaves the other quarter free; the text before it means that quarter to be all zeros.",
    repair=COUNTS,
    assuming=[HALF, EITHER, r"\text{the other is all zeros}"],
)
definition.note("remark", "Every other result of Section 4 is checked on the repaired set.")
definition.note("gap", r"Section 4 assumes without saying so that 4 divides $d$.")
definition.note("not checked", r"Koolen et al.'s $O(d\sqrt T)$ regret on this set is quoted from their work.")


def members(d: int, exclusive: bool) -> Any:
    """The corners of the cube that meet the definition."""
    x = corners(d)
    first, second, third, fourth = x.reshape(-1, 4, d // 4).sum(axis=2).T
    a_full_block = (third == d // 4) | (fourth == d // 4)
    return x[(first + second == d // 4) & a_full_block & ((third + fourth == d // 4) | (not exclusive))]


@repair.check(d=[4, 8, 12, 16], exclusive=True)
@definition.check(d=[8], exclusive=False)
def counts(d: int, exclusive: bool) -> Iterator[Comparison]:
    yield exact(len(members(d, exclusive))) == 2 * comb(d // 2, d // 4)
    yield exact(np.unique(members(d, exclusive).sum(axis=1))) == d // 2


@repair.step("It is the set that the other checks play on").check(d=[4, 8, 12, 16])
def same_members(d: int) -> Comparison:
    codes = 2 ** np.arange(d)
    return exact(np.sort(members(d, True) @ codes)) == exact(np.sort(LowerBoundSet(d).vectors @ codes))


@repair.step("It is two separate problems: half of $I_1$, and one of two blocks").check(
    d=[4, 8], theta=vectors(reals(-2, 2), "d"), eta=MODERATE_ETAS, **FEW
)
def separate_problems(d: int, theta: Real, eta: Real) -> Iterator[Comparison]:
    p = mean_play(theta[None], eta)
    yield p[: d // 2] == SmoothedKSets(KSets(d // 2, d // 4), theta[: d // 2], eta).gradient
    margin = theta[3 * d // 4 :].sum() - theta[d // 2 : 3 * d // 4].sum()
    yield p[d // 2] == normal_cdf(margin / (eta * sqrt(d // 2)))


repair.step(
    "With $d = 4m$, its size is at most $2^{d/2}$", r"2 \binom{2m}{m} \le 4^m", assuming=r"m \in \mathbb{N}"
).decide(inherit=False)
repair.step(
    r"So Theorem 1 gives $O(d^{3/2}\sqrt T)$ on it",
    r"2k \sqrt{2T \log N} \le d^{3/2} \sqrt{T \log 2}",
    assuming=["k = d/2", r"1 \le N \le 2^{d/2}", "d, T > 0"],
).decide(inherit=False)


@definition.control(d=4, T=2, eta=1)
def lemma_8_on_the_printed_set(d: int, T: int, eta: int) -> Comparison:
    """Lemma 8 on the set as printed, even for even $T$"""
    return regret(members(d, False), losses_2(d, T), eta) == bound_2(d, T, eta)
