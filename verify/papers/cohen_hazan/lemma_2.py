"""Lemma 2: the curvature of the potential along a loss vector."""

import numpy as np

from verify import Statement, Table
from verify.math import Comparison, Real, exact, log, pi, sqrt, where
from verify.online import Explicit, KSets, LowerBoundSet
from verify.papers.cohen_hazan._smoothed import (
    CURVATURE,
    HESSIAN,
    LISTED_SETS,
    LOSS,
    LOSS_VECTORS,
    MOMENT,
    SETTING,
    WIDTH,
    Sets,
    Smoothed,
    corners,
    diagonal,
    diagonals,
    losses_to_try,
    on_all_sets,
    traces,
    worst_curvature,
)

lemma = Statement(
    "Lemma 2",
    CURVATURE + r" \le \frac{2k}{\eta} \sqrt{2k \log |X|}",
    assuming=[*SETTING, LOSS, HESSIAN],
    uses=["potential", "lemma-9", "lemma-10"],
)
lemma.note(
    "remark",
    r"As $-H$ is positive semidefinite, the worst $\theta$ is a corner of the cube. Every corner is tried.",
)


@on_all_sets(lemma, LISTED_SETS, examples=200, theta=LOSS_VECTORS)
def curvature_is_bounded(X: Sets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return worst_curvature(at.H, theta) <= 2 * at.k * at.B / eta


# One term for each pair (i, j), where a and b are the two losses.
lemma.step("Entries bound the curvature", CURVATURE + r" \le \sum_{i,j} |H_{ij}|").termwise(
    "-a*b*H <= abs(H)", ["0 <= a <= 1", "0 <= b <= 1"]
)


@on_all_sets(lemma.step("The moments cancel", rf"\sum_{{x \in X}} {MOMENT} = 0"))
def moments_cancel(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return where(at.x == 0, at.m, 0).sum(1) == -where(at.x == 1, at.m, 0).sum(1)


# x is ahead of a rival y by `lead`; in the formula, x and y are their coordinates j.
lemma.step(
    "A leader survives a reflection",
    r"x \text{ leads at } \gamma_j = (2 x_j - 1) \alpha \implies x \text{ leads at } (1 - 2 x_j) \alpha",
    assuming=r"\alpha > 0",
).prove(
    "lead + 2*eta*alpha*(x - y)*(2*x - 1) >= 0",
    where=["lead >= 0", "eta > 0", "alpha > 0", "0 <= x <= 1", "0 <= y <= 1"],
    integer="x",
)

signs = lemma.step("The sign of each moment", rf"(1 - 2 x_j) \, {MOMENT} \ge 0")
signs.note(
    "remark",
    'The paper says "negative" and "positive". The moment is 0 when coordinate $j$ is constant on $X$; '
    "the proof needs only the weak sign.",
)


@on_all_sets(signs)
def moments_have_signs(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return at.m * exact(1 - 2 * at.x) >= 0


@on_all_sets(lemma.step("Moments and the diagonal", rf"\sum_{{x \in X}} |{MOMENT}| = -2 \eta H_{{jj}}"))
def moments_give_the_diagonal(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return abs(at.m).sum(1) == -2 * eta * diagonals(at.H)


@on_all_sets(lemma.step("The trace bounds the entries", r"\sum_{i,j} |H_{ij}| \le -2k \operatorname{Tr} H"))
def trace_bounds_entries(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return abs(at.H).sum(2).sum(1) <= -2 * at.k * traces(at.H)


trace = lemma.step("The width bounds the trace", r"-\operatorname{Tr} H \le w / \eta", assuming=WIDTH)
trace.note(
    "not checked",
    r"On the way the paper replaces $\gamma$ by $-\gamma$. That changes the variable of one integral, "
    "and leaves no second quantity to compare.",
)


@on_all_sets(trace)
def width_bounds_trace(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return -traces(at.H) <= at.w / eta


lemma.step(
    "The links join",
    r"-\eta \operatorname{Tr} H \le w \le B \implies -2k \operatorname{Tr} H \le 2kB/\eta",
    assuming=r"B = \sqrt{2k \log |X|}",
).prove("2*k*trace <= 2*k*B/eta", where=["eta*trace <= w", "w <= B", "k >= 1", "eta > 0"])


@lemma.step(
    "Two opposite corners",
    CURVATURE + r" = \frac{1}{4 \sqrt{\pi \log 2}} \cdot \frac{2k}{\eta} \sqrt{2k \log |X|}",
    assuming=[r"X = \{0, 1^k\}", r"\theta = 1^k", r"\Theta = 0"],
).check(k=[1, 2, 3, 8, 32], eta=[1, 7])
def ratio_is_constant(k: int, eta: int) -> Comparison:
    at = Smoothed(diagonal(k), np.zeros(k), eta)
    return -at.H.sum() == 2 * k * at.B / eta / (4 * sqrt(pi * log(2)))


sharper = lemma.variant(
    "Half the bound, with the width",
    CURVATURE + r" \le -k \operatorname{Tr} H \le k w / \eta",
    assuming=WIDTH,
)


@on_all_sets(sharper, examples=100)
def sharper_bound(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    middle = -at.k * traces(at.H)
    return (worst_curvature(at.H) <= middle) & (middle <= at.k * at.w / eta)


@on_all_sets(sharper.step("One coordinate, by the signs", r"(-H \theta)_j \le -k H_{jj}"))
def one_coordinate(X: Sets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return (-losses_to_try(at.d) @ at.H).max(1) <= -at.k[:, None] * diagonals(at.H)


@lemma.control(X=LISTED_SETS, eta=2)
def a_sixth_of_the_bound(X: Sets, eta: int) -> Comparison:
    """A sixth of the bound"""
    at = Smoothed(X, np.zeros(X.d), eta)
    return worst_curvature(at.H) <= 2 * at.k * at.B / eta / 6


@lemma.control(X=[diagonal(d) for d in range(1, 8)], eta=2)
def without_the_factor_k(X: Sets, eta: int) -> Comparison:
    """The bound of Lemma 3, on every set"""
    at = Smoothed(X, np.zeros(X.d), eta)
    return worst_curvature(at.H) <= 2 * at.B / eta


@lemma.exhibit
def where_the_slack_is() -> Table:
    sets = {
        "2 experts": KSets(2, 1),
        "7 experts": KSets(7, 1),
        "3 of 6": KSets(6, 3),
        "two opposite corners, d = 6": diagonal(6),
        "the cube, d = 6": Explicit(corners(6)),
        "the lower-bound set, d = 8": LowerBoundSet(8),
    }
    rows = []
    for name, X in sets.items():
        at = Smoothed(X, np.zeros(X.d), 1)
        links = worst_curvature(at.H), abs(at.H).sum(), -2 * at.k * traces(at.H)
        rows.append([name, *((link / (2 * at.k * at.B)).value.item() for link in links)])
    return Table(
        "Each link of the proof, as a share of the bound",
        ["Set", "Worst curvature", "Sum of absolute entries", r"$-2k \operatorname{Tr} H$"],
        rows,
        r"At $\Theta = 0$, where the last column equals $2kw/\eta$.",
    )
