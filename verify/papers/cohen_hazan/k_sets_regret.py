"""Section 3.1: the regret on k-sets."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Statement, assume
from verify.engines import SmoothedKSets, on_each
from verify.math import Comparison, Real, sqrt
from verify.online import KSets

from ._games import EXPERTS, HOW, largest_regret, regret_is_below, searched
from ._notation import BOUND, GAME, K_SETS, REGRET, REMAINDERS, SET
from ._sets import width_bound

HORIZONS = {2: [1, 10, 100, 1000], 3: [1, 12, 48], 4: [1, 12, 16]}
GAMES = [{"X": KSets(d, k), "T": T} for d in HORIZONS for k in range(1, d) for T in HORIZONS[d]]
SETS = st.sampled_from([KSets(d, k) for d in range(2, 7) for k in range(1, d)])
LARGE_GAMES: dict[str, Any] = {"X": [KSets(40, 4), KSets(200, 100)], "T": [100, 10_000]}

result = Statement(
    "Regret on k-sets",
    REGRET + r" \le 2 \sqrt{2Tk \log |X|}",
    assuming=[*K_SETS, r"\text{$|X| = \binom{d}{k}$}", *GAME, r"\eta = \sqrt{T}"],
    uses=["potential", "lemma-3", "lemma-9"],
    id="k-sets-regret",
).deduce()
joined = result.step("Inequality 3 with Lemma 9", rf"{REGRET} \le 2 \sqrt{{T}} {BOUND}").deduce()
joined.step("Lemma 3 in every round", rf"-{REMAINDERS} \le \sqrt{{T}} {BOUND}").deduce()
result.step(
    "Under one root",
    rf"2 \sqrt{{T}} {BOUND} = 2 \sqrt{{2Tk \log |X|}}",
    assuming=[*SET, r"k, T \ge 1"],
).decide(inherit=False)
result.note("gap", r"Section 3.1 does not state $\eta$. Theorem 1's proof with Lemma 3 calls for $\sqrt{T}$.")
result.note("remark", HOW)
result.note("not checked", "That this rate is optimal rests on a lower bound cited from Koolen et al.")


def bound(X: KSets, T: int) -> Real:
    return 2 * sqrt(T) * width_bound(X)


@result.false_variant("A quarter of the bound").check(X=EXPERTS, T=[10, 100], share=0.25)
@on_each(result, {"cases": GAMES}, searched(lambda _, T: sqrt(T), SETS))
def regret_is_bounded(X: KSets, T: int, losses: Real | None = None, share: Real | int = 1) -> Comparison:
    """The exact regret"""
    return regret_is_below(share * bound(X, T), X, T, sqrt(T), losses)


def halves_are_below(bound: Real, X: KSets, T: int, eta: Real) -> Comparison:
    """The regret when the two halves of the coordinates take turns to lose, for even T and k <= d/2."""
    assume(bound < largest_regret(X, T))
    first = np.arange(X.d) % 2
    level, tilted = SmoothedKSets(X, 0 * first, eta), SmoothedKSets(X, first, eta)
    # After each pair of rounds all coordinates are level again, and every decision has lost k.
    return (level.gradient @ first + tilted.gradient @ (1 - first) - X.k) * (T // 2) <= bound


@result.check(**LARGE_GAMES)
def in_high_dimension(X: KSets, T: int) -> Comparison:
    """In high dimension, against two halves that take turns to lose"""
    return halves_are_below(bound(X, T), X, T, sqrt(T))


result.step(
    r"It gains a factor $\sqrt{k}$ on Theorem 1, for a set of $N$ vectors",
    r"2k \sqrt{2T \log N} = \sqrt{k} \cdot 2 \sqrt{2Tk \log N}",
    assuming=r"k, T, N \ge 1",
).decide(inherit=False)
