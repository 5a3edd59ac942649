"""Section 6: if each block of the lower-bound set shares one draw, the construction loses its force."""

from typing import Any

import numpy as np

from verify import Statement
from verify.math import Comparison, Real, erf, exact, maximum, norm, sqrt
from verify.online import FTPL, LowerBoundSet, Noise
from verify.papers.cohen_hazan._adversaries import (
    ETAS,
    REPAIRED_SET,
    WORSE,
    alternating_regret,
    gaussian_regrets,
    losses_2,
    simulated_regret,
)
from verify.papers.cohen_hazan._noise import GAUSSIAN, cdf

DIMENSIONS = [4, 8, 64, 4096]

claim = Statement(
    "Block noise",
    r"\Pr[\text{a loss in an even round}] - \tfrac12 = \tfrac12\operatorname{erf}\frac{1}{2\eta}",
    assuming=[r"\text{one Gaussian draw for all of } I_2 \text{, and one for } I_3", REPAIRED_SET],
    uses="lower-bound-set",
    id="block-noise",
)
claim.note(
    "remark", "Section 6 says that this probability does not depend on $d$. The formula is our reading."
)
claim.note("slip", "The paper speaks of odd rounds here. In Lemma 8's numbering they are the even ones.")
claim.note(
    "not checked",
    "The conjecture that FTPL with dependent noise can have optimal regret on every set names no noise law, "
    "so no finite computation bears on it.",
)


def draws(d: int, shared: bool) -> Any:
    """For each coordinate, the number of the draw that it gets."""
    own = np.arange(d)
    return np.where(own < d // 2, own, own - own % (d // 4)) if shared else own


def bias(d: int, eta: Real, shared: bool) -> Real:
    """From the law of the perturbed difference between the two blocks, after one round."""
    odd, even = losses_2(d, 2)
    weights = exact(np.bincount(draws(d, shared), odd - even)).astype(int)
    return cdf(GAUSSIAN, 4, int(odd @ (odd - even)) / (eta * norm(weights[weights != 0]))) - exact("1/2")


@claim.false_variant("Independent draws have the same bias").check(d=8, eta=ETAS, shared=False, polish=0)
@claim.check(d=DIMENSIONS, eta=ETAS, shared=True, examples=32, polish=0)
def free_of_d(d: int, eta: Real, shared: bool) -> Comparison:
    return bias(d, eta, shared) == erf(1 / (2 * eta)) / 2


@claim.step(
    "Independent draws, for comparison",
    r"\Pr[\text{a loss}] - \tfrac12 = \tfrac12\operatorname{erf}\frac{\sqrt d}{4\eta}",
).check(d=[4, 8, 64], eta=ETAS, examples=18, polish=0)
def independent(d: int, eta: Real) -> Comparison:
    return bias(d, eta, shared=False) == erf(sqrt(d) / (4 * eta)) / 2


growth = claim.step(
    r"That bias is proportional to $\sqrt d$ while it is small",
    r"x\operatorname{erf}(1) \le \operatorname{erf}(x) \le 2x/\sqrt\pi",
    assuming=r"x = \sqrt d/(4\eta) \le 1",
)
growth.prove("erf(x) >= x*erf(1)", "0 <= x <= 1").prove("erf(x) <= 2*x/sqrt(pi)", "0 <= x <= 1")


@claim.step("Simulated play has this bias").sample(d=[8, 64], eta=2)
def simulated(d: int, eta: int) -> Comparison:
    learner = FTPL(LowerBoundSet(d), eta, noise=Noise(blocks=draws(d, shared=True)))
    regret = simulated_regret(learner, losses_2(d, 2), (-d / 4, d / 4), 20_000)
    return regret == erf(1 / exact(2 * eta)) * d / 8


disarmed = claim.variant(
    r"The two adversaries then force only $O(d\sqrt T)$",
    WORSE + r" \le d\sqrt T/8",
    assuming=r"\eta = \sqrt T",
)


@claim.false_variant("So they do with independent draws").check(d=DIMENSIONS, T=100, shared=False)
@disarmed.check(d=DIMENSIONS, T=[1, 2, 3, 100, 10**6], shared=True)
def no_longer_bites(d: int, T: int, shared: bool) -> Comparison:
    # The first adversary's half keeps its independent draws.
    first, _ = gaussian_regrets(d, T, sqrt(T))
    return maximum(first, alternating_regret(d, T, bias(d, sqrt(T), shared))) <= d * sqrt(T) / 8
