"""Lemma 2: the curvature of the potential along a loss vector. Its proof is in `lemma_2_proof`."""

from verify import Statement
from verify.engines import Smoothed, on_each
from verify.math import Comparison, Real

from ._notation import BOUND, LOSSES, POTENTIAL, SPARSE, TAYLOR
from ._sets import (
    EVERY_SET,
    GENERATED,
    LISTED,
    LOSS_VECTORS,
    Sets,
    opposite,
    smoothed,
    sparsity,
    width_bound,
    worst_curvature,
)

RIGHT = r"\frac{2k}{\eta} " + BOUND
lemma = Statement(
    "Lemma 2",
    rf"-{TAYLOR} \le {RIGHT}",
    assuming=[*SPARSE, *POTENTIAL, LOSSES],
    uses=["potential", "lemma-9", "lemma-10"],
)
lemma.note(
    "remark",
    r"The point $\tilde\theta_t$ is arbitrary. As the potential is concave, the worst loss is a corner of "
    "the cube, and the checks try every corner. The steps write $H$ for the Hessian, by equation 4, and "
    r"$\theta$ for the loss. The sign of the moments is checked and not proved.",
)
lemma.note(
    "loose phrase",
    r"The proof calls $\mathbb{E}[\gamma_j \mathbf{1}\{\hat{x} = x\}]$ negative or positive. It is 0 when "
    "coordinate $j$ is constant on $X$, and the weak sign is enough.",
)


@on_each(
    lemma, LISTED | {"X": EVERY_SET}, GENERATED | {"theta": LOSS_VECTORS, "examples": 200, "polish": 400}
)
def curvature_is_bounded(X: Sets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    """At the worst loss"""
    return worst_curvature(smoothed(X, Theta, eta).hessian, theta) <= 2 * sparsity(X) * width_bound(X) / eta


@lemma.control(X=EVERY_SET, eta=2)
def a_sixth_of_the_bound(X: Sets, eta: int) -> Comparison:
    """A sixth of the bound"""
    return worst_curvature(Smoothed(X, [0] * X.d, eta).hessian) <= 2 * sparsity(X) * width_bound(X) / eta / 6


@lemma.control(X=[opposite(d) for d in range(1, 8)], eta=2)
def without_the_factor_k(X: Sets, eta: int) -> Comparison:
    """The bound of Lemma 3, on every set"""
    return worst_curvature(Smoothed(X, [0] * X.d, eta).hessian) <= 2 * width_bound(X) / eta
