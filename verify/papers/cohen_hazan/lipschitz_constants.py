"""Section 7.2: how fast a shift moves each noise law in total variation."""

from collections.abc import Iterator

from verify import Statement
from verify.logconcave import LAWS, Law
from verify.math import Comparison, Real, exact, expm1, minimum, norm, sqrt
from verify.strategies import reals, vectors

from ._noise import distance

UNIFORM, LAPLACE, EXPONENTIAL = LAWS["uniform"], LAWS["laplace"], LAWS["exponential"]
SHIFTS, MEANS = reals(1e-6, 10), vectors(reals(-4, 4), "d")

claim = Statement(
    "Lipschitz constants",
    r"\mathrm{TV}(P, Q) \le L \|\mu_P - \mu_Q\|_1",
    assuming=[
        r"\text{$P$ and $Q$ are the laws of the noise shifted by $\mu_P$ and by $\mu_Q$}",
        r"\text{$L = 2\sqrt3, \sqrt2, 1$ for uniform, Laplace and exponential noise of variance 1}",
    ],
    id="lipschitz-constants",
)
claim.note(
    "remark",
    r"TV is the total variation distance. In $d$ dimensions the checks bound it from above by the chance "
    "that coupling coordinate by coordinate fails. That is exact for uniform noise, and for one coordinate.",
)


def coupled(law: Law, mu: Real) -> Real:
    # A sum of positive terms keeps the digits of small shifts.
    failure = exact(0)
    for shift in mu:
        failure += (1 - failure) * distance(law, shift)
    return failure


@claim.check(law=[UNIFORM, LAPLACE, EXPONENTIAL], d=[1, 2, 5], mu=MEANS, examples=54, polish=50)
def printed_constants(law: Law, mu: Real) -> Comparison:
    L = {UNIFORM: 2 * sqrt(3), LAPLACE: sqrt(2), EXPONENTIAL: exact(1)}[law]
    return coupled(law, mu) <= L * norm(mu, 1)


one = claim.step(
    "One coordinate, shifted by $h$",
    r"\min\{1, h/\sqrt{12}\} \le 2\sqrt{3} \, h \text{ and } 1 - e^{-h/\sqrt{2}} \le \sqrt{2} \, h"
    r" \text{ and } 1 - e^{-h} \le h",
    assuming=r"h \ge 0",
).decide(inherit=False)


@one.step("Those left sides are the three distances").check(h=SHIFTS, examples=20, polish=0)
def closed_forms(h: Real) -> Iterator[Comparison]:
    yield distance(UNIFORM, h) == minimum(1, h / sqrt(12))
    yield distance(LAPLACE, h) == -expm1(-h / sqrt(2))
    yield distance(EXPONENTIAL, h) == -expm1(-h)


claim.step(
    "Any number of coordinates add up",
    r"1 - \prod_{i=1}^d (1 - a_i) \le \sum_{i=1}^d a_i",
    assuming=r"0 \le a_i \le 1",
).decide(inherit=False)


@claim.control(h=SHIFTS)
def half_for_laplace(h: Real) -> Comparison:
    """$L = 1/2$ for Laplace noise"""
    return distance(LAPLACE, h) <= h / 2
