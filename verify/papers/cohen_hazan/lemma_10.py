"""Lemma 10: a column of the Hessian is bounded by the leaders' moments."""

import numpy as np

from verify import Statement
from verify.math import Comparison, Real, exact
from verify.papers.cohen_hazan._smoothed import (
    HESSIAN,
    LEADER,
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
    assuming=[*SETTING, HESSIAN, LEADER],
    uses="potential",
)


@on_all_sets(lemma, examples=100)
def column_is_bounded(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return abs(at.H).sum(1) <= abs(at.m).sum(1) * at.k[:, None] / eta


@on_all_sets(lemma.step("Split the column by sign", rf"\eta \sum_i |H_{{ij}}| = {SIGNED}", assuming=SIGNS))
def split_by_sign(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    # By symmetry the left side is row j, which needs the noise of every coordinate; the right needs only j's.
    return abs(at.products).sum(2) == (at.m * exact(at.x @ np.where(at.H.value < 0, -1, 1))).sum(1)


# Of the ones in x, `plus` meet a positive sign and `minus` a negative one.
ONES = ["plus >= 0", "minus >= 0", "plus + minus <= k"]
lemma.step("A signed sum of coordinates", r"|\langle \sigma, x \rangle| \le k", assuming=SIGNS).prove(
    "abs(plus - minus) <= k", ONES
)

lemma.step("The triangle inequality", rf"{SIGNED} \le k \sum_x |{MOMENT}|", assuming=SIGNS).termwise(
    "(plus - minus)*moment <= k*abs(moment)", ONES
)


@lemma.control(X=LISTED_SETS, Theta=PROBES, eta=4)
def without_the_factor_k(X: Sets, Theta: Real, eta: Real) -> Comparison:
    """Without the factor k"""
    at = Smoothed(X, Theta, eta)
    return abs(at.H).sum(1) <= abs(at.m).sum(1) / eta
