"""Bodies to search over, and their barriers written out again in numbers that carry their error."""

from typing import Any

from hypothesis import strategies as st

from verify.math import Comparison, Real, exact, eye, log, outer
from verify.online.bandit import Ball, Body, Polytope, strategies

POLYTOPES = strategies.polytopes()
BALLS = st.integers(1, 4).map(Ball)
BODIES = POLYTOPES | BALLS
PENTAGON = Polytope([[0, -1], [2, -1], [1, 1], [-1, 2], [-1, 0]], [1, 3, 2, 2, 1.5])
SEARCH: dict[str, Any] = {"examples": 40, "polish": 40}  # each polytope costs a few linear programmes


@st.composite
def points(draw: st.DrawFn, bodies: st.SearchStrategy[Body]) -> dict[str, Any]:
    """A body K in dimension d, and an interior point x that may be very near its boundary."""
    K = draw(bodies)
    return {"K": K, "d": K.d, "x": draw(strategies.points_near_boundary(K))}


def slacks(K: Polytope, x: Real) -> Real:
    return exact(K.b) - x @ exact(K.A).T


def inside(K: Polytope, y: Real) -> Comparison:
    """Ay <= b, with both sides measured from the centre so that neither is near 0."""
    room = slacks(K, exact(K.centre))
    return room - slacks(K, exact(y.value)) <= room


def barrier(K: Body, x: Real) -> Real:
    """R(x), for a polytope or the unit ball."""
    return -log(slacks(K, x)).sum() if isinstance(K, Polytope) else -log(1 - x @ x)


def derivatives(K: Body, x: Real) -> tuple[Real, Real]:
    """The gradient and the Hessian of R."""
    if isinstance(K, Polytope):
        scaled = exact(K.A) / slacks(K, x)[:, None]
        return scaled.sum(0), scaled.T @ scaled
    gradient = 2 * x / (1 - x @ x)
    return gradient, 2 * eye(K.d) / (1 - x @ x) + outer(gradient, gradient)
