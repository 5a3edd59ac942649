"""Lemma 10: a column of the Hessian is bounded by the leaders' moments."""

import numpy as np

from verify import Statement
from verify.engines import on_each
from verify.math import Comparison, Real, exact

from ._notation import HESSIAN, MOMENT, SPARSE
from ._sets import EVERY_SET, GENERATED, LISTED, Sets, smoothed, sparsity

COLUMN, MOMENTS = r"\sum_{i=1}^d |H_{i,j}|", rf"\sum_{{x \in X}} |{MOMENT}|"
lemma = Statement("Lemma 10", rf"{COLUMN} \le \frac{{k}}{{\eta}} {MOMENTS}", assuming=[*SPARSE, *HESSIAN])
lemma.note(
    "remark",
    "$H$ is the Hessian of the potential, written by equation 4, which the paper cites from Abernethy et al. "
    "The supplement splits the column by sign; the triangle inequality does the same work here.",
)
first, _, _ = lemma.proof(
    rf"{COLUMN} = \frac1\eta \sum_{{i=1}}^d \left|\sum_{{x \in X}} x_i {MOMENT}\right|"
    rf" \le \frac1\eta \sum_{{i=1}}^d \sum_{{x \in X}} x_i |{MOMENT}| \le \frac{{k}}{{\eta}} {MOMENTS}"
)
first.step(
    "Split the mean by the leader",
    rf"\forall i \in \{{1, \dots, d\}}: \mathbb{{E}}[\hat{{x}}_i \gamma_j] = \sum_{{x \in X}} x_i {MOMENT}",
).decide()
lemma.decide()


@on_each(lemma.step("By integration"), LISTED, GENERATED | {"examples": 100, "polish": 200})
def column_is_bounded(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = smoothed(X, Theta, eta)
    return abs(at.hessian).sum(-2) <= abs(at.moments).sum(-2) * sparsity(X) / eta


@on_each(lemma.step("The supplement's split by sign"), LISTED, GENERATED)
def split_by_sign(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = smoothed(X, Theta, eta)
    signed = exact(X.vectors @ np.where(at.hessian.value < 0, -1, 1))
    # By symmetry the left side is row j, which needs the noise of every coordinate; the right needs only j's.
    return abs(exact(X.vectors.swapaxes(-1, -2)) @ at.moments).sum(-1) == (at.moments * signed).sum(-2)


@lemma.control(**LISTED | {"X": EVERY_SET})
def without_the_factor_k(X: Sets, Theta: Real, eta: Real) -> Comparison:
    """Without the factor $k$"""
    at = smoothed(X, Theta, eta)
    return abs(at.hessian).sum(-2) <= abs(at.moments).sum(-2) / eta
