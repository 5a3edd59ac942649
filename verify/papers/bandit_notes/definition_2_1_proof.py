"""Why the bound on the third derivative keeps the Dikin ellipsoid inside."""

import sympy

from verify import assume
from verify.math import Comparison, Real, exact, sqrt
from verify.online.bandit import Body
from verify.papers.bandit_notes._bodies import (
    BODIES,
    SEARCH,
    derivatives,
    points,
)
from verify.papers.bandit_notes.definition_2_1 import definition
from verify.strategies import reals, vectors


def radius_moves_slowly() -> str:
    second, third = sympy.symbols("second third")
    return f"abs({sympy.diff(1 / sympy.sqrt(second), second) * third}) <= 1"


definition.step(
    "Along a line, the ellipsoid's radius changes no faster than the point moves",
    r"\left|\frac{d}{dt} (R'')^{-1/2}\right| \le 1",
    assuming="R'' > 0",
).prove(radius_moves_slowly, ["second > 0", "abs(third) <= 2*second**(3/2)"])

stable = definition.step(
    "So the Hessian, and with it the barrier, stays finite inside the ellipsoid",
    r"h^\top \nabla^2 R(x + t h)\, h \le \frac{1}{(1 - t)^2}",
    assuming=[r"h^\top \nabla^2 R(x)\, h = 1", r"0 \le t < 1"],
)


@stable.check(points(BODIES), h=vectors(norm=1), t=reals(0, 0.999), **SEARCH)
def hessian_grows_slowly(K: Body, x: Real, h: Real, t: Real) -> Comparison:
    assume(h.value.any())
    x = exact(x.value)
    h = h / sqrt(h @ derivatives(K, x)[1] @ h)
    return h @ derivatives(K, x + t * h)[1] @ h <= 1 / (1 - t) ** 2
