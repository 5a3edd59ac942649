"""Lemma 6: against a small constant lead, the regret grows with eta."""

from collections.abc import Iterator

from verify import Statement
from verify.math import Comparison, Real, exact, stack
from verify.online import LowerBoundSet
from verify.papers.cohen_hazan._adversaries import (
    BINARY_EPSILONS,
    EPSILONS,
    ETAS,
    GAUSSIAN_GAME,
    LEADS,
    MODERATE_ETAS,
    bound_1,
    gaussian_epsilon,
    lead,
    losses_1,
    mean_play,
    played,
    regret_1,
)
from verify.papers.cohen_hazan._noise import GAUSSIAN, chance
from verify.strategies import reals, sizes

BOUND = r"\min\left\{\frac{Td}{16}, \frac{d\eta\sqrt2}{32}\right\}"
EPSILON = "min(eta/(T*sqrt(2)), 1)"

lemma = Statement(
    "Lemma 6",
    r"\mathbb E[\mathrm{Regret}_1] \ge " + BOUND,
    assuming=[*GAUSSIAN_GAME, r"\epsilon = \min\{\eta/(T\sqrt2), 1\}"],
    uses=["lemma-7", "lower-bound-set"],
)
lemma.note(
    "slip",
    r"The adversary is defined for $\epsilon \in (0, 1)$, and the proof may choose 1. That is harmless.",
)
sharper = lemma.variant("Sharper: the exact regret", r"\mathbb E[\mathrm{Regret}_1] \ge 1.6 " + BOUND)
GAMES = {"d": [4, 8, 64, 4096], "T": [1, 20, 10**6], "eta": reals(1e-2, 1e8)}


@lemma.false_variant("1.62 times the bound").check(d=4, T=1000, eta=ETAS, factor="1.62", polish=25)
@sharper.check(**GAMES, factor="1.6", examples=48, polish=50)
@lemma.check(**GAMES, factor="1", examples=48, polish=50)
def regret_is_bounded(d: int, T: int, eta: Real, factor: str) -> Comparison:
    return regret_1(GAUSSIAN, d, T, eta, gaussian_epsilon(T, eta)) >= exact(factor) * bound_1(d, T, eta)


SMALL_GAMES = {"d": [4, 8, 12], "epsilon": BINARY_EPSILONS, "eta": MODERATE_ETAS, "t": sizes(1, 12)}


@lemma.step("A quarter of the coordinates is played", r"\sum_{i \le d/2} p_{t,i} = d/4").check(
    **SMALL_GAMES, examples=24, polish=0
)
def places(d: int, t: int, eta: Real, epsilon: Real) -> Comparison:
    return mean_play(losses_1(d, t - 1, epsilon), eta)[: d // 2].sum() == d // 4


@lemma.step(
    "Coordinates with equal losses are equally likely",
    r"p_{t,1} = \dots = p_{t,d/4}, \quad p_{t,d/4+1} = \dots = p_{t,d/2}",
).check(**SMALL_GAMES, examples=24, polish=0)
def symmetry(d: int, t: int, eta: Real, epsilon: Real) -> Iterator[Comparison]:
    p, delta = mean_play(losses_1(d, t - 1, epsilon), eta), lead(t, eta, epsilon)
    yield p[: d // 4] == chance(GAUSSIAN, d, -delta)
    yield p[d // 4 : d // 2] == chance(GAUSSIAN, d, delta)


@lemma.step("The two probabilities are complementary", r"p_{t,1} + p_{t,d/2} = 1").check(
    d=[4, 8, 64, 4096], delta=LEADS, examples=20, polish=0
)
def complementary(d: int, delta: Real) -> Comparison:
    return chance(GAUSSIAN, d, -delta) + chance(GAUSSIAN, d, delta) == 1


@lemma.step("A trailing coordinate grows less likely", r"p_{t+1,d/2} \le p_{t,d/2}").check(
    d=[4, 8, 256], eta=MODERATE_ETAS, epsilon=EPSILONS, examples=12, polish=0
)
def nonincreasing(d: int, eta: Real, epsilon: Real) -> Comparison:
    p = stack([chance(GAUSSIAN, d, lead(t, eta, epsilon)) for t in range(1, 6)])
    return p[1:] <= p[:-1]


@lemma.step(
    "The best loss in hindsight", r"\min_x \sum_t \langle x, \theta_t \rangle = Td(1 - \epsilon)/4"
).check(d=[4, 8, 12], T=[1, 9], epsilon=BINARY_EPSILONS)
def best_loss(d: int, T: int, epsilon: Real) -> Comparison:
    totals = LowerBoundSet(d).vectors @ losses_1(d, T, epsilon).sum(axis=0)
    return exact(totals.min()) == T * d * (1 - epsilon) / 4


identity = lemma.step(
    "The regret identity", r"\mathbb E[\mathrm{Regret}_1] = \sum_t \frac{d\epsilon}{4} p_{t,d/2}"
)
identity.step(
    "In one round",
    r"\frac{d(1-\epsilon)}{4}(1 - p) + \frac d4 p - \frac{d(1-\epsilon)}{4} = \frac{d\epsilon}{4} p",
).prove("d*(1 - epsilon)/4*(1 - p) + d/4*p - d*(1 - epsilon)/4 == d*epsilon/4*p")


@identity.check(
    d=[4, 8, 12], T=sizes(1, 40), epsilon=BINARY_EPSILONS, eta=MODERATE_ETAS, examples=24, polish=0
)
def round_by_round(d: int, T: int, eta: Real, epsilon: Real) -> Comparison:
    return played(LowerBoundSet(d), losses_1(d, T, epsilon), eta) == regret_1(GAUSSIAN, d, T, eta, epsilon)


@lemma.step(
    "The last round is the cheapest", r"\mathbb E[\mathrm{Regret}_1] \ge \frac{Td\epsilon}{4} p_{T,d/2}"
).check(d=[4, 64], T=[2, 1000], eta=ETAS, epsilon=EPSILONS, examples=24, polish=25)
def last_round(d: int, T: int, eta: Real, epsilon: Real) -> Comparison:
    last = chance(GAUSSIAN, d, lead(T, eta, epsilon))
    return regret_1(GAUSSIAN, d, T, eta, epsilon) >= T * d * epsilon / 4 * last


quarter = lemma.step(
    r"By Lemma 7 and the choice of $\epsilon$",
    r"p_{T,d/2} \ge 1/4",
    assuming=r"1 - 2 p_{T,d/2} \le \epsilon T/(\eta\sqrt2)",
)
quarter.prove("p >= 1/4", [f"(1 - p) - p <= {EPSILON}*T/(eta*sqrt(2))", "T > 0", "eta > 0"])


@quarter.step("The exact probability").check(d=[4, 8, 256], T=[2, 10**6], eta=ETAS, examples=24, polish=0)
def at_least_a_quarter(d: int, T: int, eta: Real) -> Comparison:
    return chance(GAUSSIAN, d, lead(T, eta, gaussian_epsilon(T, eta))) >= exact("1/4")


lemma.step("The bound", r"\frac{Td\epsilon}{4} \cdot \frac14 = " + BOUND).prove(
    f"T*d*{EPSILON}/4/4 == min(T*d/16, d*eta*sqrt(2)/32)", ["T > 0", "d > 0", "eta > 0"]
)
