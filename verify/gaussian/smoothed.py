"""Phi(theta) = E min over X of <x, theta + eta gamma>, for standard normal gamma, with its derivatives."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from verify.arguments import numbers, positive, zeros_and_ones
from verify.errors import VerifyError
from verify.gaussian.arrays import EPSILON, LARGEST, Booleans, Floats, Indices, distinct, split
from verify.gaussian.lattice import lattices
from verify.gaussian.results import Potential, Potentials

MAX_NUMBERS = 8_000_000  # In one result
_QUADRATURE = 2.0**-42  # Allowed for the collocation and the cut tails, which stay below rounding.
_HOPELESS = 12.0  # A vertex this many standard deviations behind leads with probability under 1e-32.


def potential(X: ArrayLike, theta: ArrayLike, eta: float = 1.0, *, finer: bool = False) -> Potential:
    """The potential of the 0/1 rows of X at cumulative loss `theta`, with noise of scale `eta`.

    Equal rows share their probability equally. `finer` recomputes along another ray with panels half as long.

    >>> potential([[0, 0], [1, 0], [0, 1]], theta=[0, 0], eta=1).probabilities.round(12).tolist()
    [0.25, 0.375, 0.375]
    """
    rows = zeros_and_ones(X, "X")
    point = numbers(theta, "theta", rows.shape[1], (1,), LARGEST).astype(float)
    return _evaluate(rows, point[None], positive(eta, "eta", LARGEST), finer)[0]


def potentials(X: ArrayLike, thetas: ArrayLike, eta: float = 1.0, *, finer: bool = False) -> Potentials:
    """`potential` at each row of `thetas`."""
    rows = zeros_and_ones(X, "X")
    points = numbers(thetas, "thetas", rows.shape[1], (2,), LARGEST).astype(float, copy=False)
    return _evaluate(rows, points, positive(eta, "eta", LARGEST), finer)


def numbers_per_point(rows: Booleans) -> int:
    size, width = rows.shape
    return int((size + width) * (width + 4))


def _evaluate(rows: Booleans, thetas: Floats, eta: float, finer: bool) -> Potentials:
    if (count := len(thetas) * numbers_per_point(rows)) > MAX_NUMBERS:
        raise VerifyError(f"the result would hold {count:,} numbers, and the limit is {MAX_NUMBERS:,}")
    vertices, place = distinct(rows)
    X = vertices.astype(float)
    width = X.shape[1]
    least, leader, gaps, blur = _gaps(X, thetas, eta)
    contending = gaps <= _HOPELESS * math.sqrt(width)
    gaps = np.where(contending, gaps, 0)

    probabilities, probability_errors, moment_errors = np.zeros((3, *gaps.shape))
    moments = np.zeros((*gaps.shape, width))
    for contenders, at in _groups(contending):
        found = lattices.get(vertices[contenders], finer).leaders(gaps[at])
        probabilities[at], probability_errors[at], moments[at], moment_errors[at] = found

    # Moments sum to zero, so vertices may be measured from the leader, which keeps the terms small.
    offsets = X - X[leader, None]
    curvature = offsets.transpose(0, 2, 1) @ moments
    value = least + eta * ((gaps * probabilities).sum(axis=1) + curvature.trace(axis1=1, axis2=2))
    distances = np.sqrt(np.abs(offsets).sum(axis=2))
    value_errors = gaps * probability_errors + distances * moment_errors
    error = np.array([probability_errors, moment_errors, value_errors]).sum(axis=2).max(axis=0)
    error += _QUADRATURE + blur + 2 * EPSILON * (len(X) + width + (np.abs(least) + np.abs(value)) / eta)
    copies = np.bincount(place)[place]
    return Potentials(
        value=value,
        gradient=np.clip(X[leader] + (probabilities[:, None] @ offsets)[:, 0], 0, 1),
        hessian=(curvature + curvature.transpose(0, 2, 1)) / (2 * eta),
        error=error,
        probabilities=probabilities[:, place] / copies,
        moments=moments[:, place] / copies[:, None],
    )


def _gaps(X: Floats, thetas: Floats, eta: float) -> tuple[Floats, Indices, Floats, Floats]:
    """The least loss, its vertex, how far each vertex is behind over eta, and the error that these cause.

    Sums carry twice the usual precision, so that a tie or a near tie survives division by a tiny eta.
    """
    coarse, fine = split(thetas, axis=1)
    high, low = coarse @ X.T, fine @ X.T
    lowest = high.min(axis=1, keepdims=True)
    behind = (high - lowest) + low
    shift = behind.min(axis=1, keepdims=True)
    blur = 4 * EPSILON * X.size * (np.abs(fine).sum(axis=1) / eta)
    return (lowest + shift)[:, 0], behind.argmin(axis=1), (behind - shift) / eta, blur


def _groups(contending: Booleans) -> Iterator[tuple[Booleans | slice, tuple[Indices, ...] | slice]]:
    """Each set of contenders that occurs, and the index of its entries in an array by point and vertex."""
    if contending.size and contending.all():
        yield slice(None), slice(None)
        return
    patterns, pattern_of = distinct(contending)
    members = np.split(np.argsort(pattern_of), np.cumsum(np.bincount(pattern_of))[:-1])
    for pattern, points in zip(patterns, members, strict=False):
        yield pattern, np.ix_(points, np.flatnonzero(pattern))
