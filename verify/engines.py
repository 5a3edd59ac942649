"""The numerical engines, for use in checks: they take and return numbers that carry their error."""

from verify.claims.each import on_each
from verify.claims.engines.gaussian import Smoothed, SmoothedKSets, regret, width, worst_losses, worst_regret
from verify.claims.engines.general import between, monotone, quadrature, simulated_regret
from verify.claims.engines.stacks import Stack, stacks

__all__ = [
    "Smoothed",
    "SmoothedKSets",
    "Stack",
    "between",
    "monotone",
    "on_each",
    "quadrature",
    "regret",
    "simulated_regret",
    "stacks",
    "width",
    "worst_losses",
    "worst_regret",
]
