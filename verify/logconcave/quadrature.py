"""Adaptive Chebyshev panels, for many functions at once: their integrals, and sums over a grid."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from verify.approximation import Approximation

Array = NDArray[Any]
EPSILON = float(np.finfo(float).eps)
UNDERFLOW = 1e-290  # below this a float, or a product on the way to it, has lost its digits

_MOST_HALVINGS = 48
_MOST_PANELS = 512  # of one function, at one depth


class Panels(NamedTuple):
    """Piecewise polynomials, one row per panel. `owner` says which function a panel belongs to."""

    owner: Array
    left: Array
    right: Array
    series: Array  # Chebyshev coefficients
    error: Array  # the most by which the polynomial misses the function


def fit(
    function: Callable[[Array, Array], Array],
    edges: Array,
    *,
    finer: bool,
    absolute: float = 0.0,
    noise: float = 16 * EPSILON,
) -> Panels:
    """Fit `function(i, x)` over the range of `edges[i]`, which must list every kink, for each row i.

    A panel is halved until its error times its width is a negligible share of the integral or below
    `absolute`, or its error is down to `noise`, the relative error of the function's own values.
    Panel ends are nodes, so a monotone step cannot hide beside one.
    """
    nodes, to_series = _rule(38 if finer else 24)
    relative = 1e-15 if finer else 2e-14
    edges = np.sort(edges, axis=1)
    owner, column = np.nonzero(edges[:, 1:] > edges[:, :-1])
    left, right = edges[owner, column], edges[owner, column + 1]
    settled, parts = np.zeros(len(edges)), []
    for depth in range(_MOST_HALVINGS + 1):
        width = right - left
        points = np.minimum(left[:, None] + width[:, None] * nodes, right[:, None])
        values = function(owner[:, None], points)
        series = values @ to_series
        # The factor covers coefficients that fall only as 1/k², as they do across an unlisted kink.
        error = 8 * np.abs(series[:, -4:]).sum(axis=1)
        sizes = np.abs(values)
        floor, mass = noise * sizes.max(axis=1), width / len(nodes) * sizes.sum(axis=1)
        total = settled + np.bincount(owner, mass, len(edges))
        rough = (error * width > absolute + UNDERFLOW + relative * total[owner]) & (error > floor)
        if depth == _MOST_HALVINGS or rough.sum() > _MOST_PANELS * len(edges):
            rough[:] = False  # give up, and report the error that is left
        done = ~rough
        parts.append((owner[done], left[done], right[done], series[done], (error + floor)[done]))
        if not rough.any():
            break
        settled += np.bincount(owner[done], mass[done], len(edges))
        middle = (left + width / 2)[rough]
        owner = np.tile(owner[rough], 2)
        left, right = np.concatenate([left[rough], middle]), np.concatenate([middle, right[rough]])
    return Panels(*map(np.concatenate, zip(*parts, strict=True)))


def integrals(panels: Panels, functions: int) -> tuple[Array, Array]:
    """The integral of each function, and its error."""
    width, even = panels.right - panels.left, panels.series[:, ::2]
    means = even @ (1 / (1 - 4 * np.arange(even.shape[1]) ** 2))
    return (
        np.bincount(panels.owner, width * means, functions),
        np.bincount(panels.owner, width * panels.error, functions) + UNDERFLOW,
    )


def integrate(
    function: Callable[[Array], Array], edges: Array, *, finer: bool, noise: float = 16 * EPSILON
) -> Approximation:
    """The integral of one function, to relative accuracy."""
    values, errors = integrals(fit(lambda _, x: function(x), edges[None], finer=finer, noise=noise), 1)
    return Approximation(float(values[0]), float(errors[0]))


def grid_sum(panels: Panels, step: float, terms: int) -> Approximation:
    """The sum of one function over those points 0, step, ..., (terms - 1) step that its panels cover."""
    value = error = 0.0
    for left, right, series, miss in zip(*panels[1:], strict=True):
        first, stop = (max(math.ceil(min(float(end) / step, terms)), int(end > 0)) for end in (left, right))
        if first < stop:
            offsets, weights = _summation_rule(stop - first, len(series) // 2 + 1)
            points = np.clip(2 * (step * (first + offsets) - left) / (right - left) - 1, -1, 1)
            value += weights @ np.cos(np.outer(np.arccos(points), np.arange(len(series)))) @ series
            error += (stop - first) * (miss + 64 * EPSILON * np.abs(series).sum())
    return Approximation(float(value), float(error))


@cache
def _rule(degree: int) -> tuple[Array, Array]:
    """Chebyshev points on [0, 1], and the matrix that takes values there to coefficients."""
    points = chebyshev.chebpts2(degree + 1)
    return (points + 1) / 2, np.linalg.inv(chebyshev.chebvander(points, degree)).T


@lru_cache(maxsize=256)
def _summation_rule(terms: int, nodes: int) -> tuple[Array, Array]:
    """Gauss's rule for a sum over 0, ..., terms - 1: exact for polynomials of degree below 2 nodes."""
    if terms <= nodes:
        return np.arange(terms), np.ones(terms)
    k = np.arange(1.0, nodes)
    # The recurrence of the discrete Legendre (Gram) polynomials, on a grid scaled to length 1.
    coupling = k / 2 * np.sqrt((1 - (k / terms) ** 2) / (4 * k**2 - 1))
    points, vectors = np.linalg.eigh(np.diag(coupling, -1))
    return (terms - 1) / 2 + terms * points, terms * vectors[0] ** 2
