"""The proof of Lemma 3, at any point."""

from verify.engines import Smoothed, on_each, width
from verify.math import Comparison, Real
from verify.online import KSets

from ._k_sets import LARGE, SETS, SMALL, off_diagonal, sloping
from ._notation import (
    AT_ANY_POINT,
    BY_ENTRIES,
    CURVATURE,
    ENTRIES,
    K_SETS,
    LOSS,
    SQUARE,
    TRACE,
    WIDTH,
)
from ._sets import diagonals, smoothed, traces
from .lemma_3 import RIGHT, lemma

proof = lemma.step(
    "With equation 4 for the Hessian", rf"{CURVATURE} \le {RIGHT}", assuming=[*K_SETS, *AT_ANY_POINT]
).deduce(inherit=False)
proof.step("The entries bound the curvature", BY_ENTRIES, assuming=[LOSS, SQUARE]).decide(inherit=False)


@on_each(proof.step("Rows sum to zero", r"\sum_{j=1}^d H_{i,j} = 0"), *SMALL)
def rows_sum_to_zero(X: KSets, Theta: Real, eta: Real) -> Comparison:
    H = smoothed(X, Theta, eta).hessian
    return off_diagonal(H).reshape(*H.shape[:-1], X.d - 1).sum(-1) == -diagonals(H)


signs = proof.step("The signs of the entries", r"H_{i,i} < 0 < H_{i,j}", assuming=[r"i \ne j", "k < d"])


@on_each(signs, *SMALL)
def entries_have_signs(X: KSets, Theta: Real, eta: Real) -> Comparison:
    H = smoothed(X, Theta, eta).hessian
    return (diagonals(H).max(-1) < 0) & (off_diagonal(H).min(-1) > 0)


@signs.check(**LARGE)
def signs_in_high_dimension(X: KSets, slope: Real, eta: Real) -> Comparison:
    """In high dimension"""
    return off_diagonal(sloping(X, slope, eta)) > 0


printed = proof.step("The sum of the entries", rf"\sum_{{i=1}}^d \sum_{{j=1}}^d H_{{i,j}} = -2 {TRACE}")
repair = printed.erratum(
    "typo", "The supplement's last sum lacks its absolute value.", repair=f"{ENTRIES} = -2 {TRACE}"
)


@printed.check(X=SETS, eta=1)
def signed_sum(X: KSets, eta: int) -> Comparison:
    H = Smoothed(X, [0] * X.d, eta).hessian
    return H.sum() == -2 * traces(H)


@on_each(repair, *SMALL)
def absolute_sum(X: KSets, Theta: Real, eta: Real) -> Comparison:
    H = smoothed(X, Theta, eta).hessian
    return abs(H).sum((-2, -1)) == -2 * traces(H)


trace = proof.step("The width bounds the trace, as in Lemma 2", rf"-{TRACE} \le \frac{{1}}{{\eta}} {WIDTH}")


@on_each(trace, *SMALL)
def trace_is_bounded(X: KSets, Theta: Real, eta: Real) -> Comparison:
    return -traces(smoothed(X, Theta, eta).hessian) <= width(X) / eta


@trace.check(**LARGE)
def entries_in_high_dimension(X: KSets, slope: Real, eta: Real) -> Comparison:
    """In high dimension, with the absolute entries for the trace"""
    return abs(sloping(X, slope, eta)).sum() <= 2 * width(X) / eta
