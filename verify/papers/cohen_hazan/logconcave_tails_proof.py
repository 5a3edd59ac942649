"""From the facts about Z to the regret."""

from verify.engines import on_each
from verify.logconcave import Law
from verify.math import Comparison, Real, exp, sqrt
from verify.strategies import reals

from ._adversaries import FEW, MODERATE_ETAS, losses_2, played
from ._noise import EVERY_LAW, GAUSSIAN, cdf, density
from .logconcave_tails import FAR, claim

upper = claim.step("By symmetry and the tail bound", r"\forall s > 0: F(s) \ge 1 - \frac12 e^{-s/4}")


@on_each(upper, *EVERY_LAW, d=[4, 12], s=reals(0.01, 5))
def upper_tail(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) >= 1 - exp(-s / 4) / 2


bounded = upper.step("The tail bound", r"\forall s < 0: F(s) \le \frac12 e^{s/4}")
bounded.step(
    r"It follows from the facts above, with $G = \log F$",
    r"e^{G(s)} \le \frac12 e^{s/4}",
    assuming=[r"G \text{ is concave}", r"G(0) = \log(1/2)", r"G'(0) \ge 1/4", "s < 0"],
).decide(inherit=False)


@on_each(bounded, *EVERY_LAW, d=[4, 12, 256], s=FAR)
def tail_is_bounded(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) <= exp(s / 4) / 2


@on_each(bounded.step(r"$\log F$ lies below its tangent at 0"), *EVERY_LAW, d=[4, 16], s=FAR)
def below_the_tangent(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) <= cdf(law, d, 0) * exp(s * density(law, d, 0) / cdf(law, d, 0))


@claim.step(
    "The regret, as in Lemma 8", r"R_2 \ge \frac{Td}{8} F\left(\frac{\sqrt{2d}}{4\eta}\right) - \frac{Td}{16}"
).check(d=[4, 8], T=[2, 7], eta=MODERATE_ETAS, **FEW)
def regret_from_the_tail(d: int, T: int, eta: Real) -> Comparison:
    """Played round by round, with Gaussian noise"""
    return played(losses_2(d, T), eta) >= T * d * (cdf(GAUSSIAN, d, sqrt(2 * d) / (4 * eta)) - 0.5) / 8


claim.step("$1 - e^{-x}$ is nondecreasing", r"1 - e^{-x} \le 1 - e^{-y}", assuming=r"x \le y").decide(
    inherit=False
)
claim.step(
    "It is concave",
    r"1 - e^{-(px + (1 - p)y)} \ge p \, (1 - e^{-x}) + (1 - p)(1 - e^{-y})",
    assuming=r"0 \le p \le 1",
).decide(inherit=False)
