"""The supplement's derivations of the constants."""

from collections.abc import Iterator

from verify.math import Comparison, Real, exact, maximum, norm, prod, sqrt

from .lipschitz_constants import MEANS, UNIFORM, claim, coupled

UNIT = r"\operatorname{Var}(U) = 1"
claim.step("The cube has unit variance", UNIT, assuming=r"U \sim \mathrm{Uniform}[0, 1/\sqrt{3}]").decide(
    inherit=False
).erratum(
    "wrong constant",
    r"Uniform noise on $[0, 1/\sqrt3]$ has variance $1/36$, not 1. $L = 2\sqrt3$ holds either way.",
    repair=UNIT,
    assuming=r"U \sim \mathrm{Uniform}[0, 2\sqrt{3}]",
).decide(inherit=False)


@claim.step(
    "Uniform noise: the symmetric difference of two cubes",
    r"\mathrm{TV} \le \mathrm{vol}(C_P \triangle C_Q)/\mathrm{vol}(C_P) \le 2\sqrt3\,\|\mu_P - \mu_Q\|_1",
).check(side_squared=["1/3", "12"], d=[1, 3], mu=MEANS, examples=24, polish=25)
def symmetric_difference(side_squared: str, mu: Real) -> Iterator[Comparison]:
    side = sqrt(exact(side_squared))
    share = 2 * (1 - prod(maximum(1 - abs(mu) / side, 0)))
    yield coupled(UNIFORM, mu * sqrt(12) / side) <= share
    yield share <= 2 * sqrt(3) * norm(mu, 1)


MASS, WHOLE = r"\left(2 \int_0^\infty e^{-\sqrt{2} z} \, dz\right)^d = 1", r"d \in \mathbb{N}"
claim.step(
    "The Laplace density in $d$ dimensions has mass 1", r"\frac{1}{\sqrt{2}} " + MASS, assuming=WHOLE
).decide(inherit=False).erratum(
    "typo",
    "The constant of the $d$-dimensional Laplace density lacks its power.",
    repair=r"\left(\frac{1}{\sqrt{2}}\right)^d " + MASS,
    assuming=WHOLE,
).decide(inherit=False)
claim.step(
    "Laplace noise, in one coordinate: the triangle inequality, and a tangent",
    r"1 - e^{-\sqrt{2} (|x - a| - |x - b|)} \le \sqrt{2} \, |a - b|",
).decide(inherit=False)
