"""Lemma 7: a small lead barely tilts the learner's choice. Its steps are in `lemma_7_proof`."""

from verify import Statement
from verify.math import Comparison, Real, exact, pi, sqrt
from verify.strategies import reals

from ._adversaries import EPSILONS, ETAS, LEADS, advantage, lead
from ._noise import GAUSSIAN
from ._notation import CHANCES, GAUSSIAN_PLAY

lemma = Statement(
    "Lemma 7",
    r"p_{T,1} - p_{T,2m} \le \frac{\epsilon T}{\eta \sqrt{2}}",
    assuming=[*GAUSSIAN_PLAY, CHANCES, r"0 < \epsilon \le 1"],
    uses="lower-bound-set",
).deduce()
lemma.note(
    "slip",
    r"The proof takes the lead in round $T$ to be $\epsilon T$. It is $\epsilon (T - 1)$, which only helps.",
)


@lemma.check(
    d=[4, 8, 64, 4096], T=[2, 10**6], eta=reals(1e-2, 1e8), epsilon=EPSILONS, examples=40, polish=100
)
def difference_is_bounded(d: int, T: int, eta: Real, epsilon: Real) -> Comparison:
    """The exact chances"""
    return advantage(GAUSSIAN, d, lead(T, eta, epsilon)) <= epsilon * T / (eta * sqrt(2))


@lemma.control(d=4, T=5, eta=ETAS, epsilon=1.0, polish=25)
def half_the_bound(d: int, T: int, eta: Real, epsilon: Real) -> Comparison:
    """Half the bound"""
    return advantage(GAUSSIAN, d, lead(T, eta, epsilon)) <= epsilon * T / (2 * eta * sqrt(2))


sharper = lemma.variant(
    "With the exact distance in place of Pinsker's bound",
    r"p_{T,1} - p_{T,2m} \le \frac{\epsilon (T - 1)}{\eta \sqrt{\pi}}",
)
sharper.step(
    "The slope of erf", r"\operatorname{erf}(\delta/2) \le \delta/\sqrt{\pi}", assuming=r"\delta \ge 0"
).decide(inherit=False)


@lemma.false_variant("The sharper bound, less 1%").check(d=4, delta=LEADS, share="0.99", polish=25)
@sharper.check(d=[4, 8, 256], delta=LEADS, share="1", examples=24, polish=25)
def sharp_slope(d: int, delta: Real, share: str) -> Comparison:
    return advantage(GAUSSIAN, d, delta) <= exact(share) * delta / sqrt(pi)
