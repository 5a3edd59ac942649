"""Definition 2.1: the Dikin ellipsoid of a self-concordant barrier lies in the body."""

import sympy

from verify import Statement, assume
from verify.math import Comparison, Real, exact, norm, solve, sqrt
from verify.online.bandit import Body, Polytope
from verify.papers.bandit_notes._bodies import (
    BALLS,
    BODIES,
    PENTAGON,
    POLYTOPES,
    SEARCH,
    derivatives,
    points,
    slacks,
)
from verify.strategies import reals, vectors

definition = Statement(
    "Definition 2.1",
    r"\{y : (y - x)^\top \nabla^2 R(x)\, (y - x) \le 1\} \subseteq K",
    assuming=[
        r"x \in \operatorname{int} K",
        r"R \to \infty \text{ at the boundary}",
        r"|D^3 R(x)[h,h,h]| \le 2\, (h^\top \nabla^2 R(x)\, h)^{3/2} \text{ (our reading)}",
    ],
)
definition.note(
    "gap",
    'The notes ask only for "nice" properties. The bound on the third derivative is the one that matters: '
    "smoothness and convexity are not enough, as Example 2.2 shows. Theorem 2.4 also needs a parameter "
    r"$\nu$ with $\langle \nabla R, h\rangle^2 \le \nu\, h^\top \nabla^2 R\, h$, "
    "which the notes use but never define.",
)
definition.note("remark", "The checks use the barrier of Example 2.3, and that of Example 2.2 as repaired.")
definition.note("slip", r"$R$ and its Hessian exist only in the interior of $K$, not at every $x \in K$.")
definition.note(
    "not checked",
    r"That every $K$ has such a barrier. It must at least be convex, have an interior and contain no line.",
)


def ellipsoid_fits(K: Polytope, x: Real, radius: float) -> Comparison:
    """The ellipsoid reaches sqrt(a' H^-1 a) beyond x along a normal a."""
    x, A = exact(x.value), exact(K.A)
    return radius * sqrt((A * solve(derivatives(K, x)[1], A.T).T).sum(1)) <= slacks(K, x)


@definition.check(points(POLYTOPES), **SEARCH)
def in_polytopes(K: Polytope, x: Real) -> Comparison:
    return ellipsoid_fits(K, x, 1)


@definition.check(points(BALLS), h=vectors(norm=1), **SEARCH)
def in_the_ball(K: Body, x: Real, h: Real) -> Comparison:
    assume(h.value.any())
    return norm(x + h / sqrt(h @ derivatives(K, x)[1] @ h)) <= 1


@definition.control(K=PENTAGON, x=(0.0, -0.875))
def a_larger_ellipsoid(K: Polytope, x: Real) -> Comparison:
    """An ellipsoid 1% larger fits too"""
    return ellipsoid_fits(K, x, 1.01)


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
