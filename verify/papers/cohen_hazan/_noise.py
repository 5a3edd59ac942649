"""The logconcave engine's answers as numbers that carry their error, and the laws that checks range over."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Claim, logconcave
from verify.logconcave import LAWS, Approximation, Law
from verify.math import Real, confirming, estimate, exact
from verify.papers.cohen_hazan._checks import Check, on_each

GAUSSIAN = LAWS["gaussian"]
LOGCONCAVE = r"\gamma_i \text{ IID, logconcave, of variance } 1"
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


def every_law(claim: Claim, *, examples: int = 24, **inputs: Any) -> Callable[[Check], Check]:
    """`claim.check` twice: with `law` each of the named laws, and with `law` generated."""
    search = {"examples": examples, "polish": 0, **inputs}
    return on_each(claim, {"law": NAMED, **search}, {"law": generated_laws(), **search})


def between(one: Real, other: Real) -> Real:
    """A number that is known only to lie between the two."""
    return (one + other) / 2 + (one - other) / 2 * estimate(0, 1)


def _monotone(engine: Callable[..., Approximation], law: Law, x: Real, *counts: int) -> Real:
    """The engine takes a float, so a monotone answer is computed on both sides of x."""
    middle, reach = float(x.value), float(x.error)
    ends = np.nextafter([middle - reach, middle + reach], [-np.inf, np.inf]) if reach else [middle]
    answers = [estimate(*engine(law, end, *counts, finer=confirming())) for end in ends]
    return between(*answers) if reach else answers[0]


def mean(law: Law, function: Callable[[Any], Any]) -> Real:
    return estimate(*logconcave.expectation(law, function, finer=confirming()))


def peak(law: Law) -> Real:
    return estimate(*logconcave.largest_density(law))


def distance(law: Law, shift: Real) -> Real:
    """TV between one draw and its shift."""
    return _monotone(logconcave.shift_distance, law, shift)


def tail(law: Law, d: int, s: Real | int) -> Real:
    """P(Z > s), for the Z of Lemma 8."""
    return _monotone(logconcave.difference_tail, law, exact(s), d // 4)


def cdf(law: Law, d: int, s: Real | int) -> Real:
    """F(s) = P(-Z > -s), as -Z is the same sum with the two blocks exchanged."""
    return tail(law, d, -s)


def density(law: Law, d: int, s: Real | int) -> Real:
    """f(s), the density of Z."""
    return _monotone(logconcave.difference_density, law, exact(s), d // 4)


def chance(law: Law, d: int, delta: Real) -> Real:
    """P(a coordinate of I_1 is played) when its quarter trails the other by delta, in units of eta."""
    return _monotone(logconcave.selection_probability, law, delta, d // 4)


def chances(law: Law, d: int, step: Real, T: int) -> Real:
    """The sum of `chance` at delta = 0, step, ..., (T - 1) step."""
    return _monotone(logconcave.selection_total, law, step, T, d // 4)
