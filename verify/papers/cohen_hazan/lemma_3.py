"""Lemma 3: on k-sets the curvature loses a factor of k. Its proof is in `lemma_3_proof`."""

from verify import Statement
from verify.engines import Smoothed, SmoothedKSets, on_each
from verify.math import Comparison, Real, pi, sqrt
from verify.online import KSets
from verify.strategies import every_decision_set

from ._k_sets import LARGE, SETS, SMALL, cuts, off_diagonal, sloping
from ._notation import BOUND, K_SETS, LOSSES, POTENTIAL, TAYLOR
from ._sets import LOSS_VECTORS, Sets, curvatures, opposite, smoothed, width_bound, worst_curvature

RIGHT = r"\frac{2}{\eta} " + BOUND
lemma = Statement(
    "Lemma 3",
    rf"-{TAYLOR} \le {RIGHT}",
    assuming=[*K_SETS, *POTENTIAL, LOSSES],
    uses=["potential", "lemma-2", "lemma-9"],
)
lemma.note(
    "remark",
    r"Up to $d = 7$ the checks try every corner of the cube as the loss. Up to $d = 200$ the Hessian comes "
    "from an integral in one variable, and the bound on its absolute entries covers every loss. That formula "
    r"takes the zero row sums as given. For $k = d$ there is one decision, and the lemma reads $0 \le 0$.",
)


@on_each(lemma, SMALL[0], SMALL[1] | {"theta": LOSS_VECTORS})
def curvature_is_bounded(X: KSets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    """At the worst loss"""
    return worst_curvature(smoothed(X, Theta, eta).hessian, theta) <= 2 * width_bound(X) / eta


@lemma.false_variant("A tenth of the bound").check(**LARGE, share=0.1)
@lemma.check(**LARGE)
def in_high_dimension(X: KSets, slope: Real, eta: Real, share: Real | int = 1) -> Comparison:
    """In high dimension"""
    return curvatures(sloping(X, slope, eta), cuts(X.d)) <= share * 2 * width_bound(X) / eta


@lemma.variant("Our two ways to compute the Hessian agree").check(X=SETS, Theta=(1, 0, 6, 2, 2, -3, 5), eta=4)
def lattice_meets_formula(X: KSets, Theta: tuple[int, ...], eta: int) -> Comparison:
    return Smoothed(X, Theta[: X.d], eta).hessian == SmoothedKSets(X, Theta[: X.d], eta).hessian


@lemma.variant(
    "Other sets break the sign that the proof needs, as the paper says",
    r"H_{1,2} = -\frac{1}{2 \sqrt{\pi} \eta}",
    assuming=[r"X = \{00, 11\}", r"\Theta = 0"],
).check(eta=[0.25, 1, 9])
def a_negative_entry(eta: Real) -> Comparison:
    return Smoothed(opposite(2), [0, 0], eta).hessian[0, 1] == -1 / (2 * sqrt(pi) * eta)


@lemma.control(X=every_decision_set(3), eta=1)
def signs_on_every_set(X: Sets, eta: int) -> Comparison:
    """No negative entry off the diagonal, on every set"""
    return off_diagonal(Smoothed(X, [0] * X.d, eta).hessian) >= 0
