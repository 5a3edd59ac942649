"""The Gaussian-smoothed potential of a decision set and what follows from it, without sampling."""

from verify.approximation import Approximation
from verify.gaussian.k_sets import expected_maximum, k_set_potential
from verify.gaussian.regret import expected_regret, worst_adversary
from verify.gaussian.results import Adversary, Derivatives, Potential, Potentials
from verify.gaussian.smoothed import potential, potentials

__all__ = [
    "Adversary",
    "Approximation",
    "Derivatives",
    "Potential",
    "Potentials",
    "expected_maximum",
    "expected_regret",
    "k_set_potential",
    "potential",
    "potentials",
    "worst_adversary",
]
