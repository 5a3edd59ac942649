"""Lemma 8: the regret against the alternating adversary. The printed formula needs T to be even."""

from verify import Statement
from verify.math import Comparison, Real, erf, sqrt

from ._adversaries import FEW, MODERATE_ETAS, losses_2, played
from ._bounds import bound_2
from ._notation import ERF, LONG, SECOND, SIZES

ODD = r"\sum_{s=1}^{T-n} \mathbb{P}\left(\sum_{i=1}^m (s-1 + \eta a_i) < \sum_{i=1}^m (s-1 + \eta b_i)\right)"
EVEN = r"\sum_{s=1}^n \mathbb{P}\left(\sum_{i=1}^m (s-1 + \eta b_i) < \sum_{i=1}^m (s + \eta a_i)\right)"
BLOCKS = [*SIZES, r"a, b \sim N(0, I_m)", r"a, b \text{ are independent}", r"n = \lfloor T/2 \rfloor"]
WRITTEN_OUT = [*BLOCKS, rf"R_2 = m \cdot \left(-\min\{{n, T - n\}} + {ODD} + {EVEN}\right)"]
ANY_T = rf"\frac{{d}}{{8}} \left(\lfloor T/2 \rfloor {ERF} + T - 2 \lfloor T/2 \rfloor\right)"

lemma = Statement("Lemma 8", "R_2 = " + SECOND, assuming=[*WRITTEN_OUT, LONG], uses="lower-bound-set")
lemma.note(
    "remark",
    "$R_2$ is the expected regret against the second adversary, written out. Only the blocks $I_2$ and $I_3$ "
    "carry loss. Their noise is $a$ and $b$, and the learner plays the one with the smaller noisy loss. The "
    "two sums are its chances of a loss in the rounds $2s - 1$ and $2s$, and the minimum is the best loss.",
)
repair = lemma.erratum(
    "missing hypothesis",
    "$T$ must be even. For odd $T$ the formula is a lower bound, which is all that Theorem 5 needs.",
    repair="R_2 = " + ANY_T,
    assuming=WRITTEN_OUT,
).decide(inherit=False)
repair.step("The odd rounds", ODD + r" = \frac{T - n}{2}", assuming=BLOCKS).decide(inherit=False)
repair.step("The even rounds", rf"{EVEN} = \frac{{n}}{{2}} (1 + {ERF})", assuming=BLOCKS).decide(
    inherit=False
)


@repair.step("For even $T$ it is the printed formula").check(
    d=[4, 8, 12], T=[2, 40], eta=MODERATE_ETAS, **FEW
)
@lemma.check(d=4, T=list(range(20, 30)), eta=MODERATE_ETAS, examples=40, polish=0)
def as_printed(d: int, T: int, eta: Real) -> Comparison:
    return played(losses_2(d, T), eta) == bound_2(d, T, eta)


lemma.decide()


@lemma.control(d=4, T=2, eta=MODERATE_ETAS, polish=0)
def unnormalised_erf(d: int, T: int, eta: Real) -> Comparison:
    r"""The formula with $\sqrt{2d}$ inside erf"""
    return played(losses_2(d, T), eta) == erf(sqrt(2 * d) / (4 * eta)) * T * d / 16
