"""The best constants of Section 7.2."""

from collections.abc import Iterator

from verify.engines import on_each
from verify.logconcave import Law
from verify.math import Comparison, Real, norm, pi, sqrt

from ._noise import EVERY_LAW, GAUSSIAN, NAMED, distance, peak
from .lipschitz_constants import EXPONENTIAL, LAPLACE, MEANS, UNIFORM, claim, coupled

sharp = claim.variant(
    "The best $L$ is the largest value of the density $f$",
    r"\mathrm{TV}(P, Q) \le \sup f \cdot \|\mu_P - \mu_Q\|_1",
)


@on_each(sharp, *EVERY_LAW, d=[1, 2], mu=MEANS)
def sharp_constant(law: Law, mu: Real) -> Comparison:
    return coupled(law, mu) <= peak(law) * norm(mu, 1)


@sharp.step(
    "Uniform, Laplace, exponential and Gaussian noise", r"\sup f = 1/\sqrt{12},\ 1/\sqrt2,\ 1,\ 1/\sqrt{2\pi}"
).check()
def peaks() -> Iterator[Comparison]:
    yield peak(UNIFORM) == 1 / sqrt(12)
    yield peak(LAPLACE) == 1 / sqrt(2)
    yield peak(EXPONENTIAL) == 1
    yield peak(GAUSSIAN) == 1 / sqrt(2 * pi)


@sharp.step("No constant 0.1% smaller serves any of the named laws").check(law=NAMED, h=1e-4)
def attained(law: Law, h: Real) -> Comparison:
    return distance(law, h) > 0.999 * peak(law) * h


always = claim.variant("So Theorem 4's hypothesis on TV always holds with $L = 1$", r"\sup f \le 1")


@on_each(always, *EVERY_LAW, examples=100)
def peak_is_at_most_one(law: Law) -> Comparison:
    return peak(law) <= 1
