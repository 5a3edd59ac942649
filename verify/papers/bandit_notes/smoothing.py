"""The one-point gradient estimate, and the smoothed loss whose gradient it estimates."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

import sympy

from verify import Statement, assume
from verify.math import Comparison, Real, exact, exp, loggamma, norm
from verify.online.bandit import strategies
from verify.papers.bandit_notes._means import RIDGES, Ridge, ball_mean, lipschitz, mean_estimate, plane_means
from verify.strategies import reals, vectors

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


def central_difference(polynomial: str) -> str:
    return f"(({polynomial.format('(x + delta)')}) - ({polynomial.format('(x - delta)')})) / (2*delta)"


QUARTIC = "a*{0} + b*{0}**2 + c*{0}**3 + d*{0}**4"
smoothing.step(
    "The central difference of a quartic tends to its derivative",
    r"\frac{f(x+\delta) - f(x-\delta)}{2\delta} = f'(x) + \frac{\delta^2}{6} f'''(x)",
).prove(
    f"{central_difference(QUARTIC)} == a + 2*b*x + 3*c*x**2 + 4*d*x**3 + delta**2*(c + 4*d*x)", "delta > 0"
)
smoothing.note(
    "not checked",
    "The limit of the central difference beyond quartics, which is elementary calculus, and the "
    "proof by Stokes' theorem, which is in the previous lecture.",
)

difference = smoothing.step(
    "The central difference", r"\frac{f(x+\delta) - f(x-\delta)}{2\delta} = \hat f(x)", assuming="n = 1"
)
derivative = difference.erratum(
    "typo",
    r"In our copy the central difference equals $\hat f$; it equals the derivative of $\hat f$.",
    repair=r"\frac{f(x+\delta) - f(x-\delta)}{2\delta} = \hat f'(x)",
)


def difference_of(f: Ridge, x: Real, delta: Real) -> Real:
    return exact(f.profile(x + delta) - f.profile(x - delta)) / (2 * delta)


@difference.check(f=RIDGES[0], x=2.0, delta=1.0)
def equals_the_smoothed_loss(f: Ridge, x: Real, delta: Real) -> Comparison:
    return difference_of(f, x, delta) == ball_mean(f.profile, 1, x, delta)


@derivative.check(PLACES, f=RIDGES)
def equals_its_derivative(f: Ridge, x: Real, delta: Real) -> Comparison:
    return difference_of(f, x, delta) == ball_mean(f.slope, 1, x, delta)


size = smoothing.step(
    r"The estimate grows as $1/\delta^2$",
    r"\delta^2 \|\tilde\nabla\| \text{ does not depend on } \delta",
    assuming=r"f(y) \text{ is fixed}",
)
size.note("remark", r"This is our reading of $|\tilde\nabla_t| \sim 1/\delta^2$. It fixes no constant.")


@size.check(u=(1.0,), f=1.0, delta=0.5)
def grows_as_printed(u: Real, f: Real, delta: Real) -> Comparison:
    wide, narrow = (radius**2 * norm(len(u) / radius * f * u) for radius in (delta, delta / 2))
    return wide == narrow


size.erratum(
    "typo",
    r"In our copy the estimate has size $1/\delta^2$; that is its square.",
    repair=r"\|\tilde\nabla\|^2 = n^2 f(y)^2 \|u\|^2 / \delta^2",
).termwise("(n/delta*f*u)**2 == n**2 * f**2 * u**2 / delta**2", "delta > 0")

linear = smoothing.step("Smoothing leaves an affine loss alone", r"\hat f = f")


@linear.check(PLACES, n=[1, 2, 3, 10])
def affine(n: int, x: Real, delta: Real) -> Comparison:
    return ball_mean(lambda s: 3 * s + 2, n, x, delta) == 3 * x + 2


CONVEX = r"f \text{ convex and } G\text{-Lipschitz}"
gap = smoothing.variant(
    "What smoothing costs",
    r"f(x) \le \hat f(x) \le f(x) + \frac{n}{n+1}\delta G, \qquad "
    r"\mathbb{E} f(x + \delta u) \le \hat f(x) + \frac{\delta G}{n+1}",
    assuming=CONVEX,
)


@gap.check(
    f=strategies.convex_losses(2, 8), x=vectors(dim=2, norm=1), delta=reals(0.01, 8), examples=60, polish=40
)
def in_the_plane(f: strategies.ConvexLoss, x: Real, delta: Real) -> Iterator[Comparison]:
    assume(f.slopes.any())
    (circle, disc), reach = plane_means(f, x, delta), lipschitz(f) * delta
    yield f(x) <= disc
    yield disc - f(x) <= reach * 2 / 3
    yield circle - disc <= reach / 3


def mean_length() -> str:
    s, n = sympy.symbols("s n", positive=True)
    return f"{sympy.integrate(s * sympy.diff(s**n, s), (s, 0, 1))} == n/(n + 1)"


gap.step(
    r"The loss $\|y - x\|$ attains both constants",
    r"\mathbb{E}\|v\| = \frac{n}{n+1}",
    assuming=r"\Pr[\|v\| \le s] = s^n",
).prove(mean_length, "n >= 1")
