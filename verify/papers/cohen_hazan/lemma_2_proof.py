"""The proof of Lemma 2, at any point."""

from verify.engines import on_each, width
from verify.math import Comparison, Real, where

from . import _notation as tex
from ._notation import CURVATURE, ENTRIES, HESSIAN, LOSS, MOMENT, SET, SPARSE, SQUARE, TRACE, WIDTH
from ._sets import GENERATED, LISTED, Sets, diagonals, smoothed, sparsity, traces
from .lemma_2 import RIGHT, lemma

TERM = r"\gamma_j \mathbf{1}\{\hat{x} = x\}"
proof = lemma.step(
    "With equation 4 for the Hessian", rf"{CURVATURE} \le {RIGHT}", assuming=[*SPARSE, *tex.AT_ANY_POINT]
).deduce(inherit=False)
proof.step("The entries bound the curvature", tex.BY_ENTRIES, assuming=[LOSS, SQUARE]).decide(inherit=False)
entries = proof.step("By Lemma 10, the trace bounds the entries", rf"{ENTRIES} \le -2k {TRACE}")
cancel = entries.step(
    "The moments cancel",
    rf"\sum_{{x \in X}} {MOMENT} = \mathbb{{E}}[\sum_{{x \in X}} {TERM}] = \mathbb{{E}}[\gamma_j] = 0",
    assuming=[*SET, *HESSIAN[:2]],
).decide(inherit=False)


@on_each(cancel.step("By integration"), LISTED, GENERATED)
def moments_cancel(X: Sets, Theta: Real, eta: Real) -> Comparison:
    m = smoothed(X, Theta, eta).moments
    return where(X.vectors == 0, m, 0).sum(-2) == -where(X.vectors == 1, m, 0).sum(-2)


signs = entries.step("The sign of each moment", rf"\forall x \in X: (1 - 2 x_j) \, {MOMENT} \ge 0")
signs.step(
    r"A lead $a$ of $x$ over $y$ survives if $\gamma_j = \pm\alpha$ turns its way; $u = x_j$, $v = y_j$",
    r"a + 2 \eta \alpha (u - v)(2u - 1) \ge 0",
    assuming=[r"u \in \mathbb{Z}", r"0 \le u \le 1", r"0 \le v \le 1", r"a, \alpha, \eta \ge 0"],
).decide(inherit=False)


@on_each(signs, LISTED, GENERATED)
def moments_have_signs(X: Sets, Theta: Real, eta: Real) -> Comparison:
    return smoothed(X, Theta, eta).moments * (1 - 2 * X.vectors) >= 0


@on_each(
    entries.step("So they add up to the diagonal", rf"\sum_{{x \in X}} |{MOMENT}| = -2 \eta H_{{j,j}}"),
    LISTED,
    GENERATED,
)
def moments_give_the_diagonal(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = smoothed(X, Theta, eta)
    return abs(at.moments).sum(-2) == -2 * eta * diagonals(at.hessian)


@on_each(entries, LISTED, GENERATED)
def trace_bounds_entries(X: Sets, Theta: Real, eta: Real) -> Comparison:
    H = smoothed(X, Theta, eta).hessian
    return abs(H).sum((-2, -1)) <= -2 * sparsity(X) * traces(H)


trace = proof.step("The width bounds the trace", rf"-{TRACE} \le \frac{{1}}{{\eta}} {WIDTH}")
trace.step(
    "Equation 4 and the symmetry of the noise",
    r"-\sum_{j=1}^d \mathbb{E}[\hat{x}_j \gamma_j] = \mathbb{E}[\langle \hat{x}, -\gamma \rangle] \le "
    + WIDTH,
    assuming=[*SET, *HESSIAN[:2]],
).decide(inherit=False)


@on_each(trace, LISTED, GENERATED)
def width_bounds_trace(X: Sets, Theta: Real, eta: Real) -> Comparison:
    return -traces(smoothed(X, Theta, eta).hessian) <= width(X) / eta
