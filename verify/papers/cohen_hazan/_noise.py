"""The logconcave engine in the paper's letters, and the laws that checks range over."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import logconcave
from verify.engines import monotone
from verify.logconcave import LAWS, Law
from verify.math import Real, confirming, estimate

GAUSSIAN = LAWS["gaussian"]
NAMED = list(LAWS.values())
_SIZES = st.integers(-18, 18).map(lambda k: float(f"{10 ** (k / 6):.2g}"))


@st.composite
def generated_laws(draw: st.DrawFn) -> Law:
    """Log-densities of up to five linear pieces, on scales from 0.001 to 1000, with or without hard ends."""
    knots = np.cumsum(draw(st.lists(_SIZES, min_size=1, max_size=4))).round(6).tolist()
    rising = draw(st.integers(1, len(knots)))
    slopes = sorted((draw(_SIZES) * (1 if i < rising else -1) for i in range(len(knots) + 1)), reverse=True)
    if draw(st.booleans()):
        slopes[0] = np.inf
    if min(slopes[:-1]) < np.inf and draw(st.booleans()):
        slopes[-1] = -np.inf
    return logconcave.piecewise(knots, slopes)


EVERY_LAW: list[dict[str, Any]] = [
    {"law": law, "examples": 24, "polish": 0} for law in (NAMED, generated_laws())
]


def mean(law: Law, function: Callable[[Any], Any]) -> Real:
    return estimate(*logconcave.expectation(law, function, finer=confirming()))


def peak(law: Law) -> Real:
    return estimate(*logconcave.largest_density(law))


def distance(law: Law, shift: Real) -> Real:
    """TV between one draw and its shift."""
    return monotone(logconcave.shift_distance, law, shift)


def tail(law: Law, d: int, s: Real | int) -> Real:
    """P(Z > s), for the Z of Lemma 8."""
    return monotone(logconcave.difference_tail, law, s, d // 4)


def cdf(law: Law, d: int, s: Real | int) -> Real:
    """F(s) = P(-Z > -s), as -Z is the same sum with the two blocks exchanged."""
    return tail(law, d, -s)


def density(law: Law, d: int, s: Real | int) -> Real:
    """f(s), the density of Z."""
    return monotone(logconcave.difference_density, law, s, d // 4)


def chance(law: Law, d: int, delta: Real) -> Real:
    """P(a coordinate of I_1 is played) when its quarter trails the other by delta, in units of eta."""
    return monotone(logconcave.selection_probability, law, delta, d // 4)


def chances(law: Law, d: int, step: Real, T: int) -> Real:
    """The sum of `chance` at delta = 0, step, ..., (T - 1) step."""
    return monotone(logconcave.selection_total, law, step, T, d // 4)
