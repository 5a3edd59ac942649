"""A faster tail for Section 4.3."""

import numpy as np

from verify import Figure, Series
from verify.engines import on_each
from verify.logconcave import LAWS, Law, difference_tail, piecewise
from verify.math import Comparison, Real, exp, expm1, sqrt
from verify.strategies import reals, vectors

from ._adversaries import regret_2
from ._noise import EVERY_LAW, NAMED, cdf, peak
from .logconcave_tails import FAR, SCALES, claim

sharper = claim.variant(
    r"The rate $1/\sqrt3$ for $1/4$", r"R_2 \ge \frac{Td}{16}\left(1 - e^{-\sqrt{2d}/(4\sqrt3\,\eta)}\right)"
)


@on_each(sharper, *EVERY_LAW, d=[4, 12, 256], T=2, scale=SCALES)
def sharper_regret(law: Law, d: int, T: int, scale: Real) -> Comparison:
    eta = scale * sqrt(d)
    return regret_2(law, d, T, eta) >= -expm1(-sqrt(2 * d) / (4 * sqrt(3) * eta)) * T * d / 16


@sharper.step("For a symmetric logconcave law of variance 1", r"f(0) \ge 1/\sqrt{12}").check(
    shape=vectors(reals(1e-3, 1e3), 5), examples=40, polish=200
)
def symmetric_peak(shape: Real) -> Comparison:
    inner, outer, *bends = shape.value
    slopes = np.cumsum(bends)
    law = piecewise([-inner - outer, -inner, 0, inner, inner + outer], [*slopes[::-1], *-slopes])
    return peak(law) >= 1 / sqrt(12)


@sharper.step("The uniform law reaches it").check()
def uniform_peak() -> Comparison:
    return peak(LAWS["uniform"]) == 1 / sqrt(12)


@on_each(
    sharper.step("The tail", r"\forall s < 0: F(s) \le \frac12 e^{s/\sqrt3}"), *EVERY_LAW, d=[4, 16], s=FAR
)
def sharper_tail(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) <= exp(s / sqrt(3)) / 2


@claim.exhibit
def tails() -> Figure:
    s, series = np.linspace(0, 6, 121), []
    for law in NAMED:
        y = np.array([difference_tail(law, x, 1).value for x in s])
        series.append(Series(law.name, s, np.where(y > 1e-6, y, np.nan)))
    series.append(Series("printed: exp(−s/4)/2", s, np.exp(-s / 4) / 2, "dashed"))
    series.append(Series("ours: exp(−s/√3)/2", s, np.exp(-s / np.sqrt(3)) / 2, "dashed"))
    return Figure("The tail of Z at d = 4, against its bound", series, "s", "P(Z > s)", log_y=True)
