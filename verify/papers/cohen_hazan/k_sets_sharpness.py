"""How much room the bound for k-sets leaves."""

from functools import partial

from verify import Figure
from verify.engines import on_each, width, worst_regret
from verify.math import Comparison, Real, sqrt
from verify.online import KSets

from ._games import reach, regret_is_below, searched
from ._notation import REGRET, WIDTH
from .k_sets_regret import GAMES, LARGE_GAMES, SETS, bound, halves_are_below, result

sharper = result.variant(
    "Half the bound, with the width", rf"{REGRET} \le \sqrt{{T}} \, {WIDTH}", assuming=r"\eta = \sqrt{T}/2"
)
sharper.step(
    "The sharper Lemma 3 in inequality 3, with $w$ for the width",
    r"\eta w + \frac{T}{2} \cdot \frac{w}{2 \eta} = w \sqrt{T}",
    assuming=r"T \ge 1",
).decide()


@on_each(sharper, {"cases": GAMES}, searched(lambda _, T: sqrt(T) / 2, SETS))
def sharper_bound(X: KSets, T: int, losses: Real | None = None) -> Comparison:
    return regret_is_below(width(X) * sqrt(T), X, T, sqrt(T) / 2, losses)


@sharper.check(**LARGE_GAMES)
def sharper_in_high_dimension(X: KSets, T: int) -> Comparison:
    """In high dimension, against two halves that take turns to lose"""
    return halves_are_below(width(X) * sqrt(T), X, T, sqrt(T) / 2)


@result.exhibit
def what_an_adversary_reaches() -> Figure:
    def of_printed(X: KSets, T: int) -> Real:
        return worst_regret(X, T, sqrt(T)) / bound(X, T)

    def of_sharper(X: KSets, T: int) -> Real:
        return worst_regret(X, T, sqrt(T) / 2) / (width(X) * sqrt(T))

    curves = [
        (f"k = {X.k}, d = {X.d}, {name} bound", longest, partial(share, X))
        for name, share in [("printed", of_printed), ("sharper", of_sharper)]
        for X, longest in [(KSets(2, 1), 1000), (KSets(4, 2), 12)]
    ]
    return reach(curves, r"each bound at its own $\eta$")
