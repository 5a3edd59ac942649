"""Section 3: the derivatives of the potential, and equations 2 and 4."""

import numpy as np

from verify.engines import on_each
from verify.math import Comparison, Real, exact
from verify.online import DecisionSet

from ._notation import LEADER, TAYLOR
from ._segments import SEGMENTS, segment
from ._sets import GENERATED, LISTED, Sets, curvatures, smoothed
from .potential import potential

potential.note(
    "not checked",
    r"That $\Phi$ is twice continuously differentiable, which the paper cites from Abernethy et al., and "
    "that the leader is unique almost everywhere. No finite computation decides either.",
)
gradient = potential.step("The gradient", r"\nabla \Phi(\Theta) = \mathbb{E}[\hat{x}]", assuming=LEADER)


@on_each(gradient, *SEGMENTS)
def gradient_is_the_mean_play(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    path = segment(X, Theta, theta, eta)
    slopes = path.inside.probabilities @ (X.vectors @ path.losses[0])
    return path.ends.value[1] - path.ends.value[0] == path.integral(slopes)


taylor = potential.step(
    "Equation 2",
    r"\mathbb{E}[\langle x_t, \theta_t \rangle] = \Phi(\Theta_{t+1}) - \Phi(\Theta_t) - \frac12 " + TAYLOR,
)


@on_each(taylor, *SEGMENTS)
def equation_2(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    # The curvature is continuous, so it takes every value between its least and its largest at the nodes.
    path = segment(X, Theta, theta, eta)
    needed = 2 * (path.expected_losses - path.ends.value[1] + path.ends.value[0] + path.quadrature_error)
    return (path.curvatures.min() <= needed) & (needed <= path.curvatures.max())


hessian = potential.step(
    "Equation 4", r"\nabla^2 \Phi(\Theta) = \frac{1}{\eta} \mathbb{E}[\hat{x} \gamma^\top]", assuming=LEADER
)


@potential.false_variant(r"Equation 4 without its factor $1/\eta$").check(**SEGMENTS[0], power=0)
@on_each(hessian, *SEGMENTS)
def equation_4(X: DecisionSet, Theta: Real, theta: Real, eta: Real, power: int = 1) -> Comparison:
    path = segment(X, Theta, theta, eta)
    slopes = (path.inside.moments[0] @ path.losses[0] @ X.vectors).T / exact(eta) ** power
    return path.ends.gradient[1] - path.ends.gradient[0] == path.integral(slopes)


symmetry = hessian.step("It is symmetric", r"\mathbb{E}[\hat{x}_i \gamma_j] = \mathbb{E}[\hat{x}_j \gamma_i]")


@on_each(symmetry, LISTED, GENERATED)
def is_symmetric(X: Sets, Theta: Real, eta: Real) -> Comparison:
    products, (i, j) = (
        exact(X.vectors.swapaxes(-1, -2)) @ smoothed(X, Theta, eta).moments,
        np.triu_indices(X.d, 1),
    )
    return products[..., i, j] == products[..., j, i]


@on_each(potential.step("The potential is concave", r"\nabla^2 \Phi(\Theta) \preceq 0"), LISTED, GENERATED)
def is_concave(X: Sets, Theta: Real, eta: Real) -> Comparison:
    H = smoothed(X, Theta, eta).hessian
    return curvatures(H, exact(np.linalg.eigh(H.value).eigenvectors.swapaxes(-1, -2))) >= 0
