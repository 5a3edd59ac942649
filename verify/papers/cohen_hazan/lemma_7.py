"""Lemma 7: a small lead barely tilts the learner's choice."""

from collections.abc import Iterator

import numpy as np
import sympy

from verify import Statement
from verify.gaussian import k_set_potential
from verify.math import Comparison, Real, confirming, erf, estimate, exact, pi, sqrt
from verify.papers.cohen_hazan._adversaries import (
    BINARY_EPSILONS,
    EPSILONS,
    ETAS,
    GAUSSIAN_GAME,
    LEADS,
    MODERATE_ETAS,
    advantage,
    lead,
    losses_1,
    mean_play,
)
from verify.papers.cohen_hazan._noise import GAUSSIAN, chance, distance, mean
from verify.papers.cohen_hazan._normal import normal_integral, z
from verify.strategies import reals

lemma = Statement(
    "Lemma 7",
    r"p_{T,1} - p_{T,d/2} \le \frac{\epsilon T}{\eta\sqrt2}",
    assuming=[*GAUSSIAN_GAME, r"0 < \epsilon \le 1"],
    uses="lower-bound-set",
)
lemma.note(
    "slip",
    r"The proof takes the lead in round $T$ to be $\epsilon T$. It is $\epsilon (T - 1)$, which only helps. "
    r"The steps write $\delta$ for the lead over $\eta$.",
)


@lemma.check(
    d=[4, 8, 64, 4096], T=[2, 10**6], eta=reals(1e-2, 1e8), epsilon=EPSILONS, examples=40, polish=100
)
def difference_is_bounded(d: int, T: int, eta: Real, epsilon: Real) -> Comparison:
    return advantage(GAUSSIAN, d, lead(T, eta, epsilon)) <= epsilon * T / (eta * sqrt(2))


@lemma.step(
    "The learner plays the smallest quarter of a Gaussian sample",
    r"p_{T,i} = P(i \text{ is among the } d/4 \text{ smallest}), \quad \delta = \epsilon (T - 1)/\eta",
).check(d=[4, 8], T=[1, 7], epsilon=BINARY_EPSILONS, eta=MODERATE_ETAS, examples=32, polish=0)
def order_statistics_match_play(d: int, T: int, eta: Real, epsilon: Real) -> Iterator[Comparison]:
    p, delta = mean_play(losses_1(d, T - 1, epsilon), eta), lead(T, eta, epsilon)
    yield p[0] == chance(GAUSSIAN, d, -delta)
    yield p[d // 2 - 1] == chance(GAUSSIAN, d, delta)


@lemma.step("Exchanging two coordinates", r"p_{T,1} = q_{d/2}").check(
    d=[4, 12, 64], delta=LEADS, examples=18, polish=0
)
def exchange(d: int, delta: Real) -> Comparison:
    mu_Q = np.repeat([-delta.value, 0], d // 4)
    mu_Q[[0, -1]] = mu_Q[[-1, 0]]
    q = k_set_potential(d // 4, mu_Q, finer=confirming())
    return chance(GAUSSIAN, d, -delta) == estimate(q.gradient[-1], q.error)


def total_variation(delta: Real) -> Real:
    """Gaussian noise has no preferred direction, so only the distance between mu_P and mu_Q matters."""
    return distance(GAUSSIAN, delta * sqrt(2))


@lemma.step("One event differs by at most TV", r"q_{d/2} - p_{T,d/2} \le \mathrm{TV}(Q, P)").check(
    d=[4, 8, 256], delta=LEADS, examples=24, polish=25
)
def at_most_total_variation(d: int, delta: Real) -> Comparison:
    return advantage(GAUSSIAN, d, delta) <= total_variation(delta)


def divergence_in_sympy() -> str:
    """The two exchanged coordinates are shifted by delta and -delta, and the others not at all."""
    delta = sympy.Symbol("delta", real=True)
    log_ratio = sympy.Poly((z - delta) ** 2 / 2 - z**2 / 2, z)
    each = sympy.Add(*(c * normal_integral(z**k) for (k,), c in log_ratio.terms()))
    return f"({each}) + ({each.subs(delta, -delta)}) == delta^2"


lemma.step(
    "The divergence",
    r"\mathrm{KL}(P \| Q) = \delta^2",
    assuming=r"\text{KL is the sum of the independent coordinates' divergences}",
).prove(divergence_in_sympy)
pinsker = lemma.step(
    "Pinsker's inequality, with this pair's TV and KL", r"\operatorname{erf}(\delta/2) \le \sqrt{\delta^2/2}"
)
pinsker.prove("erf(delta/2) <= sqrt(delta^2/2)", "delta >= 0")


@lemma.step(
    "TV and KL again, by quadrature",
    r"\mathrm{TV}(Q, P) = \operatorname{erf}(\delta/2), \quad \mathrm{KL} = \delta^2",
).check(delta=reals(0.05, 10), examples=20, polish=0)
def by_quadrature(delta: Real) -> Iterator[Comparison]:
    def divergence(shift: float) -> Real:
        return mean(GAUSSIAN, lambda x: GAUSSIAN.log_density(x) - GAUSSIAN.log_density(x - shift))

    yield total_variation(delta) == erf(delta / 2)
    yield divergence(delta.value) + divergence(-delta.value) == delta**2


lemma.step("The bound", r"\sqrt{\delta^2/2} \le \epsilon T/(\eta\sqrt2)").prove(
    "sqrt((epsilon*(T - 1)/eta)^2/2) <= epsilon*T/(eta*sqrt(2))", ["epsilon > 0", "T >= 1", "eta > 0"]
)

sharper = lemma.variant(
    "Sharper: the exact TV in place of Pinsker", r"p_{T,1} - p_{T,d/2} \le \delta/\sqrt\pi"
)
sharper.step("The slope of erf", r"\operatorname{erf}(\delta/2) \le \delta/\sqrt\pi").prove(
    "erf(delta/2) <= delta/sqrt(pi)", "delta >= 0"
)


@lemma.false_variant("The sharper bound, less 1%").check(d=4, delta=LEADS, share="0.99", polish=25)
@sharper.check(d=[4, 8, 256], delta=LEADS, share="1", examples=24, polish=25)
def sharp_slope(d: int, delta: Real, share: str) -> Comparison:
    return advantage(GAUSSIAN, d, delta) <= exact(share) * delta / sqrt(pi)


@lemma.control(d=4, T=5, eta=ETAS, epsilon=1.0, polish=25)
def half_the_bound(d: int, T: int, eta: Real, epsilon: Real) -> Comparison:
    """Half the bound"""
    return advantage(GAUSSIAN, d, lead(T, eta, epsilon)) <= epsilon * T / (2 * eta * sqrt(2))
