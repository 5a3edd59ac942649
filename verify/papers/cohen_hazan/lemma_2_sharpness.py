"""How much room Lemma 2 leaves."""

from verify import Table
from verify.engines import Smoothed, on_each, width
from verify.math import Comparison, Real, log, pi, sqrt
from verify.online import Explicit, KSets, LowerBoundSet

from . import _sets as sets
from ._notation import CURVATURE, HESSIAN, LOSS, TRACE, WIDTH
from ._sets import GENERATED, LISTED, Sets, smoothed, sparsity, traces, worst_curvature
from .lemma_2 import RIGHT, lemma

sharper = lemma.variant(
    "Half the bound, with the width",
    rf"{CURVATURE} \le -k {TRACE} \le \frac{{k}}{{\eta}} {WIDTH}",
    assuming=[*HESSIAN, LOSS],
)


@on_each(sharper, LISTED, GENERATED | {"examples": 100, "polish": 200})
def sharper_bound(X: Sets, Theta: Real, eta: Real) -> Comparison:
    H, k = smoothed(X, Theta, eta).hessian, sparsity(X)
    return (worst_curvature(H) <= -k * traces(H)) & (-traces(H) <= width(X) / eta)


@on_each(sharper.step("One coordinate, by the signs", r"(-H \theta)_j \le -k H_{j,j}"), LISTED, GENERATED)
def one_coordinate(X: Sets, Theta: Real, eta: Real) -> Comparison:
    H = smoothed(X, Theta, eta).hessian
    return (-sets.losses_to_try(X.d) @ H).max(-2) <= -sparsity(X) * sets.diagonals(H)


@lemma.variant(
    "Two opposite corners reach the same share of the bound for every $k$",
    rf"{CURVATURE} = \frac{{1}}{{4 \sqrt{{\pi \log 2}}}} \cdot {RIGHT}",
    assuming=[r"X = \{0, 1^k\}", r"\theta = 1^k", r"\Theta = 0"],
).check(k=[1, 2, 3, 8, 32], eta=[1, 7])
def ratio_is_constant(k: int, eta: int) -> Comparison:
    X = sets.opposite(k)
    return -Smoothed(X, [0] * k, eta).hessian.sum() == k * sets.width_bound(X) / (2 * eta * sqrt(pi * log(2)))


@lemma.exhibit
def where_the_slack_is() -> Table:
    named = {
        "2 experts": KSets(2, 1),
        "7 experts": KSets(7, 1),
        "3 of 6": KSets(6, 3),
        "two opposite corners, d = 6": sets.opposite(6),
        "the cube, d = 6": Explicit(sets.corners(6)),
        "the lower-bound set, d = 8": LowerBoundSet(8),
    }
    rows = []
    for name, X in named.items():
        H = Smoothed(X, [0] * X.d).hessian
        links = worst_curvature(H), abs(H).sum(), -2 * X.k * traces(H)
        rows.append([name, *((link / (2 * X.k * sets.width_bound(X))).value for link in links)])
    columns = ["Set", "Worst curvature", "Sum of absolute entries", f"$-2k {TRACE}$"]
    return Table("Each link of the proof, as a share of the bound", columns, rows, r"At $\Theta = 0$.")
