"""Definition 2.1: the Dikin ellipsoid of a self-concordant barrier lies in the body."""

from verify import Statement, assume
from verify.math import Comparison, Real, exact, norm, solve, sqrt
from verify.online.bandit import Body, Polytope
from verify.papers.bandit_notes._bodies import BALLS, PENTAGON, POLYTOPES, SEARCH, derivatives, points, slacks
from verify.strategies import vectors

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
definition.note(
    "loose phrase", r"$R$ and its Hessian exist only in the interior of $K$, not at every $x \in K$."
)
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
