"""The two adversaries of Section 4, and their exact expected regrets by two routes.

`regret_1` and `regret_2` are one-dimensional integrals, for any law and size. `played` and `mean_play`
know nothing of the construction: they run Gaussian FTPL round by round on the listed set.
"""

from typing import Any

import numpy as np

from verify.engines import Smoothed, regret
from verify.logconcave import Law
from verify.math import Real, exact, minimum, sqrt
from verify.online import LowerBoundSet
from verify.strategies import reals

from ._noise import GAUSSIAN, chance, chances, tail

LEADS, EPSILONS = reals(1e-3, 10), reals(1e-3, 1)
ETAS, MODERATE_ETAS = reals(1e-2, 1e4), reals(0.25, 64)
FEW: dict[str, Any] = {"examples": 24, "polish": 0}


def losses_1(d: int, T: int, epsilon: Any) -> Any:
    half, quarter = (np.tile(np.repeat(ones, d // 4), (T, 1)) for ones in ([1, 1, 0, 0], [1, 0, 0, 0]))
    return half - epsilon * quarter


def losses_2(d: int, T: int) -> Any:
    """Rounds count from 1, so the first row is an odd round."""
    return np.repeat([[0, 0, 1, 0], [0, 0, 0, 1]], d // 4, axis=1)[np.arange(T) % 2]


def played(losses: Any, eta: Real) -> Real:
    return regret(LowerBoundSet(losses.shape[1]), losses, eta)


def mean_play(past: Any, eta: Real) -> Real:
    """E[x] on the lower-bound set in the round after the losses `past`."""
    return Smoothed(LowerBoundSet(past.shape[1]), past.sum(axis=0), eta).gradient


def lead(t: int, eta: Real, epsilon: Real) -> Real:
    """How far the first quarter is ahead when round t is played, in units of eta."""
    return epsilon * (t - 1) / eta


def advantage(law: Law, d: int, delta: Real) -> Real:
    """p_1 - p_{d/2} at a lead of delta. Each is an integral of its own."""
    return chance(law, d, -delta) - chance(law, d, delta)


def gaussian_epsilon(T: int, eta: Real) -> Real:
    """Lemma 6's choice."""
    return minimum(eta / (T * sqrt(2)), 1)


def regret_1(law: Law, d: int, T: int, eta: Real, epsilon: Real) -> Real:
    return d * epsilon / 4 * chances(law, d, epsilon / eta, T)


def regret_2(law: Law, d: int, T: int, eta: Real) -> Real:
    return alternating_regret(d, T, exact("1/2") - tail(law, d, sqrt(2 * d) / (4 * eta)))


def alternating_regret(d: int, T: int, bias: Real) -> Real:
    """Against the second adversary, if an even round costs d/4 with probability 1/2 + bias."""
    return (T // 2 * bias + exact(T % 2) / 2) * d / 4


def gaussian_regrets(d: int, T: int, eta: Real) -> tuple[Real, Real]:
    return regret_1(GAUSSIAN, d, T, eta, gaussian_epsilon(T, eta)), regret_2(GAUSSIAN, d, T, eta)
