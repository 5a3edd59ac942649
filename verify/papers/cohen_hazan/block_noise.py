"""Section 6: if each block of the lower-bound set shares one draw, the construction loses its force."""

from typing import Any

import numpy as np

from verify import Statement
from verify.engines import simulated_regret
from verify.math import Comparison, Real, erf, exact, maximum, norm, sqrt
from verify.online import FTPL, LowerBoundSet, Noise

from ._adversaries import ETAS, FEW, alternating_regret, gaussian_regrets, losses_2
from ._noise import GAUSSIAN, cdf

DIMENSIONS = [4, 8, 64, 4096]
claim = Statement(
    "Block noise",
    r"\mathbb{P}\left(\sum_{i=1}^m \eta b < \sum_{i=1}^m (\eta a + 1)\right)"
    r" = \frac12 + \frac12 \operatorname{erf}\left(\frac{1}{2\eta}\right)",
    assuming=[r"a, b \sim N(0, 1)", r"a, b \text{ are independent}", r"\eta > 0"],
    uses="lower-bound-set",
    id="block-noise",
).decide()
claim.note(
    "remark",
    "The left side is Lemma 8's chance of a loss in an even round, when the $m = d/4$ coordinates of one "
    "block share the draw $a$, and those of the other $b$. Section 6 says that it does not depend on $d$. It "
    "speaks of odd rounds, which in Lemma 8's numbering are the even ones. The right side is ours.",
)
claim.note("not checked", "The conjecture that some dependent noise is optimal on every set names no law.")


def draws(d: int, shared: bool) -> Any:
    """For each coordinate, the number of the draw that it gets."""
    own = np.arange(d)
    return np.where(own < d // 2, own, own - own % (d // 4)) if shared else own


def bias(d: int, eta: Real, shared: bool) -> Real:
    """From the law of the perturbed difference between the two blocks, after one round."""
    odd, even = losses_2(d, 2)
    weights = exact(np.bincount(draws(d, shared), odd - even)).astype(int)
    return cdf(GAUSSIAN, 4, int(odd @ (odd - even)) / (eta * norm(weights[weights != 0]))) - exact("1/2")


@claim.false_variant("Independent draws give the same chance").check(d=8, eta=ETAS, shared=False, polish=0)
@claim.step("By integration").check(d=DIMENSIONS, eta=ETAS, shared=True, **FEW)
def free_of_d(d: int, eta: Real, shared: bool) -> Comparison:
    return bias(d, eta, shared) == erf(1 / (2 * eta)) / 2


@claim.step("In simulated play").sample(d=[8, 64], eta=2)
def simulated(d: int, eta: int) -> Comparison:
    learner = FTPL(LowerBoundSet(d), eta, noise=Noise(blocks=draws(d, shared=True)))
    regret = simulated_regret(learner, losses_2(d, 2), within=(-d / 4, d / 4), samples=20_000)
    return regret == erf(1 / exact(2 * eta)) * d / 8


claim.step(
    r"With independent draws erf is taken at $x = \sqrt d/(4\eta)$, and at first grows as $\sqrt d$",
    r"x \operatorname{erf}(1) \le \operatorname{erf}(x) \le 2x/\sqrt{\pi}",
    assuming=r"0 \le x \le 1",
).decide(inherit=False)
disarmed = claim.variant(
    r"Section 4's adversaries then force only $O(d\sqrt T)$",
    r"\max\{R_1, R_2\} \le d\sqrt T/8",
    assuming=r"\eta = \sqrt T",
)


@claim.false_variant("So they do with independent draws").check(d=DIMENSIONS, T=100, shared=False)
@disarmed.check(d=DIMENSIONS, T=[20, 21, 100, 10**6], shared=True)
def no_longer_bites(d: int, T: int, shared: bool) -> Comparison:
    first, _ = gaussian_regrets(d, T, sqrt(T))  # Its half of the coordinates keeps independent draws.
    return maximum(first, alternating_regret(d, T, bias(d, sqrt(T), shared))) <= d * sqrt(T) / 8
