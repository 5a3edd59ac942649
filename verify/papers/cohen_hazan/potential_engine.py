"""Second opinions on the engine that computes the potential."""

from typing import Any

import numpy as np

from verify import probability
from verify.engines import Smoothed, regret, width, worst_losses, worst_regret
from verify.math import Comparison, Real, exp, normal_cdf, pi, sqrt
from verify.online import DecisionSet, Explicit, KSets, LowerBoundSet
from verify.strategies import reals, sizes, vectors

from ._games import SMALL_SETS
from ._sets import corners
from .potential import potential, start

SETS = [KSets(5, 2), LowerBoundSet(8), Explicit(corners(4)[[0, 3, 5, 6, 9, 14]])]


@potential.variant("Our probabilities are those of the algorithm").sample(X=SETS, row=[0, 5], eta=3)
def oracle_agrees(X: DecisionSet, row: int, eta: int) -> Comparison:
    Theta = np.arange(X.d) % 3

    def leads(random: np.random.Generator, n: int) -> Any:
        return (X.oracle(Theta + eta * random.normal(size=(n, X.d))) == X.vectors[row]).all(axis=1)

    return probability(leads, samples=100_000) == Smoothed(X, Theta, eta).probabilities[row]


@potential.variant("Our potential of the cube agrees with its closed form").check(
    d=sizes(1, 5), Theta=vectors(reals(-30, 30)), eta=reals(0.1, 100), examples=40, polish=0
)
def on_the_cube(d: int, Theta: Real, eta: Real) -> Comparison:
    mu = Theta / eta
    closed = (Theta * normal_cdf(-mu) - eta * exp(-mu * mu / 2) / sqrt(2 * pi)).sum()
    return Smoothed(Explicit(corners(d)), Theta, eta).value == closed


@potential.variant("Our worst sequence, replayed, has the regret claimed").check(X=SMALL_SETS, T=8, eta=3)
def worst_sequence_is_replayed(X: DecisionSet, T: int, eta: int) -> Comparison:
    return worst_regret(X, T, eta) == regret(X, worst_losses(X, T, eta), eta)


@start.check(n=range(2, 10), eta=3)
def starts_at_the_expected_maximum(n: int, eta: int) -> Comparison:
    """For experts, by an integral in one variable"""
    return -Smoothed(KSets(n, 1), [0] * n, eta).value == eta * width(KSets(n, 1))
