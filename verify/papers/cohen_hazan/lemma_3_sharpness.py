"""How much room Lemma 3 leaves."""

from typing import Any

import numpy as np

from verify import Figure, Series
from verify.engines import on_each, width
from verify.math import Comparison, Real, exact
from verify.online import KSets

from ._k_sets import LARGE, SMALL, cuts, sloping
from ._notation import CURVATURE, HESSIAN, LOSS, TRACE, WIDTH
from ._sets import LOSS_VECTORS, curvatures, smoothed, traces, width_bound, worst_curvature
from .lemma_3 import lemma

sharper = lemma.variant(
    "A quarter of the bound, with the width",
    rf"{CURVATURE} \le -\frac12 {TRACE} \le \frac{{1}}{{2 \eta}} {WIDTH}",
    assuming=[*HESSIAN, LOSS],
)


@on_each(sharper, *SMALL)
def sharper_bound(X: KSets, Theta: Real, eta: Real) -> Comparison:
    H = smoothed(X, Theta, eta).hessian
    return (worst_curvature(H) <= -traces(H) / 2) & (-traces(H) <= width(X) / eta)


@sharper.check(**LARGE)
def sharper_in_high_dimension(X: KSets, slope: Real, eta: Real) -> Comparison:
    """In high dimension"""
    H = sloping(X, slope, eta)
    return (curvatures(H, cuts(X.d)).max() <= -traces(H) / 2) & (-traces(H) <= width(X) / eta)


graph = sharper.step(
    "$-H$ is a graph Laplacian", CURVATURE + r" = \sum_{i < j} H_{i,j} (\theta_i - \theta_j)^2"
)


@on_each(graph, SMALL[0], SMALL[1] | {"theta": LOSS_VECTORS})
def laplacian(X: KSets, Theta: Real, eta: Real, theta: Real | None = None) -> Comparison:
    H, loss = smoothed(X, Theta, eta).hessian, exact(np.arange(X.d)) / X.d if theta is None else theta
    return curvatures(H, loss[None])[..., 0] == (H * (loss[:, None] - loss) ** 2).sum((-2, -1)) / 2


@lemma.exhibit
def how_tight() -> Figure:
    def share(X: KSets) -> Any:
        return (curvatures(sloping(X, 0, 1), cuts(X.d)).max() / (2 * width_bound(X))).value

    dimensions = [2, 4, 6, 10, 20, 50, 100, 200]
    series = [
        Series("k = 1", dimensions, [share(KSets(d, 1)) for d in dimensions], "marked"),
        Series("k = d/2", dimensions, [share(KSets(d, d // 2)) for d in dimensions], "marked"),
    ]
    title = "The worst curvature, as a share of the bound"
    return Figure(title, series, "dimension d", "curvature / bound", log_x=True, caption=r"At $\Theta = 0$.")
