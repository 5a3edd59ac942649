"""Section 7.2: how fast a shift moves each noise law in total variation."""

from collections.abc import Iterator

import sympy

from verify import Statement
from verify.logconcave import LAWS, Law
from verify.math import Comparison, Real, exact, expm1, maximum, minimum, norm, pi, prod, sqrt
from verify.papers.cohen_hazan._noise import GAUSSIAN, NAMED, distance, every_law, peak
from verify.strategies import reals, vectors

UNIFORM, LAPLACE, EXPONENTIAL = LAWS["uniform"], LAWS["laplace"], LAWS["exponential"]
SHIFTS = reals(1e-6, 10)
MEANS = vectors(reals(-4, 4), "d")

claim = Statement(
    "Lipschitz constants",
    r"\mathrm{TV}(P, Q) \le L\|\mu_P - \mu_Q\|_1",
    assuming=r"L = 2\sqrt3, \sqrt2, 1 \text{ for uniform, Laplace and exponential noise of variance } 1",
    id="lipschitz-constants",
)
claim.note(
    "remark",
    r"In $d$ dimensions the checks bound TV from above by $1 - \prod_i (1 - \mathrm{TV}_i)$, the chance that "
    "coupling each coordinate on its own fails. That is exact for uniform noise, and for one coordinate.",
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
    r"\min\{1, h/\sqrt{12}\} \le 2\sqrt3\,h, \quad 1 - e^{-h/\sqrt2} \le \sqrt2\,h, \quad 1 - e^{-h} \le h",
)
one.prove("min(1, h/sqrt(12)) <= 2*sqrt(3)*h", "h >= 0")
one.prove("1 - exp(-h/sqrt(2)) <= sqrt(2)*h", "h >= 0")
one.prove("1 - exp(-h) <= h", "h >= 0")


@one.step("Those left sides are the three distances").check(h=SHIFTS, examples=20, polish=0)
def closed_forms(h: Real) -> Iterator[Comparison]:
    yield distance(UNIFORM, h) == minimum(1, h / sqrt(12))
    yield distance(LAPLACE, h) == -expm1(-h / sqrt(2))
    yield distance(EXPONENTIAL, h) == -expm1(-h)


claim.step(
    "Any number of coordinates add up", r"1 - \prod_i (1 - a_i) \le \sum_i a_i", assuming=r"0 \le a_i \le 1"
).induction(
    "max(1 - P - S, P - 1) <= 0",  # the step needs P <= 1 as well
    initial=["P == 1 - a", "S == a"],
    step=["P_next == P*(1 - a)", "S_next == S + a"],
    where="0 <= a <= 1",
    index="d",
)

cube = claim.step(
    "The cube has unit variance", r"\gamma_i \sim U[0, 1/\sqrt3] \implies \mathrm{Var}\,\gamma_i = 1"
)
wider = cube.erratum(
    "error",
    r"Uniform noise on $[0, 1/\sqrt3]$ has variance $1/36$, not 1; $L = 2\sqrt3$ holds either way.",
    repair=r"\gamma_i \sim U[0, 2\sqrt3]",
)


def unit_variance() -> str:
    """For the uniform law on [0, w]."""
    x, w = sympy.symbols("x w", positive=True)
    first, second = (sympy.integrate(x**k / w, (x, 0, w)) for k in (1, 2))
    return f"{second - first**2} == 1"


cube.prove(unit_variance, "w == 1/sqrt(3)")
wider.prove(unit_variance, "w == 2*sqrt(3)")


@claim.step(
    "Uniform noise: the symmetric difference of two cubes",
    r"\mathrm{TV} \le \mathrm{vol}(C_P \triangle C_Q)/\mathrm{vol}(C_P) \le 2\sqrt3\,\|\mu_P - \mu_Q\|_1",
).check(side_squared=["1/3", "12"], d=[1, 3], mu=MEANS, examples=24, polish=25)
def symmetric_difference(side_squared: str, mu: Real) -> Iterator[Comparison]:
    side = sqrt(exact(side_squared))
    share = 2 * (1 - prod(maximum(1 - abs(mu) / side, 0)))
    yield coupled(UNIFORM, mu * sqrt(12) / side) <= share
    yield share <= 2 * sqrt(3) * norm(mu, 1)


normaliser = claim.step(
    "The Laplace density in $d$ dimensions",
    r"\int \tfrac{1}{\sqrt2} e^{-\sqrt2\|x\|_1} dx"
    r" = \tfrac{1}{\sqrt2} \left(\int e^{-\sqrt2 |z|} dz\right)^d = 1",
)
normalised = normaliser.erratum(
    "typo",
    "The constant of the $d$-dimensional Laplace density lacks its power.",
    repair=r"(1/\sqrt2)^d e^{-\sqrt2\|x\|_1}",
)


def unit_mass() -> str:
    """The integral over d coordinates is that over one, to the power d."""
    x = sympy.Symbol("x", positive=True)
    return f"({2 * sympy.integrate(sympy.exp(-sympy.sqrt(2) * x), (x, 0, sympy.oo))})^d/sqrt(2)^power == 1"


normaliser.prove(unit_mass, ["d >= 1", "power == 1"], integer="d")
normalised.prove(unit_mass, ["d >= 1", "power == d"], integer="d")


laplace = claim.step(
    "Laplace noise, in one coordinate: the triangle inequality, and a tangent",
    r"1 - e^{-\sqrt2(|x - a| - |x - b|)} \le \sqrt2\,|a - b|",
)
laplace.prove("1 - exp(-sqrt(2)*(abs(x - a) - abs(x - b))) <= sqrt(2)*abs(a - b)")

sharp = claim.variant(
    r"Sharp: $L$ is the largest value of the density", r"\mathrm{TV} \le \sup f \cdot \|\mu_P - \mu_Q\|_1"
)


@every_law(sharp, d=[1, 2], mu=MEANS)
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


always = claim.variant(r"Theorem 4's hypothesis on TV always holds with $L = 1$", r"\sup f \le 1")


@every_law(always, examples=100)
def peak_is_at_most_one(law: Law) -> Comparison:
    return peak(law) <= 1


@claim.control(h=SHIFTS)
def half_for_laplace(h: Real) -> Comparison:
    """$L = 1/2$ for Laplace noise"""
    return distance(LAPLACE, h) <= h / 2
