"""Theorem 5: Gaussian FTPL has regret of order d^(5/4) sqrt(T) on the lower-bound set, whatever eta is."""

from functools import partial
from math import isqrt

from verify import Statement, assume
from verify.math import Comparison, Real, exact, maximum, sqrt

from ._adversaries import ETAS, gaussian_regrets
from ._bounds import minimax, rate
from ._notation import CHANCES, EPSILON, GAUSSIAN_PLAY, LONG, RATE, REGRETS, SUPREMUM

DIMENSIONS, LONGEST, C = [4, 16, 64, 256, 1024, 4096], 10**6, "0.02"
# For each d: the shortest game that the theorem covers, one of odd length, and the longest.
GAMES = [{"d": d, "T": T} for d in DIMENSIONS for T in (10 * isqrt(d), 10**4 + 1, LONGEST)]

theorem = Statement(
    "Theorem 5",
    rf"R^* \ge {C} \, {RATE}",
    assuming=[*GAUSSIAN_PLAY, LONG, REGRETS, SUPREMUM, CHANCES, EPSILON],
    uses=["lemma-6", "lemma-8", "lemma-11", "lower-bound-set"],
).deduce()
theorem.note("remark", f"The paper claims some constant $c > 0$. Lemma 11, as repaired, gives {C}.")
theorem.note("gap", r"The proof, and so these checks, take $\eta$ to be constant in time.")


def at_the_best_eta(d: int, T: int) -> Real:
    """The larger of the two exact regrets, minimised over all eta > 0."""
    return minimax(partial(gaussian_regrets, d, T), d, T)


@theorem.variant("With the sharp form of Lemma 11", rf"R^* \ge 0.0278 \, {RATE}").check(GAMES, c="0.0278")
@theorem.check(GAMES, c=C)
def for_every_eta(d: int, T: int, c: str) -> Comparison:
    r"""At the $\eta$ that is best for the learner"""
    return at_the_best_eta(d, T) >= exact(c) * rate(d, T)


@theorem.check(d=[4, 8, 12, 100], T=[35, 1000], eta=ETAS, examples=32, polish=50)
def at_searched_eta(d: int, T: int, eta: Real) -> Comparison:
    r"""At any $\eta$"""
    assume(T * T >= 100 * d)
    return maximum(*gaussian_regrets(d, T, eta)) >= exact(C) * rate(d, T)


@theorem.control(d=DIMENSIONS, T=LONGEST)
def three_halves(d: int, T: int) -> Comparison:
    """These adversaries force $0.02 d^{3/2} \\sqrt T$"""
    return at_the_best_eta(d, T) >= exact(C) * d * sqrt(d * T)
