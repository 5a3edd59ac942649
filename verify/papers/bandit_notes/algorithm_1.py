"""Algorithm 1, FKM: the printed update, and the one that works."""

from fractions import Fraction

from verify import Statement
from verify.math import Comparison, exact, norm
from verify.online.bandit import FKM, Ball
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._runs import (
    expected_regret,
    first_axis,
    fkm_bound,
    fresh_seed,
    run,
)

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


@algorithm.control(T=300)
def unshrunken(T: int) -> Comparison:
    r"""The plays stay in $K_\delta$ too"""
    learner = FKM(Ball(2), horizon=T, seed=fresh_seed())
    return norm(run(learner, first_axis(2, T)).y, axis=1) <= 1 - exact(learner.delta)
