"""Lemma 3: on k-sets the curvature loses a factor of k."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Claim, Figure, Series, Statement, assume
from verify.math import Comparison, Real, exact, pi, sqrt
from verify.online import KSets
from verify.papers.cohen_hazan._checks import Check, on_each
from verify.papers.cohen_hazan._k_sets import K_SETS, ByFormula
from verify.papers.cohen_hazan._smoothed import (
    CURVATURE,
    GENERATED,
    HESSIAN,
    LOSS,
    LOSS_VECTORS,
    PROBES,
    WIDTH,
    Sets,
    Smoothed,
    curvatures,
    diagonal,
    diagonals,
    traces,
    worst_curvature,
)
from verify.strategies import every_decision_set

SMALL = [KSets(d, k) for d in range(1, 8) for k in range(1, d + 1)]
LARGE = [KSets(d, k) for d, k in [(20, 1), (20, 10), (50, 5), (50, 49), (200, 1), (200, 20), (200, 100)]]
POINTS = {"Theta": GENERATED["Theta"], "eta": GENERATED["eta"]}

lemma = Statement(
    "Lemma 3",
    CURVATURE + r" \le \frac{2}{\eta} \sqrt{2k \log |X|}",
    assuming=[K_SETS, LOSS, HESSIAN],
    uses=["potential", "lemma-2", "lemma-9"],
)
lemma.note(
    "remark",
    r"Up to $d = 7$ the Hessian comes from the face lattice, and every corner $\theta$ is tried. Up "
    r"to $d = 200$ it comes from an integral in one variable, at $\Theta_i = \text{slope} \cdot i$; there "
    r"the bound on the absolute entries covers every $\theta$. That formula takes the zero row sums as "
    "given, so those are checked on the lattice alone.",
)


def on_small_sets(claim: Claim, **generated: Any) -> Callable[[Check], Check]:
    return on_each(
        claim,
        {"X": SMALL, "Theta": PROBES, "eta": 4},
        {"X": st.sampled_from(SMALL), **POINTS, **generated, "examples": 40, "polish": 60},
    )


def on_large_sets(claim: Claim) -> Callable[[Check], Check]:
    return claim.check(X=LARGE, slope=[0, 0.125], eta=2)


def sloping(X: KSets, slope: Real, eta: Real) -> ByFormula:
    return ByFormula(X, exact(slope).value * np.arange(X.d), eta)


def cuts(d: int) -> Real:
    """Losses that put half of the coordinates at 1. At Theta = 0, by symmetry, no loss is worse."""
    return exact(np.array([np.arange(d) % 2, np.arange(d) < d // 2]))


def off_diagonal(H: Real) -> Real:
    return H[..., ~np.eye(H.shape[-1], dtype=bool)]


@on_small_sets(lemma, theta=LOSS_VECTORS)
def curvature_is_bounded(X: KSets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return worst_curvature(at.H, theta) <= 2 * at.B / eta


@lemma.false_variant("A tenth of the bound").check(X=LARGE, slope=0, eta=2, share=0.1)
@on_large_sets(lemma)
def in_high_dimension(X: KSets, slope: Real, eta: Real, share: Real | int = 1) -> Comparison:
    at = sloping(X, slope, eta)
    return curvatures(at.H, cuts(X.d)) <= share * 2 * at.B / eta


@lemma.step(
    "The two routes agree",
    r"\eta H_{ij} = \int f_i(z) f_j(z) \, P(\text{exactly } k - 1 \text{ others lie below } z) \, dz",
    assuming=[r"i \ne j", r"f_i \text{ is the density of } \Theta_i / \eta + \gamma_i"],
).check(X=SMALL, Theta=np.array([1, 0, 6, 2, 2, -3, 5]), eta=4)
def lattice_meets_formula(X: KSets, Theta: Real, eta: Real) -> Comparison:
    return Smoothed(X, Theta[: X.d], eta).H[0] == ByFormula(X, Theta[: X.d], eta).H


@on_small_sets(lemma.step("Rows sum to zero", r"\sum_j H_{ij} = 0"))
def rows_sum_to_zero(X: KSets, Theta: Real, eta: Real) -> Comparison:
    H = Smoothed(X, Theta, eta).H
    return off_diagonal(H).reshape(len(H), X.d, X.d - 1).sum(2) == -diagonals(H)


signs = lemma.step("Signs of the entries", r"H_{ii} < 0 < H_{ij}", assuming=[r"i \ne j", "k < d"])
signs.note("remark", "For $k = d$ there is one decision, $H = 0$, and the lemma reads $0 \\le 0$.")


@on_small_sets(signs)
def entries_have_signs(X: KSets, Theta: Real, eta: Real) -> Comparison:
    assume(X.k < X.d)
    H = Smoothed(X, Theta, eta).H
    return (diagonals(H) < 0) & (off_diagonal(H) > 0)


@on_large_sets(signs)
def signs_in_high_dimension(X: KSets, slope: Real, eta: Real) -> Comparison:
    return off_diagonal(sloping(X, slope, eta).H) > 0


printed = lemma.step("The sum of the entries, as printed", r"\sum_{i,j} H_{ij} = -2 \operatorname{Tr} H")
repair = printed.erratum(
    "typo",
    "The supplement's last sum lacks its absolute value.",
    repair=r"\sum_{i,j} |H_{ij}| = -2 \operatorname{Tr} H",
)


@printed.check(X=SMALL, eta=1)
def signed_sum(X: KSets, eta: int) -> Comparison:
    H = Smoothed(X, np.zeros(X.d), eta).H[0]
    return H.sum() == -2 * traces(H)


@on_small_sets(repair)
def absolute_sum(X: KSets, Theta: Real, eta: Real) -> Comparison:
    H = Smoothed(X, Theta, eta).H
    return abs(H).sum(2).sum(1) == -2 * traces(H)


ending = lemma.step(
    "The trace is bounded as in Lemma 2",
    r"\sum_{i,j} |H_{ij}| \le \frac{2w}{\eta} \le \frac{2}{\eta} \sqrt{2k \log |X|}",
    assuming=WIDTH,
)


@on_small_sets(ending)
def entries_are_bounded(X: KSets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return (abs(at.H).sum(2).sum(1) <= 2 * at.w / eta) & (at.w <= at.B)


@on_large_sets(ending)
def entries_in_high_dimension(X: KSets, slope: Real, eta: Real) -> Comparison:
    at = sloping(X, slope, eta)
    return (abs(at.H).sum() <= 2 * at.w / eta) & (at.w <= at.B)


@lemma.step(
    "Other sets break the sign, as the paper says",
    r"H_{12} = -\frac{1}{2 \sqrt{\pi} \eta}",
    assuming=[r"X = \{00, 11\}", r"\Theta = 0"],
).check(eta=[0.25, 1, 9])
def a_negative_entry(eta: Real) -> Comparison:
    return Smoothed(diagonal(2), [0, 0], eta).H[0, 0, 1] == -1 / (2 * sqrt(pi) * eta)


@lemma.control(X=every_decision_set(3), eta=1)
def signs_on_every_set(X: Sets, eta: int) -> Comparison:
    """No negative entry off the diagonal, on every set"""
    return off_diagonal(Smoothed(X, np.zeros(X.d), eta).H) >= 0


sharper = lemma.variant(
    "A quarter of the bound, with the width",
    CURVATURE + r" \le -\tfrac12 \operatorname{Tr} H \le \frac{w}{2 \eta}",
    assuming=WIDTH,
)


@on_small_sets(sharper)
def sharper_bound(X: KSets, Theta: Real, eta: Real) -> Comparison:
    at = Smoothed(X, Theta, eta)
    return (worst_curvature(at.H) <= -traces(at.H) / 2) & (-traces(at.H) <= at.w / eta)


@on_large_sets(sharper)
def sharper_in_high_dimension(X: KSets, slope: Real, eta: Real) -> Comparison:
    at = sloping(X, slope, eta)
    return (curvatures(at.H, cuts(X.d)) <= -traces(at.H) / 2) & (-traces(at.H) <= at.w / eta)


@on_small_sets(
    sharper.step("-H is a graph Laplacian", CURVATURE + r" = \sum_{i < j} H_{ij} (\theta_i - \theta_j)^2"),
    theta=LOSS_VECTORS,
)
def laplacian(X: KSets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    H, loss = Smoothed(X, Theta, eta).H, exact(np.arange(X.d)) / X.d if theta is None else theta
    return curvatures(H, loss[None])[:, 0] == (H * (loss[:, None] - loss) ** 2).sum(2).sum(1) / 2


@lemma.exhibit
def how_tight() -> Figure:
    def share(d: int, k: int) -> Any:
        at = ByFormula(KSets(d, k), np.zeros(d), 1)
        return (curvatures(at.H, cuts(d)).max() / (2 * at.B)).value

    dimensions = [2, 4, 6, 10, 20, 50, 100, 200]
    series = [
        Series("k = 1", dimensions, [share(d, 1) for d in dimensions], "marked"),
        Series("k = d/2", dimensions, [share(d, d // 2) for d in dimensions], "marked"),
    ]
    return Figure(
        "The worst curvature, as a share of the bound",
        series,
        "dimension d",
        "worst curvature / bound",
        log_x=True,
        caption=r"At $\Theta = 0$.",
    )
