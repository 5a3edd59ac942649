"""The decision set of the lower bound. Its printed definition leaves out a condition."""

from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np

from verify import Statement
from verify.gaussian import k_set_potential
from verify.math import Comparison, Real, confirming, estimate, exact, normal_cdf, sqrt
from verify.online import Explicit, LowerBoundSet
from verify.papers.cohen_hazan._adversaries import MODERATE_ETAS, bound_2, losses_2, mean_play, played
from verify.papers.cohen_hazan._smoothed import corners
from verify.strategies import reals, vectors

HALF = r"\sum_{i \in I_1} x_i = d/4"
SIZES = r"k = d/2, \quad |\mathcal X| = 2\binom{d/2}{d/4}"

definition = Statement(
    "The lower-bound set",
    rf"\mathcal X = \{{x : {HALF},\ x_{{I_2}} = 1 \text{{ or }} x_{{I_3}} = 1\}} \implies {SIZES}",
    assuming=r"4 \mid d",
    id="lower-bound-set",
)
repair = definition.erratum(
    "missing hypothesis",
    "The display leaves the other block free; the text means it to be all zeros.",
    repair=r"(x_{I_2}, x_{I_3}) \in \{(\mathbf 1, \mathbf 0), (\mathbf 0, \mathbf 1)\}",
)
repair.note("remark", rf"With this in place of the plain “or”, the checks count the set and find ${SIZES}$.")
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
def size(d: int, exclusive: bool) -> Comparison:
    return exact(len(members(d, exclusive))) == 2 * comb(d // 2, d // 4)


@repair.check(d=[4, 8, 12, 16], exclusive=True)
@definition.check(d=[8], exclusive=False)
def sparsity(d: int, exclusive: bool) -> Comparison:
    return exact(np.unique(members(d, exclusive).sum(axis=1))) == d // 2


@repair.step("It is the set that the other checks play on").check(d=[4, 8, 12, 16])
def same_members(d: int) -> Comparison:
    codes = 2 ** np.arange(d)
    return exact(np.sort(members(d, True) @ codes)) == exact(np.sort(LowerBoundSet(d).vectors @ codes))


@repair.step("It is two separate problems: half of $I_1$, and one of two blocks").check(
    d=[4, 8], theta=vectors(reals(-2, 2), "d"), eta=MODERATE_ETAS, examples=20, polish=0
)
def separate_problems(d: int, theta: Real, eta: Real) -> Iterator[Comparison]:
    p = mean_play(theta.value[None], eta)
    half = k_set_potential(d // 4, theta.value[: d // 2], eta.value, finer=confirming())
    yield p[: d // 2] == estimate(half.gradient, half.error)
    margin = theta[3 * d // 4 :].sum() - theta[d // 2 : 3 * d // 4].sum()
    yield p[d // 2] == normal_cdf(margin / (eta * sqrt(d // 2)))


repair.step("Its size", r"2\binom{2m}{m} \le 4^m = 2^{d/2}", assuming="m = d/4").prove(
    "2*factorial(2*m)/(factorial(m)^2*4^m) <= 1", "m >= 1", integer="m"
)
repair.step(
    r"Theorem 1 gives $O(d^{3/2}\sqrt T)$ on it",
    r"2k\sqrt{2T\log|\mathcal X|} \le d^{3/2}\sqrt{T \log 2}",
    assuming=["k = d/2", r"|\mathcal X| \le 2^{d/2}"],
).prove("2*(d/2)*sqrt(2*T*L) <= d^(3/2)*sqrt(T*log(2))", ["d > 0", "T > 0", "0 <= L <= d/2*log(2)"])


@definition.control(d=4, T=2, eta=1.0)
def lemma_8_on_the_printed_set(d: int, T: int, eta: Real) -> Comparison:
    """Lemma 8 on the set as printed, even for even $T$"""
    return played(Explicit(members(d, False)), losses_2(d, T), eta) == bound_2(d, T, eta)
