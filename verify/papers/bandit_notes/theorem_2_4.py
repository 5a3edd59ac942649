"""Theorem 2.4: the regret of SCRiBLe. The lines of its proof are in `theorem_2_4_proof`."""

from verify import Statement
from verify.math import Comparison
from verify.online.bandit import Ball, Body, Box, Polytope, SCRiBLe
from verify.papers.bandit_notes._runs import (
    LONG_HORIZONS,
    expected_regret,
    first_axis,
    scrible_bound,
)

theorem = Statement(
    "Theorem 2.4",
    r"\sum_{t=1}^T \left(\mathbb{E}[f_t(y_t)] - f_t(x^*)\right)"
    r" \le \frac{\nu \log(1/\delta)}{\eta} + \eta n^2 L^2 T + 2L\delta T",
    assuming=[
        r"\text{Algorithm 2 as repaired, with the exact argmin and a barrier $R$ of parameter $\nu$}",
        r"\text{affine losses of size at most $L$, and $z = (1 - \delta) x^* + \delta x_1$}",
        r"f_t : \mathbb{R}^n \to \mathbb{R}",
        r"x_t, y_t, g_t \text{ are random vectors in } \mathbb{R}^n",
        r"x^*, z \in \mathbb{R}^n",
        r"0 < \delta \le 1",
        r"0 < \eta \le \frac{1}{2nL}",
    ],
    uses=["algorithm-2", "definition-2.1", "example-2.2", "example-2.3"],
).deduce()
theorem.note(
    "remark",
    r"The notes claim $O(\sqrt{T} \log T)$, which holds. The constants are our reading, and $g_t$ is their "
    r"$\tilde\nabla_t$. At $\delta = 1/T$ and $\eta = \sqrt{\nu \log T / T} / (nL)$ the bound is "
    r"$2nL\sqrt{\nu T \log T} + 2L$, once $T \ge 4\nu \log T > 0$.",
)
theorem.note(
    "not checked",
    "The bound for RFTL and the range of the barrier stay open for a general barrier. They are standard, and "
    "are checked on polytopes and balls.",
)
theorem.note(
    "loose phrase", r"$\eta = O(1/\sqrt{T})$ and $\delta = O(1/T)$ are meant as orders, not as upper bounds."
)
theorem.note(
    "gap",
    r"The notes do not define $D_R$. As the range of $R$ over $K$ it is infinite, so the comparator must be "
    "moved inside before the bound for RFTL is used.",
)
TRIANGLE = Polytope([[-1, 0], [1, 1], [1, -1]], [1, 1, 1])


@theorem.sample(K=[Ball(2), Box([-1, -1], [1, 1])], T=LONG_HORIZONS)
def constant_linear_loss(K: Body, T: int) -> Comparison:
    return expected_regret(SCRiBLe(K, horizon=T), first_axis(K.d, T), 2, 900) <= scrible_bound(K.d, T, K.nu)


@theorem.sample(K=TRIANGLE, T=3000)
def on_a_polytope(K: Body, T: int) -> Comparison:
    return expected_regret(SCRiBLe(K, horizon=T), first_axis(K.d, T), 2, 400) <= scrible_bound(K.d, T, K.nu)


@theorem.false_variant("A fifth of the bound").sample(T=1000)
def a_fifth(T: int) -> Comparison:
    return expected_regret(SCRiBLe(Ball(2), horizon=T), first_axis(2, T), 2, 400) <= scrible_bound(2, T) / 5
