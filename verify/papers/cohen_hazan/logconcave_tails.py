"""Section 4.3: for logconcave noise, an exponential tail bound stands in for Lemma 8."""

from verify import Statement
from verify.engines import on_each
from verify.logconcave import Law
from verify.math import Comparison, Real, exp, expm1, sqrt
from verify.strategies import reals

from ._adversaries import regret_2
from ._noise import EVERY_LAW, NAMED, cdf
from ._notation import LOGCONCAVE_PLAY, REGRETS, TAIL_BOUND

FAR, SCALES = reals(-40, -0.01), reals(0.05, 1000)

claim = Statement(
    "Logconcave tails",
    r"R_2 \ge " + TAIL_BOUND,
    assuming=[*LOGCONCAVE_PLAY, REGRETS, r"f, F : \mathbb{R} \to \mathbb{R}"],
    uses="lower-bound-set",
    id="logconcave-tails",
).deduce()
claim.note(
    "remark",
    "$Z$ is the difference between the noise of the two blocks, scaled to variance 1, and $f$ and $F$ are "
    "its density and distribution function. Checks try Gaussian, Laplace, uniform, exponential, logistic and "
    "Gumbel noise, and generated laws whose log-density is piecewise linear.",
)
claim.note(
    "not checked",
    "Prékopa's theorem and Lovász and Vempala's bound on $f(0)$ are quoted for every logconcave law. "
    "They are checked here only for $Z$, under the laws tried.",
)


@on_each(claim, *EVERY_LAW, d=[4, 12, 256], T=[2, 101], scale=SCALES)
def regret_is_bounded(law: Law, d: int, T: int, scale: Real) -> Comparison:
    """The exact regret"""
    eta = scale * sqrt(d)  # Far below sqrt(d), both sides are T d/16.
    return regret_2(law, d, T, eta) >= -expm1(-sqrt(2 * d) / (16 * eta)) * T * d / 16


@claim.control(law=NAMED, d=[4], s=FAR, polish=100)
def gaussian_tails(law: Law, d: int, s: Real) -> Comparison:
    """Every law has Gaussian tails, $F(s) \\le e^{-s^2/2}$"""
    return cdf(law, d, s) <= exp(-s * s / 2)


@claim.control(law=NAMED, d=[4], s=FAR, polish=100)
def rate_one(law: Law, d: int, s: Real) -> Comparison:
    """The rate 1 for $1/4$"""
    return cdf(law, d, s) <= exp(s) / 2
