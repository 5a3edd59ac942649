"""The law of Z = (X_1 - Y_1 + ... + X_n - Y_n) / sqrt(2n), for independent draws from one law.

One pair is a convolution integral. More pairs are the inverse Laplace transform along a line through
the saddle point, where nothing cancels, so a far tail keeps its digits.
"""

import math
from functools import lru_cache

import numpy as np

from verify.approximation import Approximation
from verify.arguments import finite, whole
from verify.logconcave.laws import Law, require_law
from verify.logconcave.quadrature import EPSILON, UNDERFLOW, Array, integrate

MOST_PAIRS = 10**6
_FARTHEST = 1e4  # no tail or density is above UNDERFLOW here
_STOPS = np.unique(np.ceil(np.geomspace(1, 1e15, 160)))  # numbers of terms at which a sum may end
_TILTS = np.concatenate([[0], np.geomspace(0.05, 1e12, 600)])


def difference_tail(law: Law, s: float, pairs: int, *, finer: bool = False) -> Approximation:
    """P(Z > s), to relative accuracy. For |s| <= 5 the symmetry of Z is not used, so it can be checked."""
    require_law(law)
    s, pairs = finite(s, "s"), whole(pairs, "pairs", 1, MOST_PAIRS)
    if s < -5:
        value, error = _evaluate(law, -s, pairs, tail=True, finer=finer)
        return Approximation(1 - value, error + EPSILON)
    return _evaluate(law, s, pairs, tail=True, finer=finer)


def difference_density(law: Law, s: float, pairs: int, *, finer: bool = False) -> Approximation:
    """The density of Z at s, to relative accuracy."""
    require_law(law)
    return _evaluate(law, abs(finite(s, "s")), whole(pairs, "pairs", 1, MOST_PAIRS), tail=False, finer=finer)


@lru_cache(maxsize=4096)
def _evaluate(law: Law, s: float, pairs: int, *, tail: bool, finer: bool) -> Approximation:
    s = min(s, _FARTHEST)
    tilts, cumulants = _cumulant_table(law, pairs)
    # Chernoff's bound on the tail, for each tilt. A unimodal density is at most the mass of a window
    # on its uphill side over the window's length, so with the margin it bounds the density too.
    exponents = cumulants - tilts * s
    bounds = exponents + 1 + np.log(np.maximum(tilts, 1))
    # The saddle point, kept away from the poles at 0 and at the end of the transform's strip.
    inner = tilts[1:]
    best = 1 + int(np.argmin(exponents[1:] - np.log(inner * (1 - inner / (law.rate * math.sqrt(2 * pairs))))))
    if best == len(tilts) - 1 or bounds.min() < math.log(UNDERFLOW):
        return Approximation(0.0, max(2 * math.exp(bounds.min()), UNDERFLOW))

    tilt, exponent = float(tilts[best]), float(exponents[best])
    if pairs == 1:
        noise = 16 * EPSILON * (2 + abs(exponent) + tilt * (abs(s) + 2))
        return _convolve(law, s, noise, tail=tail, finer=finer)

    # The trapezoid rule adds images of the function, a period apart. Chernoff's bounds at a smaller
    # and a larger tilt give the period at which the images on each side are negligible.
    digits = 42 if finer else 36
    needed = bounds - exponent + digits
    period = max(
        (needed[:best] / (tilt - tilts[:best])).min(), (needed[best + 1 :] / (tilts[best + 1 :] - tilt)).min()
    )
    value, error = _invert(law, s, pairs, tilt, exponent, 2 * math.pi / period, tail=tail, finer=finer)
    scale = math.exp(exponent)
    return Approximation(scale * value, scale * (error + 4 * math.exp(-digits)) + UNDERFLOW)


def _convolve(law: Law, s: float, noise: float, *, tail: bool, finer: bool) -> Approximation:
    gap = s * math.sqrt(2)
    lower, upper = law.support
    start, stop = lower if tail else max(lower, lower - gap), min(upper, upper - gap)
    edges = np.concatenate([law.landmarks, law.landmarks - gap, [-gap / 2]])

    def integrand(y: Array) -> Array:
        other = law.survival(y + gap) if tail else math.sqrt(2) * law.density(np.clip(y + gap, lower, upper))
        return np.asarray(law.density(y) * other)

    return integrate(integrand, np.clip(edges, start, stop), finer=finer, noise=noise)


def _invert(
    law: Law, s: float, pairs: int, tilt: float, exponent: float, step: float, *, tail: bool, finer: bool
) -> Approximation:
    """Bromwich's integral along Re z = tilt by the trapezoid rule, in units of exp(exponent)."""
    root = math.sqrt(2 * pairs)
    # Stop where a decreasing bound on the integrand leaves little, or at the budget.
    heights = step * _STOPS
    envelope = law.log_mgf_bound(tilt / root, heights / root) + law.log_mgf_bound(
        -tilt / root, heights / root
    )
    envelope = np.exp(pairs * envelope - tilt * s - exponent) / (np.hypot(tilt, heights) if tail else 1)
    beyond = np.cumsum((envelope[:-1] * np.diff(heights))[::-1])[::-1]
    share, budget = (1e-15, 2**17) if finer else (2e-14, 2**13)
    last = int(np.argmax((beyond <= share * beyond[0]) | (_STOPS[:-1] >= budget)))

    z = tilt + 1j * step * np.arange(_STOPS[last] + 1)
    with np.errstate(invalid="ignore"):  # at a zero of the transform
        terms = np.nan_to_num(np.exp(_cumulant(law, z, pairs) - z * s - exponent)) / (z if tail else 1)
    terms[0] /= 2
    rounding = 8 * EPSILON * np.abs(terms) @ (8 * pairs + abs(exponent) + np.abs(z) * (abs(s) + 2 * root))
    return Approximation(
        float(step * terms.real.sum() / math.pi), float(step * rounding + beyond[last]) / math.pi
    )


def _cumulant(law: Law, z: Array, pairs: int) -> Array:
    """log E exp(z Z)."""
    each = z / math.sqrt(2 * pairs)
    return np.asarray(pairs * (law.log_mgf(each) + law.log_mgf(-each)))


@lru_cache(maxsize=256)
def _cumulant_table(law: Law, pairs: int) -> tuple[Array, Array]:
    """Tilts from 0 that crowd towards the end of the transform's strip, and the cumulant at each."""
    tilts = _TILTS / (1 + _TILTS / (law.rate * math.sqrt(2 * pairs)))
    return tilts, _cumulant(law, tilts, pairs)
