"""The proof of Theorem 4, along the lines of Lemmas 6, 7 and 11."""

from verify.engines import on_each, simulated_regret
from verify.logconcave import LAWS, Law
from verify.math import Comparison, Real, exact, minimum, sqrt
from verify.online import FTPL, LowerBoundSet

from ._adversaries import ETAS, LEADS, advantage, losses_1, losses_2, regret_1, regret_2
from ._noise import EVERY_LAW, NAMED, chance, peak, tail
from ._notation import TAIL_BOUND
from .theorem_4 import LONG, LONGEST, RATE, C, regrets, theorem

FIRST = r"\min\left\{\frac{Td}{16}, \frac{d\eta}{64L}\right\}"
LEFT, SCALARS = rf"\max\left\{{{FIRST}, \; {TAIL_BOUND}\right\}}", [r"T, d, \eta, L > 0", LONG]

both = theorem.step("By both adversaries", r"\max\{R_1, R_2\} \ge " + LEFT).deduce()
first = both.step("The first adversary", r"R_1 \ge " + FIRST).deduce()
tilt = first.step("Lemma 7 without Pinsker", r"p_{T,1} - p_{T,2m} \le \frac{2 L \epsilon T}{\eta}")


@on_each(tilt, *EVERY_LAW, d=[4, 16], delta=LEADS)
def difference_is_bounded(law: Law, d: int, delta: Real) -> Comparison:
    # By logconcavity, the best test between P and Q asks which of the two exchanged coordinates is larger.
    distance = 1 - 2 * tail(law, 4, delta / sqrt(2))
    return (advantage(law, d, delta) <= distance) & (distance <= 2 * peak(law) * delta)


@first.step(
    "As in Lemma 6", r"p_{T,1} + p_{T,2m} = 1 \text{ and } R_1 \ge \frac{Td\epsilon}{4} p_{T,2m}"
).check(law=NAMED, d=[4, 16], T=20, delta=LEADS, examples=48, polish=0)
def last_round(law: Law, d: int, T: int, delta: Real) -> Comparison:
    last, suffered = chance(law, d, delta), regret_1(law, d, T, (T - 1) / delta, exact(1))
    return (chance(law, d, -delta) + last == 1) & (suffered >= T * d * last / 4)


@first.check(law=NAMED, d=[4, 256], T=[1, LONGEST], eta=ETAS, examples=96, polish=0)
def first_adversary(law: Law, d: int, T: int, eta: Real) -> Comparison:
    return regrets(law, d, T, eta)[0] >= minimum(exact(T * d) / 16, d * eta / (64 * peak(law)))


counterpart = theorem.step("Lemma 11's counterpart", rf"{LEFT} \ge {C} \, {RATE}", assuming=SCALARS)
counterpart.decide(inherit=False)
counterpart.step(
    "The chord that replaces that of erf", r"1 - e^{-x} \ge (1 - e^{-1}) \min\{x, 1\}", assuming=r"x \ge 0"
).decide(inherit=False)


@theorem.variant("Both exact regrets agree with simulated play").sample(
    noise=["laplace", "uniform", "exponential", "gumbel"], adversary=[1, 2], d=8, T=4, eta=2
)
def simulated(noise: str, adversary: int, d: int, T: int, eta: int) -> Comparison:
    law, scale = LAWS[noise], exact(eta)
    losses = losses_1(d, T, 1) if adversary == 1 else losses_2(d, T)
    regret = regret_1(law, d, T, scale, exact(1)) if adversary == 1 else regret_2(law, d, T, scale)
    learner = FTPL(LowerBoundSet(d), eta, noise=law)
    return simulated_regret(learner, losses, within=(-T * d / 8, T * d / 4), samples=10_000) == regret
