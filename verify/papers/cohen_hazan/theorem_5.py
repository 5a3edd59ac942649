"""Theorem 5: Gaussian FTPL has regret of order d^(5/4) sqrt(T) on the lower-bound set, whatever eta is."""

from functools import partial
from math import isqrt

from verify import Statement, assume
from verify.engines import worst_regret
from verify.math import Comparison, Real, exact, maximum, sqrt
from verify.online import LowerBoundSet
from verify.papers.cohen_hazan._adversaries import ETAS, MODERATE_ETAS, gaussian_regrets, regret_1, regret_2
from verify.papers.cohen_hazan._bounds import minimax, rate, target
from verify.papers.cohen_hazan._noise import GAUSSIAN
from verify.papers.cohen_hazan._notation import (
    CHANCES,
    EPSILON,
    GAUSSIAN_PLAY,
    LONG,
    PRINTED,
    RATE,
    REGRETS,
    REPAIRED,
    smaller_of,
)

DIMENSIONS, LONGEST, C = [4, 16, 64, 256, 1024, 4096], 10**6, "0.02"
# For each d: the shortest game that the theorem covers, one of odd length, and the longest.
GAMES = [{"d": d, "T": T} for d in DIMENSIONS for T in (10 * isqrt(d), 10**4 + 1, LONGEST)]

theorem = Statement(
    "Theorem 5",
    rf"R^* \ge {C} \, {RATE}",
    assuming=[*GAUSSIAN_PLAY, LONG, REGRETS, CHANCES, EPSILON, r"n = \lfloor T/2 \rfloor", "r = T - 2n"],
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
    assume(T * T >= 100 * d)
    return maximum(*gaussian_regrets(d, T, eta)) >= exact(C) * rate(d, T)


@theorem.step("The supremum covers both adversaries", r"R^* \ge \max\{R_1, R_2\}").check(
    d=4, T=[1, 6], eta=MODERATE_ETAS, examples=8, polish=0
)
def supremum(d: int, T: int, eta: Real) -> Comparison:
    r"""Against the worst 0/1 losses, at $\epsilon = 1$"""
    ours = maximum(regret_1(GAUSSIAN, d, T, eta, exact(1)), regret_2(GAUSSIAN, d, T, eta))
    return worst_regret(LowerBoundSet(d), T, eta) >= ours


display = theorem.step("The display in the proof", r"\max\{R_1, R_2\} \ge " + smaller_of(PRINTED))
mended = display.erratum(
    "wrong constant",
    "The display takes over Lemma 11's transposed constants, and fails even for the exact regrets.",
    repair=r"\max\{R_1, R_2\} \ge " + smaller_of(REPAIRED),
).deduce()


@display.check(d=4, T=20, eta=[k / 2 for k in range(1, 17)])
def display_as_printed(d: int, T: int, eta: Real) -> Comparison:
    return maximum(*gaussian_regrets(d, T, eta)) >= target(d, T, PRINTED)


@mended.check(d=[4, 64, 4096], T=[2, 20, 1000])
def display_repaired(d: int, T: int) -> Comparison:
    return at_the_best_eta(d, T) >= target(d, T, REPAIRED)


@theorem.control(d=DIMENSIONS, T=LONGEST)
def three_halves(d: int, T: int) -> Comparison:
    """These adversaries force $0.02 d^{3/2} \\sqrt T$"""
    return at_the_best_eta(d, T) >= exact(C) * d * sqrt(d * T)
