"""How much room Theorem 1 leaves."""

from functools import partial

from verify import Figure, Table
from verify.engines import on_each, width, worst_regret
from verify.math import Comparison, Real
from verify.online import DecisionSet, KSets

from ._games import EXPERTS, GAMES, SQUARE, reach, regret_is_below
from ._notation import REGRET, WIDTH
from ._sets import opposite, sparsity, width_bound
from .theorem_1 import SEARCH, theorem, tuned

sharper = theorem.variant(
    "With the width, and half the term in $T$",
    rf"{REGRET} \le {WIDTH} \left( \frac{{kT}}{{2 \eta}} + \eta \right)",
)


@on_each(sharper, {"cases": GAMES, "factor": [0.5, 1, 2]}, SEARCH)
def sharper_bound(X: DecisionSet, T: int, factor: Real, losses: Real | None = None) -> Comparison:
    eta = factor * tuned(X, T)
    return regret_is_below(width(X) * (sparsity(X) * T / (2 * eta) + eta), X, T, eta, losses)


def sides(X: DecisionSet, T: int) -> tuple[Real, Real]:
    return worst_regret(X, T, tuned(X, T)), 2 * width_bound(X) * tuned(X, T)


def share(X: DecisionSet, T: int) -> Real:
    suffered, bound = sides(X, T)
    return suffered / bound


@theorem.exhibit
def what_an_adversary_reaches() -> list[Figure | Table]:
    games = [
        ("two experts", EXPERTS, 1000),
        ("three experts", KSets(3, 1), 60),
        ("{00000, 11111}", opposite(5), 1000),
        ("{0, 1}²", SQUARE, 60),
    ]
    curves = [(name, longest, partial(share, X)) for name, X, longest in games]
    rows = [[T, *(x.value for x in (*sides(EXPERTS, T), share(EXPERTS, T)))] for T in (1, 10, 100, 1000)]
    return [
        reach(curves, r"at $\eta = \sqrt{kT}$"),
        Table("Two experts", ["T", "Worst regret", "Bound", "Share"], rows),
    ]
