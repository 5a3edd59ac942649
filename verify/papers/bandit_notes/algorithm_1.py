"""Algorithm 1, FKM: the printed update, and the one that works."""

from collections.abc import Iterator
from fractions import Fraction

from verify import Statement
from verify.math import Comparison, Real, exact, maximum, norm
from verify.online.bandit import FKM, Ball, Polytope
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._bodies import POLYTOPES, inside
from verify.papers.bandit_notes._runs import (
    expected_regret,
    first_axis,
    first_round,
    fkm_bound,
    fresh_seed,
    games,
    run,
)

INTERVAL = [r"K = [-1, 1]", r"f_t(x) = x", r"x_1 = 0"]
algorithm = Statement(
    "Algorithm 1",
    r"x_{t+1} = \Pi_{K_\delta}[x_t - \tilde\nabla_t] \text{ gives } \mathbb{E}\,\mathrm{Regret} = O(T^{3/4})",
    assuming=[
        r"y_t = x_t + \delta u_t",
        r"\tilde\nabla_t = \frac{n}{\delta} f_t(y_t)\, u_t",
        r"O(\cdot) \text{ read with the constant of Theorem 1.1}",
    ],
    uses=["smoothing", "lemma-1.2"],
)
algorithm.note(
    "remark",
    r"The witness is $K = [-1, 1]$ with $f_t(x) = x$. It refutes our constant; the steps show that the "
    r"regret is linear in $T$, so that no other constant or $\delta$ would do.",
)


@algorithm.check(T=100, delta=Fraction(1, 4))
def printed_update_on_the_interval(T: int, delta: Fraction) -> Comparison:
    return exact(_printed.fkm_regret(T, delta)) <= fkm_bound(1, T)


linear = algorithm.step(
    "The printed update never learns",
    r"\mathbb{E}\,\mathrm{Regret} = T - 1 + \delta",
    assuming=[*INTERVAL, r"\delta \le 1/4", r"T \ge 2"],
)


@linear.check(T=[2, 3, 10, 200], delta=[Fraction(1, 4), Fraction(1, 7), Fraction(1, 1000)])
def by_its_markov_chain(T: int, delta: Fraction) -> Comparison:
    return exact(_printed.fkm_regret(T, delta)) == T - 1 + exact(delta)


SMALL = ["delta > 0", "delta <= 1/4"]
coin = linear.step(
    r"From either end of $K_\delta$, a fair coin chooses the next end",
    r"x - \tilde\nabla = x - 1 \pm |x|/\delta, \qquad "
    r"x - 1 - |x|/\delta \le \delta - 1, \qquad x - 1 + |x|/\delta \ge 1 - \delta",
    assuming=r"|x| = 1 - \delta",
)
for u in (-1, 1):
    coin.prove(f"x - (x + delta*({u}))*({u})/delta == x - 1 - ({u})*x/delta", SMALL)
for end in ["(1 - delta)", "(delta - 1)"]:
    coin.prove(f"{end} - 1 + (1 - delta)/delta >= 1 - delta", SMALL)
    coin.prove(f"{end} - 1 - (1 - delta)/delta <= delta - 1", SMALL)

linear.step(
    r"A larger $\delta$ loses $T/4$ by keeping away from the best point",
    r"\mathbb{E}\, y_t + 1 \ge 1/4",
    assuming=[r"\delta \ge 1/4", r"x_t \in K_\delta"],
).prove("((x + delta) + (x - delta))/2 + 1 >= 1/4", ["delta >= 1/4", "x >= delta - 1"])
linear.step("No constant covers a linear regret", r"T/4 > c\, T^{3/4} \text{ once } T^{1/4} > 4c").prove(
    "T/4 > c*T**(3/4)", ["T > 0", "T**(1/4) > 4*c", "c > 0"]
)

repair = algorithm.erratum(
    "error",
    r"In our copy the update lacks the step size that the proof uses, and its regret is then linear.",
    repair=r"x_{t+1} = \Pi_{K_\delta}[x_t - \eta \tilde\nabla_t]",
)
repair.note(
    "remark",
    r"The checks run the algorithm as the first step restates it, with its start and $K_\delta$ repaired, "
    r"and with the $\eta$ and $\delta$ of Theorem 1.1.",
)


@repair.sample(T=2000)
def repaired_update_on_the_interval(T: int) -> Comparison:
    return expected_regret(FKM(Ball(1), horizon=T), first_axis(1, T), 2, samples=1000) <= fkm_bound(1, T)


followed = repair.step(
    "The repaired algorithm in full, which our FKM follows in every round",
    r"x_1 = 0,\quad y_t = x_t + \delta u_t,\quad "
    r"x_{t+1} = \Pi_{(1 - \delta/r) K}\left[x_t - \eta \frac{n}{\delta} f_t(y_t)\, u_t\right]",
    assuming=[r"rB \subseteq K", r"u_t \text{ uniform on the unit sphere}"],
)


@followed.check(n=[1, 2, 5], T=[20, 300])
def on_the_ball(n: int, T: int) -> Iterator[Comparison]:
    learner = FKM(Ball(n), horizon=T, seed=fresh_seed())
    eta, delta = exact(learner.eta), exact(learner.delta)
    x, y, f, g = run(learner, first_axis(n, T))
    step = (x - eta * g)[:-1]
    yield norm(y - x, axis=1) == delta
    yield g == n * f[:, None] * (y - x) / delta**2
    yield x[1:] == step / maximum(norm(step, axis=1) / (1 - delta), 1)[:, None]


@repair.step("Its estimate has the right mean", r"\mathbb{E}\, \tilde\nabla_1 = \nabla f_1").sample(n=[1, 3])
def mean_of_the_estimate(n: int) -> Comparison:
    return first_round(lambda seed: FKM(Ball(n), horizon=100, seed=seed), "estimates", 0, (-1, n + 1)) == 1


start = algorithm.step("Line 2: any start will do", r"y_1 \in K \text{ for every } x_1 \in K")


@start.check(x_1=1.0, delta=0.25, u=1)
def from_the_end_of_the_interval(x_1: Real, delta: Real, u: int) -> Comparison:
    return abs(x_1 + delta * u) <= 1


feasible = start.erratum(
    "missing hypothesis",
    r"The start must lie in $K_\delta$: from the boundary of $K$ the first play can leave it.",
    repair=r"y_t \in K \text{ for every } t, \text{ if } x_1 \in K_\delta",
)


@feasible.check(games(POLYTOPES, 100), examples=25)
def every_play_is_feasible(K: Polytope, w: Real, seed: int) -> Comparison:
    # A long step presses the learner against the boundary at once.
    return inside(K, run(FKM(K, K.outradius * K.inradius, delta=K.inradius / 4, seed=seed), w).y)


@algorithm.control(T=300)
def unshrunken(T: int) -> Comparison:
    r"""The plays stay in $K_\delta$ too"""
    learner = FKM(Ball(2), horizon=T, seed=fresh_seed())
    return norm(run(learner, first_axis(2, T)).y, axis=1) <= 1 - exact(learner.delta)
