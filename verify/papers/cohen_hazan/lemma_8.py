"""Lemma 8: the regret against the alternating adversary. The printed formula needs T to be even."""

from verify import Statement
from verify.math import Comparison, Real, erf, sqrt
from verify.strategies import sizes

from ._adversaries import ETAS, FEW, MODERATE_ETAS, losses_2, played, regret_2
from ._bounds import bound_2
from ._noise import GAUSSIAN
from ._notation import ERF, GAUSSIAN_PLAY, REGRETS, SECOND

ANY_T = rf"\frac{{d}}{{8}} \left(\lfloor T/2 \rfloor {ERF} + T - 2 \lfloor T/2 \rfloor\right)"
lemma = Statement(
    "Lemma 8",
    "R_2 = " + SECOND,
    assuming=[*GAUSSIAN_PLAY, REGRETS, r"T \ge 10 \sqrt{d}"],
    uses="lower-bound-set",
)
repair = lemma.erratum(
    "missing hypothesis",
    "$T$ must be even. For odd $T$ the formula is a lower bound, which is all that Theorem 5 needs.",
    repair="R_2 = " + ANY_T,
    assuming=[*GAUSSIAN_PLAY, REGRETS],
)


@repair.step("For even $T$ it is the printed formula").check(
    d=[4, 8, 12], T=[2, 40], eta=MODERATE_ETAS, **FEW
)
@lemma.check(d=4, T=list(range(20, 30)), eta=MODERATE_ETAS, examples=40, polish=0)
def as_printed(d: int, T: int, eta: Real) -> Comparison:
    return played(losses_2(d, T), eta) == bound_2(d, T, eta)


def repaired(d: int, T: int, eta: Real) -> Real:
    return (T // 2 * erf(sqrt(d) / (4 * eta)) + T % 2) * d / 8


@repair.check(d=[4, 8, 12], T=sizes(1, 41), eta=MODERATE_ETAS, examples=36, polish=0)
def round_by_round(d: int, T: int, eta: Real) -> Comparison:
    """Played round by round"""
    return played(losses_2(d, T), eta) == repaired(d, T, eta)


@repair.check(d=[4, 64, 4096], T=[1, 101, 10**6], eta=ETAS, examples=36, polish=0)
def by_quadrature(d: int, T: int, eta: Real) -> Comparison:
    """In high dimension, by an integral in one variable"""
    return regret_2(GAUSSIAN, d, T, eta) == repaired(d, T, eta)


repair.step(
    "The printed formula is a lower bound for every $T$",
    rf"{ANY_T} \ge {SECOND}",
    assuming=r"T, d, \eta > 0",
).decide(inherit=False)


@lemma.control(d=4, T=2, eta=MODERATE_ETAS, polish=0)
def unnormalised_erf(d: int, T: int, eta: Real) -> Comparison:
    r"""The formula with $\sqrt{2d}$ inside erf"""
    return played(losses_2(d, T), eta) == erf(sqrt(2 * d) / (4 * eta)) * T * d / 16
