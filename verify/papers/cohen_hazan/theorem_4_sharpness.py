"""The best constant on the route of Theorem 4, and the exact regrets of the named laws."""

import numpy as np

from verify import Figure, Series, Table
from verify.math import Real, expm1, minimum, sqrt

from ._bounds import fitted_exponent, minimax, rate
from ._noise import NAMED, peak
from .theorem_4 import DIMENSIONS, LONGEST, RATE, C, at_the_best_eta, theorem
from .theorem_4_proof import LEFT, SCALARS

sharp = theorem.variant("The best constant on this route", rf"{LEFT} \ge 0.00894 \, {RATE}", assuming=SCALARS)
sharp.decide()
sharp.step("At $d = T = L = 1$").sharpen(
    "max(min(1/16, eta/64), (1 - exp(-sqrt(2)/(16*eta)))/16) >= c", "c", "eta > 0"
)


def route_constant() -> Real:
    """The infimum over eta of the two bounds at T = sqrt(d)/L, where d and L drop out."""
    return minimax(lambda eta: (minimum(1, eta / 4) / 16, -expm1(-sqrt(2) / (16 * eta)) / 16), 1, 1)


@theorem.exhibit
def every_named_law() -> list[Figure | Table]:
    series, rows = [], []
    for law in NAMED:
        found = np.array([at_the_best_eta(law, d, LONGEST).value for d in DIMENSIONS])
        units = [(rate(d, LONGEST) / sqrt(peak(law))).value for d in DIMENSIONS]
        series.append(Series(law.name, DIMENSIONS, found / units, "marked"))
        rows.append([law.name, peak(law).value, *found, f"{fitted_exponent(DIMENSIONS, found):.4f}"])
    series.append(Series(f"the bound, c = {C}", DIMENSIONS, [float(C)] * len(DIMENSIONS), "dashed"))
    title = f"Exact regret at the best η and T = {LONGEST:,}, in units of d^(5/4) √(T/L)"
    columns = ["Noise", "L", *(f"d = {d}" for d in DIMENSIONS), "Fitted exponent of d"]
    caption = rf"At $T = \sqrt d/L$ the two bounds of the proof give $c = {route_constant():.6f}$."
    return [
        Figure(title, series, "dimension d", "regret / (d^(5/4) √(T/L))", log_x=True),
        Table("The same regrets, unscaled", columns, rows, caption),
    ]
