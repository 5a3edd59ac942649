"""Algorithm 2, SCRiBLe: the printed algorithm, and the one that works."""

from functools import partial

from verify import Statement, expectation
from verify.math import Comparison, Real
from verify.online.bandit import Ball, SCRiBLe
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._runs import expected_regret, first_axis, scrible_bound

algorithm = Statement(
    "Algorithm 2",
    r"\text{From any } x_1 \in K, \text{ SCRiBLe has } \mathbb{E}\,\mathrm{Regret} = O(\sqrt{T} \log T)",
    assuming=[
        r"A_t = \nabla^2 R(x_t)^{-1/2}",
        r"y_t = x_t + A_t u_t",
        r"\tilde\nabla_t = n f_t(y_t) A_t^{-1} u_t",
        r"\text{line 7 corrected to sum the estimates}",
        r"O(\cdot) \text{ read with the constant of Theorem 2.4, the same for every } x_1",
    ],
    uses="definition-2.1",
)
algorithm.note(
    "remark",
    r"The witness is $K = [-1, 1]$ with $f_t(x) = x$. A round shrinks $|\theta| + 3/2$ by at most the factor "
    r"$1 - \eta$ (see the steps), so a start nearer the boundary gives linear regret at any horizon, and no "
    r"other constant serves all starts. That says nothing against a constant that depends on $x_1$. On the "
    r"boundary itself $A_1$ does not exist.",
)


@algorithm.check(T=12, x_1=1 - 2.0**-30)
def from_near_the_boundary(T: int, x_1: Real) -> Comparison:
    return _printed.scrible_regret(T, x_1) <= scrible_bound(1, T)


repair = algorithm.erratum(
    "gap",
    "The start is left arbitrary, but the constant of the bound depends on it, and on the boundary the "
    "algorithm is undefined. A fixed start in the interior recovers; the barrier's minimiser is best.",
    repair=r"x_1 = \arg\min R",
)


@repair.check(T=12, x_1=0.0)
def from_the_centre(T: int, x_1: Real) -> Comparison:
    return _printed.scrible_regret(T, x_1) <= scrible_bound(1, T)


@repair.sample(T=1000)
def from_the_centre_for_longer(T: int) -> Comparison:
    return expected_regret(SCRiBLe(Ball(1), horizon=T), first_axis(1, T), 2, 2000) <= scrible_bound(1, T)


@algorithm.step("A fixed start in the interior recovers").sample(T=10_000, x_1=0.9)
def from_a_fixed_start(T: int, x_1: float) -> Comparison:
    regret = expectation(partial(_printed.scrible_regrets, T, x_1), within=(0, 2 * T), samples=4000)
    return regret <= scrible_bound(1, T)
