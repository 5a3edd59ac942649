"""Theorem 5: Gaussian FTPL has regret of order d^(5/4) sqrt(T) on the lower-bound set, whatever eta is."""

from collections.abc import Iterator
from functools import partial
from math import isqrt

import numpy as np

from verify import Figure, Series, Statement, Table, assume
from verify.math import (
    Comparison,
    Real,
    exact,
    log,
    loggamma,
    maximum,
    minimum,
    pi,
    sqrt,
)
from verify.online import LowerBoundSet
from verify.papers.cohen_hazan._adversaries import (
    ETAS,
    GAUSSIAN_GAME,
    MODERATE_ETAS,
    PRINTED,
    REPAIRED,
    WORSE,
    bound_1,
    bound_2,
    fitted_exponent,
    gaussian_regrets,
    minimax,
    rate,
    regret_1,
    regret_2,
    target,
)
from verify.papers.cohen_hazan._noise import GAUSSIAN
from verify.papers.cohen_hazan._regret import regret

DIMENSIONS = [4, 16, 64, 256, 1024, 4096]
LONGEST = 10**6
# For each d: the shortest game that the theorem covers, one of odd length, and the longest.
GAMES = [{"d": d, "T": T} for d in DIMENSIONS for T in (10 * isqrt(d), 10**4 + 1, LONGEST)]
C = "0.02"

theorem = Statement(
    "Theorem 5",
    r"\sup_{\text{adversary}} \mathbb E[\mathrm{Regret}] \ge c\,d^{5/4}\sqrt T",
    assuming=[
        *GAUSSIAN_GAME,
        r"T \ge 10\sqrt d",
        rf"c = {C} \text{{ (our reading)}}",
    ],
    uses=["lemma-6", "lemma-8", "lemma-11", "lower-bound-set"],
)
theorem.note(
    "not checked",
    r"The proof, and so these checks, take $\eta$ to be constant in time and $d$ to be a multiple of 4. "
    "The theorem's wording does not say so.",
)
sharper = theorem.variant("Sharper: with the sharp form of Lemma 11", r"c = 0.0278")


def at_the_best_eta(d: int, T: int) -> Real:
    """The larger of the two exact regrets, minimised over all eta > 0."""
    return minimax(partial(gaussian_regrets, d, T), d, T)


@sharper.check(GAMES, c="0.0278")
@theorem.check(GAMES, c=C)
def for_every_eta(d: int, T: int, c: str) -> Comparison:
    return at_the_best_eta(d, T) >= exact(c) * rate(d, T)


@theorem.check(d=[4, 8, 12, 100], T=[35, 1000], eta=ETAS, examples=32, polish=50)
def at_searched_eta(d: int, T: int, eta: Real) -> Comparison:
    assume(T * T >= 100 * d)
    return maximum(*gaussian_regrets(d, T, eta)) >= exact(C) * rate(d, T)


@theorem.step(
    r"The worst adversary with 0/1 losses does at least as well as these two, at $\epsilon = 1$"
).check(d=4, T=[1, 6], eta=MODERATE_ETAS, examples=8, polish=0)
def supremum(d: int, T: int, eta: Real) -> Comparison:
    ours = maximum(regret_1(GAUSSIAN, d, T, eta, exact(1)), regret_2(GAUSSIAN, d, T, eta))
    return regret(LowerBoundSet(d), T, eta) >= ours


@theorem.step("The exact regrets are at least the bounds of Lemmas 6 and 8").check(
    d=[4, 64], T=[81, 10**6], eta=ETAS, examples=24, polish=0
)
def the_two_lemmas(d: int, T: int, eta: Real) -> Iterator[Comparison]:
    first, second = gaussian_regrets(d, T, eta)
    yield first >= bound_1(d, T, eta)
    yield second >= bound_2(d, T, eta)


@theorem.step(
    r"The first regret grows with $\eta$ and the second falls, so the best $\eta$ is where they cross"
).check(d=[4, 64], T=[81, 10**6], eta=ETAS, examples=24, polish=0)
def opposed(d: int, T: int, eta: Real) -> Comparison:
    (first, second), (first_later, second_later) = (gaussian_regrets(d, T, x) for x in (eta, 1.01 * eta))
    return (first <= first_later) & (second >= second_later)


display = theorem.step("The display in the proof", WORSE + r" \ge \min\{0.02\,Td,\ 0.05\,d^{5/4}\sqrt T\}")
mended = display.erratum(
    "error",
    "The display takes over Lemma 11's transposed constants, and fails even for the exact regrets.",
    repair=WORSE + r" \ge \min\{0.05\,Td,\ 0.02\,d^{5/4}\sqrt T\}",
)


@display.check(d=4, T=20, eta=[k / 2 for k in range(1, 17)])
def display_as_printed(d: int, T: int, eta: Real) -> Comparison:
    return maximum(*gaussian_regrets(d, T, eta)) >= target(d, T, PRINTED)


@mended.check(d=[4, 64, 4096], T=[2, 20, 1000])
def display_repaired(d: int, T: int) -> Comparison:
    return at_the_best_eta(d, T) >= target(d, T, REPAIRED)


theorem.step(
    "In a long game the second term is the smaller",
    r"\min\{0.05\,Td,\ 0.02\,d^{5/4}\sqrt T\} = 0.02\,d^{5/4}\sqrt T",
    assuming=r"T \ge 10\sqrt d",
).prove("min(0.05*T*d, 0.02*d^(5/4)*sqrt(T)) == 0.02*d^(5/4)*sqrt(T)", ["d > 0", "T >= 10*sqrt(d)"])


def upper_bounds(d: int, T: int) -> tuple[Real, Real]:
    """Theorem 1's, and the one that holds on every set (see rate_conjecture)."""
    log_size = log(2) + loggamma(d // 2 + 1) - 2 * loggamma(d // 4 + 1)
    return d * sqrt(2 * T * log_size), rate(d, T) / sqrt(pi)


@theorem.variant(
    "These regrets stay below both upper bounds",
    r"\inf_\eta " + WORSE + r" \le \min\{2k\sqrt{2T\log|\mathcal X|},\ d^{5/4}\sqrt{T/\pi}\}",
).check(d=DIMENSIONS, T=LONGEST)
def below_the_upper_bounds(d: int, T: int) -> Comparison:
    return at_the_best_eta(d, T) <= minimum(*upper_bounds(d, T))


@theorem.control(d=DIMENSIONS, T=LONGEST)
def three_halves(d: int, T: int) -> Comparison:
    """These adversaries force $0.02 d^{3/2} \\sqrt T$"""
    return at_the_best_eta(d, T) >= exact(C) * d * sqrt(d * T)


@theorem.exhibit
def regret_against_d() -> list[Figure | Table]:
    horizons = [10**3, 10**4, LONGEST]
    regrets = np.array([[at_the_best_eta(d, T).value for d in DIMENSIONS] for T in horizons])
    exponents = [fitted_exponent(DIMENSIONS, row) for row in regrets]
    rates = np.array([[rate(d, T).value for d in DIMENSIONS] for T in horizons])
    first, second = np.array([[bound.value for bound in upper_bounds(d, LONGEST)] for d in DIMENSIONS]).T
    figure = Figure(
        f"Exact regret against the worse adversary, at the best η and T = {LONGEST:,}",
        [
            Series(f"exact regret: fitted exponent {exponents[-1]:.3f}", DIMENSIONS, regrets[-1], "marked"),
            Series(f"lower bound: {C} d^(5/4) √T", DIMENSIONS, float(C) * rates[-1], "dashed"),
            Series("upper bound: Theorem 1", DIMENSIONS, first, "dashed"),
            Series("upper bound, ours: d^(5/4) √(T/π)", DIMENSIONS, second, "dashed"),
        ],
        "dimension d",
        "expected regret",
        log_x=True,
        log_y=True,
    )
    table = Table(
        r"The same regret divided by $d^{5/4}\sqrt T$",
        ["T", *(f"d = {d:,}" for d in DIMENSIONS), "Fitted exponent of d"],
        [
            [T, *row, f"{slope:.4f}"]
            for T, row, slope in zip(horizons, regrets / rates, exponents, strict=True)
        ],
    )
    return [figure, table]
