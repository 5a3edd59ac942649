"""The potential along a segment, which gives an identity about derivatives its two routes.

One side is a difference of values at the ends, and the other integrates the claimed derivative between them.
"""

from math import factorial
from typing import Any

import numpy as np
from scipy.special import roots_sh_legendre

from verify.engines import Smoothed
from verify.math import Real, concatenate, estimate, exact
from verify.online import DecisionSet
from verify.strategies import decision_sets, reals, sizes, vectors

from ._games import LOSS_SEQUENCES, SMALL_SETS
from ._sets import LOSS_VECTORS, curvatures

NODES = 16
SCALED: dict[str, Any] = {
    "X": decision_sets(6, max_size=8),
    "eta": reals(0.5, 50),
    "examples": 40,
    "polish": 0,
}
SEGMENTS: tuple[dict[str, Any], ...] = (
    {"X": SMALL_SETS, "Theta": np.array([1, 0, 2, 1]), "theta": 1, "eta": 2},
    {**SCALED, "Theta": vectors(reals(-8, 8), dim="X.d"), "theta": LOSS_VECTORS},
)
SHORT_GAMES = {**SCALED, "T": sizes(1, 8), "losses": LOSS_SEQUENCES}


class Path:
    """The potential along the segments from `Theta` through the running sums of `losses`."""

    def __init__(self, X: DecisionSet, Theta: Any, losses: Real, eta: Real) -> None:
        # The rule's nodes and weights lie in [0, 1], and come within 64 roundings of the true ones.
        self.u, self.weights = (estimate(part, 2.0**-46) for part in roots_sh_legendre(NODES))
        self.X, self.losses, self.eta = X, losses, exact(eta)
        totals = concatenate([Theta[None], losses]).cumsum(0)
        self.ends = Smoothed(X, totals, eta)
        self.inside = Smoothed(X, totals[:-1, None] + self.u[:, None] * losses[:, None], eta)

    @property
    def quadrature_error(self) -> Real:
        """Gauss's remainder: a Gaussian average of g has m-th derivative at most sqrt(m!) max |g|."""
        m, speed = 2 * NODES, max(1, np.linalg.norm(self.losses.value, axis=1).max() / self.eta.value)
        constant = factorial(NODES) ** 4 / ((m + 1) * factorial(m) ** 3)
        # A weight 1 - u and one derivative more cost a factor 2(m + 1) speed; g = <x, theta> is at most d.
        return estimate(0, constant * factorial(m) ** 0.5 * speed**m * 2 * (m + 1) * speed * self.X.d)

    def integral(self, values: Real) -> Real:
        """Over u from 0 to 1. The last axis runs over the nodes."""
        return values @ self.weights + self.quadrature_error

    @property
    def curvatures(self) -> Real:
        """-<theta, H theta> by round and node."""
        return curvatures(self.inside.hessian, self.losses[:, None, None])[..., 0]

    @property
    def remainders(self) -> Real:
        """Taylor's remainder in integral form, which is the term -<theta, H theta>/2 of equation 2."""
        return self.integral(self.curvatures * (1 - self.u))

    @property
    def expected_losses(self) -> Real:
        return ((self.ends.probabilities[:-1] @ self.X.vectors) * self.losses).sum(1)


def segment(X: DecisionSet, Theta: Any, theta: Any, eta: Real) -> Path:
    return Path(X, Theta[: X.d], (theta * exact(np.ones(X.d, int)))[None], eta)
