"""What smoothing costs, with the best constants."""

from collections.abc import Iterator

import sympy

from verify import assume
from verify.math import Comparison, Real
from verify.online.bandit import strategies
from verify.papers.bandit_notes._means import lipschitz, plane_means
from verify.papers.bandit_notes.smoothing import smoothing
from verify.strategies import reals, vectors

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
