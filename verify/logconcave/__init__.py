"""Logconcave noise of unit variance: shifts, sums and order statistics, each with its error."""

from verify.approximation import Approximation
from verify.logconcave.laws import Law
from verify.logconcave.named import LAWS
from verify.logconcave.piecewise import piecewise
from verify.logconcave.selection import selection_probability, selection_total
from verify.logconcave.single import expectation, largest_density, shift_distance
from verify.logconcave.sums import difference_density, difference_tail

__all__ = [
    "LAWS",
    "Approximation",
    "Law",
    "difference_density",
    "difference_tail",
    "expectation",
    "largest_density",
    "piecewise",
    "selection_probability",
    "selection_total",
    "shift_distance",
]
