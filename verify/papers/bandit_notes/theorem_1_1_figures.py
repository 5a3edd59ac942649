"""The regret of FKM against the horizon."""

from fractions import Fraction

from verify import Figure, Series, Table
from verify.online.bandit import FKM, Ball
from verify.papers.bandit_notes import _printed, _runs
from verify.papers.bandit_notes._runs import HORIZONS, fkm_bound
from verify.papers.bandit_notes.theorem_1_1 import theorem


@theorem.exhibit
def regret_against_the_horizon() -> list[Figure | Table]:
    K, short = Ball(1), HORIZONS[:5]
    printed = [float(_printed.fkm_regret(T, Fraction(1, 4))) for T in short]
    series = [
        Series("as printed, without a step size", short, printed, "marked"),
        _runs.regret_curve("repaired", lambda T: _runs.tuned_regrets(FKM, K, T)),
        Series("bound of Theorem 1.1", HORIZONS, [fkm_bound(1, T).value for T in HORIZONS], "dashed"),
    ]
    caption = (
        r"$K = [-1, 1]$ and $f_t(x) = x$. The printed update, exact, has $\delta = 1/4$. The repair is tuned "
        "for each horizon; its bars are two standard errors of 32 runs."
    )
    # 2 sqrt(2n) T^(3/4) < cT once T > 64 n^2 / c^4.
    bites = [[n, *(64 * n**2 // c**4 + 1 for c in (2, 1))] for n in (1, 2, 5, 10)]
    return [
        Figure(
            "Regret of FKM on [−1, 1]",
            series,
            "rounds T",
            "expected regret",
            log_x=True,
            log_y=True,
            caption=caption,
        ),
        Table(
            "From which horizon the bound says something",
            ["$n$", "Below $2T$, the largest regret", "Below $T$, the regret of staying at the centre"],
            bites,
            "The unit ball, with $C = G = 1$.",
        ),
    ]
