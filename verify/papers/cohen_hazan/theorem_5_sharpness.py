"""The exact regrets behind Theorem 5, beside the upper bounds."""

import numpy as np

from verify import Figure, Series, Table
from verify.math import Comparison, Real, log, loggamma, minimum, pi, sqrt

from ._adversaries import ETAS, FEW, gaussian_regrets
from ._bounds import fitted_exponent, rate
from .theorem_5 import DIMENSIONS, LONGEST, C, at_the_best_eta, theorem


@theorem.variant(r"$R_1$ grows with $\eta$ and $R_2$ falls, so the best $\eta$ is where they cross").check(
    d=[4, 64], T=[81, 10**6], eta=ETAS, **FEW
)
def opposed(d: int, T: int, eta: Real) -> Comparison:
    (first, second), (first_later, second_later) = (gaussian_regrets(d, T, x) for x in (eta, 1.01 * eta))
    return (first <= first_later) & (second >= second_later)


def upper_bounds(d: int, T: int) -> tuple[Real, Real]:
    """Theorem 1's, and the conjectured rate."""
    log_size = log(2) + loggamma(d // 2 + 1) - 2 * loggamma(d // 4 + 1)
    return d * sqrt(2 * T * log_size), rate(d, T) / sqrt(pi)


@theorem.variant(
    "These regrets stay below both upper bounds",
    r"\inf_\eta \max\{R_1, R_2\} \le \min\{2k\sqrt{2T\log|X|}, \; d^{5/4}\sqrt{T/\pi}\}",
).check(d=DIMENSIONS, T=LONGEST)
def below_the_upper_bounds(d: int, T: int) -> Comparison:
    return at_the_best_eta(d, T) <= minimum(*upper_bounds(d, T))


@theorem.exhibit
def regret_against_d() -> list[Figure | Table]:
    horizons = [10**3, 10**4, LONGEST]
    regrets = np.array([[at_the_best_eta(d, T).value for d in DIMENSIONS] for T in horizons])
    exponents = [fitted_exponent(DIMENSIONS, row) for row in regrets]
    rates = np.array([[rate(d, T).value for d in DIMENSIONS] for T in horizons])
    first, second = np.array([[bound.value for bound in upper_bounds(d, LONGEST)] for d in DIMENSIONS]).T
    series = [
        Series(f"exact regret: fitted exponent {exponents[-1]:.3f}", DIMENSIONS, regrets[-1], "marked"),
        Series(f"lower bound: {C} d^(5/4) √T", DIMENSIONS, float(C) * rates[-1], "dashed"),
        Series("upper bound: Theorem 1", DIMENSIONS, first, "dashed"),
        Series("upper bound, ours: d^(5/4) √(T/π)", DIMENSIONS, second, "dashed"),
    ]
    title = f"Exact regret against the worse adversary, at the best η and T = {LONGEST:,}"
    columns = ["T", *(f"d = {d:,}" for d in DIMENSIONS), "Fitted exponent of d"]
    rows = [
        [T, *row, f"{slope:.4f}"] for T, row, slope in zip(horizons, regrets / rates, exponents, strict=True)
    ]
    return [
        Figure(title, series, "dimension d", "expected regret", log_x=True, log_y=True),
        Table(r"The same regret divided by $d^{5/4}\sqrt T$", columns, rows),
    ]
