"""The potential of k-sets too large for a face lattice, by the formula in one variable."""

from functools import lru_cache
from typing import Any

import numpy as np

from verify.gaussian import Derivatives, k_set_potential
from verify.math import Real, confirming, estimate, exact, log, sqrt
from verify.online import KSets

K_SETS = r"X = \{x \in \{0,1\}^d : \sum_i x_i = k\}"


@lru_cache(maxsize=128)
def evaluated(k: int, point: bytes, eta: float, finer: bool) -> Derivatives:
    return k_set_potential(k, np.frombuffer(point), eta, finer=finer)


class ByFormula:
    """As `Smoothed`, at one exactly given point and scale."""

    def __init__(self, X: KSets, Theta: Any, eta: Any) -> None:
        self._X, self._eta = X, float(exact(eta).value)
        self._found = evaluated(X.k, exact(Theta).value.tobytes(), self._eta, confirming())

    @property
    def B(self) -> Real:
        return sqrt(2 * self._X.k * log(self._X.size))

    @property
    def w(self) -> Real:
        origin = evaluated(self._X.k, np.zeros(self._X.d).tobytes(), 1.0, confirming())
        return estimate(-origin.value, origin.error)

    @property
    def gradient(self) -> Real:
        return estimate(self._found.gradient, self._found.error)

    @property
    def H(self) -> Real:
        return estimate(self._found.hessian, self._found.error / self._eta)
