"""Section 3.1: the regret on k-sets."""

from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Figure, Statement
from verify.math import Comparison, Real, log, sqrt, stack
from verify.online import KSets
from verify.papers.cohen_hazan._k_sets import K_SETS, ByFormula
from verify.papers.cohen_hazan._regret import OBLIVIOUS, REGRET, at_origin, attacked, reach, regret
from verify.papers.cohen_hazan._smoothed import WIDTH

GAMES: dict[str, Any] = {"X": [KSets(d, k) for d in (2, 3, 4) for k in range(1, d)], "T": [1, 2, 5, 12]}
LONG_GAMES: dict[str, Any] = {"X": KSets(2, 1), "T": [100, 1000]}
GENERATED_SETS = st.sampled_from([KSets(d, k) for d in range(2, 7) for k in range(1, d)])
LARGE_GAMES = [{"X": KSets(40, 4), "root": 4}, {"X": KSets(200, 100), "root": 2}]

result = Statement(
    "Regret on k-sets",
    REGRET + r" \le 2 \sqrt{2Tk \log \binom{d}{k}}",
    assuming=[K_SETS, OBLIVIOUS, r"\eta = \sqrt{T}"],
    uses=["potential", "lemma-3", "lemma-9"],
    id="k-sets-regret",
)
result.note(
    "gap", r"Section 3.1 does not state $\eta$. The proof of Theorem 1 with Lemma 3 calls for $\sqrt{T}$."
)
result.note(
    "not checked",
    "That this rate is minimax optimal rests on a lower bound that the paper cites from Koolen et al.",
)


def bound(X: KSets, T: int) -> Real:
    return 2 * sqrt(2 * T * X.k * log(X.size))


@result.false_variant("A quarter of the bound").check(**GAMES, share=0.25)
@result.check(**LONG_GAMES)
@attacked(result, GAMES, X=GENERATED_SETS)
def regret_is_bounded(X: KSets, T: int, losses: Real | None = None, share: Real | int = 1) -> Comparison:
    return regret(X, T, sqrt(T), losses) <= share * bound(X, T)


def against_halves(X: KSets, T: int, eta: float) -> Real:
    """The regret when the two halves of the coordinates take turns to lose, for even T and k <= d/2."""
    first = np.arange(X.d) % 2
    level, tilted = ByFormula(X, 0 * first, eta), ByFormula(X, first, eta)
    # After each pair of rounds all coordinates are level again, and every decision has lost k.
    return (stack([level.gradient @ first, tilted.gradient @ (1 - first)]).sum() - X.k) * (T // 2)


@result.check(LARGE_GAMES)
def in_high_dimension(X: KSets, root: int) -> Comparison:
    return against_halves(X, root**2, root) <= bound(X, root**2)


result.step(
    "Lemmas 9 and 3 in inequality 3",
    r"\sqrt{T} B + \frac{T}{2} \cdot \frac{2B}{\sqrt{T}} = 2 \sqrt{2TkL}",
    assuming=[r"B = \sqrt{2kL}", r"L = \log \binom{d}{k}"],
).prove(
    "sqrt(T)*sqrt(2*k*L) + T/2*(2*sqrt(2*k*L)/sqrt(T)) == 2*sqrt(2*T*k*L)",
    where=["T >= 1", "k >= 1", "L >= 0"],
)
result.step("The gain over Theorem 1", r"2k \sqrt{2TL} = \sqrt{k} \cdot 2 \sqrt{2TkL}").prove(
    "2*k*sqrt(2*T*L) == sqrt(k)*2*sqrt(2*T*k*L)", where=["T >= 1", "k >= 1", "L >= 0"]
)

sharper = result.variant(
    "Half the bound, with the width", REGRET + r" \le w \sqrt{T}", assuming=[WIDTH, r"\eta = \sqrt{T}/2"]
)
sharper.step(
    "The sharper Lemma 3 in inequality 3", r"\eta w + \frac{T}{2} \cdot \frac{w}{2 \eta} = w \sqrt{T}"
).prove("sqrt(T)/2*w + T/2*w/(2*(sqrt(T)/2)) == w*sqrt(T)", where=["T >= 1", "w >= 0"])


@sharper.check(**LONG_GAMES)
@attacked(sharper, GAMES, X=GENERATED_SETS)
def sharper_bound(X: KSets, T: int, losses: Real | None = None) -> Comparison:
    return regret(X, T, sqrt(T) / 2, losses) <= at_origin(X).w * sqrt(T)


@sharper.check(LARGE_GAMES)
def sharper_in_high_dimension(X: KSets, root: int) -> Comparison:
    return against_halves(X, root**2, root / 2) <= ByFormula(X, np.zeros(X.d), 1).w * root


@result.exhibit
def what_an_adversary_reaches() -> Figure:
    def of_printed(X: KSets, T: int) -> Real:
        return regret(X, T, sqrt(T)) / bound(X, T)

    def of_sharper(X: KSets, T: int) -> Real:
        return regret(X, T, sqrt(T) / 2) / (at_origin(X).w * sqrt(T))

    curves = [
        (f"k = {X.k}, d = {X.d}, {name} bound", longest, partial(share, X))
        for name, share in [("printed", of_printed), ("sharper", of_sharper)]
        for X, longest in [(KSets(2, 1), 1000), (KSets(4, 2), 12)]
    ]
    return reach(curves, r"each bound at its own $\eta$")
