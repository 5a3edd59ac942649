"""Experts and k-sets, by integrals in one variable. Nothing here uses the face lattice."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtr, rel_entr

from verify.approximation import Approximation
from verify.arguments import numbers, positive, whole
from verify.gaussian.arrays import EPSILON, LARGEST, Booleans, Floats
from verify.gaussian.results import Derivatives

MAX_COORDINATES = 2_000
MAX_EXPERTS = 10**18
_REACH = 10.0  # The normal law has mass under 1e-23 beyond this.
_NEGLIGIBLE = 55.0  # A term under exp(-55) is left out.


def _density(z: Floats) -> Floats:
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def _integrate(
    total: Callable[[Floats], Floats], reach: float, step: float, rounding: float, finer: bool
) -> tuple[Floats, float]:
    """The integral over [-reach, reach], and its error, of a function that `total` sums over given nodes.

    The integrands are entire and vanish at both ends, so halving the trapezoid rule's step at least
    squares its error, and the last change bounds what is left.
    """
    count = math.ceil(reach / step)
    integral = step * total(step * np.arange(-count, count + 1.0))
    settled = 0
    for _ in range(10):
        midpoints = step * total(step * (np.arange(-count, count) + 0.5))
        change = float(np.abs(midpoints - integral).max()) / 2
        integral, step, count = (integral + midpoints) / 2, step / 2, 2 * count
        settled += change <= rounding
        if settled > finer:
            break
    return integral, change + rounding


def expected_maximum(n: int, *, finer: bool = False) -> Approximation:
    """The expected maximum of `n` independent standard normal variables: the Gaussian width of n experts.

    >>> round(expected_maximum(1000).value, 10)
    3.2414357691
    """
    n = whole(n, "n", 1, MAX_EXPERTS)

    def total(z: Floats) -> Floats:
        return np.asarray(np.sum(z * n * _density(z) * np.exp((n - 1) * log_ndtr(z))))

    scale = math.sqrt(1 + 2 * math.log(n))
    # The density's exponent is about scale**2 / 2, and its rounding is a relative error of the integrand.
    value, error = _integrate(total, _REACH + scale, 0.25 / scale, 16 * EPSILON * scale**3, finer)
    return Approximation(float(value), error)


def k_set_potential(k: int, theta: ArrayLike, eta: float = 1.0, *, finer: bool = False) -> Derivatives:
    """The potential of all subsets of exactly `k` of the `len(theta)` coordinates.

    >>> k_set_potential(50, theta=[0] * 200).gradient[:3].round(12).tolist()
    [0.25, 0.25, 0.25]
    """
    losses = numbers(theta, "theta", None, (1,), LARGEST).astype(float)
    eta = positive(eta, "eta", LARGEST)
    d = whole(len(losses), "the length of theta", 1, MAX_COORDINATES)
    k = whole(k, "k", 0, d)
    order = np.argsort(losses)
    leads = np.zeros(d, dtype=bool)
    leads[order[:k]] = True
    means, integrals, error = np.zeros(d), np.zeros((d + 1, d)), EPSILON
    if 0 < k < d:
        lead = (losses[order[k]] - losses[order[k - 1]]) / eta
        # The threshold matters only within reach of both the last chosen mean and the first rejected one.
        if lead < 2 * _REACH:
            means = np.clip((losses - losses[order[k]]) / eta + lead / 2, -4 * _REACH, 4 * _REACH)
            integrals, error = _integrate(
                lambda thresholds: _integrands(thresholds, means, leads),
                _REACH - lead / 2,
                min(0.5, 1 / math.sqrt(min(k, d - k))),
                16 * EPSILON * (d + 8),
                finer,
            )
    surprises, curvature = np.clip(integrals[0], 0, 1), integrals[1:]
    curvature = (curvature + curvature.T) / 2
    np.fill_diagonal(curvature, -curvature.sum(axis=1))
    least = math.fsum(losses[leads])
    value = least + eta * float(np.abs(means) @ surprises + curvature.trace())
    # The value adds up d surprises, weighted by their means, and d rows of the Hessian.
    error = error * (2 * d + np.abs(means).sum()) + 2 * EPSILON * (abs(least) + abs(value)) / eta
    return Derivatives(value, np.where(leads, 1 - surprises, surprises), curvature / eta, float(error))


def _integrands(thresholds: Floats, means: Floats, leads: Booleans) -> Floats:
    """The integrands, summed over `thresholds`.

    Off the diagonal, eta H_ij integrates f_i f_j P(exactly k - 1 others lie below the threshold); these fill
    the rows after the first. The first gives the chance that a coordinate is chosen although it does not
    lead, or the reverse. The probability is a coefficient of a product of d linear factors, read off at the
    roots of unity. Their number is odd, so that no factor vanishes and any two can be divided out.
    """
    d, k = len(means), int(leads.sum())
    out = np.zeros((d + 1, d))
    for threshold in thresholds:
        z = np.clip(threshold - means, -1.2 * _REACH, 1.2 * _REACH)  # Subnormal numbers are slow.
        below, above = ndtr(z), ndtr(-z)
        needed = min(max(below.sum(), k - 1), k + 1)
        if rel_entr(needed, below.sum()) + rel_entr(d - needed, above.sum()) > _NEGLIGIBLE:
            continue  # Hoeffding's bound on the number below
        # Counts that differ by the number of roots are confused. Bernstein's bound says how many suffice.
        variance = below @ above
        spread = math.sqrt(2 * _NEGLIGIBLE * variance) + _NEGLIGIBLE
        roots = min(d, math.ceil(abs(below.sum() - k) + spread)) | 1
        circle = 2 * np.pi * np.arange(roots // 2 + 1) / roots
        # A factor's modulus is at most exp(-pq(1 - cos)), and all but two of them are multiplied.
        angles = circle[(variance - 0.5) * (1 - np.cos(circle)) < _NEGLIGIBLE]
        factors = above[:, None] + below[:, None] * np.exp(1j * angles)
        weights = factors.prod(axis=0) * np.exp(-1j * (k - 1) * angles) * np.where(angles > 0, 2, 1) / roots
        inverses = 1 / factors
        shares = _density(z)[:, None] * inverses
        others = shares.sum(axis=0) - shares
        out[0] += np.where(leads, above, below) * ((inverses * others) @ weights).real
        out[1:] += (shares * weights).view(float) @ shares.conj().view(float).T
    np.fill_diagonal(out[1:], 0)
    return out
