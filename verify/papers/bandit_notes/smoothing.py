"""The one-point gradient estimate, and the smoothed loss whose gradient it estimates."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

from verify import Statement
from verify.math import Comparison, Real, exact, exp, loggamma
from verify.papers.bandit_notes._means import (
    ISOTROPIC,
    RIDGES,
    Ridge,
    ball_mean,
    mean_estimate,
)

smoothing = Statement(
    "The gradient estimate",
    r"\mathbb{E}\left[\frac{n}{\delta} f(x + \delta u)\, u\right] = \nabla \hat f(x),"
    r"\qquad \hat f(x) = \mathbb{E} f(x + \delta v)",
    assuming=[
        r"u \text{ uniform on the unit sphere of } \mathbb{R}^n",
        r"v \text{ uniform in the unit ball}",
    ],
    id="smoothing",
)
PLACES = [{"x": 0.125, "delta": 0.5}, {"x": 0.75, "delta": 0.25}, {"x": -0.5, "delta": 2.0}]
smoothing.note("not checked", "The proof by Stokes' theorem, which is in the previous lecture.")


def sphere_moment(powers: list[int]) -> Fraction:
    """Of even powers: a Gaussian vector's moment over that of its length."""
    gaussian = prod(prod(range(power - 1, 0, -2)) for power in powers)
    return Fraction(gaussian, prod(range(len(powers), len(powers) + sum(powers), 2)))


def ball_moment(powers: list[int]) -> Real:
    """Of even powers, by Dirichlet's integral."""
    halves, flat = (exact(powers) + 1) / 2, exact([1] * len(powers)) / 2
    return exp(
        (loggamma(halves) - loggamma(flat)).sum() - loggamma(halves.sum() + 1) + loggamma(flat.sum() + 1)
    )


@smoothing.check(n=[1, 2, 3, 5], degree=[1, 3, 5, 7])
def monomials(n: int, degree: int) -> Iterator[Comparison]:
    # The first entry of each side, for f(y) = (y - x)^a. Unless only a_1 is odd, symmetry makes both 0.
    for squared in combinations_with_replacement(range(n), degree // 2):
        first, *rest = (2 * squared.count(axis) for axis in range(n))
        yield n * exact(sphere_moment([first + 2, *rest])) == (first + 1) * ball_moment([first, *rest])


@smoothing.check(PLACES, f=RIDGES, n=[2, 3, 10])
def losses_of_one_coordinate(f: Ridge, n: int, x: Real, delta: Real) -> Comparison:
    return mean_estimate(f.profile, n, x, delta) == ball_mean(f.slope, n, x, delta)


@smoothing.control(PLACES, f=RIDGES, n=[2])
def without_n(f: Ridge, n: int, x: Real, delta: Real) -> Comparison:
    """The estimate without its factor $n$"""
    return mean_estimate(f.profile, n, x, delta) / n == ball_mean(f.slope, n, x, delta)


smoothing.step(
    "For a linear loss the mean is the gradient, in any dimension",
    r"\mathbb{E}\left[\frac{n}{\delta} (\langle w, x + \delta u \rangle + c)\, \langle u, h \rangle\right]"
    r" = \langle w, h \rangle",
    assuming=[*ISOTROPIC, r"\delta > 0"],
).decide(inherit=False)
