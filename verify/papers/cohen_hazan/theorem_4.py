"""Theorem 4: the lower bound for any logconcave noise. `theorem_4_proof` fills in the paper's sketch."""

from functools import partial

from verify import Statement
from verify.engines import on_each
from verify.logconcave import Law
from verify.math import Comparison, Real, exact, maximum, minimum, sqrt

from ._adversaries import ETAS, regret_1, regret_2
from ._bounds import minimax, rate
from ._noise import EVERY_LAW, NAMED, peak
from ._notation import CHANCES, LOGCONCAVE_PLAY, REGRETS, SUPREMUM

DIMENSIONS, LONGEST, C = [4, 16, 64, 256], 10**6, "0.007"
RATE, LONG = r"d^{5/4} \sqrt{T/L}", r"T \ge \sqrt{d}/L"

theorem = Statement(
    "Theorem 4",
    rf"R^* \ge {C} \, {RATE}",
    assuming=[
        *LOGCONCAVE_PLAY,
        r"\text{a shift by $\mu$ moves the noise by at most $L \|\mu\|_1$ in total variation}",
        "L > 0",
        LONG,
        REGRETS,
        SUPREMUM,
        CHANCES,
        r"\epsilon = \min\left\{\frac{\eta}{4LT}, 1\right\}",
    ],
    uses=["logconcave-tails", "lower-bound-set"],
).deduce()
theorem.note(
    "gap",
    r"The paper sketches the proof, and gives no $\epsilon$ and no constant. These and the steps are our "
    r"completion. As in Theorem 5, $\eta$ is constant in time.",
)
theorem.note("remark", "The checks use the smallest $L$ that the law and $T$ allow, for the strongest bound.")


def regrets(law: Law, d: int, T: int, eta: Real) -> tuple[Real, Real]:
    return regret_1(law, d, T, eta, minimum(eta / (4 * peak(law) * T), 1)), regret_2(law, d, T, eta)


def at_the_best_eta(law: Law, d: int, T: int) -> Real:
    return minimax(partial(regrets, law, d, T), d, T)


@theorem.check(law=NAMED, d=DIMENSIONS, game=["shortest", "longest"])
def for_every_eta(law: Law, d: int, game: str) -> Comparison:
    r"""At the $\eta$ that is best for the learner"""
    T = int((sqrt(d) / peak(law)).value) + 1 if game == "shortest" else LONGEST
    return at_the_best_eta(law, d, T) >= exact(C) * rate(d, T) / sqrt(peak(law))


@on_each(theorem, *EVERY_LAW, d=[4], T=[2, 8, 1000], eta=ETAS, examples=36)
def at_searched_eta(law: Law, d: int, T: int, eta: Real) -> Comparison:
    r"""At any $\eta$"""
    L = maximum(peak(law), sqrt(d) / T)  # A larger L meets the hypothesis too, and admits shorter games.
    return maximum(*regrets(law, d, T, eta)) >= exact(C) * rate(d, T) / sqrt(L)


@theorem.control(law=NAMED, d=4, T=LONGEST)
def ten_times_the_constant(law: Law, d: int, T: int) -> Comparison:
    """These adversaries force ten times the constant"""
    return at_the_best_eta(law, d, T) >= 10 * exact(C) * rate(d, T) / sqrt(peak(law))
