"""What the notes say of smoothing in passing, and what smoothing costs."""

from verify.math import Comparison, Real, exact, norm
from verify.papers.bandit_notes._means import RIDGES, Ridge, ball_mean
from verify.papers.bandit_notes.smoothing import PLACES, smoothing

DIFFERENCE = r"\frac{f(x+\delta) - f(x-\delta)}{2\delta}"
smoothing.step(
    "The central difference of a quartic tends to its derivative",
    rf"{DIFFERENCE} = a + 2 b x + 3 c x^2 + 4 d x^3 + \delta^2 (c + 4 d x)",
    assuming=[r"f(y) = a y + b y^2 + c y^3 + d y^4", r"\delta > 0"],
).decide(inherit=False)

difference = smoothing.step("The central difference", rf"{DIFFERENCE} = \hat f(x)", assuming="n = 1")
derivative = difference.erratum(
    "typo",
    r"In our copy the central difference equals $\hat f$; it equals the derivative of $\hat f$.",
    repair=rf"{DIFFERENCE} = \hat f'(x)",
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
    "loose phrase",
    r"In our copy the estimate has size $1/\delta^2$; that is its square.",
    repair=r"\left\|\frac{n}{\delta} \ell u\right\|^2 = \frac{n^2 \ell^2}{\delta^2}",
    assuming=[r"u \in \mathbb{R}^n", r"\|u\| = 1", r"\delta > 0"],
).decide(inherit=False)

linear = smoothing.step("Smoothing leaves an affine loss alone", r"\hat f = f")


@linear.check(PLACES, n=[1, 2, 3, 10])
def affine(n: int, x: Real, delta: Real) -> Comparison:
    return ball_mean(lambda s: 3 * s + 2, n, x, delta) == 3 * x + 2
