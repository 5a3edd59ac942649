"""Section 6: the conjecture that d^(5/4) sqrt(T) is the true rate."""

from functools import partial

from verify import Figure, Statement
from verify.engines import on_each, worst_regret
from verify.math import Comparison, Real, pi, sqrt
from verify.online import DecisionSet

from ._games import EXPERTS, GAMES, HOW, SQUARE, reach, regret_is_below, searched
from ._notation import GAME, REGRET, SET
from ._sets import opposite

conjecture = Statement(
    "The conjectured rate",
    REGRET + r" \le d^{5/4} \sqrt{T / \pi}",
    assuming=[*SET, *GAME, r"\eta = \sqrt{T \sqrt{d} / 2}"],
    uses="potential",
    id="rate-conjecture",
).deduce()
conjecture.note(
    "remark",
    r"The paper conjectures the rate $O(d^{5/4} \sqrt{T})$. This reading, its constant and the argument "
    "below are ours; we claim no novelty. The argument needs only the paper's inequality 3 and equation 4. "
    "Theorem 5 is the matching lower bound.",
)
conjecture.note("remark", HOW)
conjecture.note("not checked", "The rate for noise that is not Gaussian: the argument rests on equation 4.")


def tuned(X: DecisionSet, T: int) -> Real:
    return sqrt(T * sqrt(X.d) / 2)


def bound(X: DecisionSet, T: int) -> Real:
    return X.d * sqrt(sqrt(X.d) * T / pi)


@conjecture.false_variant("Half of the bound").check(GAMES, share=0.5)
@on_each(conjecture, {"cases": GAMES}, {"X": [opposite(1), opposite(8)], "T": [100, 1000]}, searched(tuned))
def regret_is_bounded(
    X: DecisionSet, T: int, losses: Real | None = None, share: Real | int = 1
) -> Comparison:
    """The exact regret"""
    return regret_is_below(share * bound(X, T), X, T, tuned(X, T), losses)


@conjecture.exhibit
def what_an_adversary_reaches() -> Figure:
    def share(X: DecisionSet, T: int) -> Real:
        return worst_regret(X, T, tuned(X, T)) / bound(X, T)

    games = [("{0, 1}", opposite(1), 1000), ("{0, 1}²", SQUARE, 60), ("two experts", EXPERTS, 1000)]
    curves = [(name, longest, partial(share, X)) for name, X, longest in games]
    return reach(curves, r"at $\eta^2 = T \sqrt{d} / 2$")
