"""Lemma 8: the regret against the alternating adversary. The printed formula needs T to be even."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import sympy

from verify import Statement, potential
from verify.math import Comparison, Real, confirming, erf, estimate, exact, sqrt
from verify.online import LowerBoundSet
from verify.papers.cohen_hazan._adversaries import (
    ETAS,
    GAUSSIAN_GAME,
    MODERATE_ETAS,
    bound_2,
    losses_2,
    mean_play,
    played,
    regret_2,
)
from verify.papers.cohen_hazan._noise import GAUSSIAN, cdf
from verify.papers.cohen_hazan._normal import normal_integral
from verify.strategies import sizes

ERF = r"\operatorname{erf}\frac{\sqrt d}{4\eta}"
SMALL = [4, 8, 12]

lemma = Statement(
    "Lemma 8",
    r"\mathbb E[\mathrm{Regret}_2] = \frac{Td}{16}" + ERF,
    assuming=[*GAUSSIAN_GAME, r"T \ge 10\sqrt d"],
    uses="lower-bound-set",
)
repair = lemma.erratum(
    "missing hypothesis",
    "$T$ must be even; for odd $T$ it is a lower bound, which is all that Theorem 5 needs.",
    repair=r"\mathbb E[\mathrm{Regret}_2] = \lfloor T/2 \rfloor \frac d8" + ERF + r" + (T \bmod 2)\frac d8",
)
lemma.note(
    "remark",
    r"The steps are stated for every $T$. The proof's totals, such as $Td/8$ for the best loss, are what "
    "they give for even $T$.",
)
even = lemma.step("The printed formula for even $T$")


def repaired(d: int, T: int, eta: Real) -> Real:
    return (T // 2 * erf(sqrt(d) / (4 * eta)) + T % 2) * d / 8


@even.check(d=SMALL, T=[2, 40], eta=MODERATE_ETAS, examples=24, polish=0)
@lemma.check(d=4, T=list(range(20, 30)), eta=MODERATE_ETAS, examples=40, polish=0)
def as_printed(d: int, T: int, eta: Real) -> Comparison:
    return played(LowerBoundSet(d), losses_2(d, T), eta) == bound_2(d, T, eta)


@repair.check(d=SMALL, T=sizes(1, 41), eta=MODERATE_ETAS, examples=36, polish=0)
def round_by_round(d: int, T: int, eta: Real) -> Comparison:
    return played(LowerBoundSet(d), losses_2(d, T), eta) == repaired(d, T, eta)


@repair.check(d=[4, 64, 4096], T=[1, 101, 10**6], eta=ETAS, examples=36, polish=0)
def by_quadrature(d: int, T: int, eta: Real) -> Comparison:
    return regret_2(GAUSSIAN, d, T, eta) == repaired(d, T, eta)


repair.step(
    "The printed formula is a lower bound for every $T$",
    r"\lfloor T/2 \rfloor \frac d8" + ERF + r" + (T \bmod 2)\frac d8 \ge \frac{Td}{16}" + ERF,
).prove(
    "n*d/8*erf(sqrt(d)/(4*eta)) + r*d/8 >= (2*n + r)*d/16*erf(sqrt(d)/(4*eta))",
    ["n >= 0", "0 <= r <= 1", "d > 0", "eta > 0"],
)


@lemma.step("In an odd round the choice is uniform and costs $d/8$").check(
    d=SMALL, t=[1, 9], eta=MODERATE_ETAS, examples=24, polish=0
)
def odd_rounds(d: int, t: int, eta: Real) -> Iterator[Comparison]:
    X, losses = LowerBoundSet(d), losses_2(d, t)
    found = potential(X, losses[:-1].sum(axis=0), eta.value, finer=confirming())
    yield estimate(found.probabilities, found.error) == exact(1) / len(X)
    yield estimate(found.gradient, found.error) @ losses[-1] == exact(d) / 8


@lemma.step(
    "The cost of an even round",
    r"\frac d4 \Pr[Z \le \sqrt{2d}/(4\eta)],"
    r" \quad Z = \sqrt{2/d}\sum_{i \in I_2}(\gamma_{i + d/4} - \gamma_i)",
).check(d=SMALL, t=[2, 10], eta=MODERATE_ETAS, examples=24, polish=0)
def even_rounds(d: int, t: int, eta: Real) -> Comparison:
    losses = losses_2(d, t)
    return (
        mean_play(losses[:-1], eta) @ exact(losses[-1]) == cdf(GAUSSIAN, d, sqrt(2 * d) / (4 * eta)) * d / 4
    )


lemma.step("$Z$ has variance 1", r"(\sqrt{2/d})^2 \cdot \frac d4 \cdot 2 = 1").prove(
    "sqrt(2/d)^2*(d/4)*2 == 1", "d > 0"
)


@cache
def probability_in_sympy() -> str:
    """P(Z <= sqrt(2d)/(4 eta)), by integrating the standard normal density."""
    s, d, eta = sympy.symbols("s d eta", positive=True)
    below = normal_integral(1, high=s)
    return f"({below.subs(s, sympy.sqrt(2 * d) / (4 * eta))})"


def probability_is_erf() -> str:
    return f"{probability_in_sympy()} == (1 + erf(sqrt(d)/(4*eta)))/2"


lemma.step(
    "The normal integral", r"\Pr[Z \le \sqrt{2d}/(4\eta)] = \tfrac12\left(1 + " + ERF + r"\right)"
).prove(probability_is_erf, ["d > 0", "eta > 0"])


@lemma.step(
    "The best loss in hindsight", r"\min_x \sum_t \langle x, \theta_t \rangle = \lfloor T/2 \rfloor d/4"
).check(d=[4, 8, 12, 16], T=range(1, 13))
def best_loss(d: int, T: int) -> Comparison:
    return exact(np.min(LowerBoundSet(d).vectors @ losses_2(d, T).sum(axis=0))) == exact(T // 2 * d) / 4


def rounds_add_up() -> str:
    """T = 2n + r: there are n + r odd rounds and n even ones."""
    regret = f"(n + r)*d/8 + n*d/4*{probability_in_sympy()} - n*d/4"
    return f"{regret} == n*d/8*erf(sqrt(d)/(4*eta)) + r*d/8"


lemma.step(
    "The rounds add up to the repaired formula",
    r"(n + r)\frac d8 + n\frac d4 \Pr[Z \le \sqrt{2d}/(4\eta)] - n\frac d4 = n\frac d8"
    + ERF
    + r" + r\frac d8",
    assuming=["T = 2n + r", r"Z \sim \mathcal N(0, 1)"],
).prove(rounds_add_up, ["d > 0", "eta > 0"])


@lemma.control(d=4, T=2, eta=MODERATE_ETAS, polish=0)
def unnormalised_erf(d: int, T: int, eta: Real) -> Comparison:
    r"""The formula with $\sqrt{2d}$ inside erf"""
    return played(LowerBoundSet(d), losses_2(d, T), eta) == erf(sqrt(2 * d) / (4 * eta)) * T * d / 16
