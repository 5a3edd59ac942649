"""Why the update without a step size never learns, and why the start matters."""

from fractions import Fraction

from verify.math import Comparison, Real, exact
from verify.online.bandit import FKM, Polytope
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._bodies import POLYTOPES, inside
from verify.papers.bandit_notes._runs import games, run
from verify.papers.bandit_notes.algorithm_1 import algorithm

INTERVAL = [r"K = [-1, 1]", r"f_t(x) = x", r"x_1 = 0"]
linear = algorithm.step(
    "The printed update never learns",
    r"\mathbb{E}\,\mathrm{Regret} = T - 1 + \delta",
    assuming=[*INTERVAL, r"\delta \le 1/4", r"T \ge 2"],
)


@linear.check(T=[2, 3, 10, 200], delta=[Fraction(1, 4), Fraction(1, 7), Fraction(1, 1000)])
def by_its_markov_chain(T: int, delta: Fraction) -> Comparison:
    return exact(_printed.fkm_regret(T, delta)) == T - 1 + exact(delta)


linear.step(
    r"From either end of $K_\delta$, a fair coin chooses the next end",
    r"x - \frac{x + \delta}{\delta} = x - 1 - \frac{x}{\delta} \text{ and }"
    r" x + \frac{x - \delta}{\delta} = x - 1 + \frac{x}{\delta} \text{ and }"
    r" x - 1 - \frac{|x|}{\delta} \le \delta - 1 \text{ and } x - 1 + \frac{|x|}{\delta} \ge 1 - \delta",
    assuming=[r"x = 1 - \delta \text{ or } x = \delta - 1", r"0 < \delta \le 1/4"],
).decide(inherit=False)
linear.step(
    r"A larger $\delta$ loses $T/4$ by keeping away from the best point",
    r"\frac{(x + \delta) + (x - \delta)}{2} + 1 \ge \frac14",
    assuming=[r"\delta \ge 1/4", r"x \ge \delta - 1"],
).decide(inherit=False)
linear.step(
    "No constant covers a linear regret", r"T/4 > c\, T^{3/4}", assuming=["T > 0", "T^{1/4} > 4c > 0"]
).decide(inherit=False)

start = algorithm.step("Line 2: any start will do", r"y_1 \in K \text{ for every } x_1 \in K")


@start.check(x_1=1.0, delta=0.25, u=1)
def from_the_end_of_the_interval(x_1: Real, delta: Real, u: int) -> Comparison:
    return abs(x_1 + delta * u) <= 1


feasible = start.erratum(
    "loose phrase",
    r"The start must lie in $K_\delta$: from the boundary of $K$ the first play can leave it.",
    repair=r"y_t \in K \text{ for every } t, \text{ if } x_1 \in K_\delta",
)


@feasible.check(games(POLYTOPES, 100), examples=25)
def every_play_is_feasible(K: Polytope, w: Real, seed: int) -> Comparison:
    # A long step presses the learner against the boundary at once.
    return inside(K, run(FKM(K, K.outradius * K.inradius, delta=K.inradius / 4, seed=seed), w).y)
