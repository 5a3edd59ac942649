"""Hypothesis strategies for polytopes, points near a boundary, and losses.

Only small integers are drawn, so that examples shrink to readable ones and their entries are exact.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify.online.arrays import Floats
from verify.online.bandit.bodies import Body
from verify.online.bandit.polytopes import Polytope


@dataclass(frozen=True, eq=False)
class ConvexLoss:
    """x -> max(slopes @ x + offsets). Every convex function is a limit of these."""

    slopes: Floats
    offsets: Floats

    def __call__(self, x: Any) -> Any:
        """The loss of a point, or of each row."""
        return (x @ self.slopes.T + self.offsets).max(x.ndim - 1)

    def gradient(self, x: Floats) -> Floats:
        return np.asarray(self.slopes[(x @ self.slopes.T + self.offsets).argmax(axis=-1)])

    def __repr__(self) -> str:
        return f"ConvexLoss({self.slopes.tolist()}, {self.offsets.tolist()})"


def _integers(draw: st.DrawFn, low: int, high: int, *shape: int) -> Floats:
    count = int(np.prod(shape))
    entries = draw(st.lists(st.integers(low, high), min_size=count, max_size=count))
    return np.array(entries, dtype=float).reshape(shape)


@st.composite
def polytopes(draw: st.DrawFn, max_dim: int = 4, max_cuts: int = 6) -> Polytope:
    """A simplex with further cuts, some redundant or repeated, then stretched, sheared and moved."""
    d, cuts = draw(st.integers(1, max_dim)), draw(st.integers(0, max_cuts))
    A = np.vstack([-np.eye(d), np.ones(d), _integers(draw, -4, 4, cuts, d)])
    b = _integers(draw, 1, 8, len(A))
    shear = np.eye(d) + np.triu(_integers(draw, -2, 2, d, d), 1)
    A = A * 2 ** _integers(draw, -3, 3, d) @ shear
    return Polytope(A, b + A @ _integers(draw, -8, 8, d))


@st.composite
def points_near_boundary(draw: st.DrawFn, body: Body) -> Floats:
    """Interior points, from the centre to 2^-20 of the way from a facet, an edge or a vertex."""
    step = _integers(draw, -4, 4, body.d)
    # Projecting a short step keeps it among the body's own directions.
    step = body.project(body.centre + step * body.inradius / (8 * body.d)) - body.centre
    assume(np.linalg.norm(step) > body.inradius / (1000 * body.d))
    while body.contains(body.centre + step):
        step *= 2
    edge = body.project(body.centre + step * 2 ** draw(st.integers(0, 6)))
    return np.asarray(edge + (body.centre - edge) / 2 ** draw(st.integers(0, 20)))


@st.composite
def linear_losses(draw: st.DrawFn, body: Body, rounds: int) -> Floats:
    """A row for each round, with |loss| <= 1 on the body: a few vectors that take turns in runs."""
    vectors = _integers(draw, -4, 4, draw(st.integers(1, 3)), body.d)
    reach = np.abs(vectors @ body.centre) + np.linalg.norm(vectors, axis=1) * body.outradius
    vectors /= 2 ** np.ceil(np.log2(np.maximum(reach, 2.0**-40)))[:, None]
    run = draw(st.integers(1, min(rounds, 64)))
    return vectors[np.arange(rounds) // run % len(vectors)]


@st.composite
def convex_losses(draw: st.DrawFn, d: int, max_pieces: int = 4) -> ConvexLoss:
    """Maxima of affine functions on vectors of length d; a single piece is an affine loss."""
    pieces = draw(st.integers(1, max_pieces))
    return ConvexLoss(_integers(draw, -8, 8, pieces, d) / 4, _integers(draw, -8, 8, pieces) / 8)
