"""Theorem 4: the lower bound for any logconcave noise. The paper sketches its proof; the steps fill it in."""

from functools import partial

import numpy as np

from verify import Figure, Series, Statement, Table
from verify.logconcave import LAWS, Law
from verify.math import Comparison, Real, exact, expm1, maximum, minimum, sqrt
from verify.online import FTPL, LowerBoundSet
from verify.papers.cohen_hazan._adversaries import (
    ETAS,
    LEADS,
    REPAIRED_SET,
    advantage,
    fitted_exponent,
    losses_1,
    losses_2,
    minimax,
    rate,
    regret_1,
    regret_2,
    simulated_regret,
)
from verify.papers.cohen_hazan._noise import LOGCONCAVE, NAMED, every_law, peak, tail

DIMENSIONS = [4, 16, 64, 256]
LONGEST = 10**6
C = "0.007"
EPSILON = "min(eta/(4*L*T), 1)"
POSITIVE = ["T > 0", "d > 0", "eta > 0", "L > 0"]
BOUNDS = (
    r"\max\left\{\min\left\{\frac{Td}{16}, \frac{d\eta}{64L}\right\},"
    r" \frac{Td}{16}\left(1 - e^{-\sqrt{2d}/(16\eta)}\right)\right\}"
)

theorem = Statement(
    "Theorem 4",
    r"\sup_{\text{adversary}} \mathbb E[\mathrm{Regret}] \ge c\,d^{5/4}\sqrt{T/L}",
    assuming=[
        LOGCONCAVE,
        r"\mathrm{TV}(P, Q) \le L\|\mu_P - \mu_Q\|_1",
        r"T \ge \sqrt d/L",
        REPAIRED_SET,
        rf"c = {C} \text{{ (our reading)}}",
    ],
    uses=["lemma-6", "lemma-11", "logconcave-tails", "lower-bound-set"],
)
theorem.note(
    "gap",
    r"The paper sketches the proof and gives no $\epsilon$ and no $c$. The steps are our completion, with "
    r"$\epsilon = \min\{\eta/(4LT), 1\}$. Checks use the smallest $L$ that the law and $T$ allow, for the "
    "strongest bound.",
)
theorem.note(
    "not checked", r"As in Theorem 5, an $\eta$ that changes with time, or a $d$ not divisible by 4."
)


def regrets(law: Law, d: int, T: int, eta: Real) -> tuple[Real, Real]:
    return regret_1(law, d, T, eta, minimum(eta / (4 * peak(law) * T), 1)), regret_2(law, d, T, eta)


def at_the_best_eta(law: Law, d: int, T: int) -> Real:
    return minimax(partial(regrets, law, d, T), d, T)


def shortest_game(law: Law, d: int) -> int:
    return int((sqrt(d) / peak(law)).value) + 1


@theorem.check(law=NAMED, d=DIMENSIONS, game=["shortest", "longest"])
def for_every_eta(law: Law, d: int, game: str) -> Comparison:
    T = shortest_game(law, d) if game == "shortest" else LONGEST
    return at_the_best_eta(law, d, T) >= exact(C) * rate(d, T) / sqrt(peak(law))


@every_law(theorem, d=[4], T=[2, 8, 1000], eta=ETAS, examples=36)
def at_searched_eta(law: Law, d: int, T: int, eta: Real) -> Comparison:
    L = maximum(peak(law), sqrt(d) / T)  # a larger L meets the hypothesis on TV too, and admits shorter games
    return maximum(*regrets(law, d, T, eta)) >= exact(C) * rate(d, T) / sqrt(L)


def exchange_distance(law: Law, delta: Real) -> Real:
    """TV(P, Q). By logconcavity, the best test asks which of the two exchanged coordinates is larger."""
    return 1 - 2 * tail(law, 4, delta / sqrt(2))


@every_law(
    theorem.step(
        "Lemma 7 without Pinsker",
        r"p_{T,1} - p_{T,d/2} \le \mathrm{TV}(P, Q) \le 2L\delta \le 2L\epsilon T/\eta",
    ),
    d=[4, 16],
    delta=LEADS,
)
def difference_is_bounded(law: Law, d: int, delta: Real) -> Comparison:
    distance = exchange_distance(law, delta)
    return (advantage(law, d, delta) <= distance) & (distance <= 2 * peak(law) * delta)


theorem.step(
    r"The choice of $\epsilon$", r"p_{T,d/2} \ge 1/4", assuming=r"1 - 2 p_{T,d/2} \le 2L\epsilon T/\eta"
).prove("p >= 1/4", [f"(1 - p) - p <= 2*L*{EPSILON}*T/eta", "T > 0", "eta > 0", "L > 0"])
first = theorem.step("The first adversary", r"\mathbb E[\mathrm{Regret}_1] \ge \min\{Td/16,\ d\eta/(64L)\}")
first.step("The algebra", r"\frac{Td\epsilon}{4} \cdot \frac14 = \min\{Td/16,\ d\eta/(64L)\}").prove(
    f"T*d*{EPSILON}/4/4 == min(T*d/16, d*eta/(64*L))", POSITIVE
)


@first.check(law=NAMED, d=[4, 256], T=[1, LONGEST], eta=ETAS, examples=96, polish=0)
def first_adversary(law: Law, d: int, T: int, eta: Real) -> Comparison:
    return regrets(law, d, T, eta)[0] >= minimum(exact(T * d) / 16, d * eta / (64 * peak(law)))


theorem.step("The chord that replaces erf's", r"1 - e^{-x} \ge (1 - e^{-1})\min\{x, 1\}").prove(
    "1 - exp(-x) >= (1 - exp(-1))*min(x, 1)", "x >= 0"
)
WORST = "max(min(T*d/16, d*eta/(64*L)), T*d/16*(1 - exp(-sqrt(2*d)/(16*eta))))"
LONG = [*POSITIVE, "T >= sqrt(d)/L"]
theorem.step("Lemma 11's counterpart", BOUNDS + rf" \ge {C}\,d^{{5/4}}\sqrt{{T/L}}").prove(
    f"{WORST} >= {C}*d^(5/4)*sqrt(T/L)", LONG
)
sharp = theorem.variant("Sharp, for this route", BOUNDS + r" \ge 0.00894\,d^{5/4}\sqrt{T/L}")
sharp.prove(f"{WORST} >= 0.00894*d^(5/4)*sqrt(T/L)", LONG)
scaling = sharp.step(r"Dividing by $Td$ leaves two variables, $s = TL/\sqrt d$ and $u = \eta/\sqrt d$")
for identity in [
    "d*eta/(64*L)/(T*d) == u/(64*s)",
    "sqrt(2*d)/eta == sqrt(2)/u",
    "d^(5/4)*sqrt(T/L)/(T*d) == 1/sqrt(s)",
]:
    scaling.prove(identity, [*POSITIVE, "s == T*L/sqrt(d)", "u == eta/sqrt(d)"])
sharp.step("The best constant at $d = T = L = 1$").sharpen(
    "max(min(1/16, eta/64), (1 - exp(-sqrt(2)/(16*eta)))/16) >= c", "c", "eta > 0"
)


@theorem.step("Both exact regrets agree with simulated play").sample(
    noise=["laplace", "uniform", "exponential", "gumbel"], adversary=[1, 2], d=8, T=4, eta=2
)
def simulated(noise: str, adversary: int, d: int, T: int, eta: int) -> Comparison:
    law, scale, epsilon = LAWS[noise], exact(eta), exact(1)
    losses = losses_1(d, T, epsilon) if adversary == 1 else losses_2(d, T)
    regret = regret_1(law, d, T, scale, epsilon) if adversary == 1 else regret_2(law, d, T, scale)
    learner = FTPL(LowerBoundSet(d), eta, noise=law)
    return simulated_regret(learner, losses, (-T * d / 8, T * d / 4), 10_000) == regret


@theorem.control(law=NAMED, d=4, T=LONGEST)
def ten_times_the_constant(law: Law, d: int, T: int) -> Comparison:
    """These adversaries force ten times the constant"""
    return at_the_best_eta(law, d, T) >= 10 * exact(C) * rate(d, T) / sqrt(peak(law))


def route_constant() -> Real:
    """The infimum over eta of the two bounds at T = sqrt(d)/L, where d and L drop out."""
    return minimax(lambda eta: (minimum(1, eta / 4) / 16, -expm1(-sqrt(2) / (16 * eta)) / 16), 1, 1)


@theorem.exhibit
def every_named_law() -> list[Figure | Table]:
    found = np.array([[at_the_best_eta(law, d, LONGEST).value for d in DIMENSIONS] for law in NAMED])
    scaled = [
        row / np.array([(rate(d, LONGEST) / sqrt(peak(law))).value for d in DIMENSIONS])
        for law, row in zip(NAMED, found, strict=True)
    ]
    figure = Figure(
        f"Exact regret at the best η and T = {LONGEST:,}, in units of d^(5/4) √(T/L)",
        [
            *(Series(law.name, DIMENSIONS, row, "marked") for law, row in zip(NAMED, scaled, strict=True)),
            Series(f"the bound, c = {C}", DIMENSIONS, [float(C)] * len(DIMENSIONS), "dashed"),
        ],
        "dimension d",
        "regret / (d^(5/4) √(T/L))",
        log_x=True,
    )
    table = Table(
        "The same regrets, unscaled",
        ["Noise", "L", *(f"d = {d}" for d in DIMENSIONS), "Fitted exponent of d"],
        [
            [law.name, peak(law).value, *row, f"{fitted_exponent(DIMENSIONS, row):.4f}"]
            for law, row in zip(NAMED, found, strict=True)
        ],
        rf"At $T = \sqrt d/L$ the two bounds of the proof give $c = {route_constant():.8f}$.",
    )
    return [figure, table]
