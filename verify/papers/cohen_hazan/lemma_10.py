"""Lemma 10: a column of the Hessian is bounded by the leaders' moments."""

import numpy as np

from verify import Statement
from verify.math import Comparison, Real, exact
from verify.papers.cohen_hazan._smoothed import (
    HESSIAN,
    LISTED_SETS,
    MOMENT,
    PROBES,
    SETTING,
    Sets,
    Smoothed,
    on_all_sets,
)

SIGNED = rf"\sum_{{x \in X}} \langle \sigma, x \rangle \, {MOMENT}"
SIGNS = r"\sigma_i = \operatorname{sign} H_{ij}"

lemma = Statement(
    "Lemma 10",
    rf"\sum_{{i=1}}^d |H_{{ij}}| \le \frac{{k}}{{\eta}} \sum_{{x \in X}} |{MOMENT}|",
    assuming=[*SETTING, HESSIAN, r"\hat x \text{ minimises } \langle x, \Theta + \eta \gamma \rangle"],
    uses="potential",
)


@on_all_sets(lemma, examples=100)
def column_is_bounded(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return abs(at.H).sum(1) <= abs(at.m).sum(1) * at.k[:, None] / eta


def signed_moments(at: Smoothed) -> Real:
    return (at.m * exact(at.x @ np.where(at.H.value < 0, -1, 1))).sum(1)


@on_all_sets(lemma.step("Split the column by sign", rf"\eta \sum_i |H_{{ij}}| = {SIGNED}", assuming=SIGNS))
def split_by_sign(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return eta * abs(at.H).sum(1) == signed_moments(at)


# Of the ones in x, `plus` meet a positive sign and `minus` a negative one.
lemma.step("A signed sum of coordinates", r"|\langle \sigma, x \rangle| \le k", assuming=SIGNS).prove(
    "abs(plus - minus) <= k", where=["plus >= 0", "minus >= 0", "plus + minus <= k"]
)


@on_all_sets(lemma.step("The triangle inequality", rf"{SIGNED} \le k \sum_x |{MOMENT}|", assuming=SIGNS))
def triangle_inequality(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return signed_moments(at) <= abs(at.m).sum(1) * at.k[:, None]


@lemma.control(X=LISTED_SETS, Theta=PROBES, eta=4)
def without_the_factor_k(X: Sets, Theta: Real, eta: Real) -> Comparison:
    """Without the factor k"""
    at = Smoothed(X, Theta, eta)
    return abs(at.H).sum(1) <= abs(at.m).sum(1) / eta
