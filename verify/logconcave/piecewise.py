"""Laws whose log-density is piecewise linear."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special

from verify.arguments import finite
from verify.errors import VerifyError
from verify.logconcave.laws import Law
from verify.logconcave.quadrature import Array

MOST_KNOTS = 64
LARGEST = 1e50  # of a knot or a finite slope, so that third powers stay far from overflow


class Piece(NamedTuple):
    """On [left, right] the log-density is height + slope (x - top), and `top` is the higher end."""

    left: float
    right: float
    top: float
    height: float
    slope: float

    def mass(self, lower: Array | float, upper: Array | float) -> Array:
        a, b = (np.minimum(np.maximum(end, self.left), self.right) for end in (lower, upper))
        # An end at infinity has no density, whatever the length beside it.
        with np.errstate(invalid="ignore"):
            length = np.where(a < b, b - a, 0)
        start = self.height + self.slope * ((b if self.slope > 0 else a) - self.top)
        return np.asarray(np.exp(start) * _decay_integral(np.array(abs(self.slope)), length))

    def moments(self) -> Array:
        """The integrals of 1, x and x² times the density."""
        rate, length = abs(self.slope), self.right - self.left
        k = np.arange(1, 4)
        if rate * length < 2:
            j = np.arange(30)[:, None]
            u = length**k * ((-rate * length) ** j / special.factorial(j) / (k + j)).sum(axis=0)
        else:
            u = special.gamma(k) * special.gammainc(k, rate * length) / rate**k
        first = -u[1] if self.top == self.right else u[1]
        about_zero = [u[0], self.top * u[0] + first, self.top * (self.top * u[0] + 2 * first) + u[2]]
        return np.multiply(math.exp(self.height), about_zero)


@dataclass(frozen=True, repr=False)
class Piecewise(Law):
    pieces: tuple[Piece, ...]
    name: str = field(compare=False)
    mode: float = field(compare=False)
    support: tuple[float, float] = field(compare=False)
    kinks: tuple[float, ...] = field(compare=False)
    rate: float = field(compare=False)

    def log_density(self, x: Array) -> Array:
        # Each point takes its own piece: a far one that is in line with it would lose digits.
        left, _, top, height, slope = np.array(self.pieces).T
        inside = np.minimum(np.maximum(x, self.support[0]), self.support[1])
        own = np.searchsorted(left, inside, side="right") - 1
        return np.where(inside == x, height[own] + slope[own] * (inside - top[own]), -np.inf)

    def cdf(self, x: Array) -> Array:
        return np.asarray(sum(piece.mass(-math.inf, x) for piece in self.pieces))

    def survival(self, x: Array) -> Array:
        return np.asarray(sum(piece.mass(x, math.inf) for piece in self.pieces))

    def quantile(self, u: Array) -> Array:
        cuts, rows = self._inverse
        own = np.searchsorted(cuts, u) if len(cuts) else 0
        top, below, gain, slope = (row.take(own) for row in rows)
        # In a piece the density is linear in the cdf. Rounding must not take it to 0 in a far tail.
        return np.asarray(top + np.log1p(np.maximum((u - below) * gain, 2.0**-53 - 1)) / slope)

    @cached_property
    def _inverse(self) -> tuple[Array, tuple[Array, ...]]:
        left, _, top, height, slope = np.array(self.pieces).T
        slope = np.where(slope == 0, 1e-200, slope)
        return self.cdf(left[1:]), (top, self.cdf(top), slope * np.exp(-np.maximum(height, -500)), slope)

    def heaviest_window(self, length: float) -> float:
        # The density is level across the window, unless the window has met an end of the support.
        lower, upper = self.support
        low, high = max(self.mode - length, lower), min(self.mode, upper - length)
        corners = (x for kink in self.kinks for x in (kink, kink - length) if low < x < high)
        starts = np.array(sorted([low, high, *corners]))
        near, far = self.log_density(np.array([starts, starts + length]).clip(lower, upper))
        return float(np.interp(0, np.maximum.accumulate(near - far), starts))

    def log_mgf(self, z: Array) -> Array:
        # Integrate each piece from the end that is higher after the tilt, so that nothing overflows.
        starts, factors = [], []
        for left, right, top, height, slope in self.pieces:
            rising = (slope + z).real > 0
            end = np.where(rising, right, left)
            starts.append(height + slope * (end - top) + z * end)
            factors.append(_decay_integral(np.where(rising, slope + z, -slope - z), right - left))
        largest = np.max(np.real(starts), axis=0)
        with np.errstate(divide="ignore"):  # the transform has zeros
            return np.asarray(largest + np.log((np.exp(np.array(starts) - largest) * factors).sum(axis=0)))

    def log_mgf_bound(self, c: float, t: Array) -> Array:
        knots = np.array(self.kinks)
        log_mass = self.log_mgf(np.array(c))
        heights = np.exp(self.log_density(knots) + c * knots - log_mass)  # of the tilted density
        peak = heights.max()
        # A unimodal density is a mixture of uniform ones, half of them at least 1/(2 peak) long.
        layers = (1 + 1 / np.hypot(1, t / (7 * peak))) / 2
        # Integrating by parts leaves one term at each knot: 1/(z + slope) on its left less on its right.
        inverses = [1 / np.hypot(c + piece.slope, t) for piece in self.pieces]
        bends = [
            (before.slope - after.slope) * a * b
            for (before, after), (a, b) in zip(pairwise(self.pieces), pairwise(inverses), strict=True)
        ]
        first, last = ([inverses[i]] if math.isfinite(self.support[i]) else [] for i in (0, -1))
        by_parts = heights @ np.array(first + bends + last)
        return np.asarray(log_mass + np.log(np.minimum.reduce([layers, 2 * peak / t, by_parts])))


def piecewise(knots: Iterable[float], slopes: Iterable[float], *, name: str = "") -> Law:
    """The law whose log-density bends at `knots`, shifted and scaled to mean 0 and variance 1.

    `slopes` lists the slope before the first knot, between knots, and after the last. They decrease
    from positive to negative; an infinite first or last slope ends the support at that knot.
    """
    if not (np.iterable(knots) and np.iterable(slopes)):
        raise VerifyError("the knots and the slopes must each be a list of numbers")
    knots, slopes = [finite(knot, "a knot") for knot in knots], list(slopes)
    slopes = [
        float(slope) if slope in (math.inf, -math.inf) else finite(slope, "a slope") for slope in slopes
    ]
    _validate(knots, slopes)
    pieces = _unscaled(knots, slopes)
    mass, first, second = np.sum([piece.moments() for piece in pieces], axis=0).tolist()
    mean = first / mass
    spread = math.sqrt(second / mass - mean**2)
    lift = math.log(spread / mass)
    pieces = [
        Piece(
            (left - mean) / spread,
            (right - mean) / spread,
            (top - mean) / spread,
            height + lift,
            slope * spread,
        )
        for left, right, top, height, slope in pieces
    ]
    ends = [piece.left for piece in pieces] + [pieces[-1].right]
    return Piecewise(
        pieces=tuple(pieces),
        name=name or f"piecewise({knots}, {slopes})",
        mode=-mean / spread,
        support=(ends[0], ends[-1]),
        kinks=tuple(filter(math.isfinite, ends)),
        rate=min(slopes[0], -slopes[-1]) * spread,
    )


def _validate(knots: list[float], slopes: list[float]) -> None:
    if not 1 <= len(knots) <= MOST_KNOTS:
        raise VerifyError(f"a piecewise law has from 1 to {MOST_KNOTS} knots, not {len(knots)}")
    if len(slopes) != len(knots) + 1:
        raise VerifyError(f"{len(knots)} knots need {len(knots) + 1} slopes, not {len(slopes)}")
    if not all(b - a >= 1 / LARGEST for a, b in pairwise(knots)):
        raise VerifyError(f"the knots must increase, by at least {1 / LARGEST:g}")
    if not all(a >= b for a, b in pairwise(slopes)):
        raise VerifyError("the slopes must not increase, or the density is not logconcave")
    if min(slopes[0], -slopes[-1]) < 1 / LARGEST:
        raise VerifyError("the first slope must be positive and the last negative, or the mass is infinite")
    if any(map(math.isinf, slopes[1:-1])) or all(map(math.isinf, slopes)):
        raise VerifyError("only the first and last slopes may be infinite, and one slope must be finite")
    if any(LARGEST < abs(x) < math.inf for x in knots + slopes):
        raise VerifyError(f"knots and finite slopes must be at most {LARGEST:g} in size")


def _unscaled(knots: list[float], slopes: list[float]) -> list[Piece]:
    """The pieces, with the mode at 0 and height 0. Heights add up outwards, so nothing cancels."""
    summit = sum(slope > 0 for slope in slopes) - 1
    ends = [-math.inf, *(knot - knots[summit] for knot in knots), math.inf]
    pieces = []
    for outwards in (range(summit, -1, -1), range(summit + 1, len(slopes))):
        height = 0.0
        for i in outwards:
            left, right, slope = ends[i], ends[i + 1], slopes[i]
            if math.isfinite(slope):
                pieces.append(Piece(left, right, right if slope > 0 else left, height, slope))
            height -= abs(slope) * (right - left)
    return sorted(pieces)


def _decay_integral(rate: Array, length: Array | float) -> Array:
    """The integral of exp(-rate u) over 0 < u < length."""
    if np.ndim(length) == 0 and length == math.inf:
        return 1 / rate
    flat = np.abs(rate) < 1e-200
    rate = np.where(flat, 1, rate)
    return np.where(flat, length, -special.expm1(-rate * length) / rate)
