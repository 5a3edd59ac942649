"""Section 4.3: for logconcave noise, an exponential tail bound stands in for Lemma 8."""

from collections.abc import Iterator

import numpy as np
from scipy.integrate import quad

from verify import Figure, Series, Statement
from verify.logconcave import LAWS, Law, difference_tail, piecewise
from verify.math import Comparison, Real, confirming, estimate, exact, exp, expm1, sqrt
from verify.papers.cohen_hazan._adversaries import ETAS, REPAIRED_SET, regret_2
from verify.papers.cohen_hazan._noise import LOGCONCAVE, NAMED, cdf, density, every_law, mean, peak
from verify.strategies import reals, vectors

NEAR, FAR = reals(0.01, 4), reals(-40, -0.01)

claim = Statement(
    "Logconcave tails",
    r"\mathbb E[\mathrm{Regret}_2] \ge \frac{Td}{16}\left(1 - e^{-\sqrt{2d}/(16\eta)}\right)",
    assuming=[LOGCONCAVE, REPAIRED_SET],
    uses="lower-bound-set",
    id="logconcave-tails",
)
claim.note(
    "remark",
    "In Section 4.3, $f$ and $F$ are the density and CDF of Lemma 8's $Z$. Checks try Gaussian, "
    "Laplace, uniform, exponential, logistic and Gumbel noise, and generated laws whose log-density is "
    "piecewise linear.",
)
claim.note(
    "not checked",
    "Prékopa's theorem and Lovász and Vempala's bound on $f(0)$ are quoted for every logconcave law. "
    "They are checked here only for $Z$, under the laws tried.",
)


@every_law(claim, d=[4, 12, 256], T=[2, 101], eta=ETAS)
def regret_is_bounded(law: Law, d: int, T: int, eta: Real) -> Comparison:
    return regret_2(law, d, T, eta) >= -expm1(-sqrt(2 * d) / (16 * eta)) * T * d / 16


@every_law(claim.step("$Z$ is logconcave", r"f(s)^2 \ge f(s - h) f(s + h)"), d=[4, 16], s=NEAR, h=NEAR)
def logconcave(law: Law, d: int, s: Real, h: Real) -> Comparison:
    return density(law, d, s) ** 2 >= density(law, d, s - h) * density(law, d, s + h)


isotropic = claim.step("$Z$ is isotropic", r"\mathbb E Z^2 = 1")


@every_law(isotropic, d=4)
def from_the_moments_of_one_draw(law: Law, d: int) -> Comparison:
    return exact(2) / d * (d // 4) * 2 * (mean(law, np.square) - mean(law, lambda x: x) ** 2) == 1


@isotropic.check(law=NAMED, d=[32])
def from_the_tail(law: Law, d: int) -> Comparison:
    errors = [0.0]

    def integrand(s: float) -> float:
        value, error = difference_tail(law, s, d // 4, finer=confirming())
        errors.append(4 * s * error)
        return 4 * s * value

    far = 48  # beyond it, a logconcave law of unit variance has no mass that a float could add to 1
    value, error = quad(integrand, 0, far, points=[4, 12])
    return estimate(value, error + far * max(errors)) == 1


symmetry = claim.step("Symmetry, as printed", r"F(s) = 1 - F(s)")
symmetric = symmetry.erratum(
    "typo", "The printed $F(s) = 1 - F(s)$ lacks a minus sign.", repair=r"F(s) = 1 - F(-s)"
)


@symmetry.check(law=NAMED, d=4, s=NEAR, polish=0)
def symmetry_as_printed(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) == 1 - cdf(law, d, s)


@every_law(symmetric, d=[4, 16], s=NEAR)
def is_symmetric(law: Law, d: int, s: Real) -> Iterator[Comparison]:
    yield cdf(law, d, s) == 1 - cdf(law, d, -s)
    yield 2 * cdf(law, d, 0) == 1


@every_law(claim.step("The density at 0", r"f(0) \ge 1/8"), d=[4, 12, 256])
def density_at_zero(law: Law, d: int) -> Comparison:
    return density(law, d, 0) >= exact("1/8")


@every_law(
    claim.step(r"$\log F$ lies below its tangent at 0", r"F(s) \le F(0) \exp(s f(0)/F(0))"), d=[4, 16], s=FAR
)
def below_the_tangent(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) <= cdf(law, d, 0) * exp(s * density(law, d, 0) / cdf(law, d, 0))


claim.step(
    "The tangent's slope",
    r"f(0) \ge 1/8 \implies \tfrac12 e^{2 s f(0)} \le \tfrac12 e^{s/4}",
    assuming="s < 0",
).prove("exp(s*f/(1/2))/2 <= exp(s/4)/2", ["f >= 1/8", "s < 0"])


@every_law(
    claim.step("The tail bound", r"F(s) \le \tfrac12 e^{s/4}", assuming="s < 0"), d=[4, 12, 256], s=FAR
)
def tail_is_bounded(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) <= exp(s / 4) / 2


claim.step(
    "From the tail to the regret",
    r"\frac{Td}{8}(1 - \tfrac12 e^{-x}) - \frac{Td}{16} = \frac{Td}{16}(1 - e^{-x})",
    assuming=r"x = \sqrt{2d}/(16\eta)",
).prove(
    "T*d/8*(1 - exp(-(sqrt(2*d)/(4*eta))/4)/2) - T*d/16 == T*d/16*(1 - exp(-sqrt(2*d)/(16*eta)))",
    ["d > 0", "eta > 0"],
)
shape_of_the_bound = claim.step("$1 - e^{-x}$ is nondecreasing and concave")
shape_of_the_bound.prove("1 - exp(-(x + h)) >= 1 - exp(-x)", "h >= 0")
shape_of_the_bound.prove(
    "1 - exp(-(p*x + (1 - p)*y)) >= p*(1 - exp(-x)) + (1 - p)*(1 - exp(-y))", "0 <= p <= 1"
)

sharper = claim.variant(
    r"Sharper: the rate $1/\sqrt3$ for $1/4$",
    r"\mathbb E[\mathrm{Regret}_2] \ge \frac{Td}{16}\left(1 - e^{-\sqrt{2d}/(4\sqrt3\,\eta)}\right)",
)


@every_law(sharper, d=[4, 12, 256], T=2, eta=ETAS)
def sharper_regret(law: Law, d: int, T: int, eta: Real) -> Comparison:
    return regret_2(law, d, T, eta) >= -expm1(-sqrt(2 * d) / (4 * sqrt(3) * eta)) * T * d / 16


symmetric_laws = sharper.step("A symmetric logconcave law of variance 1", r"f(0) \ge 1/\sqrt{12}")


@symmetric_laws.check(shape=vectors(reals(1e-3, 1e3), 5), examples=40, polish=200)
def symmetric_peak(shape: Real) -> Comparison:
    inner, outer, *bends = shape.value
    slopes = np.cumsum(bends)
    law = piecewise([-inner - outer, -inner, 0, inner, inner + outer], [*slopes[::-1], *-slopes])
    return peak(law) >= 1 / sqrt(12)


@sharper.step("The uniform law reaches it").check()
def uniform_peak() -> Comparison:
    return peak(LAWS["uniform"]) == 1 / sqrt(12)


@every_law(
    sharper.step("The sharper tail bound", r"F(s) \le \tfrac12 e^{s/\sqrt3}", assuming="s < 0"),
    d=[4, 16],
    s=FAR,
)
def sharper_tail(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) <= exp(s / sqrt(3)) / 2


@claim.control(law=NAMED, d=[4], s=FAR, polish=100)
def gaussian_tails(law: Law, d: int, s: Real) -> Comparison:
    """Every law has Gaussian tails, $F(s) \\le e^{-s^2/2}$"""
    return cdf(law, d, s) <= exp(-s * s / 2)


@claim.control(law=NAMED, d=[4], s=FAR, polish=100)
def rate_one(law: Law, d: int, s: Real) -> Comparison:
    """The rate 1 for $1/4$"""
    return cdf(law, d, s) <= exp(s) / 2


@claim.exhibit
def tails() -> Figure:
    s = np.linspace(0, 6, 121)
    curves = [np.array([difference_tail(law, x, 1).value for x in s]) for law in NAMED]
    return Figure(
        "The tail of Z at d = 4, against its bound",
        [
            *(
                Series(law.name, s, np.where(y > 1e-6, y, np.nan))
                for law, y in zip(NAMED, curves, strict=True)
            ),
            Series("printed: exp(−s/4)/2", s, np.exp(-s / 4) / 2, "dashed"),
            Series("ours: exp(−s/√3)/2", s, np.exp(-s / np.sqrt(3)) / 2, "dashed"),
        ],
        "s",
        "P(Z > s)",
        log_y=True,
    )
