"""The two bounds that turn inequality 3 into the conjectured rate."""

from verify.engines import Smoothed, on_each, width
from verify.math import Comparison, Real, norm, pi, sqrt
from verify.online import DecisionSet, Explicit

from . import _sets as sets
from ._notation import CURVATURE, HESSIAN, LOSS, REMAINDERS, SET, SPARSE, TAYLOR, WIDTH
from ._segments import SEGMENTS, segment
from ._sets import GENERATED, LISTED, LOSS_VECTORS, STACKS, Sets, smoothed
from .rate_conjecture import conjecture

PRODUCT = r"\mathbb{E}[\langle \hat{x}, \theta \rangle \cdot (-\langle \gamma, \theta \rangle)]"
LARGEST = r"\frac{d^{3/2}}{\eta \sqrt{2 \pi}}"
summed = conjecture.step("The remainders", rf"-{REMAINDERS} \le \frac{{T}}{{2}} \cdot {LARGEST}").deduce()
curvature = summed.step("The curvature", rf"-{TAYLOR} \le {LARGEST}")


@on_each(curvature, LISTED, GENERATED)
def curvature_is_bounded(X: Sets, Theta: Real, eta: Real) -> Comparison:
    return sets.worst_curvature(smoothed(X, Theta, eta).hessian) <= X.d * sqrt(X.d) / (eta * sqrt(2 * pi))


@curvature.step(r"Two opposite corners reach it, at $\Theta = 0$").check(d=[1, 2, 5, 30], eta=[1, 3])
def curvature_is_reached(d: int, eta: int) -> Comparison:
    return -Smoothed(sets.opposite(d), [0] * d, eta).hessian.sum() == d * sqrt(d) / (eta * sqrt(2 * pi))


sparse = curvature.step(
    r"With equation 4 for the Hessian; $k \le d$ and $\|\theta\| \le \sqrt{d}$",
    CURVATURE + r" \le \frac{k \|\theta\|}{\eta \sqrt{2 \pi}}",
    assuming=[*SPARSE, *HESSIAN, LOSS],
).decide(inherit=False)
sparse.proof(
    rf"-\eta \langle \theta, H \theta \rangle = {PRODUCT}"
    r" \le k \, \mathbb{E}[\max\{-\langle \gamma, \theta \rangle, 0\}] = \frac{k \|\theta\|}{\sqrt{2 \pi}}"
)


@on_each(sparse.step("By integration"), LISTED, GENERATED | {"theta": LOSS_VECTORS})
def sparse_curvature(X: Sets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    H, thetas = smoothed(X, Theta, eta).hessian, sets.losses_to_try(X.d, theta)
    return sets.curvatures(H, thetas) <= norm(thetas, axis=1) * sets.sparsity(X) / (eta * sqrt(2 * pi))


@on_each(sparse.step("Its first link, against differences of the gradient"), *SEGMENTS)
def along_the_loss(X: DecisionSet, Theta: Real, theta: Real, eta: Real) -> Comparison:
    path = segment(X, Theta, theta, eta)
    theta = path.losses[0]
    fall = (path.ends.gradient[0] - path.ends.gradient[1]) @ theta
    return fall == path.integral(-(path.inside.moments @ theta) @ (X.vectors @ theta) / eta)


narrow = conjecture.step("The width", WIDTH + r" \le \frac{d}{\sqrt{2 \pi}}", assuming=SET).decide(
    inherit=False
)
narrow.proof(WIDTH + r" \le \mathbb{E}\left[\sum_{i=1}^d \max\{\gamma_i, 0\}\right] = \frac{d}{\sqrt{2 \pi}}")


@on_each(narrow.step("By integration"), {"X": STACKS}, {"X": GENERATED["X"], "examples": 20, "polish": 40})
def width_is_bounded(X: Sets) -> Comparison:
    return width(X) <= X.d / sqrt(2 * pi)


@narrow.step("The cube reaches it").check(d=range(1, 7))
def width_is_reached(d: int) -> Comparison:
    return width(Explicit(sets.corners(d))) == d / sqrt(2 * pi)
