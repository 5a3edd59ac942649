"""The proof of Theorem 5. Its display takes over the constants of Lemma 11."""

from verify.engines import worst_regret
from verify.math import Comparison, Real, exact, maximum
from verify.online import LowerBoundSet

from ._adversaries import ETAS, FEW, MODERATE_ETAS, gaussian_regrets, regret_1, regret_2
from ._bounds import bound_2, target
from ._noise import GAUSSIAN
from ._notation import FIRST, LONG, PRINTED, RATE, REPAIRED, SECOND, smaller_of
from .lemma_8 import WRITTEN_OUT
from .lemma_11 import LEFT
from .theorem_5 import C, at_the_best_eta, theorem


@theorem.step(r"At $\epsilon = 1$, the worst 0/1 losses do as well as either adversary").check(
    d=4, T=[1, 6], eta=MODERATE_ETAS, examples=8, polish=0
)
def supremum(d: int, T: int, eta: Real) -> Comparison:
    ours = maximum(regret_1(GAUSSIAN, d, T, eta, exact(1)), regret_2(GAUSSIAN, d, T, eta))
    return worst_regret(LowerBoundSet(d), T, eta) >= ours


display = theorem.step("The display in the proof", r"\max\{R_1, R_2\} \ge " + smaller_of(PRINTED))
mended = display.erratum(
    "wrong constant",
    "The display takes over Lemma 11's transposed constants, and fails even for the exact regrets.",
    repair=r"\max\{R_1, R_2\} \ge " + smaller_of(REPAIRED),
).deduce()
mended.step(
    "The two lower bounds together",
    r"\max\{R_1, R_2\} \ge " + LEFT,
    assuming=[r"T, d, \eta > 0", r"R_1 \ge " + FIRST, r"R_2 \ge " + SECOND],
).decide(inherit=False)
second = mended.step("Lemma 8 gives a lower bound for every $T$", r"R_2 \ge " + SECOND)
second.step("With $R_2$ written out, as in Lemma 8", r"R_2 \ge " + SECOND, assuming=WRITTEN_OUT).decide(
    inherit=False
)


@second.check(d=[4, 64], T=[21, 81, 10**6], eta=ETAS, **FEW)
def second_adversary(d: int, T: int, eta: Real) -> Comparison:
    return regret_2(GAUSSIAN, d, T, eta) >= bound_2(d, T, eta)


@display.check(d=4, T=20, eta=[k / 2 for k in range(1, 17)])
def display_as_printed(d: int, T: int, eta: Real) -> Comparison:
    return maximum(*gaussian_regrets(d, T, eta)) >= target(d, T, PRINTED)


@mended.check(d=[4, 64, 4096], T=[2, 20, 1000])
def display_repaired(d: int, T: int) -> Comparison:
    return at_the_best_eta(d, T) >= target(d, T, REPAIRED)


theorem.step(
    "In a long game the second term is the smaller",
    rf"{smaller_of(REPAIRED)} = {C} \, {RATE}",
    assuming=["d > 0", LONG],
).decide(inherit=False)
