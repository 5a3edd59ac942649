"""Lemma 6: against a small constant lead, the regret grows with eta. Its steps are in `lemma_6_proof`."""

from verify import Statement
from verify.math import Comparison, Real, exact
from verify.online import LowerBoundSet
from verify.strategies import reals

from ._adversaries import ETAS, FEW, gaussian_epsilon, lead, losses_1, regret_1
from ._bounds import bound_1
from ._noise import GAUSSIAN, chance
from ._notation import CHANCES, EPSILON, FIRST, GAUSSIAN_PLAY, REGRETS

lemma = Statement(
    "Lemma 6",
    r"R_1 \ge " + FIRST,
    assuming=[*GAUSSIAN_PLAY, REGRETS, CHANCES, EPSILON],
    uses=["lemma-7", "lower-bound-set"],
).deduce()
lemma.note(
    "loose phrase",
    r"The adversary is defined for $\epsilon \in (0, 1)$, and the proof may choose 1. That is harmless.",
)
sharper = lemma.variant("The exact regret is larger", r"R_1 \ge 1.6 " + FIRST)
GAMES = {"d": [4, 8, 64, 4096], "T": [1, 20, 10**6], "eta": reals(1e-2, 1e8)}


@lemma.false_variant("1.62 times the bound").check(d=4, T=1000, eta=ETAS, factor="1.62", polish=25)
@sharper.check(**GAMES, factor="1.6", examples=48, polish=50)
@lemma.check(**GAMES, factor="1", examples=48, polish=50)
def regret_is_bounded(d: int, T: int, eta: Real, factor: str) -> Comparison:
    """The exact regret"""
    return regret_1(GAUSSIAN, d, T, eta, gaussian_epsilon(T, eta)) >= exact(factor) * bound_1(d, T, eta)


@lemma.step(r"By Lemma 7 and the choice of $\epsilon$, $p_{T,2m} \ge 1/4$").check(
    d=[4, 8, 256], T=[2, 10**6], eta=ETAS, **FEW
)
def at_least_a_quarter(d: int, T: int, eta: Real) -> Comparison:
    return chance(GAUSSIAN, d, lead(T, eta, gaussian_epsilon(T, eta))) >= exact("1/4")


@lemma.step(r"The best loss in hindsight is $Td(1 - \epsilon)/4$").check(
    d=[4, 8, 12], T=[1, 9], epsilon=[0.125, 0.7]
)
def best_loss(d: int, T: int, epsilon: Real) -> Comparison:
    totals: Real = LowerBoundSet(d).vectors @ losses_1(d, T, epsilon).sum(axis=0)
    return totals.min() == T * d * (1 - epsilon) / 4
