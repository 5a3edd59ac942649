"""Independent routes in mpmath, which share no code with the engine."""

from itertools import pairwise
from math import inf

import mpmath as mp
from hypothesis import strategies as st


def agrees(result, truth, accuracy):
    """The truth is within the reported error, and that error is at most `accuracy`."""
    assert abs(result.value - truth) <= result.error <= accuracy, (result, float(truth))


def uniform_tail(s, pairs, derivative=0):
    """Irwin and Hall's formula, read from the top of the support."""
    n, width = 2 * pairs, mp.sqrt(12)
    with mp.workdps(40 + n):
        x, power = pairs - s * mp.sqrt(n) / mp.sqrt(12), n - derivative
        terms = [(-1) ** k * mp.binomial(n, k) * (x - k) ** power for k in range(n + 1) if k < x]
        return mp.fsum(terms) / mp.factorial(power) * (mp.sqrt(n) / width) ** derivative


def exponential_tail(s, pairs):
    """A difference of two gamma variables, on s > 0, is a negative binomial mixture of gammas."""
    x = s * mp.sqrt(2 * pairs)
    return mp.fsum(
        mp.binomial(pairs - 1 + k, k) / mp.mpf(2) ** (pairs + k) * mp.gammainc(pairs - k, x, regularized=True)
        for k in range(pairs)
    )


class Exact:
    """A piecewise law as sums of exponentials, not standardised, with its mean and spread."""

    def __init__(self, knots, slopes):
        ends, self.pieces, height = [-inf, *map(mp.mpf, knots), inf], [], mp.mpf(0)
        for (a, b), slope in zip(pairwise(ends), slopes, strict=True):
            if abs(slope) < inf:
                # A slope of exactly 0 would need formulas of its own.
                slope, anchor = (
                    mp.mpf(slope) + mp.mpf(10) ** -30 * (len(self.pieces) + 1),
                    b if a == -inf else a,
                )
                self.pieces.append((a, b, mp.exp(height - slope * anchor), slope))
                height += slope * (b - a) if b - a < inf else 0
        mass, first, second = (self.moment(k) for k in range(3))
        self.pieces = [(a, b, c / mass, r) for a, b, c, r in self.pieces]
        self.mean, self.spread = first / mass, mp.sqrt(second / mass - (first / mass) ** 2)

    def moment(self, k):
        def primitive(x, r):
            polynomial = [1 / r, x / r - 1 / r**2, x * x / r - 2 * x / r**2 + 2 / r**3][k]
            return mp.exp(r * x) * polynomial if abs(x) < inf else 0

        return mp.fsum(c * (primitive(b, r) - primitive(a, r)) for a, b, c, r in self.pieces)

    def survival(self, x):
        x = self.mean + self.spread * x
        return mp.fsum(c * (mp.exp(r * b) - mp.exp(r * max(a, x))) / r for a, b, c, r in self.pieces if x < b)

    def difference_tail(self, s, pairs):
        """By residues: the transform is a sum of terms exp(z a) / (z + r), and so are its powers."""
        terms = [
            (x, sign * c * mp.exp(r * x), r) for a, b, c, r in self.pieces for x, sign in ((a, -1), (b, 1))
        ]
        terms = [term for term in terms if abs(term[0]) < inf]
        states = [(-s * self.spread * mp.sqrt(2 * pairs), mp.mpf(1), [mp.mpf(0)])]
        for i in range(2 * pairs):
            # Each factor is tilted a little, so that all poles are simple.
            sign, nudge = (-1) ** i, mp.mpf(10) ** -40 * (i + 1)
            states = [
                (shift + sign * x, weight * sign * c * mp.exp(-sign * x * nudge), [*poles, -sign * r + nudge])
                for shift, weight, poles in states
                for x, c, r in terms
            ]
        line = mp.mpf(10) ** -20
        return mp.fsum(
            (1 if shift > 0 else -1) * weight * mp.exp(p * shift) / mp.fprod(p - q for q in poles if q != p)
            for shift, weight, poles in states
            for p in poles
            if (p < line) == (shift > 0)
        )


@st.composite
def shapes(draw, most_knots=4):
    """Knots and slopes, over several orders of magnitude."""
    sizes = st.floats(-3, 3).map(lambda power: 10**power)
    knots = [0.0]
    for _ in range(draw(st.integers(0, most_knots - 1))):
        knots.append(knots[-1] + draw(sizes))
    rising = draw(st.integers(1, len(knots)))
    slopes = sorted((draw(sizes) * (1 if i < rising else -1) for i in range(len(knots) + 1)), reverse=True)
    if draw(st.booleans()):
        slopes[0] = inf
    if draw(st.booleans()) and (len(knots) > 1 or slopes[0] < inf):
        slopes[-1] = -inf
    return knots, slopes
