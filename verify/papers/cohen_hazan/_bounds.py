"""The bounds of Section 4 as numbers, and the eta that is best for the learner."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import brentq

from verify.engines import between
from verify.math import Real, erf, exact, minimum, sqrt

Curves = Callable[[Real], tuple[Real, Real]]


def rate(d: int, T: int | Real) -> Real:
    return d * sqrt(sqrt(d) * T)


def bound_1(d: int, T: int | Real, eta: int | Real) -> Real:
    """Lemma 6's."""
    return minimum(exact(T) * d / 16, d * eta * sqrt(2) / 32)


def bound_2(d: int, T: int | Real, eta: int | Real) -> Real:
    """Lemma 8's formula, as printed."""
    return erf(sqrt(d) / (4 * eta)) * T * d / 16


def target(d: int, T: int | Real, constants: tuple[str, str]) -> Real:
    """The right side of Lemma 11."""
    return minimum(exact(constants[0]) * T * d, exact(constants[1]) * rate(d, T))


def crossing(curves: Curves, d: int, T: int | Real) -> Real:
    """The eta at which a rising curve meets a falling one. It is near d^(1/4) sqrt(T) for every pair here."""

    def log_ratio(log_eta: float) -> float:
        rising, falling = curves(exact(np.exp(log_eta)))
        return float(np.log(rising.value / falling.value))

    middle = np.log((rate(d, T) / d).value)
    return exact(np.exp(brentq(log_ratio, middle - 4, middle + 4)))


def minimax(curves: Curves, d: int, T: int | Real) -> Real:
    """The infimum over all eta > 0 of the larger curve. It lies between their values at any one eta."""
    return between(*curves(crossing(curves, d, T)))


def fitted_exponent(x: Any, y: Any) -> float:
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])
