"""Lemma 9: the Gaussian width of a decision set."""

import numpy as np
import sympy

from verify import Statement, Table, assume
from verify.math import Comparison, Real, exact, exp, log, pi, sqrt
from verify.online import DecisionSet
from verify.papers.cohen_hazan._normal import normal_integral, z
from verify.papers.cohen_hazan._smoothed import (
    GENERATED,
    LISTED_BUNDLES,
    LISTED_SETS,
    PROBES,
    SETTING,
    SMALL_BUNDLES,
    WIDTH,
    Sets,
    Smoothed,
    width_of_experts,
)
from verify.strategies import decision_sets, reals, sizes

MAXIMUM = r"\max_{x \in X} \langle x, \gamma \rangle"
EXPERTS = sizes(2, 10**6)

lemma = Statement("Lemma 9", rf"\mathbb{{E}} {MAXIMUM} \le \sqrt{{2 k \log |X|}}", assuming=SETTING)


def smoothed(X: Sets) -> Smoothed:
    """The width comes with the potential at the probes, which the other lemmas have use for."""
    return Smoothed(X, PROBES, 4)


@lemma.check(X=GENERATED["X"], examples=100)
@lemma.check(X=LISTED_SETS)
def width_is_bounded(X: Sets) -> Comparison:
    at = smoothed(X)
    return at.w[0] <= at.B[0]


@lemma.false_variant("Nine tenths of the bound").check(n=EXPERTS, share=0.9)
@lemma.check(n=EXPERTS, share=1)
def experts(n: int, share: Real) -> Comparison:
    return width_of_experts(n) <= share * sqrt(2 * log(n))


@lemma.step(
    "Jensen's inequality, then a sum for the maximum",
    rf"e^{{s w}} \le \mathbb{{E}}\, e^{{s {MAXIMUM}}} "
    r"\le \sum_x \mathbb{E}\, e^{s \langle x, \gamma \rangle}",
    assuming=[WIDTH, "s > 0"],
).check(X=decision_sets(max_dim=5, max_size=8), s=reals(0.01, 6), examples=60, polish=60)
def exponential_moment(X: DecisionSet, s: Real) -> Comparison:
    assume(X.size > 1)  # One point makes all three sides equal, and would draw the search to itself.
    # Weighting by exp(s <x, gamma>) shifts the noise by s x, so each x needs its chance to lead at -s x.
    at, rows = Smoothed(X, -s * X.vectors, 1), np.arange(X.size)
    terms = exp(s * s * X.vectors.sum(axis=1) / 2)
    moment = terms @ at.p[rows, rows]
    return (exp(s * at.w[0]) <= moment) & (moment <= terms.sum())


soft = lemma.step(
    "The soft maximum", r"w \le \frac{1}{s} \log \sum_x e^{s^2 \|x\|^2 / 2}", assuming=[WIDTH, "s > 0"]
)


@soft.check(X=GENERATED["X"], s=reals(0.01, 10), examples=30, polish=100)
@soft.check(X=LISTED_BUNDLES, s=[0.5, 1, 2])
def soft_maximum(X: Sets, s: Real) -> Comparison:
    at = smoothed(X)
    return at.w <= log(exp(exact(at.x.sum(axis=2)) * s * s / 2).sum(1)) / s


def generating_function() -> str:
    s, length = sympy.symbols("s length", positive=True)
    return f"{normal_integral(sympy.exp(s * z)).subs(s, s * length)} == exp(s^2*length^2/2)"


lemma.step(
    "The moment generating function",
    r"\mathbb{E}\, e^{s \|x\| Z} = e^{s^2 \|x\|^2 / 2}",
    assuming=r"\langle x, \gamma \rangle = \|x\| Z \text{ with } Z \sim N(0, 1)",
).prove(generating_function)
lemma.step("At most k ones", r"e^{s^2 \|x\|^2 / 2} \le e^{k s^2 / 2}").prove(
    "exp(s^2*ones/2) <= exp(k*s^2/2)", where=["s > 0", "0 <= ones <= k"]
)
best = lemma.step(
    "The best s",
    r"\inf_{s > 0} \left( \frac{L}{s} + \frac{k s}{2} \right) = \sqrt{2 k L}",
    assuming=r"L = \log |X|",
)
best.prove("L/s + k*s/2 >= sqrt(2*k*L)", where=["s > 0", "k >= 1", "L >= 0"])
best.prove("L/sqrt(2*L/k) + k*sqrt(2*L/k)/2 == sqrt(2*k*L)", where=["k >= 1", "L > 0"])
# For a single point L = 0, and the infimum is approached but not reached.
best.prove("L/s + k*s/2 < epsilon", where=["L == 0", "k >= 1", "0 < s <= epsilon/k"])


@lemma.variant(
    "Experts approach the bound",
    r"w \ge \sqrt{2 \log n} - \frac{\log (4 \pi \log n)}{2 \sqrt{2 \log n}}",
    assuming=[WIDTH, r"X \text{ is } n \ge 2 \text{ experts}"],
).check(n=EXPERTS, examples=60)
def sharp_in_the_limit(n: int) -> Comparison:
    bound = sqrt(2 * log(n))
    return width_of_experts(n) >= bound - log(4 * pi * log(n)) / (2 * bound)


@lemma.variant(
    "Four experts are the tightest small set",
    r"\frac{w}{\sqrt{2 k \log |X|}} \le \frac{\mathbb{E} \max_{i \le 4} \gamma_i}{\sqrt{2 \log 4}}",
    assuming=[WIDTH, r"d \le 4"],
).check(X=SMALL_BUNDLES)
def small_sets(X: Sets) -> Comparison:
    at = smoothed(X)
    return at.w <= at.B * share_of_bound(4)


def share_of_bound(n: int) -> Real:
    return width_of_experts(n) / sqrt(2 * log(n))


@lemma.exhibit
def how_tight() -> Table:
    rows = [[n, width_of_experts(n).value, share_of_bound(n).value] for n in (2, 4, 10, 10**3, 10**6)]
    return Table("The width of n experts", ["n", "Width", "Share of the bound"], rows)
