"""What Section 4.3 says of Z."""

from collections.abc import Iterator

import numpy as np

from verify.engines import on_each, quadrature
from verify.logconcave import Law
from verify.math import Comparison, Real, estimate, exact
from verify.strategies import reals

from ._noise import EVERY_LAW, NAMED, cdf, density, mean, tail
from .logconcave_tails import claim

NEAR = reals(0.01, 4)


@on_each(claim.step("$Z$ is logconcave"), *EVERY_LAW, d=[4, 16], s=NEAR, h=NEAR)
def logconcave(law: Law, d: int, s: Real, h: Real) -> Comparison:
    return density(law, d, s) ** 2 >= density(law, d, s - h) * density(law, d, s + h)


isotropic = claim.step("$Z$ has variance 1")


@on_each(isotropic, *EVERY_LAW, d=4)
def from_the_moments_of_one_draw(law: Law, d: int) -> Comparison:
    """From the moments of one draw"""
    return exact(2) / d * (d // 4) * 2 * (mean(law, np.square) - mean(law, lambda x: x) ** 2) == 1


@isotropic.check(law=NAMED, d=[32])
def from_the_tail(law: Law, d: int) -> Comparison:
    """From its tail"""
    far, errors = 48, [0.0]  # Beyond it, a logconcave law of unit variance adds nothing to the float 1.

    def integrand(s: float) -> float:
        term = 4 * exact(s) * tail(law, d, exact(s))
        errors.append(term.error)
        return float(term.value)

    return quadrature(integrand, 0, far, kinks=[4, 12]) + estimate(0, far * max(errors)) == 1


@on_each(claim.step("The density at 0", r"f(0) \ge 1/8"), *EVERY_LAW, d=[4, 12, 256])
def density_at_zero(law: Law, d: int) -> Comparison:
    return density(law, d, 0) >= exact("1/8")


symmetry = claim.step("Symmetry", r"\forall s: F(s) = 1 - F(s)")
symmetric = symmetry.erratum(
    "typo", "The printed $F(s) = 1 - F(s)$ lacks a minus sign.", repair=r"\forall s: F(s) = 1 - F(-s)"
)


@symmetry.check(law=NAMED, d=4, s=NEAR, polish=0)
def symmetry_as_printed(law: Law, d: int, s: Real) -> Comparison:
    return cdf(law, d, s) == 1 - cdf(law, d, s)


@on_each(symmetric, *EVERY_LAW, d=[4, 16], s=NEAR)
def is_symmetric(law: Law, d: int, s: Real) -> Iterator[Comparison]:
    yield cdf(law, d, s) == 1 - cdf(law, d, -s)
    yield 2 * cdf(law, d, 0) == 1
