"""The two adversaries of Section 4, and their exact expected regrets by two routes.

`regret_1` and `regret_2` are one-dimensional integrals, for any law and size. `played` and `mean_play`
know nothing of the construction: they run Gaussian FTPL round by round on the listed set.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import brentq

from verify import expectation, potential
from verify.logconcave import Law
from verify.math import Real, confirming, erf, estimate, exact, minimum, sqrt
from verify.online import FTPL, DecisionSet, LowerBoundSet, simulate
from verify.papers.cohen_hazan._noise import GAUSSIAN, between, chance, chances, tail
from verify.papers.cohen_hazan._regret import regret
from verify.strategies import reals

REPAIRED_SET = r"\mathcal X \text{ is the lower-bound set as repaired},\ 4 \mid d"
GAUSSIAN_GAME = [r"\gamma \sim \mathcal N(0, I)", REPAIRED_SET]
WORSE = r"\max\{\mathbb E[\mathrm{Regret}_1], \mathbb E[\mathrm{Regret}_2]\}"
PRINTED, REPAIRED = ("0.02", "0.05"), ("0.05", "0.02")  # Lemma 11's constants

LEADS = reals(1e-3, 10)
ETAS = reals(1e-2, 1e4)
MODERATE_ETAS = reals(0.25, 64)
EPSILONS = reals(1e-3, 1)
BINARY_EPSILONS = [0.125, 1.0]  # for these, 1 - epsilon and its multiples are floats


def losses_1(d: int, T: int, epsilon: Real) -> Any:
    return np.tile(np.repeat([1 - epsilon.value, 1, 0, 0], d // 4), (T, 1))


def losses_2(d: int, T: int) -> Any:
    """Rounds count from 1, so the first row is an odd round."""
    return np.repeat([[0, 0, 1, 0], [0, 0, 0, 1]], d // 4, axis=1)[np.arange(T) % 2]


def played(X: DecisionSet, losses: Any, eta: Real) -> Real:
    return regret(X, len(losses), eta, exact(losses))


def mean_play(past: Any, eta: Real) -> Real:
    """E[x] on the lower-bound set in the round after the losses `past`."""
    found = potential(LowerBoundSet(past.shape[1]), past.sum(axis=0), eta.value, finer=confirming())
    return estimate(found.gradient, found.error)


def simulated_regret(learner: FTPL, losses: Any, within: tuple[float, float], samples: int) -> Real:
    def runs(rng: np.random.Generator, count: int) -> Any:
        return simulate(learner, losses, replicas=count, seed=int(rng.integers(2**32))).regrets

    return expectation(runs, within=within, samples=samples)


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


def crossing(curves: Callable[[Real], tuple[Real, Real]], d: int, T: int | Real) -> Real:
    """The eta at which a rising curve meets a falling one. It is near d^(1/4) sqrt(T) for every pair here."""

    def log_ratio(log_eta: float) -> float:
        rising, falling = curves(exact(np.exp(log_eta)))
        return float(np.log(rising.value / falling.value))

    middle = np.log((rate(d, T) / d).value)
    return exact(np.exp(brentq(log_ratio, middle - 4, middle + 4)))


def minimax(curves: Callable[[Real], tuple[Real, Real]], d: int, T: int | Real) -> Real:
    """The infimum over all eta > 0 of the larger curve. It lies between their values at any one eta."""
    return between(*curves(crossing(curves, d, T)))


def fitted_exponent(x: Any, y: Any) -> float:
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])
