"""Choosing the smaller half of 2n noisy coordinates, of which n are handicapped by a gap."""

import math
from functools import lru_cache

import numpy as np

from verify.approximation import Approximation
from verify.arguments import finite, whole
from verify.errors import VerifyError
from verify.logconcave.laws import REACH, Law, require_law
from verify.logconcave.quadrature import EPSILON, Array, Panels, fit, grid_sum, integrals

LARGEST_GROUP = 10**6
MOST_ROUNDS = 10**15
_SPREAD = 4.5  # by Hoeffding's bound, a sum of n coins strays this many sqrt(n) with chance below 1e-17
_BATCH = 2**15  # terms of the binomial sums held at once


def selection_probability(law: Law, gap: float, size: int, *, finer: bool = False) -> Approximation:
    """The chance that a given handicapped coordinate is among the `size` smallest, to absolute accuracy.

    `size` coordinates are independent draws from the law, and `size` more are draws plus `gap`.
    A negative gap gives the chance for a favoured coordinate.
    """
    require_law(law)
    return _probability(law, finite(gap, "the gap"), whole(size, "size", 1, LARGEST_GROUP), finer)


def selection_total(law: Law, step: float, rounds: int, size: int, *, finer: bool = False) -> Approximation:
    """The sum of `selection_probability` over the gaps 0, step, ..., (rounds - 1) step.

    The time does not grow with `rounds`: the probability is fitted once, and polynomials sum exactly.
    """
    require_law(law)
    step, rounds = finite(step, "the step"), whole(rounds, "rounds", 1, MOST_ROUNDS)
    size = whole(size, "size", 1, LARGEST_GROUP)
    if step <= 0:
        raise VerifyError(f"the step must be positive, not {step!r}")
    value = error = 0.0
    left = 0.0
    while left <= step * rounds:
        # To be chosen, a handicapped coordinate must beat some other one.
        rest = rounds * size * float(law.cdf(np.array(-left / 2)) + law.survival(np.array(left / 2)))
        if rest < EPSILON:
            return Approximation(value, error + rest)
        right = max(2 * left, 1.0)
        part = grid_sum(_curve(law, size, left, right, finer), step, rounds)
        value, error, left = value + part.value, error + part.error, right
    return Approximation(value, error)


@lru_cache(maxsize=4096)
def _probability(law: Law, gap: float, size: int, finer: bool) -> Approximation:
    values, errors = _probabilities(law, np.clip([gap], -4 * REACH, 4 * REACH), size, finer)
    return Approximation(float(values[0]), float(errors[0]))


@lru_cache(maxsize=1024)
def _curve(law: Law, size: int, left: float, right: float, finer: bool) -> Panels:
    """The probability as a function of the gap."""
    worst = 0.0

    def probabilities(_: Array, gaps: Array) -> Array:
        nonlocal worst
        values, errors = _probabilities(law, gaps.ravel(), size, finer)
        worst = max(worst, errors.max())
        return values.reshape(gaps.shape)

    # The curve bends where two kinks of the law meet, and most where the ends of its support do.
    edges = np.clip([[left, right, law.support[1] - law.support[0]]], left, right)
    panels = fit(probabilities, edges, finer=finer, absolute=_noise(size) + (1e-14 if finer else 1e-13))
    return panels._replace(error=panels.error + 4 * worst)  # 4 exceeds the nodes' Lebesgue constant


def _probabilities(law: Law, gaps: Array, size: int, finer: bool) -> tuple[Array, Array]:
    """Integrate, over the coordinate's own noise z, the chance that fewer than `size` others lie below."""

    def integrand(which: Array, z: Array) -> Array:
        shifted = (z + gaps[which]).ravel()
        favoured_above = np.array([law.survival(shifted), law.cdf(shifted)])
        handicapped_below = np.array([law.cdf(z.ravel()), law.survival(z.ravel())])
        return np.asarray(law.density(z) * _exceeds(size, favoured_above, handicapped_below).reshape(z.shape))

    own = np.broadcast_to(law.landmarks, (len(gaps), len(law.landmarks)))
    edges = np.clip(np.hstack([own, np.array(law.kinks) - gaps[:, None]]), -REACH, REACH)
    panels = fit(
        integrand,
        np.clip(edges, *law.support),
        finer=finer,
        absolute=1e-15 if finer else 1e-14,
        noise=_noise(size),
    )
    values, errors = integrals(panels, len(gaps))
    return values, errors + 16 * EPSILON


def _noise(size: int) -> float:
    """The relative error of a binomial weight, whose logarithm is a difference of numbers up to `size`."""
    return EPSILON * (32 + size)


def _exceeds(size: int, first: Array, second: Array) -> Array:
    """P(A > B) for A binomial with `size` trials and B with one fewer.

    `first` and `second` each hold a row of chances of success and a row of chances of failure.
    """
    lead = size * first[0] - (size - 1) * second[0]
    chances: Array = (lead > 0).astype(float)
    (close,) = np.nonzero(np.abs(lead) <= _SPREAD * math.sqrt(2 * size) + 1)
    batch = max(1, _BATCH // _window(size))
    for i in range(0, len(close), batch):
        columns = close[i : i + batch]
        a, a_weights = _binomial(size, *first[:, columns])
        b, b_weights = _binomial(size - 1, *second[:, columns])
        below = np.vstack([np.zeros(len(columns)), np.cumsum(b_weights, axis=0)])
        below = np.take_along_axis(below, np.clip(a - b[0], 0, len(b)), axis=0)
        chances[columns] = (a_weights * below).sum(axis=0) / (a_weights.sum(axis=0) * b_weights.sum(axis=0))
    return chances


def _window(trials: int) -> int:
    return min(trials + 1, 2 * math.ceil(_SPREAD * math.sqrt(trials)) + 3)


def _binomial(trials: int, success: Array, failure: Array) -> tuple[Array, Array]:
    """The outcomes near the mean, one column per chance, and weights proportional to their probabilities."""
    window, table = _window(trials), _log_binomials(trials)
    mode = np.minimum(((trials + 1) * success).astype(int), trials)
    outcomes = np.clip(mode - window // 2, 0, trials + 1 - window) + np.arange(window)[:, None]
    odds = np.log(np.maximum(success, 1e-40) / np.maximum(failure, 1e-40))
    logs = table[outcomes] - table[mode] + (outcomes - mode) * odds
    return outcomes, np.exp(np.maximum(logs, -100))  # subnormal numbers are slow


@lru_cache(maxsize=16)
def _log_binomials(trials: int) -> Array:
    """log C(trials, k) less its largest value, summed from the middle so that it is most exact there."""
    k = np.arange(trials // 2, trials)
    upper = np.concatenate([[0], np.cumsum(np.log((trials - k) / (k + 1)))])
    return np.concatenate([upper[::-1][: trials // 2], upper])
